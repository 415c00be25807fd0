"""https://webassembly.github.io/spec/core/binary/values.html"""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from jsengine.objects.intrinsics_gen cimport WASM_COMPILE_ERROR_PROTOTYPE
from jsengine.objects.isolate cimport poll_isolate
from jsengine.runtime.errors cimport throw_error
from jsengine.wasm.module cimport DecodedModule, WASM_BITS, WasmConstant, WasmSpan
from jsengine.wasm.types cimport (
    WASM_EXNREF, WASM_F32, WASM_F64, WASM_I32, WASM_I64, WASM_NON_NULL, WASM_NULLEXNREF, WASM_V128, is_reference_type,
    reference_to,
)

cdef enum:
    NULLABLE_REFERENCE = 0x63
    NON_NULL_REFERENCE = 0x64


cdef int reject_module(WasmReader* reader, const char* complaint) except -1 nogil:
    throw_error(reader.vm, WASM_COMPILE_ERROR_PROTOTYPE, "%s @+%d", complaint, <void*>(reader.at - reader.origin))
    return -1


cdef inline int gather_unsigned(WasmReader* reader, int bits, uint64_t* number) except -1 nogil:
    cdef uint64_t gathered = 0, byte = 0x80
    cdef int shift = 0
    while byte & 0x80:
        if shift >= bits:
            reject_module(reader, "integer representation too long")
        byte = take_byte(reader)
        gathered |= (byte & 0x7F) << shift
        shift += 7
    if shift > bits and byte >> (7 - (shift - bits)):
        reject_module(reader, "integer too large")
    number[0] = gathered
    return 0


cdef int take_unsigned(WasmReader* reader, int bits, uint64_t* number) except -1 nogil:
    return gather_unsigned(reader, bits, number)


cdef int64_t take_long_u32(WasmReader* reader) except -1 nogil:
    cdef uint64_t number = 0
    gather_unsigned(reader, 32, &number)
    return number


cdef int take_signed(WasmReader* reader, int bits, int64_t* number) except -1 nogil:
    cdef uint64_t gathered = 0, byte = 0x80
    cdef int shift = 0, spare
    while byte & 0x80:
        if shift >= bits:
            reject_module(reader, "integer representation too long")
        byte = take_byte(reader)
        gathered |= (byte & 0x7F) << shift
        shift += 7
    if shift > bits:
        # The sign and the unused bits above it must agree.
        spare = shift - bits + 1
        if byte >> (7 - spare) != 0 and byte >> (7 - spare) != (1U << spare) - 1:
            reject_module(reader, "integer too large")
    if shift < 64 and byte & 0x40:
        gathered |= <uint64_t>-1 << shift
    number[0] = <int64_t>gathered
    return 0


cdef int take_bytes(WasmReader* reader, size_t size, WasmSpan* span) except -1 nogil:
    if size > <size_t>(reader.end - reader.at):
        reject_module(reader, "length out of bounds")
    span[0] = WasmSpan(reader.at, size)
    reader.at += size
    return 0


cdef int64_t take_count(WasmReader* reader, uint32_t limit) except -1 nogil:
    cdef int64_t count = take_u32(reader)
    if count > reader.end - reader.at:
        reject_module(reader, "length out of bounds")
    if count > limit:
        reject_module(reader, "count exceeds the engine's limit")
    poll_isolate(reader.vm, count // 4 + 1)
    return count


cdef int32_t take_code_point(WasmSpan* text) noexcept nogil:
    cdef uint32_t lead = text.data[0], index
    cdef uint32_t more = 0 if lead < 0x80 else 1 if lead < 0xE0 else 2 if lead < 0xF0 else 3
    cdef int32_t code_point = lead & (0x3F >> more) if more else lead
    if more >= text.size or 0x80 <= lead < 0xC2 or lead > 0xF4:
        return -1
    for index in range(1, more + 1):
        if text.data[index] >> 6 != 2:
            return -1
        code_point = code_point << 6 | text.data[index] & 0x3F
    if more == 2 and (code_point < 0x800 or 0xD800 <= code_point < 0xE000):
        return -1
    if more == 3 and not 0x10000 <= code_point <= 0x10FFFF:
        return -1
    text[0] = WasmSpan(text.data + more + 1, text.size - more - 1)
    return code_point


cdef int take_name(WasmReader* reader, WasmSpan* name) except -1 nogil:
    take_bytes(reader, take_count(reader, UINT32_MAX), name)
    cdef WasmSpan rest = name[0]
    while rest.size:
        if take_code_point(&rest) < 0:
            reader.at = rest.data
            reject_module(reader, "malformed UTF-8 encoding")
    return 0


cdef int take_mutability(WasmReader* reader) except -1 nogil:
    cdef int flag = take_byte(reader)
    return flag if flag <= 1 else reject_module(reader, "malformed mutability")


cdef inline bint is_abstract_heap_type(int code) noexcept nogil:
    return WASM_EXNREF <= code <= WASM_NULLEXNREF


cdef int take_heap_type(WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef int64_t index = 0
    if is_abstract_heap_type(take_byte(reader)):
        return reader.at[-1]
    reader.at -= 1
    take_signed(reader, 33, &index)
    if not 0 <= index < module.type_count:
        reject_module(reader, "malformed heap type" if index < 0 else "unknown type")
    return reference_to(index)


cdef int take_value_type(WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef int type = take_byte(reader)
    if type in (NULLABLE_REFERENCE, NON_NULL_REFERENCE):
        return take_heap_type(reader, module) | (WASM_NON_NULL if type == NON_NULL_REFERENCE else 0)
    if not (WASM_V128 <= type <= WASM_I32 or is_abstract_heap_type(type)):
        reject_module(reader, "malformed value type")
    return type


cdef int take_reference_type(WasmReader* reader, DecodedModule* module) except -1 nogil:
    cdef int type = take_value_type(reader, module)
    return type if is_reference_type(type) else reject_module(reader, "malformed reference type")


cdef int take_definition(WasmReader* reader, DecodedModule* module, int form) except -1 nogil:
    cdef int index = take_index(reader, module.type_count, "unknown type")
    return index if module.types[index].form == form else reject_module(reader, "type mismatch: a type of another form")


cdef int take_number(WasmReader* reader, uint8_t type, WasmConstant* constant) except -1 nogil:
    cdef int64_t number = 0
    cdef WasmSpan bits
    constant[0] = WasmConstant(WASM_BITS, 0, 0)
    if type == WASM_I32:
        take_signed(reader, 32, &number)
        constant.low = <uint32_t>number
    elif type == WASM_I64:
        take_signed(reader, 64, &number)
        constant.low = number
    else:
        take_bytes(reader, 4 if type == WASM_F32 else 8 if type == WASM_F64 else 16, &bits)
        memcpy(&constant.low, bits.data, min(bits.size, 8U))
        if type == WASM_V128:
            memcpy(&constant.high, bits.data + 8, 8)
    return 0
