"""What can be told about an expression by looking at a bounded part of it."""

from libc.stdint cimport uint32_t

from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.format cimport Constant
from jsengine.syntax.ast cimport Node, Variable

# Whether the expression is a primitive that is known now; if so, `constant` is a number, a string or a special.
cdef bint fold_constant(Codegen* gen, Node* node, Constant* constant) except -1 nogil
# Whether the list of expressions that starts at `node`, which may be NULL, might write the variable.
cdef bint might_assign(Node* node, Variable* variable) noexcept nogil
# False only for an expression, or NULL, that plainly calls nothing and assigns nothing.
cdef bint may_run_code(Node* node) noexcept nogil
cdef bint gives_primitive(Node* node) noexcept nogil
cdef bint is_int32_constant(const Constant* constant) noexcept nogil
cdef bint is_truthy_constant(const Constant* constant) noexcept nogil
cdef uint32_t count_nodes(Node* node) noexcept nogil
