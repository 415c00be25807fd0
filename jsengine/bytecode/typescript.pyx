"""Code for enums, namespaces, import aliases and parameter properties."""

from jsengine.bytecode.codegen cimport (
    Codegen, enter_node, invoke_helper, push_accumulator, push_integer, push_name, push_register,
)
from jsengine.bytecode.control cimport BlockState, begin_block, end_block
from jsengine.bytecode.emitter cimport load_accumulator, mark_position, store_accumulator
from jsengine.bytecode.expressions cimport generate_value, push_value
from jsengine.bytecode.helper_ids_gen cimport HELPER_DEFINE_ENUM_MEMBER
from jsengine.bytecode.instructions_gen cimport emit_define_property, emit_get_property, emit_set_property
from jsengine.bytecode.operators cimport generate_plain_assignment
from jsengine.bytecode.pool cimport pool_property_site
from jsengine.bytecode.statements cimport generate_statement
from jsengine.bytecode.variables cimport push_variable, read_variable, write_variable
from jsengine.syntax.ast cimport (
    LOCATION_GLOBAL, LOCATION_SLOT, NODE_ENUM_MEMBER, NODE_IDENTIFIER, NODE_MEMBER, NODE_NAMESPACE_MEMBER,
    NODE_OPTIONAL_CHAIN, Node, VARIABLE_MEMBER, VARIABLE_UNDECLARED, VARIABLE_USED, Variable,
)


cdef int load_namespace_member(Codegen* gen, Node* node) except -1 nogil:
    cdef int owner = push_variable(gen, node.data.variable)
    gen.next_register = owner
    mark_position(gen.out, node.start)
    return emit_get_property(gen.out, owner, pool_property_site(gen, node.name))


cdef int store_namespace_member(Codegen* gen, Node* node) except -1 nogil:
    cdef int value = push_accumulator(gen)
    cdef int owner = push_variable(gen, node.data.variable)
    load_accumulator(gen.out, value)
    gen.next_register = value
    mark_position(gen.out, node.start)
    return emit_set_property(gen.out, owner, pool_property_site(gen, node.name))


cdef int generate_enum_member(Codegen* gen, Node* member, int owner, int default) except -1 nogil:
    cdef int first = push_register(gen, owner)
    push_name(gen, member.name)
    if member.right != NULL:
        push_value(gen, member.right)
    else:
        push_register(gen, default)
    mark_position(gen.out, member.start)
    invoke_helper(gen, HELPER_DEFINE_ENUM_MEMBER, first)
    return store_accumulator(gen.out, default)


cdef int generate_namespace(Codegen* gen, Node* node) except -1 nogil:
    cdef BlockState block
    cdef int completion = gen.completion
    cdef int owner = push_value(gen, node.right), default = push_integer(gen, 0)
    cdef Variable* variable = node.data.scope.variables
    cdef Node* statement = node.body
    gen.completion = 0
    begin_block(gen, node.data.scope, &block)
    while variable != NULL:
        if variable.kind == VARIABLE_MEMBER and variable.location == LOCATION_SLOT:
            load_accumulator(gen.out, owner)
            write_variable(gen, variable)
        variable = variable.next
    while statement != NULL:
        enter_node(gen)
        if statement.kind == NODE_ENUM_MEMBER:
            generate_enum_member(gen, statement, owner, default)
        elif statement.kind == NODE_NAMESPACE_MEMBER:
            generate_value(gen, statement.right)
            mark_position(gen.out, statement.start)
            emit_set_property(gen.out, owner, pool_property_site(gen, statement.name))
        else:
            generate_statement(gen, statement)
        statement = statement.next
    gen.completion = completion
    return end_block(gen, &block)


cdef int generate_alias(Codegen* gen, Node* node) except -1 nogil:
    """One that no value refers to may name a type; but later scripts can refer to a global one."""
    cdef Variable* variable = node.left.data.variable
    if variable.flags & VARIABLE_USED or (variable.location == LOCATION_GLOBAL and not names_only_a_type(node.right)):
        generate_plain_assignment(gen, node.left, node.right, False)
    return 0


cdef bint names_only_a_type(Node* node) noexcept nogil:
    while node.kind in (NODE_OPTIONAL_CHAIN, NODE_MEMBER):
        node = node.left
    return node.kind == NODE_IDENTIFIER and node.name.is_erased and node.data.variable.kind == VARIABLE_UNDECLARED


cdef int define_parameter_properties(Codegen* gen, int instance) except -1 nogil:
    cdef Node* parameter = gen.function.parameter_properties
    while parameter != NULL:
        read_variable(gen, parameter.data.variable)
        mark_position(gen.out, parameter.start)
        emit_define_property(gen.out, instance, pool_property_site(gen, parameter.name))
        parameter = parameter.next
    return 0
