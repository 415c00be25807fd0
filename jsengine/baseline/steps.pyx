# jsengine: cflags -DALWAYS_INLINE
"""The steps that differ from the interpreter's handlers, since those stay in the loop for calls and jumps.

The others are generated from the functions that the handlers inline.
"""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy

from jsengine.base.platform cimport likely, unlikely
from jsengine.baseline.steps_gen cimport shared_step
from jsengine.bytecode.constants_gen cimport FIRST_PARAMETER_REGISTER, THIS_REGISTER
from jsengine.bytecode.instructions_gen cimport OPCODE_UNITS
from jsengine.bytecode.opcodes_gen cimport (
    Instruction, OP_CALL, OP_CALL0, OP_CALL1, OP_CALL2, OP_CALL3, OP_CALL_WITH_ARRAY, OP_CONSTRUCT,
    OP_CONSTRUCT_WITH_ARRAY, OP_DECREMENT, OP_GET_LENGTH, OP_GET_PROPERTY, OP_INCREMENT, OP_JUMP_IF_FALSY,
    OP_JUMP_IF_TRUTHY, OP_LOOP, OP_NOT, OP_SET_ELEMENT, OP_SUSPEND, OP_TEST_TYPE, OP_THROW, OP_TO_NUMBER, OP_TO_NUMERIC,
)
from jsengine.heap.core_cells_gen cimport Array, BaselineCode, Callable, Coroutine, Function, Value
from jsengine.heap.value cimport UNDEFINED, from_bool, is_object
from jsengine.ic.named cimport load_named
from jsengine.interpreter.dispatch cimport interrupt_in_loop
from jsengine.interpreter.frames cimport suspend_frame
from jsengine.interpreter.handover cimport STEP_JUMPED
from jsengine.interpreter.instructions cimport profile_callee, try_get_length
from jsengine.interpreter.operations cimport (
    frame_of, is_truthy, save_position, set_element, step_register, throw_not_callable, throw_not_constructor,
)
from jsengine.interpreter.shortcuts cimport quick_test_type
from jsengine.objects.isolate cimport Arguments, Frame, Isolate
from jsengine.objects.lookup cimport PropertySite
from jsengine.objects.object cimport is_callable, is_constructor
from jsengine.runtime.errors cimport throw_value
from jsengine.runtime.operations.calls cimport check_argument_count, construct, create_this, enter_callee


cdef inline Value copy_result(Value* regs, Instruction* ip, Value result) noexcept nogil:
    regs[(<uint16_t*>ip)[OPCODE_UNITS[ip.opcode] - 1]] = result
    return result


cdef inline void save_end(Value* regs, Instruction* ip) noexcept nogil:
    frame_of(regs).pc = <uint16_t*>ip + OPCODE_UNITS[ip.opcode]


