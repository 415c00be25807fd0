# cython: infer_types=True
"""These spell out what heap/heap.pxd, objects/string.pxd and objects/lookup.pxd do in C."""

from libc.stdint cimport UINT32_MAX, int32_t, uint64_t

from jsengine.backend.low.ir cimport (
    IS_EQUAL, IS_LESS, IS_NOT_ABOVE, IS_NOT_BELOW, IS_UNEQUAL, LOW_ADD, LOW_AND, LOW_INT32, LOW_MULTIPLY, LOW_OR,
    LOW_SHIFT_LEFT, LOW_SHIFT_RIGHT_UNSIGNED, LOW_SUBTRACT, LOW_WORD, LOW_XOR, LOW_ZERO_EXTEND, LowBlock, LowFunction,
    LowValue, SHARES_BITS, SHARES_NO_BITS, STORED_INT32, STORED_UINT16, STORED_UINT8, STORED_WORD, Test, call_native,
    fall_into, jump_if, load_word, low_address, low_binary, low_branch, low_call, low_guard, low_immediate, low_int32,
    low_jump, low_load, low_move, low_select, low_store, low_test, low_truth, low_unary, low_word, negated,
    new_low_block, new_low_value, start_low_block, store_word, test_against,
)
from jsengine.heap.core_cells_gen cimport KIND_PROXY, Object, Value, Vector
from jsengine.heap.heap cimport GC_ARMED, GC_MARKED, GC_YOUNG, HEADER_FIELD_SHIFT, next_young_page, remember_value
from jsengine.heap.value cimport HOLE
from jsengine.jit.graph.nodes cimport Block, Node, field_of, has_trait, input_of, last_of
from jsengine.jit.graph.numbers_gen cimport (
    AS_INT32, AT_CACHE_ENTRY_ACCESS, AT_CACHE_ENTRY_GUARD, AT_CACHE_ENTRY_KEY, AT_CACHE_ENTRY_OFFSET,
    AT_CACHE_ENTRY_SHAPE, AT_CACHE_ENTRY_TARGET, AT_CELL_GC, AT_ISOLATE_END, AT_ISOLATE_LOAD_CACHE,
    AT_ISOLATE_LOAD_CACHE_MASK, AT_ISOLATE_TOP, AT_SHAPE_INLINE_CAPACITY, AT_STRING_DATA, AT_STRING_WIDE,
    AT_WATCHPOINT_INTACT, CALLS_RUNTIME, DO_ADD_WORDS, DO_ALLOCATE, DO_BARRIER, DO_BARRIER_FOR_OLD, DO_CODE_UNIT,
    DO_EQUALS_STRING, DO_INHERITS, DO_IS_OBJECT, DO_LOAD, DO_LOAD_SLOT, DO_OFFSET, DO_PROBE_CACHE, DO_STORE,
    DO_STRING_DATA, DO_UNIT_STRING, DO_VIEW_LENGTH, DO_WIDEN_FOR_VALUE, IS_KEPT, MAY_EXIT, TYPE_CELL,
)
from jsengine.jit.graph.tables_gen cimport (
    FIELD_BUFFER, FIELD_BUFFER_DATA, FIELD_FAST_LENGTH, FIELD_FLAGS, FIELD_KIND, FIELD_OVERFLOW, FIELD_PROTOTYPE,
    FIELD_SHAPE,
)
from jsengine.jit.lowering.conditions cimport cell_test, check_test, failure_test, int32_test, kind_test, number_test
from jsengine.jit.lowering.exits cimport unwinding_exit
from jsengine.jit.lowering.numbers cimport low_half
from jsengine.jit.lowering.values cimport (
    Lowered, Lowering, finish_with, load_at, lowered, operand_value, tagged_input, value_as, variable_from,
)
from jsengine.jit.support cimport flattened_data
from jsengine.objects.atoms cimport LATIN1_STRINGS
from jsengine.objects.lookup cimport (
    ACCESS_CONSTANT, ACCESS_INLINE, ACCESS_OVERFLOW, CACHE_MULTIPLIER, CACHE_SHIFT, CacheEntry,
)
from jsengine.objects.object cimport ELEMENTS_DOUBLES, ELEMENTS_OTHERS
from jsengine.objects.string cimport string_equals, unit_string
from jsengine.runtime.behaviours.typed_array cimport measure_typed_array

