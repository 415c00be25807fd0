"""The primitives of the binary format. Whatever is wrong throws a CompileError that ends with the offset."""

from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t, uint8_t

from jsengine.base.platform cimport likely, unlikely
from jsengine.objects.isolate cimport Isolate
from jsengine.wasm.module cimport DecodedModule, WasmConstant, WasmSpan

cdef struct WasmReader:
    Isolate* vm
    const uint8_t* origin
    const uint8_t* at
    const uint8_t* end


cdef inline int take_byte(WasmReader* reader) except -1 nogil:
    if unlikely(reader.at == reader.end):
        reject_module(reader, "unexpected end")
    reader.at += 1
    return reader.at[-1]


cdef inline int64_t take_u32(WasmReader* reader) except -1 nogil:
    if likely(reader.at != reader.end and reader.at[0] < 0x80):
        reader.at += 1
        return reader.at[-1]
    return take_long_u32(reader)


cdef inline int take_u64(WasmReader* reader, uint64_t* number) except -1 nogil:
    if likely(reader.at != reader.end and reader.at[0] < 0x80):
        number[0] = take_byte(reader)
        return 0
    return take_unsigned(reader, 64, number)


cdef inline int64_t take_index(WasmReader* reader, uint32_t count, const char* complaint) except -1 nogil:
    cdef int64_t index = take_u32(reader)
    if unlikely(index >= count):
        reject_module(reader, complaint)
    return index


# Always fails.
cdef int reject_module(WasmReader* reader, const char* complaint) except -1 nogil
cdef int64_t take_long_u32(WasmReader* reader) except -1 nogil
cdef int take_unsigned(WasmReader* reader, int bits, uint64_t* number) except -1 nogil
cdef int take_signed(WasmReader* reader, int bits, int64_t* number) except -1 nogil
cdef int take_bytes(WasmReader* reader, size_t size, WasmSpan* span) except -1 nogil
# The length of a vector whose items take at least a byte each.
cdef int64_t take_count(WasmReader* reader, uint32_t limit) except -1 nogil
cdef int take_name(WasmReader* reader, WasmSpan* name) except -1 nogil
cdef int take_mutability(WasmReader* reader) except -1 nogil
cdef int take_value_type(WasmReader* reader, DecodedModule* module) except -1 nogil
cdef int take_reference_type(WasmReader* reader, DecodedModule* module) except -1 nogil
# Gives the nullable reference to it.
cdef int take_heap_type(WasmReader* reader, DecodedModule* module) except -1 nogil
# The index of a type of that form.
cdef int take_definition(WasmReader* reader, DecodedModule* module, int form) except -1 nogil
# The immediate of a `const` instruction; an i32 is zero-extended.
cdef int take_number(WasmReader* reader, uint8_t type, WasmConstant* constant) except -1 nogil
# Takes a code point off UTF-8 text; -1 if it is malformed.
cdef int32_t take_code_point(WasmSpan* text) noexcept nogil
