"""A function for each row of tables/icu.py, which calls ICU's through the address that base/icu.pyx has looked up."""

import re
from collections.abc import Iterator

from jsengine.tables.icu import COMMON, INTERNATIONAL, SHORTHANDS

TYPES = "from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t\n"
ROW = re.compile(r"^([^#\n]+) (\w+)\((.*)\)$", re.M)


def generate() -> Iterator[tuple[str, str]]:
    rows = ROW.findall(COMMON + INTERNATIONAL)
    interface = f"{TYPES}cdef const char* icu_function_name(int number) noexcept nogil\n"
    interface += "cdef void** ICU_ADDRESSES\ncdef int ICU_COMMON_COUNT\ncdef int ICU_FUNCTION_COUNT\n"
    names = ", ".join(f'"{name}"' for _, name, _ in rows)
    code = f"""{TYPES}cdef const char** NAMES = [{names}]
cdef void* addresses[{len(rows)}]
ICU_ADDRESSES, ICU_COMMON_COUNT, ICU_FUNCTION_COUNT = &addresses[0], {len(ROW.findall(COMMON))}, {len(rows)}
cdef const char* icu_function_name(int number) noexcept nogil:
    return NAMES[number]
"""
    for number, (result, name, listed) in enumerate(rows):
        types = ", ".join(SHORTHANDS.get(each, each) for each in listed.split(", ")).split(", ")
        parameters = ", ".join(f"{each} p{index}" for index, each in enumerate(types))
        arguments = ", ".join(f"p{index}" for index in range(len(types)))
        interface += f"cdef {result} {name}({parameters}) noexcept nogil\n"
        code += f"ctypedef {result} (*{name}_type)({parameters}) noexcept nogil\n"
        code += f"cdef {result} {name}({parameters}) noexcept nogil:\n"
        code += f"    {'' if result == 'void' else 'return '}(<{name}_type>addresses[{number}])({arguments})\n"
    yield "base/icu_gen.pxd", interface
    yield "base/icu_gen.pyx", code
