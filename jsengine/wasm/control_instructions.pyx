"""No compiler knows of exceptions. A call that has a handler goes through the context's guard, and a jump to the
handler follows it. A handler's code comes after that of its block: it takes the exception and tries each clause.

The legacy form is that of https://webassembly.github.io/exception-handling/legacy/exceptions/core/
"""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t, uint8_t

from jsengine.base.buffer cimport buffer_extend
from jsengine.heap.wasm_cells_gen cimport WasmContext
from jsengine.objects.isolate cimport poll_isolate
from jsengine.wasm.module cimport (
    WASM_FUNCTION, WasmEntry, address_type, code_matches, function_item, item_offset, tag_item, type_item,
    type_of_function,
)
from jsengine.wasm.numbers_gen cimport (
    DO_CALL, DO_CALL_REFERENCE, DO_DROP, DO_EXCEPTION_IS_CAUGHT, DO_EXCEPTION_NEW, DO_EXCEPTION_PAYLOAD,
    DO_EXCEPTION_TAKE, DO_EXCEPTION_THROW, DO_GUARD_FUNCTION, DO_GUARD_REFERENCE, DO_I64_EQZ, DO_IMPORTED_CALLEE,
    DO_INDIRECT_CALLEE, DO_JUMP, DO_JUMP_IF, DO_JUMP_UNLESS, DO_LABEL, DO_LOOP, DO_PICK, DO_REF_AS_NON_NULL, DO_RESULT,
    DO_RETURN, DO_SIGNATURE_CAST, DO_STASH_I64, DO_STRING_CAST, DO_STRUCT_GET_I32, DO_SWITCH, DO_TABLE_GET,
    DO_TAIL_CALL, DO_UNREACHABLE,
)
from jsengine.wasm.reader cimport (
    WasmReader, take_byte, take_count, take_definition, take_index, take_signed, take_u32, take_value_type,
)
from jsengine.wasm.reference_instructions cimport make_struct
from jsengine.wasm.steps cimport (
    CODE_BLOCK, CODE_BR_ON_NON_NULL, CODE_BR_ON_NULL, CODE_BR_TABLE, CODE_CALL, CODE_CALL_INDIRECT, CODE_CALL_REF,
    CODE_CATCH, CODE_CATCH_ALL, CODE_DELEGATE, CODE_ELSE, CODE_IF, CODE_LOOP, CODE_RETHROW, CODE_RETURN,
    CODE_RETURN_CALL, CODE_RETURN_CALL_INDIRECT, CODE_THROW, CODE_THROW_REF, CODE_TRY, CODE_TRY_TABLE, WasmStep,
)
from jsengine.wasm.types cimport (
    WASM_ANYREF, WASM_EXNREF, WASM_FUNCREF, WASM_FUNCTION_FORM, WASM_I32, WASM_NON_NULL, WasmCodes, WasmDefinition,
    code_at, reference_to,
)
from jsengine.wasm.validation cimport (
    Block, NO_HANDLER, UNSET, Validator, cut_types, emit, emit_operation, machine_type, pop, pop_any, pop_reference,
    push, require, stack_height, take_table,
)

cdef enum:
    MAX_HEIGHT = 1 << 20
    EMPTY_BLOCK_TYPE = 0x40

cdef enum ClauseFlag:
    GIVES_REFERENCE = 1
    CATCHES_ALL = 2


cdef inline WasmCodes no_codes() noexcept nogil:
    return WasmCodes(NULL, 0, 0)


cdef inline int push_all(Validator* v, WasmCodes types) except -1 nogil:
    cdef uint32_t index
    if types.size:
        poll_isolate(v.reader.vm, types.size >> 4)
        for index in range(types.size):
            push(v, code_at(types, index))
        require(v, stack_height(v) <= MAX_HEIGHT, "the operand stack exceeds the engine's limit")
    return 0


cdef inline int pop_all(Validator* v, WasmCodes types) except -1 nogil:
    cdef uint32_t index
    poll_isolate(v.reader.vm, types.size >> 4)
    for index in range(types.size):
        pop(v, code_at(types, types.size - 1 - index))
    return 0


