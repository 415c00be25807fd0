"""Declarations and references while their scopes are open."""

from libc.stdint cimport uint32_t

from jsengine.base.buffer cimport buffer_extend
from jsengine.syntax.ast cimport NODE_ASSIGNED, Name, Node, NodeKind, Scope, ScopeKind, Variable, VariableKind
from jsengine.syntax.state cimport Parser, finish_node, new_node
from jsengine.syntax.tokens cimport TokenKind

cdef enum ReferenceFlag:
    REFERENCE_FROM_INNER_FUNCTION = 1 << 0
    REFERENCE_ASSIGNS = 1 << 1  # for one without a node; otherwise the node says
    REFERENCE_INITIALIZES_VAR = 1 << 2  # the name in a `var` statement that runs once at most

cdef struct PendingReference:
    Name* name
    Node* node  # NULL if it is in a function whose tree was not kept
    uint32_t position  # the earliest point in the current function at which it can run
    uint32_t flags


cdef inline uint32_t reference_count(const Parser* parser) noexcept nogil:
    return parser.references.size // sizeof(PendingReference)


cdef inline PendingReference* reference_at(const Parser* parser, uint32_t index) noexcept nogil:
    return <PendingReference*>parser.references.data + index


cdef inline int add_reference(
    Parser* parser, Name* name, Node* node, uint32_t position, uint32_t flags
) except -1 nogil:
    cdef void* entry = buffer_extend(&parser.references, sizeof(PendingReference))
    (<PendingReference*>entry)[0] = PendingReference(name, node, position, flags)
    return 0


cdef inline Node* new_reference(Parser* parser, NodeKind kind, Name* name, uint32_t start) except NULL nogil:
    """A node that ends with the previous token, and gets its variable when the scope that declares it is closed."""
    cdef Node* node = new_node(parser, kind, start)
    node.name = name
    add_reference(parser, name, node, start, 0)
    return finish_node(parser, node)


cdef inline bint reference_assigns(const PendingReference* reference) noexcept nogil:
    if reference.node != NULL:
        return (reference.node.flags & NODE_ASSIGNED) != 0
    return (reference.flags & REFERENCE_ASSIGNS) != 0


cdef Scope* open_scope(Parser* parser, ScopeKind kind) except NULL nogil
# For the scopes of class initializers, whose code comes in pieces.
cdef void reopen_scope(Parser* parser, Scope* scope) noexcept nogil
cdef int close_scope(Parser* parser) except -1 nogil
# Marks the references from `first` on as those of an inner function, which can run once `position` is reached.
cdef void leave_function_references(Parser* parser, uint32_t first, uint32_t position) noexcept nogil
cdef Node* new_hidden_reference(Parser* parser, NodeKind kind, TokenKind name, uint32_t start) except NULL nogil
cdef int note_direct_eval(Parser* parser, uint32_t position) except -1 nogil

# Adds a variable that no name refers to.
cdef Variable* add_variable(Parser* parser, Scope* scope, Name* name, VariableKind kind) except NULL nogil
cdef Variable* add_hidden_slot(Parser* parser, Scope* scope, TokenKind name) except NULL nogil
# Adds a variable to the current scope without checking for conflicts.
cdef Variable* bind_variable(Parser* parser, Name* name, VariableKind kind, uint32_t position) except NULL nogil
# Declares the name of a NODE_IDENTIFIER, and makes the node its binding.
cdef int declare_binding(Parser* parser, Node* identifier, VariableKind kind) except -1 nogil
cdef int declare_function(Parser* parser, Node* declaration, bint plain) except -1 nogil
# Ends the temporal dead zone of the current scope's variables after `last`, or of all of them if that is NULL.
cdef void end_dead_zone(Parser* parser, Variable* last) noexcept nogil
