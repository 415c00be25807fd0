"""Code for generators and async functions. All that depends on how a coroutine is resumed is spelled out here."""

from libc.stdint cimport uint32_t

from jsengine.bytecode.codegen cimport (
    CONTROL_RETURN, Codegen, allocate_register, generate_fault, generate_get, generate_undefined, invoke_helper,
    invoke_helper_on, invoke_helper_on_accumulator, push_accumulator, push_integer, push_register,
)
from jsengine.bytecode.constants_gen cimport CALL_SITE_WORDS, FUNCTION_REGISTER, SINK_REGISTER, UNDEFINED_REGISTER
from jsengine.bytecode.control cimport generate_exit
from jsengine.bytecode.emitter cimport (
    Label, begin_handler, begin_loop, bind_label, copy_register, end_loop, load_accumulator, mark_culprit,
    mark_position, pin_offset, store_accumulator,
)
from jsengine.bytecode.expressions cimport generate_value
from jsengine.bytecode.helper_ids_gen cimport (
    FAULT_ITERATOR_WITHOUT_THROW, HELPER_AWAIT_VALUE, HELPER_CHECK_ITERATOR_RESULT, HELPER_CREATE_GENERATOR,
    HELPER_GET_ASYNC_ITERATOR, HELPER_GET_ITERATOR,
)
from jsengine.bytecode.instructions_gen cimport (
    emit_call1, emit_jump, emit_jump_if_falsy, emit_jump_if_nullish, emit_jump_if_strict_equal, emit_jump_if_truthy,
    emit_load_int, emit_suspend, emit_throw,
)
from jsengine.bytecode.iterating cimport close_iterator_object
from jsengine.bytecode.pool cimport pool_blank_site
from jsengine.bytecode.resumption cimport (
    RESUME_NEXT, RESUME_RETURN, RESUME_THROW, SUSPEND_AWAIT, SUSPEND_DELEGATE, SUSPEND_START, SUSPEND_YIELD,
)
from jsengine.syntax.ast cimport NODE_DELEGATES, Node, SYNTAX_ASYNC

# The registers of a `yield*`.
cdef struct Delegation:
    int iterator  # followed by its `next` method
    int mode
    int value  # what was received, then the inner result


cdef inline bint can_await(Codegen* gen) noexcept nogil:
    return gen.function.flags & SYNTAX_ASYNC != 0


cdef int suspend_new_generator(Codegen* gen) except -1 nogil:
    invoke_helper_on(gen, HELPER_CREATE_GENERATOR, FUNCTION_REGISTER)
    store_accumulator(gen.out, gen.coroutine)
    return emit_suspend(gen.out, gen.coroutine, SUSPEND_START, SINK_REGISTER)


cdef int suspend_for_value(Codegen* gen, int reason, Label* resumed_normally) except -1 nogil:
    """Returns a new register with the value that comes back; the one after it has the mode."""
    cdef int value = allocate_register(gen)
    cdef int mode = allocate_register(gen)
    emit_suspend(gen.out, gen.coroutine, reason, mode)
    store_accumulator(gen.out, value)
    load_accumulator(gen.out, mode)
    emit_jump_if_falsy(gen.out, resumed_normally)
    return value


cdef int jump_on_mode(Codegen* gen, int register, int mode, bint sense, Label* target) except -1 nogil:
    emit_load_int(gen.out, mode)
    return emit_jump_if_strict_equal(gen.out, register, sense, target)


cdef int await_accumulator(Codegen* gen) except -1 nogil:
    # https://tc39.es/ecma262/#await
    cdef Label fulfilled = Label(0)
    cdef int first = allocate_register(gen)
    push_accumulator(gen)
    copy_register(gen.out, gen.coroutine, first)
    invoke_helper(gen, HELPER_AWAIT_VALUE, first)
    cdef int value = suspend_for_value(gen, SUSPEND_AWAIT, &fulfilled)
    load_accumulator(gen.out, value)
    emit_throw(gen.out)
    bind_label(gen.out, &fulfilled)
    gen.next_register = value
    return load_accumulator(gen.out, value)


cdef int return_register(Codegen* gen, int value) except -1 nogil:
    load_accumulator(gen.out, value)
    if can_await(gen):
        await_accumulator(gen)
    return generate_exit(gen, CONTROL_RETURN, NULL)


cdef int yield_accumulator(Codegen* gen) except -1 nogil:
    cdef Label resumed = Label(0), thrown = Label(0)
    if can_await(gen):
        await_accumulator(gen)
    cdef int value = suspend_for_value(gen, SUSPEND_YIELD, &resumed)
    jump_on_mode(gen, value + 1, RESUME_THROW, True, &thrown)
    return_register(gen, value)
    bind_label(gen.out, &thrown)
    load_accumulator(gen.out, value)
    emit_throw(gen.out)
    bind_label(gen.out, &resumed)
    return load_accumulator(gen.out, value)


