"""Writing a heap into an image."""

from jsengine.heap.core_cells_gen cimport Cell, Value
from jsengine.heap.heap cimport Release
from jsengine.image.draft cimport ImageDraft
from jsengine.objects.isolate cimport Isolate

# Writes `contents`, the isolate's roots but for its handles, and all that those reach. No script may be running, and
# a full collection must have just cleared the weak references, which count as strong here.
# An item of a Vector that is an External with the `expendable` release is written as NULL. Where any other native
# pointer has no rule, this returns False with its cell in `refused`. That is NULL if memory ran out instead.
cdef bint write_heap(ImageDraft* draft, Isolate* vm, Value contents, Release expendable, Cell** refused) noexcept nogil
