"""Every value stays in the interpreter's frame, so the interpreter can take over at any instruction.

Exception handlers are left to it, and it comes back at the next loop header.
"""

from libc.stdint cimport uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy, memset

from jsengine.backend.code_space cimport CodeSpace
from jsengine.backend.executable cimport Executable
from jsengine.backend.patcher cimport (
    Patcher, StencilExtent, StencilPatch, StencilSet, close_patcher, copy_stencil, embed_label_address, install_patched,
    label_is_wanted, label_offset, map_patched, open_patcher, place_label, reserve_labels,
)
from jsengine.base.buffer cimport Buffer, buffer_extend, buffer_free, buffer_init
from jsengine.base.limits cimport Limits, init_standalone_limits
from jsengine.base.platform cimport atomic_load_pointer, atomic_store_pointer
from jsengine.baseline.access cimport (
    translate_element, translate_global_load, translate_instance_test, translate_iterator_step, translate_named_load,
    translate_named_store, translate_slot,
)
from jsengine.baseline.allocation cimport (
    translate_array_literal, translate_closure, translate_new_scope, translate_object_literal,
)
from jsengine.baseline.assembly cimport (
    ACC_BOOLEAN, ACC_INT, ACC_SPECIAL, ACC_STRING, ACC_UNKNOWN, Assembly, MOST_BASELINE_WORDS, NO_MIRROR, aim_at_target,
    fresh_label, instruction_end, open_detour, put, put_cell, put_copy, put_detours, put_load_acc, put_load_left,
    put_move, put_register, put_step, put_with, select_instruction, set_hole, site_at,
)
from jsengine.baseline.calls cimport put_prologue, translate_call, translate_return
from jsengine.baseline.operators cimport (
    translate_binary, translate_comparison, translate_truth_test, translate_type_test, translate_unary,
)
from jsengine.baseline.stencils_gen cimport (
    BASELINE_STENCIL_CODE, BASELINE_STENCIL_INDEX, BASELINE_STENCIL_PATCHES, BASELINE_STENCIL_POOL, JS_ACC_CELL,
    JS_ACC_INT, JS_ACC_SPECIAL, JS_BOX_VALUE, JS_CHECK_CELL, JS_CHECK_CONSTRUCTING, JS_CHECK_NOT_HOLE, JS_CHECK_OBJECT,
    JS_CONSTRUCTED, JS_ENTER_SLOWLY, JS_ENTRANCE, JS_FAIL, JS_HOLE_A, JS_HOLE_CASES, JS_HOLE_TARGET, JS_HOLE_WIDE,
    JS_HOLE_X, JS_JUMP, JS_LEAVE, JS_LEFT_FROM_ACC, JS_LOOP, JS_PARENT_SCOPE, JS_STORE_ACC, JS_STORE_LEFT, JS_SWITCH,
)
from jsengine.baseline.steps cimport enter_indirectly
from jsengine.bytecode.constants_gen cimport SCOPE_REGISTER, THIS_REGISTER
from jsengine.bytecode.format cimport HOLE_BITS
from jsengine.bytecode.opcodes_gen cimport (
    Instruction, OP_ADD, OP_BIT_NOT, OP_CALL, OP_CALL0, OP_CALL1, OP_CALL2, OP_CALL3, OP_CHECK_CONSTRUCTING,
    OP_CHECK_INITIALIZED, OP_COERCE_THIS, OP_CONSTRUCT, OP_CREATE_ARRAY, OP_CREATE_CLOSURE, OP_CREATE_OBJECT,
    OP_DECREMENT, OP_DEFINE_PROPERTY, OP_EQUAL, OP_GET_ELEMENT, OP_GET_LENGTH, OP_GET_PROPERTY, OP_GREATER_EQUAL,
    OP_INCREMENT, OP_INSTANCE_OF, OP_ITERATOR_STEP, OP_JUMP, OP_JUMP_IF_EQUAL, OP_JUMP_IF_FALSY,
    OP_JUMP_IF_GREATER_EQUAL, OP_JUMP_IF_NULLISH, OP_JUMP_IF_SPECIAL, OP_JUMP_IF_TRUTHY, OP_LOAD_BOX, OP_LOAD_CONSTANT,
    OP_LOAD_FIXED_SLOT, OP_LOAD_GLOBAL, OP_LOAD_GLOBAL_OR_UNDEFINED, OP_LOAD_INT, OP_LOAD_REGISTER, OP_LOAD_SLOT,
    OP_LOAD_SPECIAL, OP_LOOP, OP_MOVE, OP_NEGATE, OP_NOT, OP_POP_SCOPE, OP_PUSH_SCOPE, OP_RETURN, OP_SET_ELEMENT,
    OP_SET_PROPERTY, OP_SHIFT_RIGHT_UNSIGNED, OP_STORE_REGISTER, OP_STORE_SLOT, OP_SUSPEND, OP_SWITCH, OP_TEST_TYPE,
    OP_THROW, OP_TO_NUMBER, OP_TO_NUMERIC, OP_TO_STRING,
)
from jsengine.bytecode.peephole cimport jump_distance
from jsengine.heap.core_cells_gen cimport BaselineCode, Bytes, Code, External, KIND_BASELINE_CODE, KIND_BYTES, Value
from jsengine.heap.heap cimport allocate_old
from jsengine.heap.value cimport as_int, from_int, is_boolean, is_int, is_string
from jsengine.interpreter.handover cimport BaselineEntrance, BaselineEntry
from jsengine.objects.isolate cimport Isolate, store

