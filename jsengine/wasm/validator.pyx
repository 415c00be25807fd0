"""One pass over a body: https://webassembly.github.io/spec/core/appendix/algorithm.html

It runs over every function when a module is compiled, and again, writing steps, for each compiler that wants one.
"""

from libc.stdint cimport INT32_MAX, UINT32_MAX, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memset

from jsengine.base.buffer cimport Buffer, buffer_append, buffer_extend, buffer_free
from jsengine.base.platform cimport likely, unlikely
from jsengine.heap.wasm_cells_gen cimport WasmGlobal
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.wasm.control_instructions cimport (
    begin_block, branch, call_instruction, control_instruction, end_block, open_block,
)
from jsengine.wasm.facts_gen cimport WASM_STEPS_BY_CODE
from jsengine.wasm.module cimport (
    DecodedModule, WasmBounds, WasmComputation, WasmConstant, WasmGlobalType, WasmSpan, address_type, code_matches,
    computation_at, computation_count, computed_item, global_item, item_offset, memory_item, type_of_function,
)
from jsengine.wasm.numbers_gen cimport (
    DO_ATOMIC_FENCE, DO_DROP, DO_ENTER, DO_GLOBAL_GET_I32, DO_GLOBAL_SET, DO_GLOBAL_SET_I32, DO_I32_WRAP_I64,
    DO_I8X16_SHUFFLE, DO_LOCALS, DO_LOCAL_GET, DO_LOCAL_SET, DO_LOCAL_TEE, DO_MEMORY_COPY, DO_MEMORY_FILL,
    DO_MEMORY_GROW, DO_MEMORY_INIT, DO_MEMORY_SIZE, DO_RETURN, DO_SEGMENT_DROP, DO_SELECT_I32, DO_TABLE_COPY,
    DO_TABLE_FILL, DO_TABLE_GET, DO_TABLE_GROW, DO_TABLE_INIT, DO_TABLE_SET, DO_TABLE_SIZE, WASM_CODES_PER_PREFIX,
    WASM_NO_RESULT,
)
from jsengine.wasm.reader cimport (
    WasmReader, take_byte, take_count, take_index, take_number, take_u32, take_u64, take_value_type,
)
from jsengine.wasm.reference_instructions cimport aggregate_instruction, reference_instruction
from jsengine.wasm.steps cimport (
    CODE_AGGREGATE, CODE_ATOMIC, CODE_BLOCK, CODE_BR, CODE_BR_IF, CODE_BR_ON_NON_NULL, CODE_BR_ON_NULL, CODE_BR_TABLE,
    CODE_CALL, CODE_CALL_INDIRECT, CODE_CALL_REF, CODE_CATCH, CODE_CATCH_ALL, CODE_DATA_DROP, CODE_DELEGATE, CODE_DROP,
    CODE_ELEM_DROP, CODE_ELSE, CODE_END, CODE_F32_CONST, CODE_F64_CONST, CODE_FENCE, CODE_GLOBAL_GET, CODE_GLOBAL_SET,
    CODE_I32_ADD, CODE_I32_CONST, CODE_I32_MUL, CODE_I64_ADD, CODE_I64_CONST, CODE_I64_MUL, CODE_IF, CODE_LOCAL_GET,
    CODE_LOCAL_SET, CODE_LOCAL_TEE, CODE_LOOP, CODE_MEMORY_COPY, CODE_MEMORY_FILL, CODE_MEMORY_GROW, CODE_MEMORY_INIT,
    CODE_MEMORY_SIZE, CODE_MISCELLANEOUS, CODE_NOP, CODE_REF_AS_NON_NULL, CODE_REF_EQ, CODE_REF_FUNC, CODE_REF_IS_NULL,
    CODE_REF_NULL, CODE_RETHROW, CODE_RETURN, CODE_RETURN_CALL, CODE_RETURN_CALL_INDIRECT, CODE_RETURN_CALL_REF,
    CODE_SELECT, CODE_SHUFFLE, CODE_TABLE_COPY, CODE_TABLE_FILL, CODE_TABLE_GET, CODE_TABLE_GROW, CODE_TABLE_INIT,
    CODE_TABLE_SET, CODE_TABLE_SIZE, CODE_THROW, CODE_THROW_REF, CODE_TRY, CODE_TRY_TABLE, CODE_TYPED_SELECT,
    CODE_UNREACHABLE, CODE_V128_CONST, CODE_VECTOR, OperationFacts, WasmStep, operation_facts,
)
from jsengine.wasm.types cimport (
    WASM_I32, WASM_NON_NULL, WASM_UNKNOWN, WASM_V128, WasmCodes, WasmDefinition, is_reference_type,
)
from jsengine.wasm.validation cimport (
    UNSET, Validator, emit, emit_constant, emit_operation, machine_type, pop, pop_any, push, require, take_data_segment,
    take_element_segment, take_table,
)

