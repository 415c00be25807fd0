"""One pass over a body: https://webassembly.github.io/spec/core/appendix/algorithm.html

It runs over every function when a module is compiled, and again, writing steps, for each compiler that wants one.
"""

from libc.stdint cimport UINT32_MAX, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp, memset

from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend, buffer_free, buffer_init
from jsengine.base.platform cimport trailing_zeros64, unlikely
from jsengine.heap.wasm_cells_gen cimport WasmGlobal
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.wasm.facts_gen cimport WASM_STEPS_BY_CODE
from jsengine.wasm.module cimport (
    DecodedModule, WASM_FUNCREF, WASM_FUNCTION, WASM_I32, WASM_I64, WASM_UNKNOWN, WASM_V128, WasmConstant,
    WasmFunctionType, WasmSpan, function_item, global_item, is_reference_type, item_offset, signature_item,
    type_of_function,
)
from jsengine.wasm.numbers_gen cimport (
    DO_ATOMIC_FENCE, DO_CALL, DO_CALL_REFERENCE, DO_CONSTANT, DO_DROP, DO_ENTER, DO_GLOBAL_GET_I32, DO_GLOBAL_SET,
    DO_GLOBAL_SET_I32, DO_I64_EQZ, DO_I8X16_SHUFFLE, DO_IMPORTED_CALLEE, DO_INDIRECT_CALLEE, DO_JUMP, DO_JUMP_IF,
    DO_JUMP_UNLESS, DO_LABEL, DO_LOCALS, DO_LOCAL_GET, DO_LOCAL_SET, DO_LOCAL_TEE, DO_LOOP, DO_MEMORY_COPY,
    DO_MEMORY_FILL, DO_MEMORY_GROW, DO_MEMORY_INIT, DO_MEMORY_SIZE, DO_REF_FUNC, DO_RESULT, DO_RETURN, DO_SEGMENT_DROP,
    DO_SELECT_I32, DO_SWITCH, DO_TABLE_COPY, DO_TABLE_FILL, DO_TABLE_GET, DO_TABLE_GROW, DO_TABLE_INIT, DO_TABLE_SET,
    DO_TABLE_SIZE, DO_UNREACHABLE, MACHINE_I64, WASM_NO_RESULT,
)
from jsengine.wasm.proposals cimport proposal_of_instruction, reject_proposal
from jsengine.wasm.reader cimport (
    WasmReader, reject_module, take_byte, take_count, take_index, take_number, take_reference_type, take_signed,
    take_u32, take_value_type,
)
from jsengine.wasm.steps cimport (
    CODE_ATOMIC, CODE_BLOCK, CODE_BR, CODE_BR_IF, CODE_BR_TABLE, CODE_CALL, CODE_CALL_INDIRECT, CODE_DATA_DROP,
    CODE_DROP, CODE_ELEM_DROP, CODE_ELSE, CODE_END, CODE_F32_CONST, CODE_F64_CONST, CODE_FENCE, CODE_GLOBAL_GET,
    CODE_GLOBAL_SET, CODE_I32_CONST, CODE_I64_CONST, CODE_IF, CODE_LOCAL_GET, CODE_LOCAL_SET, CODE_LOCAL_TEE, CODE_LOOP,
    CODE_MEMORY_COPY, CODE_MEMORY_FILL, CODE_MEMORY_GROW, CODE_MEMORY_INIT, CODE_MEMORY_SIZE, CODE_MISCELLANEOUS,
    CODE_NOP, CODE_REF_FUNC, CODE_REF_IS_NULL, CODE_REF_NULL, CODE_RETURN, CODE_SELECT, CODE_SHUFFLE, CODE_TABLE_COPY,
    CODE_TABLE_FILL, CODE_TABLE_GET, CODE_TABLE_GROW, CODE_TABLE_INIT, CODE_TABLE_SET, CODE_TABLE_SIZE,
    CODE_TYPED_SELECT, CODE_UNREACHABLE, CODE_V128_CONST, CODE_VECTOR, OperationFacts, WasmStep, operation_facts,
)

cdef enum:
    MAX_LOCALS = 50000
    MAX_HEIGHT = 1 << 20
    EMPTY_BLOCK_TYPE = 0x40
    # Steps may stack a callee or a shuffle's lanes above what the instructions do.
    SPARE_HEIGHT = 1
    BYTES_PER_POLL = 4096

