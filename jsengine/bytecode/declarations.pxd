"""The top-level declarations of scripts, evals and modules, which live outside the code's own frame."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.compile cimport ModuleInterface
from jsengine.syntax.ast cimport ModuleSyntax, Node, Scope, Variable

cdef bint is_global_declaration(Codegen* gen, Variable* variable) noexcept nogil
# These store the accumulator in a variable that the current code declares: a global, and any other.
cdef int define_global_function(Codegen* gen, Variable* variable) except -1 nogil
cdef int write_declared_variable(Codegen* gen, Variable* variable) except -1 nogil
# Both open the scope of the current function and create its functions.
cdef int declare_script_variables(Codegen* gen) except -1 nogil
cdef int declare_module_variables(Codegen* gen) except -1 nogil
cdef ModuleInterface* describe_module(Codegen* gen, ModuleSyntax* module, Scope* scope) except NULL nogil
cdef int generate_cell_import(Codegen* gen, Node* node) except -1 nogil