cdef int require_matching(Validator* v, WasmCodes types, WasmCodes wanted, const char* complaint) except -1 nogil:
    cdef uint32_t index
    require(v, types.size == wanted.size, complaint)
    for index in range(types.size):
        require(v, code_matches(v.module, code_at(types, index), code_at(wanted, index)), complaint)
    return poll_isolate(v.reader.vm, types.size >> 4)


cdef int emit_results(Validator* v, WasmCodes types) except -1 nogil:
    cdef uint32_t index
    for index in range(types.size if v.is_live else 0):
        emit(v, DO_RESULT, machine_type(code_at(types, index)), 0, 0, 0)
    return 0


cdef int emit_label(
    Validator* v, int action, bint is_reached, uint32_t label, uint32_t height, WasmCodes types
) except -1 nogil:
    cdef bint falls_in = v.is_live
    v.is_live = is_reached
    emit(v, action, falls_in, label, height, types.size)
    return emit_results(v, types)


cdef inline WasmCodes label_types(Block* block) noexcept nogil:
    return block.parameters if block.code == CODE_LOOP else block.results


cdef inline int emit_jump(Validator* v, int action, Block* target) except -1 nogil:
    target.is_targeted |= v.is_live
    return emit(v, action, 0, target.label, target.height, label_types(target).size)


cdef inline int end_reachable_code(Validator* v) noexcept nogil:
    cut_types(v, v.block.floor)
    v.block.is_polymorphic = True
    v.is_live = False
    return 0


cdef inline uint32_t new_label(Validator* v) noexcept nogil:
    v.labels += 1
    return v.labels - 1


# Blocks

cdef inline Block* block_at(Validator* v, int32_t number) noexcept nogil:
    return <Block*>v.blocks.data + number


cdef int open_block(Validator* v, int code, WasmCodes parameters, WasmCodes results) except -1 nogil:
    cdef int32_t number = v.blocks.size // sizeof(Block)
    cdef Block* block = <Block*>buffer_extend(&v.blocks, sizeof(Block))
    block.code, block.parameters, block.results, block.was_live = code, parameters, results, v.is_live
    block.is_polymorphic = block.is_targeted = block.is_caught = False
    block.height = block.floor = stack_height(v)
    block.label, block.assigned = v.labels, v.assigned.size
    block.first_step = v.steps.size if v.is_live else 0
    if code in (CODE_TRY, CODE_TRY_TABLE):
        block.handler = number
    else:
        block.handler = block[-1].handler if number else NO_HANDLER
    v.labels += 1 + (code != CODE_BLOCK and code != CODE_LOOP)
    v.block = block
    return push_all(v, parameters)


cdef int begin_block(Validator* v, int code) except -1 nogil:
    cdef WasmReader* reader = &v.reader
    cdef WasmCodes parameters = no_codes(), results = parameters
    cdef int64_t index = 0
    cdef int first = take_byte(reader)
    if first != EMPTY_BLOCK_TYPE:
        reader.at -= 1
        if EMPTY_BLOCK_TYPE < first < 0x80:
            results = WasmCodes(NULL, 1, take_value_type(reader, v.module))
        else:
            take_signed(reader, 33, &index)
            require(v, 0 <= index < v.module.type_count, "unknown type")
            require(v, v.module.types[index].form == WASM_FUNCTION_FORM, "type mismatch: not a function type")
            parameters, results = v.module.types[index].parameters, v.module.types[index].results
    cdef const uint8_t* clauses = reader.at
    if code == CODE_IF:
        pop(v, WASM_I32)
    elif code == CODE_TRY_TABLE:
        for _ in range(take_count(reader, UINT32_MAX)):
            check_clause(v)
    pop_all(v, parameters)
    open_block(v, code, parameters, results)
    v.block.clauses = clauses
    if code == CODE_IF:
        emit(v, DO_JUMP_UNLESS, 0, v.block.label + 1, v.block.height, parameters.size)
    elif code == CODE_LOOP:
        emit_label(v, DO_LOOP, v.is_live, v.block.label, v.block.height, parameters)
    return 0


