"""Inner functions: their templates, and the closures that are made of them."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.syntax.ast cimport FunctionNode, Name, Node, Scope

# `name` may be NULL. If the function's tree is at hand it becomes `gen.pending`.
cdef FunctionTemplate* create_template(Codegen* gen, FunctionNode* function, Name* name) except NULL nogil
cdef int generate_closure(Codegen* gen, FunctionNode* function, Name* name) except -1 nogil
# An anonymous function that is assigned to a property. It stays nameless, but stack traces show the property.
cdef int generate_assigned_closure(Codegen* gen, FunctionNode* function, Name* property) except -1 nogil
# The scope around a method that uses `super`; nothing if it has none. Closing it keeps the accumulator.
cdef int open_home_scope(Codegen* gen, FunctionNode* function, int home) except -1 nogil
cdef int close_home_scope(Codegen* gen, FunctionNode* function) except -1 nogil
# The name of a declared function or class; only `export default` lacks one.
cdef Name* declared_name(Codegen* gen, Name* name) except NULL nogil
cdef int instantiate_function(Codegen* gen, Node* declaration) except -1 nogil
cdef int instantiate_functions(Codegen* gen, Scope* scope) except -1 nogil
# Copies a function in a block to the var of its name.
cdef int hoist_block_function(Codegen* gen, Node* declaration) except -1 nogil