cdef struct Block:
    uint8_t code
    bint is_polymorphic
    bint was_live
    bint is_targeted
    WasmSpan parameters
    WasmSpan results
    uint32_t height
    uint32_t label  # an `if` has the next one too, for its `else`
    size_t first_step

cdef struct Validator:
    WasmReader reader
    DecodedModule* module
    Buffer locals
    Buffer types
    Buffer blocks
    Block* block
    Buffer* steps
    bint is_live  # steps are wanted, and this code can be reached
    uint32_t labels
    size_t greatest_height


cdef inline int machine_type(int type) noexcept nogil:
    return WASM_I32 - type if type >= WASM_V128 else <int>MACHINE_I64


cdef inline int emit(Validator* v, int action, int detail, uint32_t a, uint32_t b, uint32_t c) except -1 nogil:
    cdef WasmStep* step
    if v.is_live:
        step = <WasmStep*>buffer_extend(v.steps, sizeof(WasmStep))
        step[0] = WasmStep(action, detail, a, b, c, 0)
        v.greatest_height = max(v.greatest_height, v.types.size)
    return 0


cdef int emit_operation(Validator* v, int action, uint32_t x, uint32_t y) except -1 nogil:
    return emit(v, action, 0, x, y, 0)


cdef int emit_results(Validator* v, WasmSpan types) except -1 nogil:
    cdef uint32_t index
    for index in range(types.size if v.is_live else 0):
        emit(v, DO_RESULT, machine_type(types.data[index]), 0, 0, 0)
    return 0


cdef inline int emit_constant(Validator* v, int type, uint64_t low, uint64_t high) except -1 nogil:
    if v.is_live:
        emit(v, DO_CONSTANT, machine_type(type), low, low >> 32, high)
        (<WasmStep*>(v.steps.data + v.steps.size) - 1).d = high >> 32
    return 0


# The stack of types

cdef inline int push(Validator* v, int type) except -1 nogil:
    cdef uint8_t* top = <uint8_t*>buffer_extend(&v.types, 1)
    top[0] = type
    return 0


cdef inline int pop_any(Validator* v) except -1 nogil:
    if unlikely(v.types.size == v.block.height):
        if not v.block.is_polymorphic:
            reject_module(&v.reader, "type mismatch: not enough values on the stack")
        return WASM_UNKNOWN
    v.types.size -= 1
    return <uint8_t>v.types.data[v.types.size]


cdef inline int pop(Validator* v, int expected) except -1 nogil:
    cdef int actual = pop_any(v)
    if unlikely(actual != expected) and actual != WASM_UNKNOWN:
        reject_module(&v.reader, "type mismatch")
    return 0


cdef inline int push_all(Validator* v, WasmSpan types) except -1 nogil:
    if types.size:
        poll_isolate(v.reader.vm, types.size >> 4)
        buffer_append(&v.types, types.data, types.size)
        if v.types.size > MAX_HEIGHT:
            reject_module(&v.reader, "the operand stack exceeds the engine's limit")
    return 0


cdef inline int pop_all(Validator* v, WasmSpan types) except -1 nogil:
    cdef uint32_t index
    poll_isolate(v.reader.vm, types.size >> 4)
    for index in range(types.size):
        pop(v, types.data[types.size - 1 - index])
    return 0


cdef int pop_three(Validator* v, int middle) except -1 nogil:
    pop(v, WASM_I32)
    pop(v, middle)
    return pop(v, WASM_I32)


# Control

cdef int open_block(Validator* v, int code, WasmSpan parameters, WasmSpan results) except -1 nogil:
    v.block = <Block*>buffer_extend(&v.blocks, sizeof(Block))
    cdef size_t first_step = v.steps.size if v.is_live else 0
    v.block[0] = Block(code, False, v.is_live, False, parameters, results, v.types.size, v.labels, first_step)
    v.labels += 1 + (code == CODE_IF)
    return push_all(v, parameters)