cdef int end_arm(Validator* v) except -1 nogil:
    """Of the code before an `end`, an `else` or a legacy clause."""
    pop_all(v, v.block.results)
    require(v, stack_height(v) == v.block.floor, "type mismatch: values remain on the stack")
    while v.assigned.size > v.block.assigned:
        v.assigned.size -= sizeof(uint32_t)
        (<uint32_t*>v.locals.data)[(<uint32_t*>(v.assigned.data + v.assigned.size))[0]] |= UNSET
    v.block.is_polymorphic = False
    return 0


cdef int leave_arm(Validator* v) except -1 nogil:
    emit_jump(v, DO_JUMP, v.block)
    v.is_live = False
    v.block.floor = v.block.height
    cut_types(v, v.block.height)
    return 0


cdef int begin_else(Validator* v) except -1 nogil:
    require(v, v.block.code == CODE_IF, "else without if")
    end_arm(v)
    leave_arm(v)
    v.block.code = CODE_ELSE
    push_all(v, v.block.parameters)
    return emit_label(v, DO_LABEL, v.block.was_live, v.block.label + 1, v.block.height, v.block.parameters)


cdef int close_block(Validator* v) except -1 nogil:
    cdef Block* block = v.block
    cut_types(v, block.height)
    push_all(v, block.results)
    if block.code == CODE_IF:
        require_matching(
            v, block.parameters, block.results, "type mismatch: an if without else must give what it takes"
        )
        emit_label(v, DO_LABEL, block.was_live, block.label + 1, block.height, block.results)
    if block.code == CODE_LOOP:
        if block.was_live:
            (<WasmStep*>(v.steps.data + block.first_step)).d = (v.steps.size - block.first_step) // sizeof(WasmStep)
    elif block.is_targeted:
        emit_label(v, DO_LABEL, True, block.label, block.height, block.results)
    v.blocks.size -= sizeof(Block)
    v.block -= 1
    return 0


cdef int end_block(Validator* v) except -1 nogil:
    end_arm(v)
    if v.block.is_caught:
        finish_handler(v, v.block[-1].handler)
    return close_block(v)


# Branches

