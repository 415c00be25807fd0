"""Baseline code calls baseline code with a machine call, and builds the frame that the interpreter would."""

from libc.stdint cimport int64_t, uint32_t, uint64_t

from jsengine.backend.patcher cimport Patcher, place_label
from jsengine.baseline.allocation cimport put_new_instance
from jsengine.baseline.assembly cimport (
    ACC_UNKNOWN, Alternatives, Assembly, NO_MIRROR, end_alternative, fresh_label, open_alternatives, open_detour, put,
    put_cell, put_copy, put_load_acc, put_load_left, put_move, put_register, put_result_check, put_step, put_with,
    set_end_of_instruction, set_hole, site_at, start_alternative,
)
from jsengine.baseline.builtins cimport put_builtin_call, put_native_call
from jsengine.baseline.stencils_gen cimport (
    JS_ACC_SPECIAL, JS_ADD_ARGUMENT, JS_CALL_DIRECTLY, JS_CHECK_ARGUMENTS, JS_CHECK_CODE, JS_CHECK_DIRECT_ENTRY,
    JS_CHECK_IDENTITY, JS_CHECK_NATIVE_FUNCTION, JS_CHECK_NOT_CONSTRUCTING, JS_CHECK_SCRIPT_FUNCTION, JS_CLEAR_2,
    JS_CONSTRUCT_DIRECTLY, JS_ENTER_SLOWLY, JS_HOLE_A, JS_HOLE_B, JS_HOLE_C, JS_HOLE_SLOW, JS_HOLE_TARGET, JS_HOLE_WIDE,
    JS_HOLE_X, JS_LEAVE, JS_PUSH_FRAME, JS_SPEND, JS_STORE_ACC,
)
from jsengine.baseline.steps cimport (
    CallOperands, MOST_DIRECT_ARGUMENTS, argument_register, call_operands, enter_indirectly,
)
from jsengine.bytecode.constants_gen cimport FIRST_PARAMETER_REGISTER, THIS_REGISTER
from jsengine.bytecode.format cimport FUNCTION_CONSTRUCTOR, FUNCTION_DERIVED, HOLE_BITS
from jsengine.bytecode.opcodes_gen cimport OP_CONSTRUCT
from jsengine.heap.core_cells_gen cimport (
    Callable, Code, Function, KIND_CODE, KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_VECTOR, NativeFunction, Value,
)
from jsengine.heap.value cimport TRUE, has_kind
from jsengine.ic.sites cimport is_unsettled
from jsengine.interpreter.activation cimport CALL_COST, CODE_NEEDS_ARGUMENT_LIST
from jsengine.objects.hooks cimport hooks

cdef enum:
    MOST_CLEARED = 16


cdef int put_direct_call(Assembly* assembly, int stencil, uint32_t count) except -1 nogil:
    set_end_of_instruction(assembly)
    set_hole(assembly, JS_HOLE_B, count)
    set_hole(assembly, JS_HOLE_C, next_frame_register(assembly, 0) * sizeof(Value))
    put_register(assembly, stencil, next_frame_register(assembly, 0))
    return put_result_check(assembly)


cdef int put_arguments(Assembly* assembly, CallOperands* call, uint32_t skipped) except -1 nogil:
    cdef uint32_t index, first = next_frame_register(assembly, FIRST_PARAMETER_REGISTER) - skipped
    for index in range(skipped, call.count):
        put_move(assembly, argument_register(call, index), first + index)
    return 0


cdef int check_script_callee(Assembly* assembly, Value seen) except -1 nogil:
    """`seen` is the site's feedback."""
    cdef Code* code = NULL
    if has_kind(seen, KIND_FUNCTION):
        put_cell(assembly, JS_CHECK_IDENTITY, seen)
        code = (<Function*>seen).code
    else:
        put(assembly, JS_CHECK_SCRIPT_FUNCTION)
        if seen != TRUE:
            put_cell(assembly, JS_CHECK_CODE, seen)
            code = <Code*>seen
    # Code never loses its direct entry.
    return put(assembly, JS_CHECK_DIRECT_ENTRY) if code == NULL or code.direct_entry == NULL else 0


cdef int put_script_call(Assembly* assembly, CallOperands* call, uint32_t receiver, uint32_t skipped) except -1 nogil:
    put_move(assembly, receiver, next_frame_register(assembly, THIS_REGISTER))
    put_arguments(assembly, call, skipped)
    return put_direct_call(assembly, JS_CALL_DIRECTLY, call.count - skipped)


cdef int put_construction(Assembly* assembly, CallOperands* call, Value seen, Code* code) except -1 nogil:
    check_script_callee(assembly, seen)
    if code.flags & FUNCTION_DERIVED:
        put_with(assembly, JS_ACC_SPECIAL, JS_HOLE_A, HOLE_BITS)
    else:
        put_new_instance(assembly, <Function*>seen if has_kind(seen, KIND_FUNCTION) else NULL, call.receiver)
    assembly.mirror = NO_MIRROR
    put_register(assembly, JS_STORE_ACC, next_frame_register(assembly, THIS_REGISTER))
    put_arguments(assembly, call, 0)
    put_load_left(assembly, call.callee)
    put_load_acc(assembly, call.receiver)
    return put_direct_call(assembly, JS_CONSTRUCT_DIRECTLY, call.count)


