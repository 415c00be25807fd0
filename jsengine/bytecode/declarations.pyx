"""Declaration instantiation for top-level code, and the import and export entries of modules."""

from libc.stdint cimport uint32_t

from jsengine.base.arena cimport arena_allocate
from jsengine.bytecode.analysis cimport count_nodes
from jsengine.bytecode.closures cimport declared_name, instantiate_function, instantiate_functions
from jsengine.bytecode.codegen cimport (
    Codegen, generate_undefined, invoke_helper, push_accumulator, push_flag, push_name, push_register, synthetic_name,
)
from jsengine.bytecode.compile cimport (
    MODULE_EXPORT_INDIRECT, MODULE_EXPORT_LOCAL, MODULE_EXPORT_NAMESPACE, MODULE_EXPORT_STAR, MODULE_IMPORT,
    MODULE_IMPORT_NAMESPACE, ModuleAttribute, ModuleEntryKind, ModuleInterface, ModuleInterfaceEntry,
    ModuleRequestEntry,
)
from jsengine.bytecode.constants_gen cimport FIRST_PARAMETER_REGISTER, FUNCTION_REGISTER, SCOPE_REGISTER
from jsengine.bytecode.emitter cimport Label, bind_label, load_accumulator, mark_position
from jsengine.bytecode.expressions cimport generate_constant, push_value
from jsengine.bytecode.format cimport Constant
from jsengine.bytecode.helper_ids_gen cimport (
    HELPER_CHECK_GLOBALS, HELPER_DECLARE_EVAL_VARIABLE, HELPER_DECLARE_GLOBAL_FUNCTION, HELPER_DECLARE_GLOBAL_LEXICALS,
    HELPER_DECLARE_GLOBAL_VARIABLES, HELPER_IMPORT_MODULE, HELPER_OPEN_CELL, HELPER_READ_CELL_IMPORT,
    HELPER_SET_BINDING, HelperId,
)
from jsengine.bytecode.instructions_gen cimport emit_jump_if_truthy, emit_return
from jsengine.bytecode.pool cimport persist_name, set_list_constant, set_string_constant
from jsengine.bytecode.suspension cimport await_accumulator
from jsengine.bytecode.variables cimport (
    open_variable_scope, push_variable, start_variable, store_static_reference, write_variable,
)
from jsengine.syntax.ast cimport (
    EntrySyntax, LOCATION_GLOBAL, LOCATION_HOISTED, LOCATION_REGISTER, ModuleSyntax, NODE_OBJECT, NODE_PROPERTY,
    NODE_STAR, NODE_STRING, Node, NodeKind, RequestSyntax, SYNTAX_CELL, SYNTAX_EVAL, Scope, VARIABLE_FUNCTION,
    VARIABLE_HIDDEN, VARIABLE_ONLY_ANNEX_B, VARIABLE_USED, Variable, is_constant_variable, is_lexical_variable,
)
from jsengine.syntax.source cimport source_allocate

# Sets of global declarations.
cdef enum:
    GLOBAL_LETS = 1
    GLOBAL_CONSTANTS = 2
    GLOBAL_FUNCTIONS = 4
    GLOBAL_VARS = 8
    GLOBAL_BLOCK_FUNCTIONS = 16


cdef Variable* eval_variables(Codegen* gen) noexcept nogil:
    """The object that takes the vars of a sloppy eval, unless they are global."""
    return gen.function.variable_scope.object if gen.function.variable_scope != NULL else NULL


cdef bint is_global_declaration(Codegen* gen, Variable* variable) noexcept nogil:
    if variable.location == LOCATION_HOISTED:
        return variable.outer == NULL and eval_variables(gen) == NULL
    return variable.location == LOCATION_GLOBAL


