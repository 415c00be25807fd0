"""Leaving statements: break, continue and return, and the barriers that they must stop at on the way."""

from libc.stdint cimport uint32_t, uint8_t

from jsengine.bytecode.codegen cimport Codegen, Control, ControlKind
from jsengine.bytecode.emitter cimport Label
from jsengine.syntax.ast cimport Node, Scope

# A range of instructions with a handler that carries on in the same scope.
cdef struct ProtectedRange:
    uint32_t start
    int saved_scope

cdef struct FinallyBlock:
    ProtectedRange protection
    Control barrier
    int reason  # a register: how the protected part ended
    int payload  # a register: what it threw or returned

# A scope in statement position, which disposes of its `using` declarations when it ends.
cdef struct BlockState:
    Scope* scope
    int first_register
    int outer_dispose_stack
    FinallyBlock disposal

# Emits what must run when a jump leaves a barrier; `state` is the register that it works on.
ctypedef int (*BarrierCleanup)(Codegen* gen, int state) except -1 nogil

cdef void push_control(Codegen* gen, Control* control, ControlKind kind, Node* statement) noexcept nogil
# Also binds its label.
cdef void pop_control(Codegen* gen, Control* control) noexcept nogil
# The label of a break or continue that is a plain jump, or NULL.
cdef Label* direct_exit_label(Codegen* gen, ControlKind kind, Node* statement) noexcept nogil
cdef int generate_exit(Codegen* gen, ControlKind kind, Node* statement) except -1 nogil
# Emits the rest of every exit that stopped at the barrier, which has been popped. Nothing may fall into this.
cdef int resume_exits(Codegen* gen, Control* barrier, BarrierCleanup cleanup, int state) except -1 nogil

cdef int begin_protected_range(Codegen* gen, ProtectedRange* protection) except -1 nogil
# Ends the range with a jump to `done`, and starts the handler.
cdef int begin_catching(Codegen* gen, ProtectedRange* protection, Label* done) except -1 nogil

# The protected part goes between the first two, and the finalizer between the last two.
cdef int begin_try_finally(Codegen* gen, FinallyBlock* block) except -1 nogil
cdef int begin_finalizer(Codegen* gen, FinallyBlock* block) except -1 nogil
cdef int end_finalizer(Codegen* gen, FinallyBlock* block) except -1 nogil

# Opens the scope, which may be NULL, and creates its functions.
cdef int begin_block(Codegen* gen, Scope* scope, BlockState* block) except -1 nogil
cdef int end_block(Codegen* gen, BlockState* block) except -1 nogil
# The part of those two that deals with `using`, for a scope that is already open.
cdef int begin_resources(Codegen* gen, Scope* scope, BlockState* block) except -1 nogil
cdef int end_resources(Codegen* gen, BlockState* block) except -1 nogil
# Registers the accumulator, and keeps it, if `kind` declares a resource.
cdef int add_resource(Codegen* gen, uint8_t kind) except -1 nogil
