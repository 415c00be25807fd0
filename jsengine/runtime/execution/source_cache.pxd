"""Source that was compiled before need not be again, for as long as the isolate has any of its code.

The cache is weak, so it keeps nothing alive. A realm gets the very Code that it had, which may be warm by now.
"""

from libc.stdint cimport uint32_t

from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport Code
from jsengine.objects.isolate cimport Isolate

cdef enum SourceUse:
    USED_AS_SCRIPT
    USED_IN_INDIRECT_EVAL
    USED_IN_DIRECT_EVAL
    USED_AS_FUNCTION

# All that decides what a compilation gives. `detail` is a direct eval's site in its `caller`, which is otherwise NULL,
# or where a function's parameters end.
cdef struct SourceKey:
    Text text
    Text filename
    SourceUse use
    uint32_t detail
    Code* caller

# Code that is ready to run in the current realm, or NULL.
cdef Code* recall_code(Isolate* vm, const SourceKey* key) noexcept nogil
cdef Code* remember_code(Isolate* vm, const SourceKey* key, Code* code) noexcept nogil