cdef int define_global_function(Codegen* gen, Variable* variable) except -1 nogil:
    cdef int first = push_accumulator(gen)
    push_name(gen, variable.name)
    push_flag(gen, gen.function.kind == SYNTAX_EVAL or gen.function.flags & SYNTAX_CELL != 0)
    return invoke_helper(gen, HELPER_DECLARE_GLOBAL_FUNCTION, first)


cdef int write_declared_variable(Codegen* gen, Variable* variable) except -1 nogil:
    if variable.location != LOCATION_HOISTED:
        return write_variable(gen, variable)
    if variable.outer != NULL:
        return write_variable(gen, variable.outer)
    cdef int first = push_accumulator(gen)
    push_variable(gen, eval_variables(gen))
    push_name(gen, variable.name)
    push_flag(gen, False)
    return invoke_helper(gen, HELPER_SET_BINDING, first)


cdef int global_set_of(Codegen* gen, Variable* variable) noexcept nogil:
    if variable.kind == VARIABLE_HIDDEN or not is_global_declaration(gen, variable):
        return 0
    if is_lexical_variable(variable):
        return GLOBAL_CONSTANTS if is_constant_variable(variable) else GLOBAL_LETS
    if variable.kind == VARIABLE_FUNCTION:
        return GLOBAL_FUNCTIONS
    return GLOBAL_BLOCK_FUNCTIONS if variable.flags & VARIABLE_ONLY_ANNEX_B else GLOBAL_VARS


cdef uint32_t count_globals(Codegen* gen, int sets) noexcept nogil:
    cdef uint32_t count = 0
    cdef Variable* variable = gen.function.scope.variables
    while variable != NULL:
        count += global_set_of(gen, variable) & sets != 0
        variable = variable.next
    return count


cdef int push_global_names(Codegen* gen, int sets) except -1 nogil:
    cdef Constant constant
    cdef Constant* item = set_list_constant(gen, count_globals(gen, sets), &constant)
    cdef Variable* variable = gen.function.scope.variables
    while variable != NULL:
        if global_set_of(gen, variable) & sets:
            set_string_constant(gen, variable.name, item)
            item += 1
        variable = variable.next
    generate_constant(gen, &constant)
    return push_accumulator(gen)


cdef int declare_globals(Codegen* gen, HelperId helper, int sets, bint flag) except -1 nogil:
    if count_globals(gen, sets) == 0:
        return 0
    cdef int first = push_global_names(gen, sets)
    push_flag(gen, flag)
    return invoke_helper(gen, helper, first)


cdef int declare_eval_variables(Codegen* gen) except -1 nogil:
    cdef int first
    cdef Variable* variable = gen.function.scope.variables
    while variable != NULL:
        if variable.location == LOCATION_HOISTED and variable.outer == NULL:
            first = push_variable(gen, eval_variables(gen))
            push_name(gen, variable.name)
            invoke_helper(gen, HELPER_DECLARE_EVAL_VARIABLE, first)
        variable = variable.next
    return 0


cdef int declare_cell_variables(Codegen* gen) except -1 nogil:
    """Its lexical declarations take effect only as they are reached: see runtime/execution/cells.pyx."""
    cdef int first
    if count_globals(gen, ~GLOBAL_BLOCK_FUNCTIONS) != 0:
        first = push_global_names(gen, GLOBAL_LETS | GLOBAL_CONSTANTS)
        push_global_names(gen, GLOBAL_FUNCTIONS | GLOBAL_VARS)
        invoke_helper(gen, HELPER_OPEN_CELL, first)
    instantiate_functions(gen, gen.function.scope)
    return declare_globals(gen, HELPER_DECLARE_GLOBAL_VARIABLES, GLOBAL_VARS | GLOBAL_BLOCK_FUNCTIONS, True)