cdef enum:
    LATIN1_UNITS = 256
    MOST_SHARED_ROOM = 512


cdef LowValue* index_value(Lowering* l, Node* index) noexcept nogil:
    """An index has been checked, so it is not negative."""
    return lowered(l, index).wide if lowered(l, index).wide != NULL else value_as(l, index, AS_INT32)


cdef LowValue* lower_load(Lowering* l, Node* node) noexcept nogil:
    f, field, base = l.function, field_of(node), tagged_input(l, node, 0)
    index = index_value(l, input_of(node, 1)) if node.inputs.count > 1 else NULL
    if field.is_borrowed and l.may_collect:
        store_volatile(l, l.next_keeper, base)
        l.next_keeper += sizeof(Value)
    return low_load(f, field.storage, base, index, field.offset)


cdef void store_volatile(Lowering* l, int32_t offset, LowValue* value) noexcept nogil:
    store_word(l.function, NULL, offset, value)
    l.function.block.last.is_volatile = True


cdef void lower_store(Lowering* l, Node* node) noexcept nogil:
    field, base = field_of(node), tagged_input(l, node, 0)
    index = index_value(l, input_of(node, 1)) if node.inputs.count > 2 else NULL
    low_store(l.function, field.storage, base, index, field.offset, value_as(l, last_of(&node.inputs), field.rep))


cdef LowValue* take_young_room(Lowering* l, size_t size) noexcept nogil:
    f, room = l.function, new_low_block(l.function, False)
    cell = variable_from(f, load_word(f, l.vm, AT_ISOLATE_TOP))
    end = variable_from(f, low_immediate(f, LOW_ADD, cell, size))
    jump_if(f, low_test(IS_NOT_ABOVE, end, load_word(f, l.vm, AT_ISOLATE_END)), room, True)
    low_move(f, cell, call_native(f, LOW_WORD, <void*>next_young_page, l.vm, NULL))
    finish_with(f, end, low_immediate(f, LOW_ADD, cell, size), room)
    store_word(f, l.vm, AT_ISOLATE_TOP, end)
    return cell


cdef void share_room(Lowering* l, Block* block) noexcept nogil:
    cdef Lowered* first = NULL
    for node in block.nodes.items[:block.nodes.count]:
        if node.op != DO_ALLOCATE:
            first = NULL if has_trait(node.op, MAY_EXIT | IS_KEPT | CALLS_RUNTIME) else first
            continue
        # LLVM might keep only the address of the first cell, and reach the others from there.
        if first == NULL or first.room > MOST_SHARED_ROOM or l.graph.image.request.thorough:
            first = lowered(l, node)
        first.room += node.inputs.count * sizeof(Value)


cdef LowValue* lower_allocation(Lowering* l, Node* node) noexcept nogil:
    if lowered(l, node).room:
        l.last_cell = take_young_room(l, lowered(l, node).room)
    else:
        l.last_cell = low_immediate(l.function, LOW_ADD, l.last_cell, l.last_cell_bytes)
    cell, l.last_cell_bytes = l.last_cell, node.inputs.count * sizeof(Value)
    for index in range(node.inputs.count):
        store_word(l.function, cell, index * sizeof(Value), tagged_input(l, node, index))
    return cell


cdef LowValue* gc_flags(LowFunction* f, LowValue* cell) noexcept nogil:
    return low_load(f, STORED_UINT8, cell, NULL, AT_CELL_GC)


