# cython: infer_types=True
"""Before a call, the code links a record for each activation that it is in, as far as the paths there have not.

Code that calls nothing links nothing. A loop's unit has the interpreter's frame for its root.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from jsengine.backend.low.ir cimport (
    IS_BELOW, IS_EQUAL, IS_LESS, IS_UNEQUAL, LOW_AREA_ADDRESS, LOW_INT32, LOW_SUBTRACT, LOW_WORD, LowValue,
    STORED_INT32, call_native, fall_into, jump_if, load_word, low_address, low_branch, low_call, low_guard,
    low_immediate, low_jump, low_load, low_move, low_numbered, low_store, low_test, low_truth, low_word, negated,
    new_low_block, start_low_block, store_word, test_against,
)
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, THIS_REGISTER, TYPEOF_NUMBER
from jsengine.heap.core_cells_gen cimport KIND_FUNCTION, KIND_NATIVE_FUNCTION, Value
from jsengine.jit.deoptimizer cimport FRAME_UNCHANGED
from jsengine.jit.graph.image cimport table_index_of
from jsengine.jit.graph.nodes cimport Activation, Block, Loop, Node
from jsengine.jit.graph.numbers_gen cimport (
    AS_BOOL, AS_TAGGED, AT_FRAME_CALLER, AT_FRAME_CODE, AT_FRAME_PC, AT_ISOLATE_COUNTDOWN, AT_ISOLATE_FRAME,
    AT_ISOLATE_STACK_BOUND, AT_UNIT_AREA_BASE, AT_UNIT_AREA_CALLER,
)
from jsengine.jit.graph.rows cimport RuntimeFunction
from jsengine.jit.graph.tables_gen cimport (
    FIELD_ARGUMENT_COUNT, FIELD_ARGUMENT_VALUES, FIELD_CALLEE, FIELD_CODE, FIELD_ENTRY, FIELD_KIND, FIELD_NATIVE_ENTRY,
    FIELD_NEW_TARGET, FIELD_REALM, FIELD_THIS, RUN_TYPE_OF,
)
from jsengine.jit.lowering.conditions cimport cell_test, failure_test, number_test
from jsengine.jit.lowering.exits cimport current_exit, unwinding_exit
from jsengine.jit.lowering.values cimport (
    LINKS_UNKNOWN, Links, Lowering, NOT_LINKED, finish_with, load_at, lowered, lowered_block, reserve_list,
    tagged_input, value_as, variable_from,
)
from jsengine.jit.observation cimport INLINED_INDEX_BITS
from jsengine.jit.support cimport enter_any, interrupt_compiled_call, interrupt_compiled_loop
from jsengine.objects.isolate cimport Frame
from jsengine.runtime.operations.operators cimport type_name


cdef int32_t record_offset(Lowering* l, uint32_t depth) noexcept nogil:
    return l.records + depth * (sizeof(Frame) + RECORD_REGISTERS * sizeof(Value))


cdef LowValue* saved_base(Lowering* l) noexcept nogil:
    return load_word(l.function, NULL, AT_UNIT_AREA_BASE)


cdef LowValue* saved_caller(Lowering* l) noexcept nogil:
    if l.links_frames and l.graph.entered_loop == NULL:
        return load_word(l.function, NULL, AT_UNIT_AREA_CALLER)
    return low_word(l.function, <uint64_t>FRAME_UNCHANGED)


cdef LowValue* record_address(Lowering* l, uint32_t depth) noexcept nogil:
    if depth == 0 and l.graph.entered_loop != NULL:
        return saved_base(l)
    return low_numbered(l.function, LOW_AREA_ADDRESS, record_offset(l, depth))


cdef void put_in_record(Lowering* l, uint32_t depth, int32_t offset, LowValue* value) noexcept nogil:
    if depth == 0 and l.graph.entered_loop != NULL:
        store_word(l.function, saved_base(l), offset, value)
    else:
        store_word(l.function, NULL, record_offset(l, depth) + offset, value)


cdef void put_position(Lowering* l, Activation* activation, uint32_t offset) noexcept nogil:
    pc = activation.code.copy.units + offset
    put_in_record(l, activation.depth, AT_FRAME_PC, low_address(l.function, pc))


cdef bint is_around(Activation* outer, Activation* inner) noexcept nogil:
    """Or the same."""
    while inner != NULL and inner != outer:
        inner = inner.caller
    return inner != NULL


cdef void fill_records(Lowering* l, Activation* activation, Node** inlined) noexcept nogil:
    f, depth = l.function, activation.depth
    if is_around(activation, l.links.filled):
        return
    if activation.caller != NULL:
        fill_records(l, activation.caller, inlined)
        put_position(l, activation.caller, activation.caller_offset)
        function, this = value_as(l, inlined[depth * 2 - 2], AS_TAGGED), value_as(l, inlined[depth * 2 - 1], AS_TAGGED)
    else:
        base = saved_base(l)
        function, this = load_at(l, FIELD_CALLEE, base), load_at(l, FIELD_THIS, base)
    put_in_record(l, depth, sizeof(Frame) + FUNCTION_REGISTER * sizeof(Value), function)
    put_in_record(l, depth, sizeof(Frame) + THIS_REGISTER * sizeof(Value), this)
    put_in_record(l, depth, AT_FRAME_CALLER, record_address(l, depth - 1) if depth else saved_caller(l))
    put_in_record(l, depth, AT_FRAME_CODE, low_address(f, activation.code.address))


cdef uint32_t link_frames(Lowering* l, Node* call) noexcept nogil:
    """Makes the frames right for it, and gives the number of its inputs that are not just for that."""
    if call.position == NULL:
        return call.inputs.count
    activation = call.position.activation
    own = call.inputs.count - activation.depth * 2
    fill_records(l, activation, call.inputs.items + own)
    put_position(l, activation, call.position.offset)
    if l.links.current != <int>activation.depth:
        store_word(l.function, l.vm, AT_ISOLATE_FRAME, record_address(l, activation.depth))
    l.links = Links(activation, activation.depth)
    return own


cdef void unlink_frames(Lowering* l) noexcept nogil:
    if l.links.current != NOT_LINKED:
        store_word(l.function, l.vm, AT_ISOLATE_FRAME, saved_caller(l))


cdef bint loop_links_frames(Loop* loop) noexcept nogil:
    for block in loop.blocks.items[:loop.blocks.count]:
        for node in block.nodes.items[:block.nodes.count]:
            if node.position != NULL:
                return True
    return False


cdef Activation* around_both(Activation* one, Activation* other) noexcept nogil:
    while one != NULL and not is_around(one, other):
        one = one.caller
    return one


cdef Links links_on_entry(Block* block) noexcept nogil:
    links = lowered_block(block.predecessors.items[0]).links
    if block.loop != NULL:
        if loop_links_frames(block.loop):
            return Links(around_both(links.filled, block.loop.activation), LINKS_UNKNOWN)
        return links
    for way in block.predecessors.items[1:block.predecessors.count]:
        other = lowered_block(way).links
        current = links.current if links.current == other.current else <int>LINKS_UNKNOWN
        links = Links(around_both(links.filled, other.filled), current)
    return links


cdef LowValue* pass_list(Lowering* l, Node* call, uint32_t start, uint32_t end) noexcept nogil:
    reserve_list(l, end - start)
    for index in range(start, end):
        store_word(l.function, NULL, l.list + (index - start) * sizeof(Value), tagged_input(l, call, index))
    return low_numbered(l.function, LOW_AREA_ADDRESS, l.list)


cdef void check_status(Lowering* l, Node* call, LowValue* status) noexcept nogil:
    lowered(l, call).status = status
    if call.position == NULL or not call.position.is_caught:
        exit = current_exit(l) if call.state != NULL else unwinding_exit(l)
        low_guard(l.function, negated(failure_test(l.function, status)), exit)


cdef LowValue* lower_type_name(Lowering* l, LowValue* value) noexcept nogil:
    f, done = l.function, new_low_block(l.function, False)
    name = variable_from(f, low_address(f, type_name(TYPEOF_NUMBER)))
    jump_if(f, number_test(f, value), done, False)
    finish_with(f, name, call_native(f, LOW_WORD, RUN_TYPE_OF.address, l.vm, value), done)
    return name


cdef LowValue* lower_runtime_call(Lowering* l, Node* node) noexcept nogil:
    if node.data == <int64_t>RUN_TYPE_OF:
        return lower_type_name(l, tagged_input(l, node, 0))
    cdef (LowValue*)[6] arguments
    f, function, own = l.function, <RuntimeFunction*>node.data, link_frames(l, node)
    cdef uint32_t direct = own if function.listed < 0 else <uint32_t>function.listed
    arguments[0] = l.vm
    if function.listed >= 0:
        arguments[direct + 1], arguments[direct + 2] = pass_list(l, node, direct, own), low_word(f, own - direct)
    for index in range(direct):
        arguments[index + 1] = tagged_input(l, node, index)
    type = LOW_WORD if function.rep == AS_TAGGED else LOW_INT32
    status = low_call(f, type, low_address(f, function.address), arguments, function.parameters + 1)
    if function.can_fail:
        check_status(l, node, status)
    return low_truth(f, test_against(f, status, IS_UNEQUAL, 0)) if function.rep == AS_BOOL else status


cdef LowValue* lower_entry_of(Lowering* l, LowValue* callee, LowValue* realm) noexcept nogil:
    """The caller checked the stack and polled when it was entered, so a function of its realm needs neither."""
    f, done = l.function, new_low_block(l.function, False)
    entry = variable_from(f, low_address(f, <void*>enter_any))
    jump_if(f, negated(cell_test(f, callee)), done, False)
    closure = new_low_block(f, False)
    jump_if(f, test_against(f, load_at(l, FIELD_KIND, callee), IS_EQUAL, KIND_FUNCTION), closure, True)
    jump_if(f, test_against(f, load_at(l, FIELD_KIND, callee), IS_UNEQUAL, KIND_NATIVE_FUNCTION), done, False)
    jump_if(f, low_test(IS_UNEQUAL, load_at(l, FIELD_REALM, callee), realm), done, False)
    low_move(f, entry, load_at(l, FIELD_NATIVE_ENTRY, callee))
    low_jump(f, done)
    start_low_block(f, closure)
    jump_if(f, low_test(IS_UNEQUAL, load_at(l, FIELD_REALM, callee), realm), done, False)
    finish_with(f, entry, load_at(l, FIELD_ENTRY, load_at(l, FIELD_CODE, callee)), done)
    return entry


cdef LowValue* lower_call(Lowering* l, Node* node) noexcept nogil:
    f, own = l.function, link_frames(l, node)
    store_word(f, NULL, l.arguments + FIELD_ARGUMENT_VALUES.offset, pass_list(l, node, 4, own))
    store_word(f, NULL, l.arguments + FIELD_ARGUMENT_COUNT.offset, low_word(f, own - 4))
    store_word(f, NULL, l.arguments + FIELD_CALLEE.offset, tagged_input(l, node, 1))
    store_word(f, NULL, l.arguments + FIELD_THIS.offset, tagged_input(l, node, 2))
    store_word(f, NULL, l.arguments + FIELD_NEW_TARGET.offset, tagged_input(l, node, 3))
    cdef (LowValue*)[2] arguments = [l.vm, low_numbered(f, LOW_AREA_ADDRESS, l.arguments)]
    result = low_call(f, LOW_WORD, tagged_input(l, node, 0), arguments, 2)
    check_status(l, node, result)
    return result


cdef uint64_t inlined_codes(Lowering* l, Activation* activation) noexcept nogil:
    """As Observation.inlined has them, leaving out what does not fit."""
    if activation.caller == NULL:
        return 0
    outer, index = inlined_codes(l, activation.caller), table_index_of(l.graph.image, activation.code.address)
    return outer if index >> INLINED_INDEX_BITS else outer << INLINED_INDEX_BITS | index


cdef void lower_poll(Lowering* l, Node* poll) noexcept nogil:
    f, g = l.function, l.graph
    done, due = new_low_block(f, False), new_low_block(f, True)
    if poll == NULL:
        area = low_numbered(f, LOW_AREA_ADDRESS, 0)
        jump_if(f, low_test(IS_BELOW, area, load_word(f, l.vm, AT_ISOLATE_STACK_BOUND)), due, False)
    left = low_immediate(f, LOW_SUBTRACT, low_load(f, STORED_INT32, l.vm, NULL, AT_ISOLATE_COUNTDOWN), 1)
    low_store(f, STORED_INT32, l.vm, NULL, AT_ISOLATE_COUNTDOWN, left)
    low_branch(f, test_against(f, left, IS_LESS, 0), due, done)
    start_low_block(f, due)
    cdef (LowValue*)[6] arguments = [
        l.vm, saved_base(l), saved_caller(l),
        low_address(f, <uint16_t*>poll.data if poll != NULL else g.root.code.copy.units),
        low_address(f, g.image.request.unit),
        low_word(f, inlined_codes(l, poll.block.loop.activation) if poll != NULL else 0),
    ]
    handler = <void*>interrupt_compiled_call if g.entered_loop == NULL else <void*>interrupt_compiled_loop
    status = low_call(f, LOW_INT32, low_address(f, handler), arguments, 6)
    low_guard(f, negated(failure_test(f, status)), unwinding_exit(l))
    if poll != NULL and poll.state != NULL:
        # The unit has been replaced, or dropped for a debugger.
        low_guard(f, test_against(f, status, IS_EQUAL, 0), current_exit(l))
    fall_into(f, done)
