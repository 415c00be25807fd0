"""The statements that only TypeScript has. One that means nothing at run time is a NODE_ERASED."""

from jsengine.syntax.ast cimport Name, Node
from jsengine.syntax.state cimport Parser


# It may start with `import` or `export`, but is then none that makes an entry of a module.
cdef bint starts_typescript_statement(Parser* parser) except -1 nogil
# An enum or namespace is a member of the enclosing namespace if `is_member`.
cdef Node* parse_typescript_statement(Parser* parser, bint is_member) except NULL nogil
# Consumes `type A as B` in the braces of an import or export, with its comma.
cdef bint accept_type_specifier(Parser* parser) except -1 nogil
# Consumes the `abstract` before `class`.
cdef int skip_abstract(Parser* parser) except -1 nogil


cdef inline bint at_top_level(const Parser* parser) noexcept nogil:
    """Of the file or a namespace. CommonJS is a function, but like a program it has no head."""
    return parser.scope == parser.code.variable_scope and parser.code.function.body_start == 0


cdef inline bint is_only_a_type(const Name* name) noexcept nogil:
    return name.is_erased and name.binding == NULL
