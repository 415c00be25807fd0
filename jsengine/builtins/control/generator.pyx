"""https://tc39.es/ecma262/#sec-generator-objects

The three methods have their resume mode as their variant.
"""

from jsengine.base.platform cimport unlikely
from jsengine.builtins.control.async_function cimport define_function_class
from jsengine.builtins.define cimport define_derived_object, define_method, require_this
from jsengine.bytecode.format cimport FUNCTION_GENERATOR
from jsengine.bytecode.resumption cimport RESUME_NEXT, RESUME_RETURN, RESUME_THROW, SUSPEND_DELEGATE, SUSPEND_NONE
from jsengine.heap.core_cells_gen cimport Coroutine, KIND_GENERATOR, KIND_OBJECT, NativeFunction, Object, Value
from jsengine.heap.value cimport HOLE, UNDEFINED, has_kind
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport (
    GENERATOR_FUNCTION_CONSTRUCTOR, GENERATOR_FUNCTION_PROTOTYPE, GENERATOR_PROTOTYPE, ITERATOR_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic
from jsengine.runtime.errors cimport throw_type_error, throw_value
from jsengine.runtime.execution.coroutine cimport COROUTINE_DONE, COROUTINE_NEW, COROUTINE_RUNNING, COROUTINE_YIELDED
from jsengine.runtime.operations.iteration cimport iterator_result, value_of_result


cdef inline void finish(Coroutine* generator) noexcept nogil:
    generator.state = COROUTINE_DONE
    generator.reason = SUSPEND_NONE
    generator.registers = NULL


cdef inline void stop_running(Coroutine* generator) noexcept nogil:
    generator.state = COROUTINE_YIELDED
    if generator.reason == SUSPEND_NONE:
        finish(generator)


cdef inline Value resume(Isolate* vm, Coroutine* generator, int mode, Value value) except NULL nogil:
    """Gives what it yields or returns; its `reason` says which. https://tc39.es/ecma262/#sec-generatorresume"""
    if unlikely(generator.state == COROUTINE_RUNNING):
        throw_type_error(vm, "Generator is already running")
    if generator.state == COROUTINE_DONE or (generator.state == COROUTINE_NEW and mode != RESUME_NEXT):
        finish(generator)
        if mode == RESUME_THROW:
            throw_value(vm, value)
        return value if mode == RESUME_RETURN else UNDEFINED
    generator.state = COROUTINE_RUNNING
    try:
        return hooks.resume(vm, generator, mode, value)
    finally:
        stop_running(generator)


cdef Value resume_generator(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Coroutine* generator = <Coroutine*>require_this(vm, args, KIND_GENERATOR)
    cdef Value result = resume(vm, generator, (<NativeFunction*>args.callee).variant, argument(args, 0))
    if generator.reason == SUSPEND_DELEGATE:
        return result
    return iterator_result(vm, result, generator.reason == SUSPEND_NONE)


cdef inline Value value_of_step(Isolate* vm, Coroutine* generator, Value result) except NULL nogil:
    if generator.reason != SUSPEND_DELEGATE:
        return HOLE if generator.reason == SUSPEND_NONE else result
    return value_of_result(vm, <Object*>result)


cdef Value step_generator(Isolate* vm, Value receiver) except NULL nogil:
    cdef Coroutine* generator = <Coroutine*>receiver
    if unlikely(not has_kind(receiver, KIND_GENERATOR)):
        throw_type_error(vm, "next method called on incompatible receiver %v", receiver)
    return value_of_step(vm, generator, resume(vm, generator, RESUME_NEXT, UNDEFINED))


cdef Value finish_generator_step(Isolate* vm, Coroutine* generator, Value result) except NULL nogil:
    stop_running(generator)
    return value_of_step(vm, generator, result) if result != NULL else NULL


cdef void install_generator(Isolate* vm) noexcept nogil:
    cdef Object* parent = intrinsic(vm, ITERATOR_PROTOTYPE)
    cdef Object* prototype = define_derived_object(vm, GENERATOR_PROTOTYPE, "Generator", KIND_OBJECT, parent)
    define_function_class(
        vm,
        GENERATOR_FUNCTION_CONSTRUCTOR,
        GENERATOR_FUNCTION_PROTOTYPE,
        "GeneratorFunction",
        FUNCTION_GENERATOR,
        prototype,
    )
    cdef NativeFunction* next = define_method(vm, prototype, "next", resume_generator, 1)
    next.variant = RESUME_NEXT
    next.step = <void*>step_generator
    define_method(vm, prototype, "return", resume_generator, 1).variant = RESUME_RETURN
    define_method(vm, prototype, "throw", resume_generator, 1).variant = RESUME_THROW