cdef int generate_cell_import(Codegen* gen, Node* node) except -1 nogil:
    """As `await import(...)`, so each binding is a copy. One that TypeScript does not use may be a type."""
    cdef Node* specifier = node.left
    cdef int first = push_register(gen, FUNCTION_REGISTER)
    push_register(gen, SCOPE_REGISTER)
    push_value(gen, node.right)
    push_value(gen, import_options(gen, node.test))
    mark_position(gen.out, node.right.start)
    invoke_helper(gen, HELPER_IMPORT_MODULE, first)
    await_accumulator(gen)
    cdef int namespace = push_accumulator(gen)
    while specifier != NULL:
        load_accumulator(gen.out, namespace)
        if not specifier.flags & NODE_STAR:
            first = push_accumulator(gen)
            push_name(gen, declared_name(gen, specifier.left.name if specifier.left != NULL else NULL))
            push_name(gen, node.right.name)
            push_flag(gen, gen.source.is_typescript and not specifier.right.data.variable.flags & VARIABLE_USED)
            mark_position(gen.out, specifier.start)
            invoke_helper(gen, HELPER_READ_CELL_IMPORT, first)
        store_static_reference(gen, specifier.right)
        specifier = specifier.next
    return 0


cdef Node* synthetic_node(Codegen* gen, NodeKind kind, Node* left) except NULL nogil:
    cdef Node* node = <Node*>arena_allocate(gen.arena, sizeof(Node))
    node.kind = kind
    node.left = left
    if kind == NODE_OBJECT:
        node.data.count = count_nodes(left)
    return node


cdef Node* import_options(Codegen* gen, Node* attributes) except NULL nogil:
    """`{ with: attributes }`"""
    cdef Node* member = synthetic_node(gen, NODE_PROPERTY, synthetic_node(gen, NODE_STRING, NULL))
    member.left.name = synthetic_name(gen, "with")
    member.right = synthetic_node(gen, NODE_OBJECT, attributes)
    return synthetic_node(gen, NODE_OBJECT, member)


cdef int declare_script_variables(Codegen* gen) except -1 nogil:
    # https://tc39.es/ecma262/#sec-globaldeclarationinstantiation
    # https://tc39.es/ecma262/#sec-evaldeclarationinstantiation
    cdef bint is_eval = gen.function.kind == SYNTAX_EVAL
    cdef int first
    open_variable_scope(gen, gen.function.scope)
    if gen.function.flags & SYNTAX_CELL:
        return declare_cell_variables(gen)
    if eval_variables(gen) != NULL:
        declare_eval_variables(gen)
    if count_globals(gen, ~GLOBAL_BLOCK_FUNCTIONS) != 0:
        first = push_global_names(gen, GLOBAL_LETS | GLOBAL_CONSTANTS)
        push_global_names(gen, GLOBAL_FUNCTIONS)
        push_global_names(gen, GLOBAL_VARS)
        invoke_helper(gen, HELPER_CHECK_GLOBALS, first)
    declare_globals(gen, HELPER_DECLARE_GLOBAL_VARIABLES, GLOBAL_BLOCK_FUNCTIONS, is_eval)
    declare_globals(gen, HELPER_DECLARE_GLOBAL_LEXICALS, GLOBAL_LETS, False)
    declare_globals(gen, HELPER_DECLARE_GLOBAL_LEXICALS, GLOBAL_CONSTANTS, True)
    instantiate_functions(gen, gen.function.scope)
    return declare_globals(gen, HELPER_DECLARE_GLOBAL_VARIABLES, GLOBAL_VARS, is_eval)


cdef int start_module_variables(Codegen* gen, bint in_registers) except -1 nogil:
    cdef Variable* variable = gen.scope.variables
    while variable != NULL:
        if (variable.location == LOCATION_REGISTER) == in_registers:
            start_variable(gen, variable)
        variable = variable.next
    cdef Node* declaration = gen.scope.functions
    while declaration != NULL:
        if (declaration.left.data.variable.location == LOCATION_REGISTER) == in_registers:
            instantiate_function(gen, declaration)
        declaration = declaration.test
    return 0


