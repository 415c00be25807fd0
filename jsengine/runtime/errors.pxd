"""Throwing and catching. The thrown value waits in `vm.exception`.

In a message, %s is a C string, %d an integer cast to a pointer, %k a Key, %t a String as it is, and %v any Value,
described without running a script.
"""

from jsengine.heap.core_cells_gen cimport ErrorObject, Key, Object, String, Value
from jsengine.objects.isolate cimport Isolate, StopReason

cdef Value throw_value(Isolate* vm, Value exception) except NULL nogil
cdef Value throw_type_error(Isolate* vm, const char* message, const void* a=*, const void* b=*) except NULL nogil
cdef Value throw_range_error(Isolate* vm, const char* message, const void* a=*, const void* b=*) except NULL nogil
cdef Value throw_reference_error(Isolate* vm, const char* message, const void* a=*, const void* b=*) except NULL nogil
cdef Value throw_syntax_error(Isolate* vm, const char* message, const void* a=*, const void* b=*) except NULL nogil
# `prototype` is the number of an intrinsic.
cdef Value throw_error(Isolate* vm, int prototype, const char* message, const void* a, const void* b) except NULL nogil
cdef String* format_message(Isolate* vm, const char* message, const void* a, const void* b) except NULL nogil
# With its `stack`, and its `message` unless that is NULL.
cdef ErrorObject* new_error(Isolate* vm, Object* prototype, String* message) noexcept nogil
# `above` is as for capture_stack.
cdef ErrorObject* new_error_above(Isolate* vm, Object* prototype, String* message, Value above) noexcept nogil
# An own or inherited data property, or undefined, found without running anything.
cdef Value peek_property(Isolate* vm, Object* start, Key key) noexcept nogil
# Takes the pending exception. Fails, leaving it pending, if the script is being stopped.
cdef Value catch_exception(Isolate* vm) except NULL nogil
# Always fails, uncatchably. The host takes the captured stack from ROOT_STOPPED_FRAMES.
cdef int stop_script(Isolate* vm, StopReason reason) except -1 nogil
# The same, for a caller that fails in its own way.
cdef void make_stop_pending(Isolate* vm, StopReason reason) noexcept nogil
