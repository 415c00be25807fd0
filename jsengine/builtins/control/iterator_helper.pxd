"""Lazy iterators over other iterators."""

from jsengine.heap.core_cells_gen cimport Object, Value
from jsengine.heap.iterators_cells_gen cimport IteratorHelper
from jsengine.objects.isolate cimport Isolate
from jsengine.runtime.operations.iteration cimport Iteration

cdef void install_iterator_helper(Isolate* vm) noexcept nogil

# Most read the helper's own `iterator`, and call `operand` with `counter`.
cdef enum IteratorOperation:
    ITERATE_MAP
    ITERATE_FILTER
    ITERATE_FLAT_MAP  # the current result is `inner_iterator`
    ITERATE_TAKE  # `counter` values are left
    ITERATE_DROP  # `counter` values are still to skip
    ITERATE_CHUNKS  # of `counter` values
    ITERATE_WINDOWS  # of `counter` values, the last in `list`; `option` allows a short one
    ITERATE_CONCAT  # `list` has iterables and their methods, from `counter` on; the current is `inner_iterator`
    ITERATE_ZIP  # `list` has Iterations, `operand` the padding, `keys` any keys; `option` is the mode

# Its two iterations start out finished.
cdef IteratorHelper* new_iterator_helper(Isolate* vm, IteratorOperation operation) noexcept nogil
# The next value or the hole, of an Iteration inside a cell; step_iteration would write to that without the barrier.
cdef Value step_stored_iteration(Isolate* vm, Iteration* iteration) except NULL nogil
# GetIteratorFlattenable, which refuses primitives.
cdef int open_flattenable(Isolate* vm, Value source, Iteration* iteration) except -1 nogil
# Iterator.from and Iterator.concat, and the methods that give a helper.
cdef void define_helper_makers(Isolate* vm, Object* constructor, Object* prototype) noexcept nogil