cdef int load_inner_method(Codegen* gen, Delegation inner, int method) except -1 nogil:
    """Puts in `method` the one that the mode calls for, or leaves the generator if the iterator lacks it."""
    cdef Label found = Label(0), returning = Label(0)
    copy_register(gen.out, inner.iterator + 1, method)
    jump_on_mode(gen, inner.mode, RESUME_NEXT, True, &found)
    jump_on_mode(gen, inner.mode, RESUME_RETURN, True, &returning)
    generate_get(gen, inner.iterator, "throw")
    store_accumulator(gen.out, method)
    emit_jump_if_nullish(gen.out, False, &found)
    close_iterator_object(gen, inner.iterator)
    generate_fault(gen, FAULT_ITERATOR_WITHOUT_THROW, NULL, gen.out.positions.latest.position)
    bind_label(gen.out, &returning)
    generate_get(gen, inner.iterator, "return")
    store_accumulator(gen.out, method)
    emit_jump_if_nullish(gen.out, False, &found)
    return_register(gen, inner.value)
    bind_label(gen.out, &found)
    return 0


cdef int unwrap_returned_value(Codegen* gen, Delegation inner) except -1 nogil:
    # https://tc39.es/ecma262/#sec-asyncgeneratorunwrapyieldresumption
    cdef Label done = Label(0)
    jump_on_mode(gen, inner.mode, RESUME_RETURN, False, &done)
    load_accumulator(gen.out, inner.value)
    cdef uint32_t start = pin_offset(gen.out)
    await_accumulator(gen)
    store_accumulator(gen.out, inner.value)
    emit_jump(gen.out, &done)
    begin_handler(gen.out, start, pin_offset(gen.out))
    store_accumulator(gen.out, inner.value)
    emit_load_int(gen.out, RESUME_THROW)
    store_accumulator(gen.out, inner.mode)
    bind_label(gen.out, &done)
    return 0


cdef int pass_on_inner_result(Codegen* gen, Delegation inner) except -1 nogil:
    if can_await(gen):
        generate_get(gen, inner.value, "value")
    else:
        load_accumulator(gen.out, inner.value)
    emit_suspend(gen.out, gen.coroutine, SUSPEND_YIELD if can_await(gen) else SUSPEND_DELEGATE, inner.mode)
    store_accumulator(gen.out, inner.value)
    if can_await(gen):
        unwrap_returned_value(gen, inner)
    return 0


cdef int delegate_to_accumulator(Codegen* gen) except -1 nogil:
    # https://tc39.es/ecma262/#sec-generator-function-definitions-runtime-semantics-evaluation
    cdef Delegation inner
    cdef Label finished = Label(0), done = Label(0)
    invoke_helper_on_accumulator(gen, HELPER_GET_ASYNC_ITERATOR if can_await(gen) else HELPER_GET_ITERATOR)
    inner.iterator = push_accumulator(gen)
    generate_get(gen, inner.iterator, "next")
    push_accumulator(gen)
    inner.mode = push_integer(gen, RESUME_NEXT)
    inner.value = push_register(gen, UNDEFINED_REGISTER)
    cdef int method = allocate_register(gen)

    cdef uint32_t header = begin_loop(gen.out)
    load_inner_method(gen, inner, method)
    emit_call1(gen.out, method, inner.iterator, inner.value, pool_blank_site(gen, CALL_SITE_WORDS))
    if can_await(gen):
        await_accumulator(gen)
    store_accumulator(gen.out, inner.value)
    invoke_helper_on(gen, HELPER_CHECK_ITERATOR_RESULT, inner.value)
    generate_get(gen, inner.value, "done")
    emit_jump_if_truthy(gen.out, &finished)
    pass_on_inner_result(gen, inner)
    end_loop(gen.out, header)

    bind_label(gen.out, &finished)
    generate_get(gen, inner.value, "value")
    store_accumulator(gen.out, inner.value)
    jump_on_mode(gen, inner.mode, RESUME_RETURN, False, &done)
    load_accumulator(gen.out, inner.value)
    generate_exit(gen, CONTROL_RETURN, NULL)
    bind_label(gen.out, &done)
    return load_accumulator(gen.out, inner.value)


cdef int generate_yield(Codegen* gen, Node* node) except -1 nogil:
    if node.left != NULL:
        generate_value(gen, node.left)
    else:
        generate_undefined(gen)
    if node.flags & NODE_DELEGATES:
        mark_culprit(gen.out, node.start, node.left.start, node.left.end)
        return delegate_to_accumulator(gen)
    mark_position(gen.out, node.start)
    return yield_accumulator(gen)