cdef int begin_block(Validator* v, int code) except -1 nogil:
    cdef WasmReader* reader = &v.reader
    cdef WasmSpan parameters = WasmSpan(reader.at, 0), results = parameters
    cdef int64_t index = 0
    cdef int first = take_byte(reader)
    if first != EMPTY_BLOCK_TYPE:
        reader.at -= 1
        if EMPTY_BLOCK_TYPE < first < 0x80:
            take_value_type(reader)
            results.size = 1
        else:
            take_signed(reader, 33, &index)
            if not 0 <= index < v.module.type_count:
                reject_module(reader, "unknown type")
            parameters, results = v.module.types[index].parameters, v.module.types[index].results
    if code == CODE_IF:
        pop(v, WASM_I32)
    pop_all(v, parameters)
    open_block(v, code, parameters, results)
    if code == CODE_IF:
        emit(v, DO_JUMP_UNLESS, 0, v.block.label + 1, v.block.height, parameters.size)
    elif code == CODE_LOOP:
        emit_label(v, DO_LOOP, v.block.label, parameters)
    return 0


cdef int emit_label(Validator* v, int action, uint32_t label, WasmSpan types) except -1 nogil:
    cdef bint falls_in = v.is_live
    v.is_live = v.block.was_live
    emit(v, action, falls_in, label, v.block.height, types.size)
    return emit_results(v, types)


cdef inline WasmSpan label_types(Block* block) noexcept nogil:
    return block.parameters if block.code == CODE_LOOP else block.results


cdef inline int emit_jump(Validator* v, int action, Block* target) except -1 nogil:
    target.is_targeted |= v.is_live
    return emit(v, action, 0, target.label, target.height, label_types(target).size)


cdef int check_results(Validator* v) except -1 nogil:
    pop_all(v, v.block.results)
    if v.types.size != v.block.height:
        reject_module(&v.reader, "type mismatch: values remain on the stack")
    return 0


cdef int begin_else(Validator* v) except -1 nogil:
    if v.block.code != CODE_IF:
        reject_module(&v.reader, "else without if")
    check_results(v)
    emit_jump(v, DO_JUMP, v.block)
    v.is_live = v.block.is_polymorphic = False
    v.block.code = CODE_ELSE
    push_all(v, v.block.parameters)
    return emit_label(v, DO_LABEL, v.block.label + 1, v.block.parameters)


cdef int end_block(Validator* v) except -1 nogil:
    cdef Block* block = v.block
    cdef WasmSpan results = block.results
    check_results(v)
    push_all(v, results)
    if block.code == CODE_IF:
        if block.parameters.size != results.size or memcmp(block.parameters.data, results.data, results.size) != 0:
            reject_module(&v.reader, "type mismatch: an if without else must give what it takes")
        emit_label(v, DO_LABEL, block.label + 1, results)
    if block.code == CODE_LOOP:
        if block.was_live:
            (<WasmStep*>(v.steps.data + block.first_step)).d = (v.steps.size - block.first_step) // sizeof(WasmStep)
    elif block.is_targeted:
        emit_label(v, DO_LABEL, block.label, results)
    v.blocks.size -= sizeof(Block)
    v.block -= 1
    return 0


cdef inline void end_reachable_code(Validator* v) noexcept nogil:
    v.types.size = v.block.height
    v.block.is_polymorphic = True
    v.is_live = False


