"""Code for array, object, template, regular expression and BigInt literals.

A literal is made in one step from as many of its first elements or properties as allow it.
The rest are added one by one.
"""

from libc.stdint cimport uint32_t

from jsengine.bytecode.analysis cimport fold_constant, gives_primitive
from jsengine.bytecode.classes cimport generate_class
from jsengine.bytecode.closures cimport close_home_scope, generate_closure, open_home_scope
from jsengine.bytecode.codegen cimport (
    Codegen, enter_node, invoke_helper, invoke_helper_on_accumulator, prefixed_name, push_accumulator, push_integer,
    push_register,
)
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, LITERAL_SITE_WORDS, MAX_LITERAL_KEYS
from jsengine.bytecode.emitter cimport load_accumulator, mark_culprit, mark_position
from jsengine.bytecode.expressions cimport generate_constant, generate_named_value, generate_value, push_value
from jsengine.bytecode.format cimport CONSTANT_BIGINT, Constant, UNDEFINED_BITS
from jsengine.bytecode.helper_ids_gen cimport (
    HELPER_COPY_PROPERTIES, HELPER_CREATE_REGEXP, HELPER_DEFINE_METHOD, HELPER_NAME_FUNCTION,
    HELPER_SET_LITERAL_PROTOTYPE, HELPER_SPREAD_ELEMENTS, HELPER_SPREAD_PROPERTIES,
)
from jsengine.bytecode.instructions_gen cimport (
    emit_add, emit_append_element, emit_clone_array, emit_create_array, emit_create_object, emit_define_element,
    emit_define_property, emit_load_constant, emit_to_property_key, emit_to_string,
)
from jsengine.bytecode.pool cimport (
    MEANS_INDEX, NameRecord, name_record, pool_constant, pool_property_site, pool_string, set_list_constant,
    set_string_constant, special_constant,
)
from jsengine.bytecode.references cimport find_key_name
from jsengine.syntax.ast cimport (
    FunctionNode, MEMBER_GETTER, MEMBER_METHOD, MEMBER_PROTOTYPE, MEMBER_SETTER, MEMBER_VALUE, NODE_CLASS,
    NODE_COMPUTED, NODE_PRIVATE_NAME, NODE_PROPERTY, NODE_SPREAD, NODE_STRING, Name, Node, is_anonymous_definition,
)

cdef enum:
    MAX_REGISTER_ELEMENTS = 32
    # A shorter array is built about as fast without a constant of its own.
    MIN_CLONED_ELEMENTS = 2


cdef bint clone_constant_array(Codegen* gen, Node* elements) except -1 nogil:
    cdef Constant constant
    cdef uint32_t count = 0
    cdef Node* element = elements
    while element != NULL:
        if not fold_constant(gen, element, &constant):
            return False
        count += 1
        element = element.next
    if count < MIN_CLONED_ELEMENTS:
        return False
    cdef Constant* item = set_list_constant(gen, count, &constant)
    while elements != NULL:
        fold_constant(gen, elements, item)
        item += 1
        elements = elements.next
    emit_clone_array(gen.out, pool_constant(gen, &constant, 1))
    return True


cdef int append_elements(Codegen* gen, int array, Node* elements) except -1 nogil:
    cdef int first
    while elements != NULL:
        if elements.kind == NODE_SPREAD:
            first = push_register(gen, array)
            push_value(gen, elements.left)
            mark_culprit(gen.out, elements.left.start, elements.left.start, elements.left.end)
            invoke_helper(gen, HELPER_SPREAD_ELEMENTS, first)
        else:
            generate_value(gen, elements)
            emit_append_element(gen.out, array)
        elements = elements.next
    return 0


cdef int generate_array_literal(Codegen* gen, Node* elements) except -1 nogil:
    if clone_constant_array(gen, elements):
        return 0
    cdef int first = gen.next_register
    while elements != NULL and elements.kind != NODE_SPREAD and gen.next_register - first < MAX_REGISTER_ELEMENTS:
        push_value(gen, elements)
        elements = elements.next
    emit_create_array(gen.out, first, gen.next_register - first)
    gen.next_register = first
    if elements != NULL:
        append_elements(gen, push_accumulator(gen), elements)
        load_accumulator(gen.out, first)
        gen.next_register = first
    return 0


