"""The methods of Array.prototype that call a function for each element."""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.objects.isolate cimport Arguments, Isolate

include "array_callbacks_gen.pxi"

cdef enum:
    VISIT_WORDS = 8

# A call on a plain array that compiled code has begun. It has finished `step` elements; `element` is the next one, if
# the callback has been given that. `result` is the array so far, or the total.
cdef struct UnfinishedVisit:
    Value method
    Value source
    Value length
    Value callback
    Value this
    Value step
    Value result
    Value element

cdef void define_array_callbacks(Isolate* vm, Object* prototype) noexcept nogil
cdef Value visit_elements(Isolate* vm, Arguments* args) except NULL nogil
# `answer` is what the callback gave for `element`, and is ignored if that is the hole.
cdef Value finish_visit(Isolate* vm, UnfinishedVisit* begun, Value answer) except NULL nogil