cdef void lower_barrier(Lowering* l, Node* node) noexcept nogil:
    """A cell that the marker has already scanned is remembered whatever the value."""
    f, owner, value, start = l.function, tagged_input(l, node, 0), tagged_input(l, node, 1), tagged_input(l, node, 2)
    index, done, needed = operand_value(l, node, 3), new_low_block(f, False), new_low_block(f, True)
    if node.op == DO_BARRIER:
        jump_if(f, test_against(f, gc_flags(f, owner), SHARES_NO_BITS, GC_ARMED), done, False)
        if input_of(node, 1).type & ~TYPE_CELL:
            jump_if(f, negated(cell_test(f, value)), done, False)
        jump_if(f, test_against(f, gc_flags(f, owner), SHARES_BITS, GC_MARKED), needed, False)
        low_branch(f, test_against(f, gc_flags(f, value), SHARES_BITS, GC_YOUNG), needed, done)
    else:
        both = low_immediate(f, LOW_AND, gc_flags(f, owner), GC_ARMED | GC_MARKED)
        low_branch(f, test_against(f, both, IS_EQUAL, GC_ARMED | GC_MARKED), needed, done)
    start_low_block(f, needed)
    if index.is_constant:
        words = low_word(f, index.bits * sizeof(Value))
    else:
        words = low_immediate(f, LOW_SHIFT_LEFT, low_unary(f, LOW_ZERO_EXTEND, LOW_WORD, index), 3)
    slot = low_immediate(f, LOW_ADD, low_binary(f, LOW_ADD, start, words), node.data)
    cdef (LowValue*)[4] arguments = [l.vm, owner, slot, value]
    low_call(f, LOW_INT32, low_address(f, <void*>remember_value), arguments, 4)
    fall_into(f, done)


cdef void set_flag(Lowering* l, LowValue* array, int flag, LowBlock* done) noexcept nogil:
    f = l.function
    jump_if(f, test_against(f, load_at(l, FIELD_FLAGS, array), SHARES_BITS, flag), done, True)
    flags = low_immediate(f, LOW_OR, load_at(l, FIELD_FLAGS, array), flag)
    low_store(f, STORED_INT32, array, NULL, FIELD_FLAGS.offset, flags)
    low_jump(f, done)


cdef void lower_widening(Lowering* l, int op, LowValue* array, LowValue* value) noexcept nogil:
    f, done, other = l.function, new_low_block(l.function, False), new_low_block(l.function, False)
    if op == DO_WIDEN_FOR_VALUE:
        jump_if(f, negated(number_test(f, value)), other, False)
        jump_if(f, int32_test(f, value), done, False)
        set_flag(l, array, ELEMENTS_DOUBLES, done)
        start_low_block(f, other)
    set_flag(l, array, <int>ELEMENTS_OTHERS if op == DO_WIDEN_FOR_VALUE else <int>value.bits, done)
    start_low_block(f, done)


cdef LowValue* lower_string_data(Lowering* l, LowValue* string) noexcept nogil:
    f, done = l.function, new_low_block(l.function, False)
    data = variable_from(f, load_word(f, string, AT_STRING_DATA))
    jump_if(f, test_against(f, data, IS_UNEQUAL, 0), done, True)
    made = call_native(f, LOW_WORD, <void*>flattened_data, l.vm, string)
    low_guard(f, negated(failure_test(f, made)), unwinding_exit(l))
    finish_with(f, data, made, done)
    return data


cdef LowValue* lower_code_unit(LowFunction* f, LowValue* string, LowValue* data, LowValue* index) noexcept nogil:
    done, wide, unit = new_low_block(f, False), new_low_block(f, True), new_low_value(f, LOW_INT32)
    jump_if(f, test_against(f, low_load(f, STORED_UINT8, string, NULL, AT_STRING_WIDE), IS_UNEQUAL, 0), wide, False)
    low_move(f, unit, low_load(f, STORED_UINT8, data, index, 0))
    low_jump(f, done)
    start_low_block(f, wide)
    finish_with(f, unit, low_load(f, STORED_UINT16, data, index, 0), done)
    return unit


cdef LowValue* lower_unit_string(Lowering* l, LowValue* unit) noexcept nogil:
    f = l.function
    done, rare, string = new_low_block(f, False), new_low_block(f, True), new_low_value(f, LOW_WORD)
    jump_if(f, test_against(f, unit, IS_NOT_BELOW, LATIN1_UNITS), rare, False)
    low_move(f, string, low_load(f, STORED_WORD, low_address(f, &LATIN1_STRINGS[0]), unit, 0))
    low_jump(f, done)
    start_low_block(f, rare)
    finish_with(f, string, call_native(f, LOW_WORD, <void*>unit_string, l.vm, unit), done)
    return string


