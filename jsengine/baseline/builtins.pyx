"""The commonest case of a few small builtins is done in place. The step calls them for any other."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.baseline.assembly cimport (
    Assembly, open_detour, put, put_cell, put_load_acc, put_load_left, put_load_right, put_register, put_result_check,
    set_end_of_instruction, set_hole,
)
from jsengine.baseline.calls cimport put_call_of_anything
from jsengine.baseline.stencils_gen cimport (
    JS_CALL_NATIVE_0, JS_CALL_NATIVE_LIST, JS_CHAR_AT, JS_CHAR_CODE_AT, JS_CHECK_ARRAY, JS_CHECK_CELL,
    JS_CHECK_COUNTDOWN, JS_CHECK_IDENTITY, JS_CHECK_STRING, JS_FLOOR, JS_HOLE_A, JS_HOLE_B, JS_HOLE_WIDE, JS_IMUL,
    JS_IS_ARRAY, JS_MAX, JS_MIN, JS_PUSH,
)
from jsengine.baseline.steps cimport CallOperands, MOST_DIRECT_ARGUMENTS, argument_register
from jsengine.builtins.indexed.array_constructor cimport array_is_array
from jsengine.builtins.indexed.array_mutators cimport array_prototype_push
from jsengine.builtins.numbers.math cimport math_floor, math_imul, math_max, math_min
from jsengine.builtins.text.string_prototype cimport string_char_at, string_char_code_at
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


cdef int put_method(Assembly* assembly, CallOperands* call, int check, int stencil) except -1 nogil:
    put_load_left(assembly, call.receiver)
    put(assembly, JS_CHECK_CELL)
    put(assembly, check)
    put_load_acc(assembly, argument_register(call, 0))
    return put(assembly, stencil)


cdef int put_function_of_one(Assembly* assembly, CallOperands* call, int stencil) except -1 nogil:
    put_load_acc(assembly, argument_register(call, 0))
    return put(assembly, stencil)


cdef int put_function_of_two(Assembly* assembly, CallOperands* call, int stencil) except -1 nogil:
    put_load_left(assembly, argument_register(call, 0))
    put_load_acc(assembly, argument_register(call, 1))
    return put(assembly, stencil)


cdef int put_builtin_call(Assembly* assembly, CallOperands* call, NativeFunction* callee) except -1 nogil:
    cdef void* entry = callee.entry
    put_cell(assembly, JS_CHECK_IDENTITY, callee)
    open_detour(assembly, False)
    if <Value>callee == assembly.vm.realm.intrinsics[FUNCTION_CALL] and 0 < call.count <= MOST_DIRECT_ARGUMENTS:
        put_load_left(assembly, call.receiver)
        return put_call_of_anything(assembly, call, argument_register(call, 0), 1)
    if call.count == 1:
        if entry == <void*>array_prototype_push:
            return put_method(assembly, call, JS_CHECK_ARRAY, JS_PUSH)
        if entry == <void*>string_char_code_at:
            return put_method(assembly, call, JS_CHECK_STRING, JS_CHAR_CODE_AT)
        if entry == <void*>string_char_at:
            set_hole(assembly, JS_HOLE_WIDE, <uint64_t>&LATIN1_STRINGS[0])
            return put_method(assembly, call, JS_CHECK_STRING, JS_CHAR_AT)
        if entry == <void*>array_is_array:
            return put_function_of_one(assembly, call, JS_IS_ARRAY)
        if entry == <void*>math_floor:
            return put_function_of_one(assembly, call, JS_FLOOR)
    if call.count == 2:
        if entry == <void*>math_imul:
            return put_function_of_two(assembly, call, JS_IMUL)
        if entry == <void*>math_min or entry == <void*>math_max:
            return put_function_of_two(assembly, call, JS_MIN if entry == <void*>math_min else JS_MAX)
    return put_native_call(assembly, call, call.receiver, 0)