cdef int declare_module_variables(Codegen* gen) except -1 nogil:
    """The first call sets up what other code can reach, and returns. Registers last only for the second."""
    # https://tc39.es/ecma262/#sec-source-text-module-record-initialize-environment
    cdef Label evaluating = Label(0)
    gen.scope = gen.function.scope
    load_accumulator(gen.out, FIRST_PARAMETER_REGISTER)
    emit_jump_if_truthy(gen.out, &evaluating)
    start_module_variables(gen, False)
    generate_undefined(gen)
    if gen.function.this_variable != NULL:
        write_variable(gen, gen.function.this_variable)
    emit_return(gen.out)
    bind_label(gen.out, &evaluating)
    return start_module_variables(gen, True)


cdef int describe_request(Codegen* gen, RequestSyntax* request, ModuleRequestEntry* entry) except -1 nogil:
    cdef Node* attribute = request.attributes
    cdef uint32_t index
    persist_name(gen, request.specifier, &entry.specifier)
    entry.position = request.position
    entry.attribute_count = count_nodes(attribute)
    entry.attributes = <ModuleAttribute*>source_allocate(
        gen.source, gen.limits, entry.attribute_count * sizeof(ModuleAttribute)
    )
    for index in range(entry.attribute_count):
        persist_name(gen, attribute.left.name, &entry.attributes[index].key)
        persist_name(gen, attribute.right.name, &entry.attributes[index].value)
        attribute = attribute.next
    return 0


cdef uint32_t count_entries(EntrySyntax* entry) noexcept nogil:
    cdef uint32_t count = 0
    while entry != NULL:
        count += 1
        entry = entry.next
    return count


cdef int describe_entries(
    Codegen* gen, EntrySyntax* entry, ModuleEntryKind kind, ModuleEntryKind namespace_kind, ModuleInterface* interface
) except -1 nogil:
    cdef ModuleInterfaceEntry* described
    while entry != NULL:
        described = interface.entries + interface.entry_count
        interface.entry_count += 1
        described.kind = kind if entry.import_name != NULL else namespace_kind
        described.request = entry.request.index if entry.request != NULL else 0
        described.slot = entry.variable.index if entry.variable != NULL else 0
        described.position = entry.position
        persist_name(gen, entry.import_name, &described.import_name)
        persist_name(gen, entry.export_name, &described.export_name)
        entry = entry.next
    return 0


cdef ModuleInterface* describe_module(Codegen* gen, ModuleSyntax* module, Scope* scope) except NULL nogil:
    cdef ModuleInterface* interface = <ModuleInterface*>source_allocate(gen.source, gen.limits, sizeof(ModuleInterface))
    interface.scope_size = scope.slot_count + 1
    interface.request_count = module.request_count
    interface.requests = <ModuleRequestEntry*>source_allocate(
        gen.source, gen.limits, module.request_count * sizeof(ModuleRequestEntry)
    )
    cdef RequestSyntax* request = module.requests
    while request != NULL:
        describe_request(gen, request, interface.requests + request.index)
        request = request.next
    cdef size_t count = count_entries(module.imports) + count_entries(module.local_exports)
    count += count_entries(module.indirect_exports) + count_entries(module.star_exports)
    interface.entries = <ModuleInterfaceEntry*>source_allocate(
        gen.source, gen.limits, count * sizeof(ModuleInterfaceEntry)
    )
    describe_entries(gen, module.imports, MODULE_IMPORT, MODULE_IMPORT_NAMESPACE, interface)
    describe_entries(gen, module.local_exports, MODULE_EXPORT_LOCAL, MODULE_EXPORT_LOCAL, interface)
    describe_entries(gen, module.indirect_exports, MODULE_EXPORT_INDIRECT, MODULE_EXPORT_NAMESPACE, interface)
    describe_entries(gen, module.star_exports, MODULE_EXPORT_STAR, MODULE_EXPORT_STAR, interface)
    return interface