cdef Block* take_target(Validator* v) except NULL nogil:
    return v.block - take_index(&v.reader, v.blocks.size // sizeof(Block), "unknown label")


cdef int branch(Validator* v, bint is_conditional) except -1 nogil:
    cdef Block* target = take_target(v)
    if is_conditional:
        pop(v, WASM_I32)
    pop_all(v, label_types(target))
    emit_jump(v, DO_JUMP_IF if is_conditional else DO_JUMP, target)
    return push_all(v, label_types(target)) if is_conditional else end_reachable_code(v)


cdef int branch_by_table(Validator* v) except -1 nogil:
    cdef uint32_t index, arity = 0, count = take_count(&v.reader, UINT32_MAX)
    cdef Block* target
    pop(v, WASM_I32)
    cdef uint32_t height = stack_height(v)
    emit(v, DO_SWITCH, 0, count, 0, 0)
    for index in range(count + 1):
        target = take_target(v)
        require(v, index == 0 or label_types(target).size == arity, "type mismatch between the targets of br_table")
        arity = label_types(target).size
        pop_all(v, label_types(target))
        cut_types(v, height)
        emit_jump(v, DO_JUMP, target)
    return end_reachable_code(v)


cdef int branch_with_reference(Validator* v, Block* target, int action, uint32_t carried) except -1 nogil:
    require(v, label_types(target).size, "type mismatch: the label takes no reference")
    push(v, carried)
    pop_all(v, label_types(target))
    push_all(v, label_types(target))
    emit_jump(v, action, target)
    pop_any(v)
    return 0


cdef int branch_on_null(Validator* v, bint when_null) except -1 nogil:
    cdef Block* target = take_target(v)
    cdef uint32_t present = pop_reference(v) | WASM_NON_NULL, onward = new_label(v)
    cdef bint was_live = v.is_live
    emit_operation(v, DO_PICK, stack_height(v), 0)
    emit_operation(v, DO_I64_EQZ, 0, 0)
    if not when_null:
        branch_with_reference(v, target, DO_JUMP_UNLESS, present)
        return emit_operation(v, DO_DROP, 0, 0)
    pop_all(v, label_types(target))
    push_all(v, label_types(target))
    emit(v, DO_JUMP_UNLESS, 0, onward, stack_height(v), 1)
    emit_operation(v, DO_DROP, 0, 0)
    emit_jump(v, DO_JUMP, target)
    v.is_live = False
    emit_label(v, DO_LABEL, was_live, onward, stack_height(v), WasmCodes(NULL, 1, present))
    return push(v, present)


# Exceptions

cdef int emit_jump_to_handler(Validator* v, int action, int32_t handler) except -1 nogil:
    cdef Block* block = block_at(v, handler)
    block.is_caught |= v.is_live
    return emit(v, action, 0, block.label + 1, block.height, 0)


cdef int emit_throw(Validator* v, int32_t handler) except -1 nogil:
    """Of the exception on top."""
    cdef WasmContext model
    if handler == NO_HANDLER:
        emit_operation(v, DO_EXCEPTION_THROW, 0, 0)
        emit_operation(v, DO_UNREACHABLE, 0, 0)
    else:
        emit_operation(v, DO_STASH_I64, <char*>&model.caught - <char*>&model, 0)
        emit_jump_to_handler(v, DO_JUMP, handler)
    v.is_live = False
    return 0


cdef inline int64_t take_tag(Validator* v) except -1 nogil:
    return take_index(&v.reader, v.module.tag_count, "unknown tag")


cdef inline WasmDefinition* type_of_tag(Validator* v, uint32_t tag) noexcept nogil:
    return &v.module.types[v.module.tags[tag]]


cdef int throw_new(Validator* v) except -1 nogil:
    cdef uint32_t tag = take_tag(v)
    make_struct(v, v.module.tags[tag])
    emit_operation(v, DO_EXCEPTION_NEW, item_offset(tag_item(v.module, tag)), 0)
    emit_throw(v, v.block.handler)
    return end_reachable_code(v)


cdef int begin_clause(Validator* v) except -1 nogil:
    """Leaves the exception on the stack, just above the block's height."""
    cdef Block* block = v.block
    leave_arm(v)
    if block.code == CODE_CATCH:
        emit_label(v, DO_LABEL, block.is_caught, block.next_clause, block.height + 1, no_codes())
    else:
        emit_label(v, DO_LABEL, block.is_caught, block.label + 1, block.height, no_codes())
        emit_operation(v, DO_EXCEPTION_TAKE, 0, 0)
    return push(v, WASM_EXNREF | WASM_NON_NULL)


cdef int unpack_exception(Validator* v, uint32_t tag) except -1 nogil:
    """Pushes the payload, and then its fields. If the exception has another tag, this goes on to the next clause."""
    cdef WasmDefinition* type = type_of_tag(v, tag)
    cdef uint32_t index, code, height = v.block.height
    v.block.next_clause = new_label(v)
    push(v, WASM_ANYREF)
    emit_operation(v, DO_PICK, height, 0)
    emit_operation(v, DO_EXCEPTION_PAYLOAD, item_offset(tag_item(v.module, tag)), 0)
    emit_operation(v, DO_PICK, height + 1, 0)
    emit_operation(v, DO_I64_EQZ, 0, 0)
    emit(v, DO_JUMP_IF, 0, v.block.next_clause, height + 1, 0)
    push_all(v, type.parameters)
    for index in range(type.parameters.size):
        code = type.parameters.data[index]
        emit_operation(v, DO_PICK, height + 1, 0)
        emit_operation(v, DO_STRUCT_GET_I32 + machine_type(code), type.offsets[index], 0)
    return 0


cdef int check_clause(Validator* v) except -1 nogil:
    cdef int flags = take_byte(&v.reader)
    require(v, flags <= CATCHES_ALL | GIVES_REFERENCE, "malformed catch clause")
    cdef WasmCodes given = no_codes() if flags & CATCHES_ALL else type_of_tag(v, take_tag(v)).parameters
    cdef WasmCodes wanted = label_types(take_target(v))
    cdef const char* complaint = "type mismatch between a catch clause and its label"
    if flags & GIVES_REFERENCE:
        require(v, wanted.size, complaint)
        wanted.size -= 1
        require(v, code_matches(v.module, WASM_EXNREF | WASM_NON_NULL, code_at(wanted, wanted.size)), complaint)
    return require_matching(v, given, wanted, complaint)


cdef bint emit_clauses(Validator* v) except -1 nogil:
    """Those of a try_table, which have been checked. True if one catches everything."""
    cdef WasmReader clauses = v.reader
    cdef Block* block = v.block
    cdef int flags
    clauses.at = block.clauses
    for _ in range(take_u32(&clauses)):
        flags = take_byte(&clauses)
        if not flags & CATCHES_ALL:
            unpack_exception(v, take_u32(&clauses))
        if flags & GIVES_REFERENCE:
            emit_operation(v, DO_PICK, block.height, 0)
        emit_jump(v, DO_JUMP, block - 1 - take_u32(&clauses))
        v.is_live = False
        if flags & CATCHES_ALL:
            return True
        cut_types(v, block.height + 1)
        emit_label(v, DO_LABEL, True, block.next_clause, block.height + 1, no_codes())
    return False


cdef int finish_handler(Validator* v, int32_t outer) except -1 nogil:
    """What no clause catches is thrown on to `outer`."""
    if v.block.code == CODE_CATCH_ALL:
        return leave_arm(v)
    begin_clause(v)
    if v.block.code != CODE_TRY_TABLE or not emit_clauses(v):
        emit_throw(v, outer)
    return 0


cdef int begin_catch(Validator* v, int code) except -1 nogil:
    require(v, v.block.code in (CODE_TRY, CODE_CATCH), "catch without try")
    end_arm(v)
    begin_clause(v)
    v.block.code, v.block.handler = code, v.block[-1].handler
    v.block.floor = v.block.height + (2 if code == CODE_CATCH else 1)
    return unpack_exception(v, take_tag(v)) if code == CODE_CATCH else 0


cdef int delegate(Validator* v) except -1 nogil:
    require(v, v.block.code == CODE_TRY, "delegate without try")
    cdef Block* target = v.block - 1 - take_index(&v.reader, v.blocks.size // sizeof(Block) - 1, "unknown label")
    end_arm(v)
    if v.block.is_caught:
        finish_handler(v, target.handler)
    return close_block(v)


cdef int rethrow(Validator* v) except -1 nogil:
    cdef Block* target = take_target(v)
    require(v, target.code in (CODE_CATCH, CODE_CATCH_ALL), "invalid rethrow label")
    emit_operation(v, DO_PICK, target.height, 0)
    emit_throw(v, v.block.handler)
    return end_reachable_code(v)


# Calls

cdef int emit_return(Validator* v) except -1 nogil:
    pop_all(v, block_at(v, 0).results)
    emit(v, DO_RETURN, 0, 0, 0, block_at(v, 0).results.size)
    return end_reachable_code(v)


cdef int finish_call(Validator* v, int action, uint32_t function, WasmDefinition* type, bint is_tail) except -1 nogil:
    cdef int32_t handler = v.block.handler
    pop_all(v, type.parameters)
    if is_tail:
        require_matching(v, type.results, block_at(v, 0).results, "type mismatch in a tail call")
        emit(v, action + DO_TAIL_CALL - DO_CALL, type.shared.passing, function, type.parameters.size, 0)
        return end_reachable_code(v)
    if handler != NO_HANDLER:
        emit_operation(
            v, DO_GUARD_FUNCTION if action == DO_CALL else DO_GUARD_REFERENCE, function * sizeof(WasmEntry), 0
        )
        action = DO_CALL_REFERENCE
    push_all(v, type.results)
    emit(v, action, type.shared.passing, function, type.parameters.size, type.results.size)
    emit_results(v, type.results)
    if handler != NO_HANDLER:
        emit_operation(v, DO_EXCEPTION_IS_CAUGHT, 0, 0)
        emit_jump_to_handler(v, DO_JUMP_IF, handler)
    return 0


cdef int call_directly(Validator* v, bint is_tail) except -1 nogil:
    cdef uint32_t index = take_index(&v.reader, v.module.function_count, "unknown function")
    cdef WasmDefinition* type = type_of_function(v.module, index)
    if index >= v.module.imported[<int>WASM_FUNCTION]:
        return finish_call(v, DO_CALL, index, type, is_tail)
    if v.module.functions[index].builtin and not is_tail:
        pop_all(v, type.parameters)
        push_all(v, type.results)
        return emit_operation(v, DO_STRING_CAST + v.module.functions[index].builtin - 1, 0, 0)
    emit_operation(v, DO_IMPORTED_CALLEE, item_offset(function_item(v.module, index)), 0)
    return finish_call(v, DO_CALL_REFERENCE, 0, type, is_tail)


cdef int call_indirectly(Validator* v, bint is_tail) except -1 nogil:
    cdef uint32_t index = take_definition(&v.reader, v.module, WASM_FUNCTION_FORM), table = take_table(v)
    cdef uint32_t item = item_offset(type_item(v.module, index))
    cdef WasmDefinition* type = &v.module.types[index]
    require(
        v, code_matches(v.module, v.module.tables[table].type, WASM_FUNCREF),
        "type mismatch: call_indirect needs a table of functions",
    )
    pop(v, address_type(&v.module.tables[table]))
    if type.is_final:
        emit_operation(v, DO_INDIRECT_CALLEE, item_offset(table), item)
    else:
        emit_operation(v, DO_TABLE_GET, item_offset(table), 0)
        emit_operation(v, DO_SIGNATURE_CAST, item, 2 * (type.shared.count - 1))
    return finish_call(v, DO_CALL_REFERENCE, 0, type, is_tail)


cdef int call_by_reference(Validator* v, bint is_tail) except -1 nogil:
    cdef uint32_t index = take_definition(&v.reader, v.module, WASM_FUNCTION_FORM)
    if not pop(v, reference_to(index)) & WASM_NON_NULL:
        emit_operation(v, DO_REF_AS_NON_NULL, 0, 0)
    return finish_call(v, DO_CALL_REFERENCE, 0, &v.module.types[index], is_tail)


cdef int call_instruction(Validator* v, int code) except -1 nogil:
    if code in (CODE_CALL, CODE_RETURN_CALL):
        return call_directly(v, code != CODE_CALL)
    if code in (CODE_CALL_INDIRECT, CODE_RETURN_CALL_INDIRECT):
        return call_indirectly(v, code != CODE_CALL_INDIRECT)
    return call_by_reference(v, code != CODE_CALL_REF)


cdef int control_instruction(Validator* v, int code) except -1 nogil:
    if code == CODE_ELSE:
        return begin_else(v)
    elif code == CODE_BR_TABLE:
        return branch_by_table(v)
    elif code in (CODE_BR_ON_NULL, CODE_BR_ON_NON_NULL):
        return branch_on_null(v, code == CODE_BR_ON_NULL)
    elif code == CODE_RETURN:
        return emit_return(v)
    elif code in (CODE_CATCH, CODE_CATCH_ALL):
        return begin_catch(v, code)
    elif code == CODE_DELEGATE:
        return delegate(v)
    elif code == CODE_THROW:
        return throw_new(v)
    elif code == CODE_RETHROW:
        return rethrow(v)
    elif code == CODE_THROW_REF:
        pop(v, WASM_EXNREF)
        emit_operation(v, DO_REF_AS_NON_NULL, 0, 0)
        emit_throw(v, v.block.handler)
    else:
        emit_operation(v, DO_UNREACHABLE, 0, 0)
    return end_reachable_code(v)