cdef Value hand_back(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    frame_of(regs).pc = <uint16_t*>instruction_at(regs, offset)
    vm.handed_back = acc
    return NULL


cdef Value step_loop(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    cdef Frame* frame = frame_of(regs)
    cdef Instruction* ip = instruction_at(regs, offset)
    cdef uint16_t* header = <uint16_t*>ip + ip.Loop.target
    cdef BaselineCode* baseline = frame.code.baseline
    save_position(regs, ip)
    acc = interrupt_in_loop(vm, frame, header)
    # An optimized loop that has run leaves no budget, and the interpreter should see why it ended.
    if vm.frame == frame and frame.pc == header and NULL != frame.code.baseline == baseline and frame.code.budget > 0:
        return acc
    vm.handed_back = acc
    return NULL


cdef Value step_suspend(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    cdef Instruction* ip = instruction_at(regs, offset)
    cdef uint16_t* following = <uint16_t*>ip + OPCODE_UNITS[<int>OP_SUSPEND]
    suspend_frame(vm, <Coroutine*>regs[ip.Suspend.coroutine], ip.Suspend.reason, following)
    return acc


cdef Value step_throw(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    save_position(regs, instruction_at(regs, offset))
    return throw_value(vm, acc)


cdef Value step_get_property(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    cdef Instruction* ip = instruction_at(regs, offset)
    cdef Value* feedback = frame_of(regs).code.feedback.items
    save_position(regs, ip)
    acc = load_named(vm, <PropertySite*>&feedback[ip.GetProperty.site], regs[ip.GetProperty.owner])
    regs[ip.GetProperty.copy] = acc
    return acc


cdef Value step_get_length(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    if try_get_length(instruction_at(regs, offset), regs, NULL, &acc):
        return acc
    return step_get_property(vm, acc, regs, offset)


cdef Value step_set_element(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    set_element(vm, regs, instruction_at(regs, offset), acc)
    return acc


cdef Value step_increment(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    return step_register(vm, regs, instruction_at(regs, offset), 1)


cdef Value step_decrement(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    return step_register(vm, regs, instruction_at(regs, offset), -1)


cdef Value step_not(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    return copy_result(regs, instruction_at(regs, offset), from_bool(not is_truthy(acc)))


cdef Value step_test_truth(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    cdef bint sense = instruction_at(regs, offset).opcode == OP_JUMP_IF_TRUTHY
    return <Value><size_t>STEP_JUMPED if <int>(is_truthy(acc) != 0) == <int>sense else acc


cdef Value step_test_type(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    quick_test_type(instruction_at(regs, offset), regs, NULL, &acc)
    return acc


cdef inline Value come_back(Isolate* vm, uint32_t first_watch, Value result) except NULL nogil:
    """From a call. If a debugger has changed its plans meanwhile, it may want to stop in the caller."""
    if likely(vm.first_watch == first_watch):
        return result
    vm.frame.registers[vm.frame.pc[-1]] = vm.handed_back = result
    return NULL


cdef inline Value call_from(
    Isolate* vm, Value* regs, Instruction* ip, Value callee, Value this, Value* values, size_t count
) except NULL nogil:
    save_end(regs, ip)
    if unlikely(not is_callable(callee)):
        throw_not_callable(vm, callee)
    cdef Arguments args = Arguments(<Callable*>callee, this, UNDEFINED, values, count)
    cdef uint32_t first_watch = vm.first_watch
    return come_back(vm, first_watch, copy_result(regs, ip, enter_callee(vm, &args)))


cdef Value construct_from(
    Isolate* vm, Value* regs, Instruction* ip, Value callee, Value new_target, Value* values, size_t count
) except NULL nogil:
    save_end(regs, ip)
    if unlikely(not is_constructor(callee)):
        throw_not_constructor(vm, callee)
    cdef uint32_t first_watch = vm.first_watch
    return come_back(vm, first_watch, copy_result(regs, ip, <Value>construct(vm, callee, new_target, values, count)))


cdef Value step_call(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    cdef Instruction* ip = instruction_at(regs, offset)
    cdef CallOperands call = call_operands(ip)
    cdef Value callee = profile_callee(vm, &frame_of(regs).code.feedback.items[call.site], regs[call.callee])
    cdef Value* values = regs + call.first
    cdef Value[3] few
    cdef uint32_t index
    if ip.opcode == OP_CONSTRUCT:
        return construct_from(vm, regs, ip, callee, regs[call.receiver], values, call.count)
    if call.listed != NULL:
        values = few
        for index in range(call.count):
            few[index] = regs[call.listed[index]]
    return call_from(vm, regs, ip, callee, regs[call.receiver], values, call.count)


cdef Value step_call_with_array(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    cdef Instruction* ip = instruction_at(regs, offset)
    cdef Array* array = <Array*>regs[ip.CallWithArray.array]
    cdef Value callee = regs[ip.CallWithArray.callee], receiver = regs[ip.CallWithArray.receiver]
    profile_callee(vm, &frame_of(regs).code.feedback.items[ip.CallWithArray.site], callee)
    save_position(regs, ip)
    check_argument_count(vm, array.count)
    if ip.opcode == OP_CONSTRUCT_WITH_ARRAY:
        return construct_from(vm, regs, ip, callee, receiver, array.items, array.count)
    return call_from(vm, regs, ip, callee, receiver, array.items, array.count)


cdef Value step_create_this(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil:
    cdef Instruction* ip = instruction_at(regs, offset)
    save_end(regs, ip)
    return <Value>create_this(vm, regs[ip.Construct.new_target])


cdef Value enter_indirectly(
    Function* callee, Value new_target, size_t count, Isolate* vm, Value* regs
) except NULL nogil:
    # The collector does not look past the last frame, and the callee may push another there.
    cdef Value[<int>MOST_DIRECT_ARGUMENTS] values
    cdef Arguments args = Arguments(<Callable*>callee, regs[<int>THIS_REGISTER], new_target, &values[0], count)
    memcpy(values, regs + <int>FIRST_PARAMETER_REGISTER, count * sizeof(Value))
    cdef uint32_t first_watch = vm.first_watch
    cdef Value result = enter_callee(vm, &args)
    return come_back(vm, first_watch, result if new_target == UNDEFINED or is_object(result) else args.this)


cdef InstructionStep step_for(int opcode) noexcept nogil:
    if opcode in (OP_CALL0, OP_CALL1, OP_CALL2, OP_CALL3, OP_CALL, OP_CONSTRUCT):
        return step_call
    elif opcode in (OP_CALL_WITH_ARRAY, OP_CONSTRUCT_WITH_ARRAY):
        return step_call_with_array
    elif opcode in (OP_JUMP_IF_TRUTHY, OP_JUMP_IF_FALSY):
        return step_test_truth
    elif opcode == OP_GET_PROPERTY:
        return step_get_property
    elif opcode == OP_GET_LENGTH:
        return step_get_length
    elif opcode == OP_SET_ELEMENT:
        return step_set_element
    elif opcode == OP_INCREMENT:
        return step_increment
    elif opcode == OP_DECREMENT:
        return step_decrement
    elif opcode == OP_NOT:
        return step_not
    elif opcode == OP_TEST_TYPE:
        return step_test_type
    elif opcode == OP_LOOP:
        return step_loop
    elif opcode == OP_SUSPEND:
        return step_suspend
    elif opcode == OP_THROW:
        return step_throw
    cdef InstructionStep shared = shared_step(OP_TO_NUMBER if opcode == OP_TO_NUMERIC else opcode)
    if shared != NULL:
        return shared
    return hand_back