cdef enum:
    MAX_LOCALS = 50000
    # Steps may stack a callee, a copy, a new struct or a shuffle's lanes above what the instructions do.
    SPARE_HEIGHT = 3
    BYTES_PER_POLL = 4096
    # In the alignment of an access.
    NAMES_MEMORY = 0x40
    # No memory is this large, and a step has room for it.
    FARTHEST_OFFSET_BITS = 40


# Variables

cdef int choose(Validator* v, bint is_typed) except -1 nogil:
    cdef int other, type
    if is_typed:
        require(v, take_u32(&v.reader) == 1, "invalid result arity")
        type = take_value_type(&v.reader, v.module)
        pop(v, WASM_I32)
        pop(v, type)
        pop(v, type)
    else:
        pop(v, WASM_I32)
        type = pop_any(v)
        other = pop_any(v)
        if type == WASM_UNKNOWN:
            type = other
        require(v, not is_reference_type(type) and (other == type or other == WASM_UNKNOWN), "type mismatch in select")
    push(v, type)
    return emit_operation(v, DO_SELECT_I32 + machine_type(type), 0, 0)


cdef inline int use_local(Validator* v, int action) except -1 nogil:
    cdef uint32_t index = take_index(&v.reader, v.locals.size // sizeof(uint32_t), "unknown local")
    cdef uint32_t* type = <uint32_t*>v.locals.data + index
    if unlikely(type[0] & UNSET):
        require(v, action != DO_LOCAL_GET, "uninitialized local")
        buffer_append(&v.assigned, &index, sizeof(index))
        type[0] &= ~UNSET
    if action != DO_LOCAL_GET:
        pop(v, type[0])
    if action != DO_LOCAL_SET:
        push(v, type[0])
    return emit(v, action, machine_type(type[0]), index, 0, 0)


cdef int emit_global(Validator* v, uint32_t item, uint32_t type, bint writes) except -1 nogil:
    cdef WasmGlobal model
    cdef size_t field = (<char*>&model.reference if is_reference_type(type) else <char*>&model.low) - <char*>&model
    cdef int action = (DO_GLOBAL_SET_I32 if writes else DO_GLOBAL_GET_I32) + machine_type(type)
    return emit_operation(v, DO_GLOBAL_SET if writes and is_reference_type(type) else action, item_offset(item), field)


cdef int use_global(Validator* v, bint writes) except -1 nogil:
    cdef uint32_t index = take_index(&v.reader, v.module.global_count, "unknown global")
    cdef WasmGlobalType* variable = &v.module.globals[index]
    if writes:
        require(v, variable.is_mutable, "global is immutable")
        pop(v, variable.type)
    else:
        require(v, not (v.is_constant and variable.is_mutable), "constant expression required")
        push(v, variable.type)
    return emit_global(v, global_item(v.module, index), variable.type, writes)


# Operations of the table

cdef inline int64_t take_memory(Validator* v) except -1 nogil:
    return take_index(&v.reader, v.module.memory_count, "unknown memory")


cdef inline int apply_types(Validator* v, const OperationFacts* facts, int first) except -1 nogil:
    """The operands before `first` are left."""
    cdef int index
    for index in range(facts.operand_count - 1, first - 1, -1):
        pop(v, WASM_I32 - facts.operands[index])
    return 0


cdef inline int push_result(Validator* v, const OperationFacts* facts) except -1 nogil:
    return push(v, WASM_I32 - facts.result) if facts.result != WASM_NO_RESULT else 0


cdef inline int take_lane(Validator* v, const OperationFacts* facts) except -1 nogil:
    cdef int lane = take_byte(&v.reader) if facts.lanes else 0
    require(v, lane == 0 or lane < facts.lanes, "invalid lane index")
    return lane


cdef inline int apply_access(Validator* v, int action, bint is_atomic) except -1 nogil:
    cdef const OperationFacts* facts = operation_facts(action)
    cdef uint32_t alignment = take_index(&v.reader, 2 * NAMES_MEMORY, "malformed memop flags")
    cdef uint32_t index = take_u32(&v.reader) if alignment & NAMES_MEMORY else 0
    cdef uint64_t offset = 0
    take_u64(&v.reader, &offset)
    require(v, index < v.module.memory_count, "unknown memory")
    cdef WasmBounds* memory = &v.module.memories[index]
    alignment &= ~NAMES_MEMORY
    require(v, 1ULL << alignment <= facts.access, "alignment is larger than natural")
    require(v, not is_atomic or 1ULL << alignment == facts.access, "atomic alignment must be natural")
    require(v, offset <= UINT32_MAX or memory.is_64_bit, "offset out of range")
    cdef int lane = take_lane(v, facts)
    apply_types(v, facts, 1)
    pop(v, address_type(memory))
    push_result(v, facts)
    offset = min(offset, 1ULL << FARTHEST_OFFSET_BITS)
    if likely(index == 0 and not memory.is_64_bit and offset + facts.access <= INT32_MAX):
        return emit(v, action, 0, offset, lane, 0)
    return emit(v, action, offset >> 32, offset, lane, item_offset(memory_item(v.module, index)))


cdef inline int apply_operation(Validator* v, int action) except -1 nogil:
    cdef const OperationFacts* facts = operation_facts(action)
    cdef int lane = take_lane(v, facts)
    apply_types(v, facts, 0)
    push_result(v, facts)
    return emit(v, action, 0, 0, lane, 0)


cdef inline int apply_code(Validator* v, int prefix, uint32_t code) except -1 nogil:
    cdef int page = 1 + prefix - CODE_MISCELLANEOUS if prefix else 0
    cdef const uint16_t* actions = <const uint16_t*>WASM_STEPS_BY_CODE + page * WASM_CODES_PER_PREFIX
    cdef int action = actions[code] if code < WASM_CODES_PER_PREFIX else 0
    require(v, action, "illegal opcode")
    if operation_facts(action).access:
        return apply_access(v, action, prefix == CODE_ATOMIC)
    return apply_operation(v, action)


# Memories and tables

cdef int push_size(Validator* v, WasmBounds* bounds) except -1 nogil:
    push(v, address_type(bounds))
    return 0 if bounds.is_64_bit else emit_operation(v, DO_I32_WRAP_I64, 0, 0)


cdef int pop_three(Validator* v, uint32_t first, uint32_t second, uint32_t third) except -1 nogil:
    pop(v, third)
    pop(v, second)
    pop(v, first)
    return 0


cdef int pop_copy(Validator* v, WasmBounds* target, WasmBounds* source) except -1 nogil:
    return pop_three(
        v, address_type(target), address_type(source), address_type(source if target.is_64_bit else target)
    )


cdef int use_memory(Validator* v, int action, uint32_t segment) except -1 nogil:
    cdef uint32_t index = take_memory(v), other = segment
    cdef WasmBounds* memory = &v.module.memories[index]
    if action == DO_MEMORY_GROW:
        pop(v, address_type(memory))
    elif action == DO_MEMORY_FILL:
        pop_three(v, address_type(memory), WASM_I32, address_type(memory))
    elif action == DO_MEMORY_INIT:
        pop_three(v, address_type(memory), WASM_I32, WASM_I32)
    elif action == DO_MEMORY_COPY:
        other = take_memory(v)
        pop_copy(v, memory, &v.module.memories[other])
        other = item_offset(memory_item(v.module, other))
    emit_operation(v, action, item_offset(memory_item(v.module, index)), other)
    return push_size(v, memory) if action in (DO_MEMORY_SIZE, DO_MEMORY_GROW) else 0


cdef int use_table(Validator* v, int action) except -1 nogil:
    cdef uint32_t index = take_table(v)
    cdef WasmBounds* table = &v.module.tables[index]
    if action == DO_TABLE_GET:
        pop(v, address_type(table))
        push(v, table.type)
    elif action == DO_TABLE_SET:
        pop(v, table.type)
        pop(v, address_type(table))
    elif action == DO_TABLE_GROW:
        pop(v, address_type(table))
        pop(v, table.type)
    elif action == DO_TABLE_FILL:
        pop_three(v, address_type(table), table.type, address_type(table))
    emit_operation(v, action, item_offset(index), 0)
    return push_size(v, table) if action in (DO_TABLE_SIZE, DO_TABLE_GROW) else 0


cdef int copy_into_table(Validator* v, bint from_segment) except -1 nogil:
    cdef uint32_t first = take_element_segment(v) if from_segment else take_table(v), second = take_table(v)
    cdef WasmBounds* table = &v.module.tables[second if from_segment else first]
    cdef uint32_t type = v.module.elements[first].type if from_segment else v.module.tables[second].type
    require(v, code_matches(v.module, type, table.type), "type mismatch between the elements and the table")
    if from_segment:
        pop_three(v, address_type(table), WASM_I32, WASM_I32)
        return emit_operation(v, DO_TABLE_INIT, item_offset(second), first)
    pop_copy(v, table, &v.module.tables[second])
    return emit_operation(v, DO_TABLE_COPY, item_offset(first), item_offset(second))


cdef int miscellaneous(Validator* v) except -1 nogil:
    cdef uint32_t code = take_u32(&v.reader)
    if code == CODE_MEMORY_INIT:
        return use_memory(v, DO_MEMORY_INIT, take_data_segment(v))
    elif code == CODE_DATA_DROP:
        return emit_operation(v, DO_SEGMENT_DROP, v.module.element_count + take_data_segment(v), 0)
    elif code in (CODE_MEMORY_COPY, CODE_MEMORY_FILL):
        return use_memory(v, DO_MEMORY_COPY if code == CODE_MEMORY_COPY else DO_MEMORY_FILL, 0)
    elif code in (CODE_TABLE_INIT, CODE_TABLE_COPY):
        return copy_into_table(v, code == CODE_TABLE_INIT)
    elif code == CODE_ELEM_DROP:
        return emit_operation(v, DO_SEGMENT_DROP, take_element_segment(v), 0)
    elif code == CODE_TABLE_GROW:
        return use_table(v, DO_TABLE_GROW)
    elif code == CODE_TABLE_SIZE:
        return use_table(v, DO_TABLE_SIZE)
    elif code == CODE_TABLE_FILL:
        return use_table(v, DO_TABLE_FILL)
    return apply_code(v, CODE_MISCELLANEOUS, code)


# Instructions

cdef inline int push_number(Validator* v, int type) except -1 nogil:
    cdef WasmConstant constant
    take_number(&v.reader, type, &constant)
    push(v, type)
    return emit_constant(v, type, constant.low, constant.high)


cdef int vector_instruction(Validator* v) except -1 nogil:
    cdef uint32_t index, code = take_u32(&v.reader)
    require(v, code == CODE_V128_CONST or not v.is_constant, "constant expression required")
    if code != CODE_V128_CONST and code != CODE_SHUFFLE:
        return apply_code(v, CODE_VECTOR, code)
    push_number(v, WASM_V128)
    if code == CODE_SHUFFLE:
        for index in range(16):
            require(v, (v.reader.at - 16)[index] < 32, "invalid lane index")
        apply_operation(v, DO_I8X16_SHUFFLE)
    return 0


cdef int atomic_instruction(Validator* v) except -1 nogil:
    cdef uint32_t code = take_u32(&v.reader)
    if code != CODE_FENCE:
        return apply_code(v, CODE_ATOMIC, code)
    require(v, take_byte(&v.reader) == 0, "zero byte expected")
    return emit_operation(v, DO_ATOMIC_FENCE, 0, 0)


cdef inline int instruction(Validator* v, int code) except -1 nogil:
    if code == CODE_LOCAL_GET:
        return use_local(v, DO_LOCAL_GET)
    elif code == CODE_LOCAL_SET:
        return use_local(v, DO_LOCAL_SET)
    elif code == CODE_LOCAL_TEE:
        return use_local(v, DO_LOCAL_TEE)
    elif code in (CODE_I32_CONST, CODE_I64_CONST, CODE_F32_CONST, CODE_F64_CONST):
        return push_number(v, WASM_I32 - (code - CODE_I32_CONST))
    elif code in (CODE_BLOCK, CODE_LOOP, CODE_IF, CODE_TRY, CODE_TRY_TABLE):
        return begin_block(v, code)
    elif code == CODE_END:
        return end_block(v)
    elif code in (CODE_BR, CODE_BR_IF):
        return branch(v, code == CODE_BR_IF)
    elif code in (
        CODE_CALL, CODE_CALL_INDIRECT, CODE_CALL_REF, CODE_RETURN_CALL, CODE_RETURN_CALL_INDIRECT, CODE_RETURN_CALL_REF
    ):
        return call_instruction(v, code)
    elif code in (
        CODE_UNREACHABLE, CODE_ELSE, CODE_BR_TABLE, CODE_BR_ON_NULL, CODE_BR_ON_NON_NULL, CODE_RETURN, CODE_CATCH,
        CODE_CATCH_ALL, CODE_DELEGATE, CODE_THROW, CODE_RETHROW, CODE_THROW_REF,
    ):
        return control_instruction(v, code)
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
        return use_memory(v, DO_MEMORY_SIZE if code == CODE_MEMORY_SIZE else DO_MEMORY_GROW, 0)
    elif code in (CODE_REF_NULL, CODE_REF_IS_NULL, CODE_REF_FUNC, CODE_REF_EQ, CODE_REF_AS_NON_NULL):
        return reference_instruction(v, code)
    elif code == CODE_AGGREGATE:
        return aggregate_instruction(v)
    elif code == CODE_MISCELLANEOUS:
        return miscellaneous(v)
    elif code == CODE_VECTOR:
        return vector_instruction(v)
    elif code == CODE_ATOMIC:
        return atomic_instruction(v)
    elif code != CODE_NOP:
        return apply_code(v, 0, code)
    return 0


cdef bint may_be_constant(int code) noexcept nogil:
    return (
        CODE_I32_CONST <= code <= CODE_F64_CONST
        or CODE_I32_ADD <= code <= CODE_I32_MUL
        or CODE_I64_ADD <= code <= CODE_I64_MUL
        or code in (CODE_END, CODE_GLOBAL_GET, CODE_REF_NULL, CODE_REF_FUNC, CODE_AGGREGATE, CODE_VECTOR)
    )


cdef int expression(Validator* v, const uint8_t* start, WasmCodes results) except -1 nogil:
    """Up to its `end`. Positions count from `start`."""
    cdef const uint8_t* next_poll = v.reader.at + <int>BYTES_PER_POLL
    cdef int code
    v.types.size = 0
    open_block(v, CODE_BLOCK, WasmCodes(NULL, 0, 0), results)
    while v.blocks.size:
        v.position = v.reader.at - start
        code = take_byte(&v.reader)
        if unlikely(v.is_constant):
            require(v, may_be_constant(code), "constant expression required")
        instruction(v, code)
        if unlikely(v.reader.at > next_poll):
            next_poll = v.reader.at + <int>BYTES_PER_POLL
            poll_isolate(v.reader.vm, BYTES_PER_POLL)
    return poll_isolate(v.reader.vm, BYTES_PER_POLL - (next_poll - v.reader.at))


# Functions

cdef int add_locals(Validator* v, uint32_t type, size_t count) except -1 nogil:
    cdef size_t index
    require(v, v.locals.size // sizeof(uint32_t) + count <= MAX_LOCALS, "too many locals")
    poll_isolate(v.reader.vm, count >> 4)
    cdef uint32_t* types = <uint32_t*>buffer_extend(&v.locals, count * sizeof(uint32_t))
    for index in range(count):
        types[index] = type
    return emit(v, DO_LOCALS, machine_type(type), count, 0, 0)


cdef int read_locals(Validator* v, WasmCodes parameters) except -1 nogil:
    cdef uint32_t index, count, type
    for index in range(parameters.size):
        add_locals(v, parameters.data[index], 1)
    poll_isolate(v.reader.vm, parameters.size)
    for _ in range(take_count(&v.reader, UINT32_MAX)):
        count = take_u32(&v.reader)
        type = take_value_type(&v.reader, v.module)
        add_locals(v, type | UNSET if type & WASM_NON_NULL else type, count)
    return 0


cdef int64_t begin_function(Validator* v, int passing, uint32_t parameters) except -1 nogil:
    """Gives where its steps start."""
    v.locals.size = v.types.size = v.labels = v.position = v.greatest_height = 0
    v.is_live = v.steps != NULL
    emit(v, DO_ENTER, passing, 0, parameters, 0)
    return v.steps.size - sizeof(WasmStep) if v.is_live else 0


cdef int end_function(Validator* v, size_t first_step, uint32_t results) except -1 nogil:
    cdef WasmStep* enter
    emit(v, DO_RETURN, 0, 0, 0, results)
    if v.steps != NULL:
        enter = <WasmStep*>(v.steps.data + first_step)
        enter.a, enter.c, enter.d = v.locals.size // sizeof(uint32_t), v.labels, v.greatest_height + SPARE_HEIGHT
    return 0


cdef int validate_function(Validator* v, uint32_t index) except -1 nogil:
    cdef WasmSpan body = v.module.functions[index].body
    cdef WasmDefinition* type = type_of_function(v.module, index)
    cdef size_t first_step = begin_function(v, type.shared.passing, type.parameters.size)
    v.reader.at, v.reader.end = body.data, body.data + body.size
    read_locals(v, type.parameters)
    expression(v, body.data, type.results)
    require(v, v.reader.at == v.reader.end, "operators remaining after end of function")
    return end_function(v, first_step, type.results.size)


cdef void open_validator(Validator* v, Isolate* vm, DecodedModule* module, Buffer* steps) noexcept nogil:
    memset(v, 0, sizeof(Validator))
    v.reader = WasmReader(vm, module.binary.data, NULL, module.binary.data + module.binary.size)
    v.module, v.steps = module, steps
    v.locals.limits = v.assigned.limits = v.types.limits = v.blocks.limits = &vm.heap.limits


cdef void close_validator(Validator* v) noexcept nogil:
    buffer_free(&v.locals)
    buffer_free(&v.assigned)
    buffer_free(&v.types)
    buffer_free(&v.blocks)


cdef int validate_functions(
    Isolate* vm, DecodedModule* module, uint32_t first, uint32_t end, Buffer* steps
) except -1 nogil:
    cdef Validator v
    cdef uint32_t index
    open_validator(&v, vm, module, steps)
    try:
        for index in range(first, end):
            validate_function(&v, index)
        return 0
    finally:
        close_validator(&v)


cdef int validate_constant(WasmReader* reader, DecodedModule* module, uint32_t type) except -1 nogil:
    cdef Validator v
    open_validator(&v, reader.vm, module, NULL)
    v.reader, v.is_constant = reader[0], True
    try:
        expression(&v, reader.at, WasmCodes(NULL, 1, type))
        reader.at = v.reader.at
        return 0
    finally:
        close_validator(&v)


cdef int write_initializer(Isolate* vm, DecodedModule* module, Buffer* steps) except -1 nogil:
    cdef Validator v
    cdef uint32_t index
    cdef WasmComputation* computation
    open_validator(&v, vm, module, steps)
    try:
        begin_function(&v, 0, 0)
        for index in range(computation_count(module)):
            computation = computation_at(module, index)
            v.reader.at = computation.start
            expression(&v, computation.start, WasmCodes(NULL, 1, computation.type))
            emit_global(&v, computed_item(module, index), computation.type, True)
        return end_function(&v, 0, 0)
    finally:
        close_validator(&v)
