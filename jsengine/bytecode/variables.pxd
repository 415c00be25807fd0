"""Scopes and the variables in them: where each lives, how it starts, and the checks on reading and writing it."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport (
    LOCATION_REGISTER, NODE_CHECKS_HOLE, NODE_DYNAMIC, NODE_HIDDEN, NODE_IDENTIFIER, NODE_INITIALIZES, Node, Scope,
    VARIABLE_FUNCTION_NAME, Variable, is_constant_variable,
)

cdef enum:
    # A flag of the generator's own: the variable had its register before its scope was opened.
    VARIABLE_PLACED = 1 << 15


cdef inline bint is_plain_register(Node* node) noexcept nogil:
    """Whether the expression is a variable whose register can be read with no check."""
    return (
        NODE_IDENTIFIER <= node.kind <= NODE_HIDDEN
        and node.data.variable.location == LOCATION_REGISTER
        and not node.flags & (NODE_CHECKS_HOLE | NODE_DYNAMIC)
    )


cdef inline bint is_writable_register(Node* node) noexcept nogil:
    """Whether assigning to the target is no more than writing a register."""
    if node.kind != NODE_IDENTIFIER or not is_plain_register(node):
        return False
    if node.flags & NODE_INITIALIZES:
        return True
    return not is_constant_variable(node.data.variable) and node.data.variable.kind != VARIABLE_FUNCTION_NAME


cdef void place_variable(Variable* variable, int register) noexcept nogil
# Enters the scope and gives its variables their first values. The caller frees their registers.
cdef int open_variable_scope(Codegen* gen, Scope* scope) except -1 nogil
cdef int start_variable(Codegen* gen, Variable* variable) except -1 nogil
# Both keep the accumulator.
cdef int close_variable_scope(Codegen* gen, Scope* scope) except -1 nogil
cdef int pop_scopes_to(Codegen* gen, uint32_t depth) except -1 nogil

# These make no checks. Stores keep the accumulator.
cdef int read_variable(Codegen* gen, Variable* variable) except -1 nogil
cdef int write_variable(Codegen* gen, Variable* variable) except -1 nogil
cdef int push_variable(Codegen* gen, Variable* variable) except -1 nogil
cdef int read_scope_slot(Codegen* gen, Scope* scope, int32_t index) except -1 nogil
cdef int write_scope_slot(Codegen* gen, Scope* scope, int32_t index) except -1 nogil
# These make the checks that the reference asks for, but pay no heed to NODE_DYNAMIC.
cdef int load_static_reference(Codegen* gen, Node* node, bint for_typeof) except -1 nogil
cdef int store_static_reference(Codegen* gen, Node* node) except -1 nogil

# For NODE_DYNAMIC: returns a new register with the object that has the name, or undefined. Unless it is zero,
# `receiver` gets the `this` for a call.
cdef int resolve_dynamic_reference(Codegen* gen, Node* node, int receiver) except -1 nogil
cdef int load_dynamic_reference(Codegen* gen, Node* node, int holder, bint for_typeof) except -1 nogil
cdef int store_dynamic_reference(Codegen* gen, Node* node, int holder) except -1 nogil
cdef int load_identifier(Codegen* gen, Node* node, bint for_typeof) except -1 nogil
cdef int delete_identifier(Codegen* gen, Node* node) except -1 nogil
