"""Code for function expressions and declarations."""

from libc.stdint cimport uint32_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport poll
from jsengine.bytecode.codegen cimport (
    Codegen, PendingFunction, invoke_helper, push_accumulator, push_name, synthetic_name,
)
from jsengine.bytecode.declarations cimport define_global_function, is_global_declaration, write_declared_variable
from jsengine.bytecode.emitter cimport load_accumulator
from jsengine.bytecode.format cimport (
    CONSTANT_FUNCTION, Constant, FUNCTION_ARROW, FUNCTION_ASYNC, FUNCTION_CLASS, FUNCTION_CONSTRUCTOR, FUNCTION_DERIVED,
    FUNCTION_GENERATOR, FUNCTION_STRICT, FUNCTION_TOP_LEVEL, FunctionTemplate,
)
from jsengine.bytecode.helper_ids_gen cimport HELPER_HOIST_GLOBAL_FUNCTION
from jsengine.bytecode.instructions_gen cimport emit_create_closure
from jsengine.bytecode.pool cimport persist_name, pool_constant, special_constant
from jsengine.bytecode.unit cimport TemplateDetails
from jsengine.bytecode.variables cimport close_variable_scope, open_variable_scope, read_variable, write_variable
from jsengine.syntax.ast cimport (
    FunctionNode, Name, Node, SYNTAX_ARROW, SYNTAX_ASYNC, SYNTAX_BASE_CONSTRUCTOR, SYNTAX_DERIVED_CONSTRUCTOR,
    SYNTAX_EVAL, SYNTAX_FUNCTION, SYNTAX_GENERATOR, SYNTAX_MODULE, SYNTAX_SCRIPT, SYNTAX_STRICT, Scope, Variable,
)
from jsengine.syntax.source cimport source_allocate


cdef uint32_t template_flags(FunctionNode* function) noexcept nogil:
    cdef uint32_t flags = 0
    if function.flags & SYNTAX_ASYNC:
        flags |= FUNCTION_ASYNC
    if function.flags & SYNTAX_GENERATOR:
        flags |= FUNCTION_GENERATOR
    if function.kind == SYNTAX_FUNCTION and flags == 0:
        flags |= FUNCTION_CONSTRUCTOR
    elif function.kind == SYNTAX_ARROW:
        flags |= FUNCTION_ARROW
    elif function.kind == SYNTAX_BASE_CONSTRUCTOR:
        flags |= FUNCTION_CONSTRUCTOR | FUNCTION_CLASS
    elif function.kind == SYNTAX_DERIVED_CONSTRUCTOR:
        flags |= FUNCTION_CONSTRUCTOR | FUNCTION_CLASS | FUNCTION_DERIVED
    elif function.kind in (SYNTAX_SCRIPT, SYNTAX_MODULE, SYNTAX_EVAL):
        flags |= FUNCTION_TOP_LEVEL
    if function.flags & SYNTAX_STRICT:
        flags |= FUNCTION_STRICT
    return flags


cdef FunctionTemplate* create_template(Codegen* gen, FunctionNode* function, Name* name) except NULL nogil:
    cdef size_t size = sizeof(FunctionTemplate) + sizeof(TemplateDetails)
    cdef FunctionTemplate* template = <FunctionTemplate*>source_allocate(gen.source, gen.limits, size)
    cdef PendingFunction* pending
    template.unit = gen.source
    persist_name(gen, name, &template.name)
    template.flags = template_flags(function)
    template.length = function.length
    template.start = function.start
    template.end = function.end
    template.lazy = template + 1
    (<TemplateDetails*>template.lazy).assigned_name = template.name
    if function.summary != NULL:
        (<TemplateDetails*>template.lazy).summary = function.summary
        (<TemplateDetails*>template.lazy).outer = function.outer_scope.info
    else:
        pending = <PendingFunction*>arena_allocate(gen.arena, sizeof(PendingFunction))
        pending[0] = PendingFunction(gen.pending, function, template, NULL)
        gen.pending = pending
    return template


cdef int close_over_scope(Codegen* gen, FunctionTemplate* template) except -1 nogil:
    cdef Constant constant = special_constant(0)
    constant.kind = CONSTANT_FUNCTION
    constant.payload.function = template
    return emit_create_closure(gen.out, pool_constant(gen, &constant, 1))


cdef int generate_closure(Codegen* gen, FunctionNode* function, Name* name) except -1 nogil:
    return close_over_scope(gen, create_template(gen, function, name))


cdef int generate_assigned_closure(Codegen* gen, FunctionNode* function, Name* property) except -1 nogil:
    cdef FunctionTemplate* template = create_template(gen, function, NULL)
    persist_name(gen, property, &(<TemplateDetails*>template.lazy).assigned_name)
    return close_over_scope(gen, template)


cdef int open_home_scope(Codegen* gen, FunctionNode* function, int home) except -1 nogil:
    if function.home_scope == NULL:
        return 0
    open_variable_scope(gen, function.home_scope)
    if function.home_scope.home_object != NULL:
        load_accumulator(gen.out, home)
        write_variable(gen, function.home_scope.home_object)
    return 0


cdef int close_home_scope(Codegen* gen, FunctionNode* function) except -1 nogil:
    if function.home_scope != NULL:
        close_variable_scope(gen, function.home_scope)
    return 0


cdef Name* declared_name(Codegen* gen, Name* name) except NULL nogil:
    return name if name != NULL else synthetic_name(gen, "default")


cdef int instantiate_function(Codegen* gen, Node* declaration) except -1 nogil:
    poll(gen.limits, 1)
    generate_closure(gen, declaration.data.function, declared_name(gen, declaration.data.function.name))
    cdef Variable* variable = declaration.left.data.variable
    if is_global_declaration(gen, variable):
        return define_global_function(gen, variable)
    return write_declared_variable(gen, variable)


cdef int instantiate_functions(Codegen* gen, Scope* scope) except -1 nogil:
    cdef Node* declaration = scope.functions
    while declaration != NULL:
        instantiate_function(gen, declaration)
        declaration = declaration.test
    return 0


cdef int hoist_block_function(Codegen* gen, Node* declaration) except -1 nogil:
    # https://tc39.es/ecma262/#sec-block-level-function-declarations-web-legacy-compatibility-semantics
    cdef Variable* variable = declaration.right.data.variable
    read_variable(gen, declaration.left.data.variable)
    if not is_global_declaration(gen, variable):
        return write_declared_variable(gen, variable)
    cdef int first = push_accumulator(gen)
    push_name(gen, variable.name)
    return invoke_helper(gen, HELPER_HOIST_GLOBAL_FUNCTION, first)