cdef inline bint has_written_name(Node* member) noexcept nogil:
    return not member.flags & NODE_COMPUTED and member.left.kind in (NODE_STRING, NODE_PRIVATE_NAME)


cdef int push_member_key(Codegen* gen, Node* member) except -1 nogil:
    generate_value(gen, member.left)
    if not gives_primitive(member.left):
        mark_position(gen.out, member.left.start)
        emit_to_property_key(gen.out, FUNCTION_REGISTER)
    return push_accumulator(gen)


cdef int generate_method_closure(Codegen* gen, Node* member, int home) except -1 nogil:
    cdef Name* name = member.left.name if has_written_name(member) else NULL
    if name != NULL and (member.op == MEMBER_GETTER or member.op == MEMBER_SETTER):
        name = prefixed_name(gen, <const char*>"get " if member.op == MEMBER_GETTER else <const char*>"set ", name)
    cdef FunctionNode* function = member.right.data.function
    open_home_scope(gen, function, home)
    generate_closure(gen, function, name)
    return close_home_scope(gen, function)


cdef int generate_method_definition(Codegen* gen, Node* member, int owner, bint enumerable) except -1 nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-methoddefinitionevaluation
    cdef int flags = METHOD_IS_ENUMERABLE if enumerable else 0
    if member.op == MEMBER_GETTER:
        flags |= METHOD_IS_GETTER
    elif member.op == MEMBER_SETTER:
        flags |= METHOD_IS_SETTER
    if not has_written_name(member):
        flags |= METHOD_NEEDS_NAME
    cdef int first = push_register(gen, owner)
    push_member_key(gen, member)
    generate_method_closure(gen, member, owner)
    push_accumulator(gen)
    push_integer(gen, flags)
    if member.flags & NODE_COMPUTED:
        mark_position(gen.out, member.start)
    return invoke_helper(gen, HELPER_DEFINE_METHOD, first)


cdef int generate_keyed_value(Codegen* gen, Node* value, int key) except -1 nogil:
    if not is_anonymous_definition(value):
        return generate_value(gen, value)
    if value.kind == NODE_CLASS:
        enter_node(gen)
        return generate_class(gen, value, NULL, key)
    cdef int first = push_value(gen, value)
    push_register(gen, key)
    return invoke_helper(gen, HELPER_NAME_FUNCTION, first)


cdef int count_leading_properties(Codegen* gen, Node* member) except -1 nogil:
    """How many members CreateObject can take: plain data under distinct names, made before the object exists."""
    cdef NameRecord* record
    cdef int count = 0
    gen.stamp += 1
    while member != NULL and count < MAX_LITERAL_KEYS and member.kind == NODE_PROPERTY and has_written_name(member):
        if member.op != MEMBER_VALUE and (member.op != MEMBER_METHOD or member.right.data.function.home_scope != NULL):
            break
        record = name_record(gen, member.left.name)
        if record.meaning == MEANS_INDEX or record.literal_stamp == gen.stamp:
            break
        record.literal_stamp = gen.stamp
        count += 1
        member = member.next
    return count


cdef int define_data_property(Codegen* gen, Node* member, int owner, bint is_cached) except -1 nogil:
    cdef Name* name = NULL
    if is_cached and has_written_name(member):
        find_key_name(gen, member.left, &name)
    if name != NULL:
        generate_named_value(gen, member.right, name)
        return emit_define_property(gen.out, owner, pool_property_site(gen, name))
    cdef int key = push_member_key(gen, member)
    if has_written_name(member):
        generate_named_value(gen, member.right, member.left.name)
    else:
        generate_keyed_value(gen, member.right, key)
    gen.next_register = key
    return emit_define_element(gen.out, owner, key)