cdef enum:
    JUMP_UNITS = 3

cdef BaselineObserver observer = NULL
cdef void* shared_entry = NULL


cdef int translate_constant(Assembly* assembly) except -1 nogil:
    cdef Value value
    if assembly.opcode == OP_LOAD_INT:
        value = from_int(assembly.ip.LoadInt.value)
    elif assembly.opcode == OP_LOAD_SPECIAL:
        value = <Value><size_t>assembly.ip.LoadSpecial.bits
    else:
        value = (<Value*>site_at(assembly, assembly.ip.LoadConstant.value))[0]
    if is_int(value):
        put_with(assembly, JS_ACC_INT, JS_HOLE_X, <uint32_t>as_int(value))
        return put_copy(assembly, ACC_INT)
    if <size_t>value <= HOLE_BITS:
        put_with(assembly, JS_ACC_SPECIAL, JS_HOLE_A, <size_t>value)
        return put_copy(assembly, ACC_BOOLEAN if is_boolean(value) else ACC_SPECIAL)
    put_cell(assembly, JS_ACC_CELL, value)
    return put_copy(assembly, ACC_STRING if is_string(value) else ACC_UNKNOWN)


cdef int translate_switch(Assembly* assembly) except -1 nogil:
    cdef uint32_t target, jump = instruction_end(assembly), cases = fresh_label(assembly)
    cdef uint32_t default = jump + assembly.ip.Switch.count * JUMP_UNITS
    assembly.is_target[default] = True
    open_detour(assembly, False)
    set_hole(assembly, JS_HOLE_TARGET, default)
    set_hole(assembly, JS_HOLE_CASES, cases)
    set_hole(assembly, JS_HOLE_X, <uint32_t>assembly.ip.Switch.low)
    put_with(assembly, JS_SWITCH, JS_HOLE_A, assembly.ip.Switch.count)
    place_label(&assembly.patcher, cases)
    while jump < default:
        target = jump + jump_distance(assembly.code.units + jump)
        assembly.is_target[target] = True
        embed_label_address(&assembly.patcher, target)
        jump += JUMP_UNITS
    return 0


