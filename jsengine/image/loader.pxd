"""Loading an image. It is trusted: nothing in it is checked."""

from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.heap.core_cells_gen cimport Value
from jsengine.image.blocks cimport ImageHeader
from jsengine.objects.isolate cimport Isolate
from jsengine.syntax.source cimport Source, SourceHome

# An image whose sources have been loaded. `addresses` has the address of each of those blocks.
cdef struct LoadedImage:
    const ImageHeader* header
    char** addresses

# For the image at that offset in the home's contents, once: its sources are relocated in place. False if memory ran
# out. Unloading drops its reference to each source, and the caller must keep one to the home until then.
cdef bint load_image(LoadedImage* image, SourceHome* home, size_t offset) noexcept nogil
cdef void unload_image(LoadedImage* image) noexcept nogil
cdef Source* image_source(const LoadedImage* image, size_t index) noexcept nogil
cdef FunctionTemplate* image_template(const LoadedImage* image) noexcept nogil
# Gives an isolate that has no realm yet a copy of the heap. Returns the embedder's cell, or NULL if memory ran out.
cdef Value restore_heap(const LoadedImage* image, Isolate* vm) noexcept nogil