cdef LowValue* lower_string_equality(Lowering* l, Node* node, LowValue* value, LowValue* string) noexcept nogil:
    f, done = l.function, new_low_block(l.function, False)
    result = variable_from(f, low_int32(f, 1))
    jump_if(f, low_test(IS_EQUAL, value, string), done, False)
    low_move(f, result, low_int32(f, 0))
    if input_of(node, 0).type & ~TYPE_CELL:
        jump_if(f, negated(cell_test(f, value)), done, False)
    header = low_immediate(f, LOW_AND, load_word(f, value, 0), <uint64_t>UINT32_MAX << HEADER_FIELD_SHIFT | 0xFF)
    jump_if(f, test_against(f, header, IS_UNEQUAL, node.data), done, True)
    cdef (LowValue*)[3] arguments = [l.vm, value, string]
    status = low_call(f, LOW_INT32, low_address(f, <void*>string_equals), arguments, 3)
    low_guard(f, negated(failure_test(f, status)), unwinding_exit(l))
    finish_with(f, result, low_truth(f, test_against(f, status, IS_UNEQUAL, 0)), done)
    return result


cdef LowValue* lower_inherits(Lowering* l, LowValue* value, LowValue* prototype) noexcept nogil:
    f = l.function
    done, walk = new_low_block(f, False), new_low_block(f, False)
    result, link = variable_from(f, low_int32(f, 0)), variable_from(f, value)
    jump_if(f, negated(cell_test(f, value)), done, False)
    jump_if(f, negated(kind_test(l, DO_IS_OBJECT, value)), done, False)
    fall_into(f, walk)
    check_test(l, test_against(f, load_at(l, FIELD_KIND, link), IS_UNEQUAL, KIND_PROXY))
    low_move(f, link, load_at(l, FIELD_PROTOTYPE, load_at(l, FIELD_SHAPE, link)))
    jump_if(f, test_against(f, link, IS_EQUAL, 0), done, False)
    jump_if(f, low_test(IS_UNEQUAL, link, prototype), walk, False)
    finish_with(f, result, low_int32(f, 1), done)
    return result


cdef LowValue* lower_cache_probe(Lowering* l, Node* node, LowValue* owner, LowValue* key) noexcept nogil:
    f, shape = l.function, load_at(l, FIELD_SHAPE, owner)
    done, own, spilled = new_low_block(f, False), new_low_block(f, False), new_low_block(f, False)
    result = variable_from(f, low_word(f, <uint64_t>HOLE))
    tripled = low_immediate(f, LOW_MULTIPLY, key, 3) if f.is_movable else low_word(f, input_of(node, 1).data * 3)
    mixture = low_binary(f, LOW_XOR, shape, tripled)
    hash = low_immediate(f, LOW_MULTIPLY, mixture, CACHE_MULTIPLIER)
    hash = low_half(f, low_immediate(f, LOW_SHIFT_RIGHT_UNSIGNED, hash, CACHE_SHIFT))
    number = low_binary(f, LOW_AND, hash, low_load(f, STORED_INT32, l.vm, NULL, AT_ISOLATE_LOAD_CACHE_MASK))
    start = low_unary(f, LOW_ZERO_EXTEND, LOW_WORD, low_immediate(f, LOW_MULTIPLY, number, sizeof(CacheEntry)))
    cache = load_word(f, l.vm, AT_ISOLATE_LOAD_CACHE)
    entry = low_immediate(f, LOW_ADD, low_binary(f, LOW_ADD, start, cache), sizeof(Vector))
    jump_if(f, low_test(IS_UNEQUAL, load_word(f, entry, AT_CACHE_ENTRY_SHAPE), shape), done, False)
    jump_if(f, low_test(IS_UNEQUAL, load_word(f, entry, AT_CACHE_ENTRY_KEY), key), done, False)
    access = low_load(f, STORED_UINT16, entry, NULL, AT_CACHE_ENTRY_ACCESS)
    offset = low_load(f, STORED_INT32, entry, NULL, AT_CACHE_ENTRY_OFFSET)
    jump_if(f, test_against(f, access, IS_EQUAL, ACCESS_INLINE), own, False)
    jump_if(f, test_against(f, access, IS_EQUAL, ACCESS_OVERFLOW), spilled, False)
    jump_if(f, test_against(f, access, IS_UNEQUAL, ACCESS_CONSTANT), done, False)
    jump_if(f, negated(intact_test(f, load_word(f, entry, AT_CACHE_ENTRY_GUARD))), done, False)
    low_move(f, result, load_word(f, entry, AT_CACHE_ENTRY_TARGET))
    low_jump(f, done)
    start_low_block(f, spilled)
    low_move(f, result, low_load(f, STORED_WORD, load_at(l, FIELD_OVERFLOW, owner), offset, sizeof(Vector)))
    low_jump(f, done)
    start_low_block(f, own)
    finish_with(f, result, low_load(f, STORED_WORD, owner, offset, 0), done)
    return result


