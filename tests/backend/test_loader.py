"""Objects from LLVM become images that run wherever they are put."""

import ctypes
import mmap
import sys

import pytest

from jsengine.backend import llvm
from jsengine.backend.loader import LinkError

pytestmark = pytest.mark.skipif(not llvm.is_supported(), reason="there is no code generator for this machine")


def module_with(signature, body):
    return "\n".join([f"define {signature} nounwind {{", *body, "}\n"])


@pytest.mark.skipif(sys.platform != "linux", reason="maps memory that is writable and executable at once")
def test_constants_and_jump_tables_are_linked() -> None:
    cases = range(12)
    body = [f"switch i32 %n, label %c0 [{' '.join(f'i32 {case}, label %c{case}' for case in cases)}]"]
    for case in cases:
        body += [f"c{case}:", f"%r{case} = fmul double %x, {case + 0.25}", f"ret double %r{case}"]
    image = llvm.machine_code(module_with("double @f(i32 %n, double %x)", body))
    with mmap.mmap(-1, len(image), prot=mmap.PROT_READ | mmap.PROT_WRITE | mmap.PROT_EXEC) as memory:
        memory.write(image)
        address = ctypes.addressof(ctypes.c_char.from_buffer(memory))
        function = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_int, ctypes.c_double)(address)
        assert [function(case, 2.0) for case in cases] == [case * 2 + 0.5 for case in cases]


def test_outside_symbol_is_refused() -> None:
    text = module_with("void @f()", ["call void @elsewhere()", "ret void"]) + "declare void @elsewhere()"
    with pytest.raises(LinkError):
        llvm.machine_code(text)


def test_library_stands_only_for_its_own_names() -> None:
    library = {"known": llvm.machine_code(module_with("void @known()", ["ret void"]))}

    def calling(name):
        return module_with("void @f()", [f"call void @{name}()", "ret void"]) + f"declare hidden void @{name}()"

    assert llvm.optimized_machine_code(calling("known"), llvm.Effort.REGISTERS, library).endswith(library["known"])
    with pytest.raises(LinkError, match="'other' is unknown"):
        llvm.optimized_machine_code(calling("other"), llvm.Effort.REGISTERS, library)


def test_bad_text_is_an_error_and_no_abort() -> None:
    with pytest.raises(RuntimeError):
        llvm.machine_code(module_with("i32 @f()", ["%x = add i32 %x, 1", "ret i32 %x"]))
