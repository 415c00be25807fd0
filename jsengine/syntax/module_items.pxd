"""The top level of a module or a cell."""

from jsengine.syntax.ast cimport ModuleSyntax, Node, Scope
from jsengine.syntax.state cimport Parser

# Fills the list at `body`, and the result's ModuleSyntax.
cdef int parse_module_items(Parser* parser, Node** body) except -1 nogil
cdef int parse_cell_items(Parser* parser, Node** tail) except -1 nogil
# Once a TypeScript module's scope is closed: drops the imports that no value refers to, as `tsc` does.
cdef void drop_type_imports(ModuleSyntax* module, Scope* scope) noexcept nogil
cdef Node* parse_export_name(Parser* parser) except NULL nogil
