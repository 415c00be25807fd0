"""An isolate: one heap, and the state of the one thread that is running in it."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from jsengine.base.limits cimport check_stack, poll
from jsengine.heap.core_cells_gen cimport Callable, Code, Object, Realm, Shape, String, Value, Vector, Watchpoint
from jsengine.heap.heap cimport Heap, write_barrier
from jsengine.heap.value cimport UNDEFINED


cdef extern from *:
    # The pending exception of a script that is being stopped. Nothing catches it.
    Value TERMINATION "((void *)26)"

cdef enum StopReason:
    STOP_NONE
    STOP_MEMORY
    STOP_BY_HOST  # the embedder knows why

# A running script function. An interpreter frame is on the engine's stack, with all its registers; compiled code
# links one on the native stack that has only the function and `this`.
cdef struct Frame:
    Frame* caller
    uint16_t* pc  # past the opcode of the running instruction, and at most at its end
    Code* code
    Value[0] registers

cdef struct Isolate:
    Heap heap
    Value exception
    Realm* realm
    Frame* frame
    Value* stack_top
    Value* stack_end
    Value* stack
    Vector* load_cache
    Vector* store_cache
    uint32_t load_cache_mask
    uint32_t store_cache_mask
    uint32_t cache_misses
    uint32_t hash_state
    uint64_t hash_seed  # random, so that nobody can choose keys that collide
    # Holds while no realm's Array.prototype or Object.prototype has elements or another prototype.
    Watchpoint* no_inherited_elements
    Shape* null_prototype  # stands in for a prototype's shape as the keeper of root shapes
    Vector* roots
    Vector* handles
    uint32_t free_handle
    uint32_t atom_count
    uint32_t atom_mask
    String** atoms
    StopReason stop_reason
    bint jit
    bint eager_jit  # a test mode: optimize every function at once
    bint forces_exits  # another, besides that one: compiled code takes exits that it need not
    bint eager_baseline  # another: give every function baseline code at once
    uint32_t baseline_memory  # a handle on the owner of the pages that new baseline code goes on
    uint32_t baseline_functions  # and one on a WeakVector of the Codes that have baseline code
    Value handed_back  # the accumulator, while baseline code is leaving its frames to the interpreter
    void* optimizer
    void* embedder
    void* wasm_call  # the innermost WasmCall of runtime/stack_trace.pxd
    void* wasm_modules  # belongs to wasm/stack_frames.pyx

# `values` may be read up to `count` and never written. `new_target` is undefined unless constructing.
cdef struct Arguments:
    Callable* callee
    Value this
    Value new_target
    Value* values
    size_t count

# The one signature of everything callable. The callee's realm is already the current one.
ctypedef Value (*Entry)(Isolate* vm, Arguments* args) except NULL nogil
ctypedef Value (*Helper)(Isolate* vm, Value* args) except NULL nogil


cdef inline Value argument(Arguments* args, size_t index) noexcept nogil:
    return args.values[index] if index < args.count else UNDEFINED


cdef inline void store(Isolate* vm, void* owner, void* slot, void* value) noexcept nogil:
    """Writes a traced field. Only a young cell with no collection since its allocation may skip this."""
    (<void**>slot)[0] = value
    write_barrier(&vm.heap, owner, slot, value)


cdef inline int poll_isolate(Isolate* vm, int work) except -1 nogil:
    return poll(&vm.heap.limits, work)


cdef inline int check_recursion(Isolate* vm) except -1 nogil:
    return check_stack(&vm.heap.limits)


# By the numbers of tables/intrinsics.py. `intrinsic` installs its group if need be, in the current realm.
cdef Object* intrinsic(Isolate* vm, int number) noexcept nogil
cdef Object* realm_intrinsic(Isolate* vm, Realm* realm, int number) noexcept nogil
cdef void set_intrinsic(Isolate* vm, int number, void* value) noexcept nogil
cdef Value get_root(Isolate* vm, int number) noexcept nogil
cdef void set_root(Isolate* vm, int number, void* value) noexcept nogil

# A handle keeps a value, or any cell, alive for code outside the heap. Handles are never 0.
cdef uint32_t new_handle(Isolate* vm, Value value) noexcept nogil
cdef Value handle_value(Isolate* vm, uint32_t handle) noexcept nogil
cdef void drop_handle(Isolate* vm, uint32_t handle) noexcept nogil
