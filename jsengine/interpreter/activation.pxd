"""Setting up a frame, which the dispatch loop and the entry from native code share."""

from jsengine.base.limits cimport EXCESS_STACK
from jsengine.base.platform cimport unlikely
from jsengine.bytecode.constants_gen cimport (
    FIRST_PARAMETER_REGISTER, FUNCTION_REGISTER, SCOPE_REGISTER, SINK_REGISTER, UNDEFINED_REGISTER,
)
from jsengine.heap.core_cells_gen cimport Array, Code, Function, Value
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.array cimport new_array_from_values
from jsengine.objects.isolate cimport Frame, Isolate

include "activation_gen.pxi"

cdef enum:
    # In Code.flags, above the FunctionFlags.
    CODE_NEEDS_ARGUMENT_LIST = 1 << 16
    # What a call costs a function's budget, besides the distance to its return.
    CALL_COST = 16


cdef inline Value* next_registers(Isolate* vm) noexcept nogil:
    """Where a caller puts the next frame's `this`, `new.target` and arguments."""
    return (<Frame*>vm.stack_top).registers


cdef inline int reserve_stack(Isolate* vm, size_t words) except -1 nogil:
    if unlikely(next_registers(vm) + words + <int>STACK_SLACK > vm.stack_end):
        return vm.heap.limits.exceed(&vm.heap.limits, EXCESS_STACK)
    return 0


cdef inline int pass_arguments(Isolate* vm, const Value* values, size_t count) except -1 nogil:
    cdef size_t index
    reserve_stack(vm, count)
    for index in range(count):
        next_registers(vm)[FIRST_PARAMETER_REGISTER + index] = values[index]
    return 0


cdef inline Frame* activate(Isolate* vm, Function* function, size_t count) except NULL nogil:
    """Completes and pushes the next frame, which holds `count` arguments."""
    cdef Code* code = function.code
    cdef Frame* frame = <Frame*>vm.stack_top
    cdef Value* registers = frame.registers
    cdef Value* top = registers + code.register_count
    cdef Value* parameters = registers + <int>FIRST_PARAMETER_REGISTER
    cdef Value* unset = parameters + min(count, <size_t>code.parameter_count)
    cdef Array* argument_list = NULL
    reserve_stack(vm, code.register_count)
    if unlikely(code.flags & CODE_NEEDS_ARGUMENT_LIST):
        argument_list = new_array_from_values(vm, parameters, count)
    while True:
        unset[0] = unset[1] = unset[2] = unset[3] = unset[4] = unset[5] = unset[6] = unset[7] = UNDEFINED
        unset += 8
        if unset >= top:
            break
    if unlikely(argument_list != NULL):
        parameters[code.parameter_count] = <Value>argument_list
    registers[<int>FUNCTION_REGISTER] = <Value>function
    registers[<int>SCOPE_REGISTER] = <Value>function.scope
    registers[<int>UNDEFINED_REGISTER] = registers[<int>SINK_REGISTER] = UNDEFINED
    frame.caller = vm.frame
    frame.code = code
    vm.frame = frame
    vm.stack_top = top
    return frame


cdef inline void pop_frame(Isolate* vm, Frame* frame) noexcept nogil:
    vm.frame = frame.caller
    vm.stack_top = <Value*>frame
