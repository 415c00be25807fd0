"""Parsing JSON text, which must be flat. Syntax errors are thrown."""

from jsengine.heap.core_cells_gen cimport String, Value, Vector
from jsengine.objects.isolate cimport Isolate

# What a reviver learns about a parsed value is a Vector of these two.
cdef enum JsonRecordField:
    JSON_RECORD_VALUE
    # A primitive's source text, or else an object that holds the records of the members under their keys.
    JSON_RECORD_DETAIL
    JSON_RECORD_SIZE

cdef enum:
    # The capacity of the intrinsic JSON_SHAPES.
    JSON_SHAPE_COUNT = 256

cdef Value parse_json(Isolate* vm, String* source) except NULL nogil
cdef Vector* parse_json_record(Isolate* vm, String* source) except NULL nogil