cdef int translate_register_move(Assembly* assembly) except -1 nogil:
    cdef Instruction* ip = assembly.ip
    if assembly.opcode == OP_LOAD_REGISTER:
        return put_load_acc(assembly, ip.LoadRegister.source)
    if assembly.opcode == OP_MOVE:
        return put_move(assembly, ip.Move.source, ip.Move.destination)
    if assembly.opcode == OP_STORE_REGISTER:
        assembly.mirror = ip.StoreRegister.destination
        return put_register(assembly, JS_STORE_ACC, ip.StoreRegister.destination)
    put_load_left(assembly, SCOPE_REGISTER)
    put(assembly, JS_PARENT_SCOPE)
    assembly.mirror = NO_MIRROR
    return put_register(assembly, JS_STORE_LEFT, SCOPE_REGISTER)


cdef int translate_check(Assembly* assembly) except -1 nogil:
    open_detour(assembly, False)
    if assembly.opcode == OP_CHECK_INITIALIZED:
        put(assembly, JS_CHECK_NOT_HOLE)
        return put_copy(assembly, assembly.acc_type)
    if assembly.opcode == OP_CHECK_CONSTRUCTING:
        return put(assembly, JS_CHECK_CONSTRUCTING)
    assembly.mirror = NO_MIRROR
    put_load_left(assembly, THIS_REGISTER)
    put(assembly, JS_CHECK_CELL)
    return put(assembly, JS_CHECK_OBJECT)


cdef int translate_departure(Assembly* assembly) except -1 nogil:
    """An instruction that never goes on to the next."""
    if assembly.opcode == OP_RETURN:
        return translate_return(assembly)
    if assembly.opcode == OP_SWITCH:
        return translate_switch(assembly)
    if assembly.opcode == OP_THROW or assembly.opcode == OP_SUSPEND:
        put_step(assembly, False)
        return put(assembly, JS_LEAVE)
    aim_at_target(assembly)
    if assembly.opcode == OP_JUMP:
        return put(assembly, JS_JUMP)
    open_detour(assembly, False)
    return put_with(assembly, JS_LOOP, JS_HOLE_X, 1 - assembly.ip.Loop.target)


cdef bint translate_instruction(Assembly* assembly) except -1 nogil:
    """Returns whether it may go on to the next."""
    cdef int opcode = assembly.opcode
    if opcode in (OP_JUMP, OP_LOOP, OP_SWITCH, OP_RETURN, OP_THROW, OP_SUSPEND):
        translate_departure(assembly)
        return False
    elif opcode in (OP_LOAD_REGISTER, OP_STORE_REGISTER, OP_MOVE, OP_POP_SCOPE):
        translate_register_move(assembly)
    elif opcode in (OP_LOAD_INT, OP_LOAD_SPECIAL, OP_LOAD_CONSTANT):
        translate_constant(assembly)
    elif opcode in (OP_LOAD_SLOT, OP_LOAD_FIXED_SLOT, OP_STORE_SLOT):
        translate_slot(assembly)
    elif opcode in (OP_LOAD_GLOBAL, OP_LOAD_GLOBAL_OR_UNDEFINED):
        translate_global_load(assembly)
    elif opcode in (OP_GET_PROPERTY, OP_GET_LENGTH):
        translate_named_load(assembly)
    elif opcode in (OP_SET_PROPERTY, OP_DEFINE_PROPERTY):
        translate_named_store(assembly)
    elif opcode in (OP_GET_ELEMENT, OP_SET_ELEMENT):
        translate_element(assembly)
    elif opcode in (OP_CALL0, OP_CALL1, OP_CALL2, OP_CALL3, OP_CALL, OP_CONSTRUCT):
        translate_call(assembly)
    elif opcode in (OP_JUMP_IF_TRUTHY, OP_JUMP_IF_FALSY, OP_JUMP_IF_SPECIAL, OP_JUMP_IF_NULLISH, OP_NOT):
        translate_truth_test(assembly)
    elif opcode in (OP_INCREMENT, OP_DECREMENT, OP_NEGATE, OP_BIT_NOT, OP_TO_NUMBER, OP_TO_NUMERIC, OP_TO_STRING):
        translate_unary(assembly)
    elif opcode in (OP_CHECK_INITIALIZED, OP_CHECK_CONSTRUCTING, OP_COERCE_THIS):
        translate_check(assembly)
    elif opcode == OP_CREATE_OBJECT:
        translate_object_literal(assembly)
    elif opcode == OP_CREATE_ARRAY:
        translate_array_literal(assembly)
    elif opcode == OP_CREATE_CLOSURE:
        translate_closure(assembly)
    elif opcode == OP_PUSH_SCOPE:
        translate_new_scope(assembly)
    elif opcode == OP_INSTANCE_OF:
        translate_instance_test(assembly)
    elif opcode == OP_TEST_TYPE:
        translate_type_test(assembly)
    elif opcode == OP_ITERATOR_STEP:
        translate_iterator_step(assembly)
    elif opcode == OP_LOAD_BOX:
        put(assembly, JS_LEFT_FROM_ACC)
        put(assembly, JS_BOX_VALUE)
        put_copy(assembly, ACC_UNKNOWN)
    elif OP_ADD <= opcode <= OP_SHIFT_RIGHT_UNSIGNED:
        translate_binary(assembly)
    elif OP_EQUAL <= opcode <= OP_GREATER_EQUAL or OP_JUMP_IF_EQUAL <= opcode <= OP_JUMP_IF_GREATER_EQUAL:
        translate_comparison(assembly)
    else:
        put_step(assembly, False)
    return True


