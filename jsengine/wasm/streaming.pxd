"""compileStreaming and instantiateStreaming."""

from jsengine.heap.core_cells_gen cimport Object
from jsengine.objects.isolate cimport Entry, Isolate

# A function that takes a Response where `for_bytes` takes its bytes.
cdef void define_streaming(Isolate* vm, Object* holder, const char* name, Entry for_bytes) noexcept nogil