cdef inline Block* take_target(Validator* v) except NULL nogil:
    return v.block - take_index(&v.reader, v.blocks.size // sizeof(Block), "unknown label")


cdef int branch(Validator* v, bint is_conditional) except -1 nogil:
    cdef Block* target = take_target(v)
    if is_conditional:
        pop(v, WASM_I32)
    pop_all(v, label_types(target))
    emit_jump(v, DO_JUMP_IF if is_conditional else DO_JUMP, target)
    if is_conditional:
        return push_all(v, label_types(target))
    end_reachable_code(v)
    return 0


cdef int branch_by_table(Validator* v) except -1 nogil:
    cdef uint32_t index, arity = 0, count = take_count(&v.reader, UINT32_MAX)
    cdef Block* target
    pop(v, WASM_I32)
    cdef size_t height = v.types.size
    emit(v, DO_SWITCH, 0, count, 0, 0)
    for index in range(count + 1):
        target = take_target(v)
        if index and label_types(target).size != arity:
            reject_module(&v.reader, "type mismatch between the targets of br_table")
        arity = label_types(target).size
        pop_all(v, label_types(target))
        v.types.size = height
        emit_jump(v, DO_JUMP, target)
    end_reachable_code(v)
    return 0


cdef int finish_call(Validator* v, int action, uint32_t function, WasmFunctionType* type) except -1 nogil:
    pop_all(v, type.parameters)
    push_all(v, type.results)
    emit(v, action, type.is_wide, function, type.parameters.size, type.results.size)
    return emit_results(v, type.results)


cdef int call_directly(Validator* v) except -1 nogil:
    cdef uint32_t index = take_index(&v.reader, v.module.function_count, "unknown function")
    if index >= v.module.imported[<int>WASM_FUNCTION]:
        return finish_call(v, DO_CALL, index, type_of_function(v.module, index))
    emit_operation(v, DO_IMPORTED_CALLEE, item_offset(function_item(v.module, index)), 0)
    return finish_call(v, DO_CALL_REFERENCE, 0, type_of_function(v.module, index))


cdef inline int64_t take_table(Validator* v) except -1 nogil:
    return take_index(&v.reader, v.module.table_count, "unknown table")


cdef int call_indirectly(Validator* v) except -1 nogil:
    cdef uint32_t type = take_index(&v.reader, v.module.type_count, "unknown type")
    cdef uint32_t table = take_table(v)
    if v.module.tables[table].type != WASM_FUNCREF:
        reject_module(&v.reader, "type mismatch: call_indirect needs a table of functions")
    pop(v, WASM_I32)
    emit_operation(v, DO_INDIRECT_CALLEE, item_offset(table), item_offset(signature_item(v.module, type)))
    return finish_call(v, DO_CALL_REFERENCE, 0, &v.module.types[type])


# Other instructions

cdef int choose(Validator* v, bint is_typed) except -1 nogil:
    cdef int other, type
    if is_typed:
        if take_u32(&v.reader) != 1:
            reject_module(&v.reader, "invalid result arity")
        type = take_value_type(&v.reader)
        pop(v, WASM_I32)
        pop(v, type)
        pop(v, type)
    else:
        pop(v, WASM_I32)
        type = pop_any(v)
        other = pop_any(v)
        if type == WASM_UNKNOWN:
            type = other
        if is_reference_type(type) or (other != type and other != WASM_UNKNOWN):
            reject_module(&v.reader, "type mismatch in select")
    push(v, type)
    return emit_operation(v, DO_SELECT_I32 + machine_type(type), 0, 0)


cdef inline int use_local(Validator* v, int action) except -1 nogil:
    cdef uint32_t index = take_index(&v.reader, v.locals.size, "unknown local")
    cdef int type = <uint8_t>v.locals.data[index]
    if action != DO_LOCAL_GET:
        pop(v, type)
    if action != DO_LOCAL_SET:
        push(v, type)
    return emit(v, action, machine_type(type), index, 0, 0)


cdef int use_global(Validator* v, bint writes) except -1 nogil:
    cdef uint32_t index = take_index(&v.reader, v.module.global_count, "unknown global")
    cdef uint32_t item = item_offset(global_item(v.module, index))
    cdef int type = v.module.globals[index].type
    cdef WasmGlobal model
    cdef size_t field = (<char*>&model.reference if is_reference_type(type) else <char*>&model.low) - <char*>&model
    if not writes:
        push(v, type)
        return emit_operation(v, DO_GLOBAL_GET_I32 + machine_type(type), item, field)
    if not v.module.globals[index].is_mutable:
        reject_module(&v.reader, "global is immutable")
    pop(v, type)
    if is_reference_type(type):
        return emit_operation(v, DO_GLOBAL_SET, item, 0)
    return emit_operation(v, DO_GLOBAL_SET_I32 + machine_type(type), item, field)


cdef inline int require_memory(Validator* v) except -1 nogil:
    return 0 if v.module.memory_count else reject_module(&v.reader, "unknown memory")


cdef int take_zero(Validator* v) except -1 nogil:
    return 0 if take_byte(&v.reader) == 0 else reject_module(&v.reader, "zero byte expected")


cdef int take_memory(Validator* v) except -1 nogil:
    take_zero(v)
    return require_memory(v)


cdef inline int apply_operation(Validator* v, int action, uint32_t x, uint32_t y) except -1 nogil:
    """For one that the table gives the true types of."""
    cdef const OperationFacts* facts = operation_facts(action)
    cdef int index
    for index in range(facts.operand_count - 1, -1, -1):
        pop(v, WASM_I32 - facts.operands[index])
    if facts.result != WASM_NO_RESULT:
        push(v, WASM_I32 - facts.result)
    return emit(v, action, 0, x, y, 0)


cdef inline int apply_code(Validator* v, int prefix, uint32_t code) except -1 nogil:
    cdef int page = 1 + prefix - CODE_MISCELLANEOUS if prefix else 0
    cdef int action = (<const uint16_t*>WASM_STEPS_BY_CODE)[page * 256 + code] if code < 256 else 0
    cdef const OperationFacts* facts = operation_facts(action)
    cdef uint32_t alignment, offset = 0, lane = 0
    if unlikely(action == 0):
        reject_proposal(&v.reader, proposal_of_instruction(prefix, code), "illegal opcode")
    if facts.access:
        require_memory(v)
        alignment = take_index(&v.reader, trailing_zeros64(facts.access) + 1, "alignment is larger than natural")
        if prefix == CODE_ATOMIC and 1U << alignment != facts.access:
            reject_module(&v.reader, "atomic alignment must be natural")
        offset = take_u32(&v.reader)
    if facts.lanes:
        lane = take_byte(&v.reader)
        if lane >= facts.lanes:
            reject_module(&v.reader, "invalid lane index")
    return apply_operation(v, action, offset, lane)


cdef int use_table(Validator* v, int action) except -1 nogil:
    cdef uint32_t table = take_table(v)
    cdef int type = v.module.tables[table].type
    if action == DO_TABLE_GET:
        pop(v, WASM_I32)
        push(v, type)
    elif action == DO_TABLE_SET:
        pop(v, type)
        pop(v, WASM_I32)
    elif action == DO_TABLE_GROW:
        pop(v, WASM_I32)
        pop(v, type)
        push(v, WASM_I32)
    elif action == DO_TABLE_FILL:
        pop_three(v, type)
    else:
        push(v, WASM_I32)
    return emit_operation(v, action, item_offset(table), 0)


cdef int64_t take_data_segment(Validator* v) except -1 nogil:
    if not v.module.has_data_count:
        reject_module(&v.reader, "data count section required")
    return take_index(&v.reader, v.module.data_count, "unknown data segment")


cdef int64_t take_element_segment(Validator* v) except -1 nogil:
    return take_index(&v.reader, v.module.element_count, "unknown elem segment")


cdef int copy_into_table(Validator* v, int action, uint32_t table, int type, uint32_t source) except -1 nogil:
    if v.module.tables[table].type != type:
        reject_module(&v.reader, "type mismatch between the elements and the table")
    return apply_operation(v, action, item_offset(table), source)


cdef int miscellaneous(Validator* v) except -1 nogil:
    cdef uint32_t first, second, code = take_u32(&v.reader)
    if code == CODE_MEMORY_INIT:
        first = take_data_segment(v)
        take_memory(v)
        return apply_operation(v, DO_MEMORY_INIT, first, 0)
    elif code == CODE_DATA_DROP:
        return emit_operation(v, DO_SEGMENT_DROP, v.module.element_count + take_data_segment(v), 0)
    elif code == CODE_MEMORY_COPY:
        take_memory(v)
        take_memory(v)
        return apply_operation(v, DO_MEMORY_COPY, 0, 0)
    elif code == CODE_MEMORY_FILL:
        take_memory(v)
        return apply_operation(v, DO_MEMORY_FILL, 0, 0)
    elif code == CODE_TABLE_INIT:
        first = take_element_segment(v)
        return copy_into_table(v, DO_TABLE_INIT, take_table(v), v.module.elements[first].type, first)
    elif code == CODE_ELEM_DROP:
        return emit_operation(v, DO_SEGMENT_DROP, take_element_segment(v), 0)
    elif code == CODE_TABLE_COPY:
        first = take_table(v)
        second = take_table(v)
        return copy_into_table(v, DO_TABLE_COPY, first, v.module.tables[second].type, item_offset(second))
    elif code == CODE_TABLE_GROW:
        return use_table(v, DO_TABLE_GROW)
    elif code == CODE_TABLE_SIZE:
        return use_table(v, DO_TABLE_SIZE)
    elif code == CODE_TABLE_FILL:
        return use_table(v, DO_TABLE_FILL)
    return apply_code(v, CODE_MISCELLANEOUS, code)


cdef inline int push_number(Validator* v, int type) except -1 nogil:
    cdef WasmConstant constant
    take_number(&v.reader, type, &constant)
    push(v, type)
    return emit_constant(v, type, constant.low, constant.high)


cdef int vector_instruction(Validator* v) except -1 nogil:
    cdef uint32_t index, code = take_u32(&v.reader)
    if code != CODE_V128_CONST and code != CODE_SHUFFLE:
        return apply_code(v, CODE_VECTOR, code)
    push_number(v, WASM_V128)
    if code == CODE_SHUFFLE:
        for index in range(16):
            if (v.reader.at - 16)[index] >= 32:
                reject_module(&v.reader, "invalid lane index")
        apply_operation(v, DO_I8X16_SHUFFLE, 0, 0)
    return 0


cdef int atomic_instruction(Validator* v) except -1 nogil:
    cdef uint32_t code = take_u32(&v.reader)
    if code != CODE_FENCE:
        return apply_code(v, CODE_ATOMIC, code)
    take_zero(v)
    return emit_operation(v, DO_ATOMIC_FENCE, 0, 0)


cdef int reference_instruction(Validator* v, int code) except -1 nogil:
    cdef uint32_t operand
    if code == CODE_REF_NULL:
        push(v, take_reference_type(&v.reader))
        return emit_constant(v, WASM_I64, 0, 0)
    if code == CODE_REF_IS_NULL:
        operand = pop_any(v)
        if operand != WASM_UNKNOWN and not is_reference_type(operand):
            reject_module(&v.reader, "type mismatch in ref.is_null")
        push(v, WASM_I32)
        return emit_operation(v, DO_I64_EQZ, 0, 0)
    operand = take_index(&v.reader, v.module.function_count, "unknown function")
    if not v.module.functions[operand].is_declared:
        reject_module(&v.reader, "undeclared function reference")
    push(v, WASM_FUNCREF)
    return emit_operation(v, DO_REF_FUNC, operand, 0)


cdef inline int instruction(Validator* v, int code, WasmSpan results) except -1 nogil:
    if code == CODE_LOCAL_GET:
        return use_local(v, DO_LOCAL_GET)
    elif code == CODE_LOCAL_SET:
        return use_local(v, DO_LOCAL_SET)
    elif code == CODE_LOCAL_TEE:
        return use_local(v, DO_LOCAL_TEE)
    elif code in (CODE_I32_CONST, CODE_I64_CONST, CODE_F32_CONST, CODE_F64_CONST):
        return push_number(v, WASM_I32 - (code - CODE_I32_CONST))
    elif code in (CODE_BLOCK, CODE_LOOP, CODE_IF):
        return begin_block(v, code)
    elif code == CODE_ELSE:
        return begin_else(v)
    elif code == CODE_END:
        return end_block(v)
    elif code in (CODE_BR, CODE_BR_IF):
        return branch(v, code == CODE_BR_IF)
    elif code == CODE_BR_TABLE:
        return branch_by_table(v)
    elif code == CODE_RETURN:
        pop_all(v, results)
        emit(v, DO_RETURN, 0, 0, 0, results.size)
        end_reachable_code(v)
    elif code == CODE_UNREACHABLE:
        emit_operation(v, DO_UNREACHABLE, 0, 0)
        end_reachable_code(v)
    elif code == CODE_CALL:
        return call_directly(v)
    elif code == CODE_CALL_INDIRECT:
        return call_indirectly(v)
    elif code == CODE_DROP:
        pop_any(v)
        return emit_operation(v, DO_DROP, 0, 0)
    elif code in (CODE_SELECT, CODE_TYPED_SELECT):
        return choose(v, code == CODE_TYPED_SELECT)
    elif code in (CODE_GLOBAL_GET, CODE_GLOBAL_SET):
        return use_global(v, code == CODE_GLOBAL_SET)
    elif code in (CODE_TABLE_GET, CODE_TABLE_SET):
        return use_table(v, DO_TABLE_GET if code == CODE_TABLE_GET else DO_TABLE_SET)
    elif code in (CODE_MEMORY_SIZE, CODE_MEMORY_GROW):
        take_memory(v)
        return apply_operation(v, DO_MEMORY_SIZE if code == CODE_MEMORY_SIZE else DO_MEMORY_GROW, 0, 0)
    elif code in (CODE_REF_NULL, CODE_REF_IS_NULL, CODE_REF_FUNC):
        return reference_instruction(v, code)
    elif code == CODE_MISCELLANEOUS:
        return miscellaneous(v)
    elif code == CODE_VECTOR:
        return vector_instruction(v)
    elif code == CODE_ATOMIC:
        return atomic_instruction(v)
    elif code != CODE_NOP:
        return apply_code(v, 0, code)
    return 0


# Functions

cdef int add_locals(Validator* v, int type, size_t count) except -1 nogil:
    if v.locals.size + count > MAX_LOCALS:
        reject_module(&v.reader, "too many locals")
    poll_isolate(v.reader.vm, count >> 6)
    memset(buffer_extend(&v.locals, count), type, count)
    return emit(v, DO_LOCALS, machine_type(type), count, 0, 0)


cdef int read_locals(Validator* v, WasmSpan parameters) except -1 nogil:
    cdef uint32_t index, count
    for index in range(parameters.size):
        add_locals(v, parameters.data[index], 1)
    poll_isolate(v.reader.vm, parameters.size)
    for _ in range(take_count(&v.reader, UINT32_MAX)):
        count = take_u32(&v.reader)
        add_locals(v, take_value_type(&v.reader), count)
    return 0


cdef int validate_function(Validator* v, uint32_t index) except -1 nogil:
    cdef WasmSpan body = v.module.functions[index].body
    cdef WasmFunctionType* type = type_of_function(v.module, index)
    cdef size_t first_step = v.steps.size if v.steps != NULL else 0
    cdef const uint8_t* next_poll = body.data + <int>BYTES_PER_POLL
    cdef WasmStep* enter
    v.reader.at, v.reader.end = body.data, body.data + body.size
    v.locals.size = v.types.size = v.labels = v.greatest_height = 0
    v.is_live = v.steps != NULL
    emit(v, DO_ENTER, type.is_wide, 0, type.parameters.size, 0)
    read_locals(v, type.parameters)
    open_block(v, CODE_BLOCK, WasmSpan(body.data, 0), type.results)
    poll_isolate(v.reader.vm, min(body.size, <uint32_t>BYTES_PER_POLL))
    while v.blocks.size:
        instruction(v, take_byte(&v.reader), type.results)
        if unlikely(v.reader.at > next_poll):
            next_poll = v.reader.at + <int>BYTES_PER_POLL
            poll_isolate(v.reader.vm, BYTES_PER_POLL)
    if v.reader.at != v.reader.end:
        reject_module(&v.reader, "operators remaining after end of function")
    emit(v, DO_RETURN, 0, 0, 0, type.results.size)
    if v.steps != NULL:
        enter = <WasmStep*>(v.steps.data + first_step)
        enter.a, enter.c, enter.d = v.locals.size, v.labels, v.greatest_height + SPARE_HEIGHT
    return 0


cdef int validate_functions(
    Isolate* vm, DecodedModule* module, uint32_t first, uint32_t end, Buffer* steps
) except -1 nogil:
    cdef Validator v
    cdef uint32_t index
    v.reader = WasmReader(vm, module.binary.data, NULL, NULL)
    v.module, v.steps = module, steps
    buffer_init(&v.locals, &vm.heap.limits)
    buffer_init(&v.types, &vm.heap.limits)
    buffer_init(&v.blocks, &vm.heap.limits)
    try:
        for index in range(first, end):
            validate_function(&v, index)
        return 0
    finally:
        buffer_free(&v.locals)
        buffer_free(&v.types)
        buffer_free(&v.blocks)
