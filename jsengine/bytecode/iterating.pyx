"""Code for the iterator protocols."""

from libc.stdint cimport uint32_t

from jsengine.bytecode.codegen cimport (
    CONTROL_BARRIER, Codegen, allocate_register, generate_get, invoke_helper_on, invoke_helper_on_accumulator,
    push_accumulator,
)
from jsengine.bytecode.constants_gen cimport CALL_SITE_WORDS, PROPERTY_SITE_WORDS
from jsengine.bytecode.control cimport pop_control, push_control, resume_exits
from jsengine.bytecode.emitter cimport Label, begin_handler, bind_label, load_accumulator, pin_offset
from jsengine.bytecode.helper_ids_gen cimport HELPER_CHECK_ITERATOR_RESULT, HELPER_GET_ASYNC_ITERATOR
from jsengine.bytecode.instructions_gen cimport (
    emit_call0, emit_iterator_close, emit_iterator_open, emit_iterator_step, emit_jump_if_nullish, emit_jump_if_truthy,
    emit_throw,
)
from jsengine.bytecode.pool cimport pool_blank_site
from jsengine.bytecode.suspension cimport await_accumulator
from jsengine.syntax.ast cimport SYNTAX_ASYNC


cdef int open_sync_iteration(Codegen* gen) except -1 nogil:
    cdef int iteration = allocate_register(gen)
    allocate_register(gen)
    cdef int method = pool_blank_site(gen, PROPERTY_SITE_WORDS)
    emit_iterator_open(gen.out, iteration, method, pool_blank_site(gen, PROPERTY_SITE_WORDS))
    return iteration


cdef int open_async_iteration(Codegen* gen) except -1 nogil:
    invoke_helper_on_accumulator(gen, HELPER_GET_ASYNC_ITERATOR)
    cdef int iterator = push_accumulator(gen)
    generate_get(gen, iterator, "next")
    push_accumulator(gen)
    return iterator


cdef int step_sync_iteration(Codegen* gen, int iteration, Label* done) except -1 nogil:
    cdef int method = pool_blank_site(gen, CALL_SITE_WORDS)
    return emit_iterator_step(gen.out, iteration, done, method, pool_blank_site(gen, CALL_SITE_WORDS))


cdef int step_async_iteration(Codegen* gen, int iteration, Label* done) except -1 nogil:
    emit_call0(gen.out, iteration + 1, iteration, pool_blank_site(gen, CALL_SITE_WORDS))
    await_accumulator(gen)
    cdef int result = push_accumulator(gen)
    invoke_helper_on(gen, HELPER_CHECK_ITERATOR_RESULT, result)
    generate_get(gen, result, "done")
    emit_jump_if_truthy(gen.out, done)
    gen.next_register = result
    return generate_get(gen, result, "value")


cdef int close_sync_iteration(Codegen* gen, int iteration) except -1 nogil:
    return emit_iterator_close(gen.out, iteration, False)


cdef int close_iterator_object(Codegen* gen, int iterator) except -1 nogil:
    # https://tc39.es/ecma262/#sec-asynciteratorclose
    cdef Label done = Label(0)
    generate_get(gen, iterator, "return")
    cdef int method = push_accumulator(gen)
    emit_jump_if_nullish(gen.out, True, &done)
    emit_call0(gen.out, method, iterator, pool_blank_site(gen, CALL_SITE_WORDS))
    gen.next_register = method
    if gen.function.flags & SYNTAX_ASYNC:
        await_accumulator(gen)
    invoke_helper_on_accumulator(gen, HELPER_CHECK_ITERATOR_RESULT)
    bind_label(gen.out, &done)
    return 0


cdef int close_async_iteration_quietly(Codegen* gen, int iteration) except -1 nogil:
    cdef uint32_t start = pin_offset(gen.out)
    close_iterator_object(gen, iteration)
    return begin_handler(gen.out, start, pin_offset(gen.out))


cdef void begin_iteration_guard(Codegen* gen, IterationGuard* guard) noexcept nogil:
    push_control(gen, &guard.barrier, CONTROL_BARRIER, NULL)
    guard.start = pin_offset(gen.out)


cdef int end_iteration_guard(Codegen* gen, IterationGuard* guard, int iteration, bint is_async) except -1 nogil:
    pop_control(gen, &guard.barrier)
    # The handler only rethrows, so it does not care which scope is current.
    begin_handler(gen.out, guard.start, pin_offset(gen.out))
    cdef int error = push_accumulator(gen)
    if is_async:
        close_async_iteration_quietly(gen, iteration)
    else:
        emit_iterator_close(gen.out, iteration, True)
    load_accumulator(gen.out, error)
    emit_throw(gen.out)
    gen.next_register = error
    if is_async:
        return resume_exits(gen, &guard.barrier, close_iterator_object, iteration)
    return resume_exits(gen, &guard.barrier, close_sync_iteration, iteration)
