"""Arguments objects and rest parameters. Each helper takes the frame's fresh array of arguments."""

from jsengine.heap.core_cells_gen cimport Value
from jsengine.objects.isolate cimport Isolate

# The own properties that every arguments object starts with. A mapped one keeps its elements in the last.
cdef enum:
    ARGUMENTS_LENGTH_SLOT
    ARGUMENTS_CALLEE_SLOT
    ARGUMENTS_ITERATOR_SLOT
    ARGUMENTS_ELEMENTS_SLOT

cdef Value helper_create_strict_arguments(Isolate* vm, Value arguments) except NULL nogil
cdef Value helper_create_sloppy_arguments(Isolate* vm, Value arguments, Value function) except NULL nogil
cdef Value helper_create_mapped_arguments(
    Isolate* vm, Value arguments, Value function, Value scope, Value slot_numbers
) except NULL nogil
cdef Value helper_create_rest(Isolate* vm, Value arguments, Value start, Value is_kept) except NULL nogil
