"""Generators."""

from jsengine.heap.core_cells_gen cimport Coroutine, Value
from jsengine.objects.isolate cimport Isolate

cdef void install_generator(Isolate* vm) noexcept nogil
cdef Value step_generator(Isolate* vm, Value receiver) except NULL nogil
# The rest of that, once the generator has stopped running. `result` is NULL if it threw.
cdef Value finish_generator_step(Isolate* vm, Coroutine* generator, Value result) except NULL nogil
