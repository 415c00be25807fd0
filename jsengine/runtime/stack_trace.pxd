"""Captured call stacks."""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport Function, Key, String, Value, Vector
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.isolate cimport Frame, Isolate

# A captured stack is a Vector of these, innermost first. In a frame of WebAssembly `function` is undefined, `this` is
# the module, `offset` the function's index and `is_awaiting` the instruction's offset in the function.
cdef struct CapturedFrame:
    Function* function
    Value this
    Value offset  # an int32, for template_position_at
    Value is_awaiting  # true if it is suspended until the frames above it have finished

# A call into WebAssembly that is under way.
cdef struct WasmCall:
    WasmCall* outer
    Frame* caller
    void* exit  # while it traps or calls an import, the innermost frame pointer; otherwise NULL
    void* landing

cdef struct StackWalk:
    Frame* frame
    WasmCall* call
    void* record  # the next frame pointer in `call`
    size_t searched

# The names may be empty.
cdef struct WasmFrameText:
    String* module_name
    String* function_name
    String* url
    uint32_t position

# False when the walk has left its call.
ctypedef bint (*NextWasmFrame)(Isolate* vm, StackWalk* walk, CapturedFrame* frame) noexcept nogil
ctypedef int (*DescribeWasmFrame)(Isolate* vm, CapturedFrame* frame, WasmFrameText* text) except -1 nogil


cdef inline bint is_wasm_frame(CapturedFrame* frame) noexcept nogil:
    return <Value>frame.function == UNDEFINED


# At most Error.stackTraceLimit frames. If `above` is not NULL, only those that called its innermost call.
cdef Vector* capture_stack(Isolate* vm, Value above) noexcept nogil
# How the source names what the running instruction calls or iterates, or else the value itself: for %v-free messages.
cdef String* describe_culprit(Isolate* vm, Value value, bint callee) except NULL nogil
# For a property of null or undefined, which a pattern may have been reading.
cdef Value throw_nullish_base(Isolate* vm, Value base, Key key) except NULL nogil
