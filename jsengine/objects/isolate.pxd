"""An isolate: one heap, and the state of the one thread that is running in it."""

from libc.stdint cimport uint16_t, uint32_t, uint64_t

from jsengine.base.limits cimport check_stack, poll
from jsengine.base.platform cimport invariant
from jsengine.heap.core_cells_gen cimport Callable, Cell, Code, Object, Realm, Shape, String, Value, Vector, Watchpoint
from jsengine.heap.heap cimport Heap, write_barrier
from jsengine.heap.value cimport UNDEFINED


cdef extern from *:
    # The pending exception of a script that is being stopped. Nothing catches it.
    Value TERMINATION "((void *)26)"

include "isolate_gen.pxi"

# The one signature of everything callable. The callee's realm is already the current one.
ctypedef Value (*Entry)(Isolate* vm, Arguments* args) except NULL nogil
ctypedef Value (*Helper)(Isolate* vm, Value* args) except NULL nogil


cdef inline Value argument(Arguments* args, size_t index) noexcept nogil:
    return args.values[index] if index < args.count else UNDEFINED


cdef inline void store(Isolate* vm, void* owner, void* slot, void* value) noexcept nogil:
    """Writes a traced field. Only a young cell with no collection since its allocation may skip this."""
    invariant(
        (<Cell*>owner).words == 0 or 0 < <size_t>(<void**>slot - <void**>owner) < (<Cell*>owner).words,
        "jsengine: a store names an owner that its slot is not in",
    )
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