cdef LowValue* lower_view_length(Lowering* l, LowValue* view) noexcept nogil:
    f, done, measured = l.function, new_low_block(l.function, False), new_low_block(l.function, True)
    length = variable_from(f, load_at(l, FIELD_FAST_LENGTH, view))
    jump_if(f, test_against(f, length, IS_EQUAL, 0), measured, False)
    data = load_at(l, FIELD_BUFFER_DATA, load_at(l, FIELD_BUFFER, view))
    low_branch(f, test_against(f, data, IS_EQUAL, 0), measured, done)
    start_low_block(f, measured)
    found = call_native(f, LOW_WORD, <void*>measure_typed_array, view, NULL)
    finish_with(f, length, low_select(f, test_against(f, found, IS_LESS, 0), low_word(f, 0), found), done)
    return length


cdef LowValue* lower_slot_load(Lowering* l, LowValue* owner, LowValue* slot) noexcept nogil:
    f = l.function
    done, spilled, value = new_low_block(f, False), new_low_block(f, False), new_low_value(f, LOW_WORD)
    capacity = low_load(f, STORED_UINT16, load_at(l, FIELD_SHAPE, owner), NULL, AT_SHAPE_INLINE_CAPACITY)
    jump_if(f, low_test(IS_NOT_BELOW, slot, capacity), spilled, False)
    low_move(f, value, low_load(f, STORED_WORD, owner, slot, sizeof(Object)))
    low_jump(f, done)
    start_low_block(f, spilled)
    overflow, index = load_at(l, FIELD_OVERFLOW, owner), low_binary(f, LOW_SUBTRACT, slot, capacity)
    finish_with(f, value, low_load(f, STORED_WORD, overflow, index, sizeof(Vector)), done)
    return value


cdef Test intact_test(LowFunction* f, LowValue* watchpoint) noexcept nogil:
    return test_against(f, low_load(f, STORED_UINT8, watchpoint, NULL, AT_WATCHPOINT_INTACT), IS_UNEQUAL, 0)


cdef LowValue* lower_memory(Lowering* l, Node* node) noexcept nogil:
    f, op = l.function, node.op
    if op == DO_LOAD:
        return lower_load(l, node)
    elif op == DO_ALLOCATE:
        return lower_allocation(l, node)
    elif op == DO_STORE:
        lower_store(l, node)
        return NULL
    elif op in (DO_BARRIER, DO_BARRIER_FOR_OLD):
        lower_barrier(l, node)
        return NULL
    first, second = operand_value(l, node, 0), operand_value(l, node, 1) if node.inputs.count > 1 else NULL
    if op in (DO_ADD_WORDS, DO_OFFSET):
        return low_binary(f, LOW_ADD, first, second if op == DO_ADD_WORDS else low_word(f, node.data))
    elif op == DO_STRING_DATA:
        return lower_string_data(l, first)
    elif op == DO_CODE_UNIT:
        return lower_code_unit(f, first, second, operand_value(l, node, 2))
    elif op == DO_UNIT_STRING:
        return lower_unit_string(l, first)
    elif op == DO_EQUALS_STRING:
        return lower_string_equality(l, node, first, second)
    elif op == DO_INHERITS:
        return lower_inherits(l, first, second)
    elif op == DO_VIEW_LENGTH:
        return lower_view_length(l, first)
    elif op == DO_LOAD_SLOT:
        return lower_slot_load(l, first, second)
    elif op == DO_PROBE_CACHE:
        return lower_cache_probe(l, node, first, second)
    lower_widening(l, op, first, second)
    return NULL
