"""Reading captured stacks. Nothing here runs a script."""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport String, Vector
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.string_builder cimport StringBuilder
from jsengine.runtime.stack_trace cimport CapturedFrame, WasmFrameText
from jsengine.syntax.source cimport Source

cdef struct FrameLocation:
    Source* source  # lives as long as the frame's function
    uint32_t position
    uint32_t line
    uint32_t column

cdef uint32_t captured_frame_count(Vector* frames) noexcept nogil
cdef CapturedFrame* captured_frame(Vector* frames, uint32_t index) noexcept nogil
# The first is only for a frame of JavaScript, and the second for one of WebAssembly.
cdef FrameLocation locate_frame(CapturedFrame* frame) noexcept nogil
cdef WasmFrameText* wasm_frame_text(Isolate* vm, CapturedFrame* frame, WasmFrameText* text) except NULL nogil
# These two are empty if there is none. The type is the name of the receiver's constructor.
cdef String* frame_function_name(Isolate* vm, CapturedFrame* frame) except NULL nogil
cdef String* frame_type_name(Isolate* vm, CapturedFrame* frame) except NULL nogil
cdef bint frame_is_construction(Isolate* vm, CapturedFrame* frame) noexcept nogil
cdef bint frame_has_receiver(CapturedFrame* frame) noexcept nogil
# `Type.method (file:line:column)`, as V8 writes it.
cdef int append_frame(StringBuilder* builder, CapturedFrame* frame) except -1 nogil
# The header, then an `at` line for each frame.
cdef String* format_stack(Isolate* vm, String* header, Vector* frames) except NULL nogil