cdef int put_entrances(Assembly* assembly, Buffer* entrances) except -1 nogil:
    """The first is for the function's start. Each `entry` is left as an offset into the code."""
    cdef uint32_t offset = 0, length = assembly.code.hints.size
    while offset < length:
        select_instruction(assembly, offset)
        offset = instruction_end(assembly)
        if assembly.opcode == OP_LOOP:
            aim_at_target(assembly)
        elif assembly.opcode == OP_SUSPEND:
            assembly.is_target[offset] = True
    assembly.is_target[0] = True
    for offset in range(length):
        if assembly.is_target[offset]:
            (<BaselineEntrance*>buffer_extend(entrances, sizeof(BaselineEntrance)))[0] = BaselineEntrance(
                offset, <BaselineEntry>assembly.patcher.code.size
            )
            put_with(assembly, JS_ENTRANCE, JS_HOLE_TARGET, offset)
    return 0


cdef int translate_body(Assembly* assembly) except -1 nogil:
    cdef uint32_t offset = 0
    cdef bint is_reachable = True
    while offset < assembly.code.hints.size:
        select_instruction(assembly, offset)
        place_label(&assembly.patcher, offset)
        if assembly.is_target[offset]:
            is_reachable, assembly.mirror, assembly.acc_type = True, NO_MIRROR, ACC_UNKNOWN
        if is_reachable:
            is_reachable = translate_instruction(assembly)
        offset = instruction_end(assembly)
    place_label(&assembly.patcher, assembly.failure)
    put(assembly, JS_FAIL)
    if label_is_wanted(&assembly.patcher, assembly.construction_end):
        place_label(&assembly.patcher, assembly.construction_end)
        put(assembly, JS_CONSTRUCTED)
        put(assembly, JS_LEAVE)
    return put_detours(assembly)


