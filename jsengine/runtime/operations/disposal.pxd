"""Stacks of disposable resources, for `using` and the two DisposableStack classes.

Whoever disposes of a stack calls `helper_dispose_resources` until it gives the hole, awaits each other value that it
gives, and hands what that throws to `helper_record_dispose_error`.
"""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.iterators_cells_gen cimport DisposeStack
from jsengine.objects.isolate cimport Isolate

cdef enum DisposalFlag:
    DISPOSAL_AWAITS = 1
    DISPOSAL_IGNORES_RESULT = 2  # a Symbol.dispose method that stands in for Symbol.asyncDispose
    DISPOSAL_PASSES_VALUE = 4  # as the argument, and not as `this`

cdef DisposeStack* new_dispose_stack(Isolate* vm, int kind, Object* prototype) noexcept nogil
cdef int push_resource(Isolate* vm, DisposeStack* stack, Value value, Value method, int flags) except -1 nogil
cdef Value helper_create_dispose_stack(Isolate* vm) except NULL nogil
cdef Value helper_add_disposable(Isolate* vm, Value stack, Value value, Value async_flag) except NULL nogil
cdef Value helper_record_dispose_error(Isolate* vm, Value stack, Value error) except NULL nogil
cdef Value helper_dispose_resources(Isolate* vm, Value stack) except NULL nogil
