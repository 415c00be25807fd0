"""The conversions that the methods of strings and patterns begin with. All the strings they give are flat."""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t

from jsengine.base.platform cimport likely
from jsengine.base.text cimport text_slice
from jsengine.base.text_search cimport UNITS_PER_POLL, text_find
from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.heap.value cimport UNDEFINED, as_int, is_int, is_string
from jsengine.objects.isolate cimport Arguments, Isolate, argument
from jsengine.objects.string cimport text_of
from jsengine.objects.string_builder cimport StringBuilder, append_text
from jsengine.runtime.operations.conversions cimport to_length, to_string, to_uint32


cdef inline String* to_flat_string(Isolate* vm, Value value) except NULL nogil:
    if likely(is_string(value) and (<String*>value).data != NULL):
        return <String*>value
    return to_string(vm, value)


cdef inline String* string_argument(Isolate* vm, Arguments* args, size_t index) except NULL nogil:
    return to_flat_string(vm, argument(args, index))


cdef inline String* this_string(Isolate* vm, Arguments* args) except NULL nogil:
    if likely(is_string(args.this) and (<String*>args.this).data != NULL):
        return <String*>args.this
    return to_string(vm, this_coercible(vm, args))


cdef inline int64_t to_string_position(Isolate* vm, Value value, String* string, uint32_t default) except -1 nogil:
    """ToIntegerOrInfinity, clamped to the string."""
    if likely(is_int(value)):
        return min(max(as_int(value), 0), <int32_t>string.length)
    if value == UNDEFINED:
        return default
    return min(to_length(vm, value), <int64_t>string.length)


cdef inline int64_t to_split_limit(Isolate* vm, Value limit) except -1 nogil:
    return UINT32_MAX if limit == UNDEFINED else to_uint32(vm, limit)


cdef inline int32_t find_part(Isolate* vm, String* flat, String* part, uint32_t start) except -1 nogil:
    # https://tc39.es/ecma262/#sec-stringindexof
    cdef int32_t found = text_find(&vm.heap.limits, text_of(flat), text_of(part), start)
    vm.heap.limits.countdown -= ((flat.length if found < 0 else found + part.length) - start) // UNITS_PER_POLL
    return found


cdef inline int append_part(StringBuilder* builder, String* flat, uint32_t start, uint32_t end) except -1 nogil:
    builder.vm.heap.limits.countdown -= (end - start) // UNITS_PER_POLL
    return append_text(builder, text_slice(text_of(flat), start, end)) if start < end else 0


# `this`, unless it is nullish.
cdef Value this_coercible(Isolate* vm, Arguments* args) except NULL nogil