cdef int add_literal_member(Codegen* gen, Node* member, int owner, bint is_cached) except -1 nogil:
    cdef int first
    if member.kind == NODE_SPREAD:
        first = push_register(gen, owner)
        push_value(gen, member.left)
        mark_position(gen.out, member.start)
        return invoke_helper(gen, HELPER_SPREAD_PROPERTIES, first)
    if member.op == MEMBER_PROTOTYPE:
        first = push_register(gen, owner)
        push_value(gen, member.right)
        return invoke_helper(gen, HELPER_SET_LITERAL_PROTOTYPE, first)
    if member.op == MEMBER_VALUE:
        return define_data_property(gen, member, owner, is_cached)
    return generate_method_definition(gen, member, owner, True)


cdef int create_with_leading_members(Codegen* gen, Node* node, Node** rest) except -1 nogil:
    cdef Constant keys
    cdef Node* member = node.left
    if member != NULL and member.kind == NODE_SPREAD:
        generate_value(gen, member.left)
        mark_position(gen.out, member.start)
        rest[0] = member.next
        return invoke_helper_on_accumulator(gen, HELPER_COPY_PROPERTIES)
    cdef int count = count_leading_properties(gen, member)
    cdef Constant* key = set_list_constant(gen, count, &keys)
    cdef int first = gen.next_register
    cdef int index
    for index in range(count):
        set_string_constant(gen, member.left.name, key + index)
        if is_anonymous_definition(member.right):
            generate_named_value(gen, member.right, member.left.name)
            push_accumulator(gen)
        else:
            push_value(gen, member.right)
        member = member.next
    mark_position(gen.out, node.start)
    rest[0] = member
    return emit_create_object(gen.out, pool_constant(gen, &keys, LITERAL_SITE_WORDS), first, count)


cdef int generate_object_literal(Codegen* gen, Node* node) except -1 nogil:
    cdef Node* member
    cdef int first = gen.next_register
    create_with_leading_members(gen, node, &member)
    gen.next_register = first
    if member == NULL:
        return 0
    push_accumulator(gen)
    while member != NULL:
        # A larger literal is a table that is made once, so caches would be wasted on it.
        add_literal_member(gen, member, first, node.data.count <= MAX_LITERAL_KEYS)
        member = member.next
    gen.next_register = first
    return load_accumulator(gen.out, first)


cdef int generate_template_literal(Codegen* gen, Node* node) except -1 nogil:
    cdef Node* string = node.left
    cdef Node* substitution = node.right
    cdef bint has_prefix = string.name.text.length != 0 or substitution == NULL
    cdef int first = gen.next_register
    if has_prefix:
        emit_load_constant(gen.out, pool_string(gen, string.name))
    while substitution != NULL:
        if has_prefix:
            push_accumulator(gen)
        generate_value(gen, substitution)
        mark_position(gen.out, substitution.start)
        emit_to_string(gen.out)
        if has_prefix:
            emit_add(gen.out, first)
        gen.next_register = first
        string = string.next
        if string.name.text.length != 0:
            push_accumulator(gen)
            emit_load_constant(gen.out, pool_string(gen, string.name))
            emit_add(gen.out, first)
            gen.next_register = first
        has_prefix = True
        substitution = substitution.next
    return 0


cdef int generate_regexp_literal(Codegen* gen, Node* node) except -1 nogil:
    cdef Constant constant
    cdef Constant* items = set_list_constant(gen, 3, &constant)
    set_string_constant(gen, node.name, items)
    set_string_constant(gen, node.data.second_name, items + 1)
    items[2] = special_constant(UNDEFINED_BITS)
    generate_constant(gen, &constant)
    mark_position(gen.out, node.start)
    return invoke_helper_on_accumulator(gen, HELPER_CREATE_REGEXP)


cdef int generate_bigint_literal(Codegen* gen, Node* node) except -1 nogil:
    cdef Constant constant
    cdef Name* literal = node.name
    if node.op == 16:
        literal = prefixed_name(gen, "0x", literal)
    elif node.op == 8:
        literal = prefixed_name(gen, "0o", literal)
    elif node.op == 2:
        literal = prefixed_name(gen, "0b", literal)
    set_string_constant(gen, literal, &constant)
    constant.kind = CONSTANT_BIGINT
    return generate_constant(gen, &constant)
