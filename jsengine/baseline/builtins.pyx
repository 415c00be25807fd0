"""The commonest case of a few small builtins is done in place. The step calls them for any other."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.baseline.assembly cimport (
    Assembly, open_detour, put, put_cell, put_load_acc, put_load_left, put_load_right, put_register, put_result_check,
    set_end_of_instruction, set_hole,
)
from jsengine.baseline.calls cimport put_call_of_anything
from jsengine.baseline.inlined_gen cimport InlinedStencils, NO_STENCIL, inlined_stencils
from jsengine.baseline.stencils_gen cimport (
    JS_CALL_NATIVE_0, JS_CALL_NATIVE_LIST, JS_CHECK_CELL, JS_CHECK_COUNTDOWN, JS_CHECK_IDENTITY, JS_HOLE_A, JS_HOLE_B,
    JS_HOLE_WIDE,
)
from jsengine.baseline.steps cimport CallOperands, MOST_DIRECT_ARGUMENTS, argument_register
from jsengine.heap.core_cells_gen cimport NativeFunction, Value
from jsengine.objects.atoms cimport LATIN1_STRINGS
from jsengine.objects.intrinsics_gen cimport FUNCTION_CALL


cdef int put_native_call(Assembly* assembly, CallOperands* call, uint32_t receiver, uint32_t skipped) except -1 nogil:
    cdef uint32_t index, count = call.count - skipped
    put(assembly, JS_CHECK_COUNTDOWN)
    put_load_right(assembly, receiver)
    set_end_of_instruction(assembly)
    if call.listed == NULL:
        set_hole(assembly, JS_HOLE_B, count)
        put_register(assembly, JS_CALL_NATIVE_LIST, call.first + skipped)
    else:
        for index in range(count):
            set_hole(assembly, JS_HOLE_A + index, call.listed[skipped + index] * sizeof(Value))
        put(assembly, JS_CALL_NATIVE_0 + count)
    return put_result_check(assembly)


cdef int put_in_place(Assembly* assembly, CallOperands* call, InlinedStencils stencils) except -1 nogil:
    if stencils.receiver_check != NO_STENCIL:
        put_load_left(assembly, call.receiver)
        put(assembly, JS_CHECK_CELL)
        put(assembly, stencils.receiver_check)
    elif call.count == 2:
        put_load_left(assembly, argument_register(call, 0))
    put_load_acc(assembly, argument_register(call, call.count - 1))
    # For a stencil that makes a string of one unit.
    set_hole(assembly, JS_HOLE_WIDE, <uint64_t>&LATIN1_STRINGS[0])
    return put(assembly, stencils.body)


cdef int put_builtin_call(Assembly* assembly, CallOperands* call, NativeFunction* callee) except -1 nogil:
    cdef InlinedStencils stencils = inlined_stencils(callee.entry, call.count)
    put_cell(assembly, JS_CHECK_IDENTITY, callee)
    open_detour(assembly, False)
    if <Value>callee == assembly.vm.realm.intrinsics[FUNCTION_CALL] and 0 < call.count <= MOST_DIRECT_ARGUMENTS:
        put_load_left(assembly, call.receiver)
        return put_call_of_anything(assembly, call, argument_register(call, 0), 1)
    if stencils.body != NO_STENCIL:
        return put_in_place(assembly, call, stencils)
    return put_native_call(assembly, call, call.receiver, 0)