cdef BaselineCode* new_baseline_code(Assembly* assembly, Buffer* entrances, char* start) noexcept nogil:
    cdef Isolate* vm = assembly.vm
    cdef BaselineCode* baseline = <BaselineCode*>allocate_old(
        &vm.heap, KIND_BASELINE_CODE, sizeof(BaselineCode) + assembly.cells.size
    )
    cdef BaselineEntrance* entrance = <BaselineEntrance*>entrances.data
    cdef size_t index
    baseline.count = assembly.cells.size // sizeof(Value)
    for index in range(baseline.count):
        store(vm, baseline, &baseline.cells[index], (<Value*>assembly.cells.data)[index])
    for index in range(entrances.size // sizeof(BaselineEntrance)):
        entrance[index].entry = <BaselineEntry>(start + <size_t>entrance[index].entry)
    baseline.start = <void*>entrance.entry
    if entrances.size > sizeof(BaselineEntrance):
        store(vm, baseline, &baseline.entries, allocate_old(&vm.heap, KIND_BYTES, sizeof(Bytes) + entrances.size))
        baseline.entries.size = entrances.size
        memcpy(baseline.entries.data, entrances.data, entrances.size)
    return baseline


cdef int assemble(Assembly* assembly, Buffer* entrances, External* memory) except -1 nogil:
    cdef Code* code = assembly.code
    reserve_labels(&assembly.patcher, code.hints.size + 1)
    assembly.failure = fresh_label(assembly)
    assembly.construction_end = fresh_label(assembly)
    put_entrances(assembly, entrances)
    cdef uint32_t direct_entry = put_prologue(assembly)
    translate_body(assembly)
    cdef char* start = install_patched(&assembly.patcher, <CodeSpace*>memory.data)
    cdef BaselineCode* baseline = new_baseline_code(assembly, entrances, start)
    store(assembly.vm, baseline, &baseline.memory, memory)
    store(assembly.vm, code, &code.baseline, baseline)
    code.direct_entry = start + label_offset(&assembly.patcher, direct_entry)
    if observer != NULL:
        observer(code, start, assembly.patcher.code.size)
    return 0


cdef void observe_baseline_code(BaselineObserver wanted) noexcept nogil:
    global observer
    observer = wanted


cdef StencilSet baseline_stencils() noexcept nogil:
    return StencilSet(
        <const char*>BASELINE_STENCIL_CODE, <const StencilPatch*>BASELINE_STENCIL_PATCHES,
        <const StencilExtent*>BASELINE_STENCIL_INDEX, <const char*>BASELINE_STENCIL_POOL, JS_HOLE_TARGET,
    )


cdef void* shared_direct_entry() noexcept nogil:
    cdef Limits limits
    cdef Patcher patcher
    cdef Executable made = Executable(NULL, 0, NULL)
    # If two threads both make it, a page is wasted.
    if atomic_load_pointer(&shared_entry) != NULL:
        return shared_entry
    init_standalone_limits(&limits)
    open_patcher(&patcher, &limits, baseline_stencils())
    patcher.holes[<int>JS_HOLE_WIDE] = <uint64_t>enter_indirectly
    try:
        copy_stencil(&patcher, JS_ENTER_SLOWLY)
        map_patched(&patcher, &made)
    finally:
        close_patcher(&patcher)
        if made.pages != NULL:
            atomic_store_pointer(&shared_entry, made.start)
        return atomic_load_pointer(&shared_entry)


cdef int compile_to_baseline(Isolate* vm, Code* code, External* memory, size_t room) except -1 nogil:
    cdef Limits limits
    cdef Assembly assembly
    cdef Buffer entrances, targets
    if code.register_count > MOST_BASELINE_WORDS:
        return -1
    init_standalone_limits(&limits)
    limits.memory_limit = room
    memset(&assembly, 0, sizeof(assembly))
    assembly.vm, assembly.code = vm, code
    open_patcher(&assembly.patcher, &limits, baseline_stencils())
    buffer_init(&assembly.cells, &limits)
    buffer_init(&assembly.detours, &limits)
    buffer_init(&entrances, &limits)
    buffer_init(&targets, &limits)
    try:
        assembly.is_target = <uint8_t*>memset(buffer_extend(&targets, code.hints.size + 1), 0, code.hints.size + 1)
        return assemble(&assembly, &entrances, memory)
    finally:
        close_patcher(&assembly.patcher)
        buffer_free(&assembly.cells)
        buffer_free(&assembly.detours)
        buffer_free(&entrances)
        buffer_free(&targets)
