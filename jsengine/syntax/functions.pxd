"""Functions of every kind."""

from libc.stdint cimport uint32_t

from jsengine.syntax.ast cimport FunctionNode, Name, Node, SyntaxKind
from jsengine.syntax.state cimport Parser
from jsengine.syntax.summary cimport FunctionSummary

cdef FunctionNode* new_function_node(Parser* parser, SyntaxKind kind, uint32_t flags, uint32_t start) except NULL nogil
# Makes `function` the code being parsed, inside code with these flags. The caller saves and restores Parser.code.
cdef void enter_function_code(Parser* parser, FunctionNode* function, uint32_t outer_flags) noexcept nogil
# What every constructor refers to without saying so.
cdef int add_constructor_references(Parser* parser, FunctionNode* function) except -1 nogil

cdef bint starts_async_function(Parser* parser) except -1 nogil
# True only where that is known without reading the parameters as an expression.
cdef bint starts_arrow_function(Parser* parser) except -1 nogil
# Forgets all that was parsed from `start` on. `nested` says that it contained another arrow function.
cdef int go_back_to_arrow(Parser* parser, uint32_t start, bint nested) except -1 nogil

cdef Node* parse_arrow_function(Parser* parser, bint allow_in) except NULL nogil
cdef Node* parse_function_expression(Parser* parser) except NULL nogil
# `default_name` is bound if the function has no name, which is an error if that is NULL.
# An overload gives a NODE_ERASED.
cdef Node* parse_function_declaration(Parser* parser, Name* default_name) except NULL nogil
# From the parameters on. `kind` is for a member that is no accessor.
cdef Node* parse_method(
    Parser* parser, const Node* member, uint32_t start, uint32_t flags, SyntaxKind kind
) except NULL nogil
cdef Node* parse_dynamic_function(Parser* parser) except NULL nogil
cdef Node* parse_commonjs_function(Parser* parser) except NULL nogil
cdef FunctionNode* parse_lazy_function(Parser* parser, const FunctionSummary* summary) except NULL nogil