cdef int put_call_of_anything(
    Assembly* assembly, CallOperands* call, uint32_t receiver, uint32_t skipped
) except -1 nogil:
    cdef Alternatives alternatives
    open_alternatives(assembly, &alternatives, 2, False)
    start_alternative(assembly, &alternatives)
    check_script_callee(assembly, TRUE)
    put_script_call(assembly, call, receiver, skipped)
    end_alternative(assembly, &alternatives)
    start_alternative(assembly, &alternatives)
    put(assembly, JS_CHECK_NATIVE_FUNCTION)
    put_native_call(assembly, call, receiver, skipped)
    return end_alternative(assembly, &alternatives)


cdef Code* script_code(Assembly* assembly, Value seen) noexcept nogil:
    """The Code of all the callees that a site has seen, if there is one."""
    if is_script_function(assembly, seen):
        return (<Function*>seen).code
    return <Code*>seen if has_kind(seen, KIND_CODE) else NULL


cdef int translate_call(Assembly* assembly) except -1 nogil:
    cdef CallOperands call = call_operands(assembly.ip)
    cdef Value seen = (<Value*>site_at(assembly, call.site))[0]
    if seen == NULL or is_unsettled(seen):
        return put_step(assembly, True)
    seen = TRUE if has_kind(seen, KIND_VECTOR) else seen
    cdef Code* code = script_code(assembly, seen)
    cdef bint is_direct = (code != NULL or seen == TRUE) and call.count <= MOST_DIRECT_ARGUMENTS
    cdef bint is_builtin = has_kind(seen, KIND_NATIVE_FUNCTION) and (<Callable*>seen).realm == assembly.vm.realm
    if assembly.opcode == OP_CONSTRUCT:
        is_direct, is_builtin = is_direct and code != NULL and code.flags & FUNCTION_CONSTRUCTOR != 0, False
    if not (is_direct or is_builtin):
        return put_step(assembly, False)
    put_load_left(assembly, call.callee)
    open_detour(assembly, True)
    if is_builtin:
        put_builtin_call(assembly, &call, <NativeFunction*>seen)
    elif assembly.opcode == OP_CONSTRUCT:
        put_construction(assembly, &call, seen, code)
    elif seen == TRUE:
        put_call_of_anything(assembly, &call, call.receiver, 0)
    else:
        check_script_callee(assembly, seen)
        put_script_call(assembly, &call, call.receiver, 0)
    return put_copy(assembly, ACC_UNKNOWN)


cdef int put_clearing(Assembly* assembly, uint32_t first, uint32_t end) except -1 nogil:
    """This may go past the end, as far as STACK_SLACK allows."""
    cdef int stencil
    cdef uint32_t count
    while first < end:
        stencil, count = JS_CLEAR_2, 2
        while count < min(end - first, <uint32_t>MOST_CLEARED):
            stencil, count = stencil + 1, count * 2
        put_register(assembly, stencil, first)
        first += count
    return 0


cdef int64_t put_prologue(Assembly* assembly) except -1 nogil:
    cdef Patcher* patcher = &assembly.patcher
    cdef Code* code = assembly.code
    cdef uint32_t indirect = fresh_label(assembly), direct = fresh_label(assembly)
    cdef uint32_t counting = fresh_label(assembly), too_few = fresh_label(assembly)
    place_label(patcher, indirect)
    put_with(assembly, JS_ENTER_SLOWLY, JS_HOLE_WIDE, <uint64_t>enter_indirectly)
    if code.flags & CODE_NEEDS_ARGUMENT_LIST:
        return indirect
    place_label(patcher, too_few)
    put_with(assembly, JS_ADD_ARGUMENT, JS_HOLE_TARGET, counting)
    place_label(patcher, direct)
    set_hole(assembly, JS_HOLE_SLOW, indirect)
    set_hole(assembly, JS_HOLE_WIDE, <uint64_t>hooks.interpret)
    put_register(assembly, JS_PUSH_FRAME, code.register_count)
    place_label(patcher, counting)
    if code.parameter_count:
        set_hole(assembly, JS_HOLE_SLOW, too_few)
        put_with(assembly, JS_CHECK_ARGUMENTS, JS_HOLE_A, code.parameter_count)
    put_clearing(assembly, FIRST_PARAMETER_REGISTER + code.parameter_count, code.register_count)
    return direct


cdef int translate_return(Assembly* assembly) except -1 nogil:
    put_with(assembly, JS_SPEND, JS_HOLE_X, assembly.offset + CALL_COST)
    if assembly.code.flags & FUNCTION_CONSTRUCTOR:
        put_with(assembly, JS_CHECK_NOT_CONSTRUCTING, JS_HOLE_SLOW, assembly.construction_end)
    return put(assembly, JS_LEAVE)
