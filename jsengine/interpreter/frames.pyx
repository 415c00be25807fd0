"""Preparing code, entering it from native code, unwinding, and suspending and resuming frames."""

from libc.stdint cimport INT32_MAX, uint16_t, uint32_t
from libc.string cimport memcpy

from jsengine.base.platform cimport likely, unlikely
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, HINT_CAUGHT, NEW_TARGET_REGISTER, THIS_REGISTER
from jsengine.bytecode.format cimport (
    Bytecode, CONSTANT_BIGINT, CONSTANT_FUNCTION, CONSTANT_NUMBER, CONSTANT_SPECIAL, CONSTANT_STRING, Constant,
    FunctionTemplate, Handler, template_bytecode, template_memory,
)
from jsengine.heap.compiled_cells_gen cimport CompiledUnit, HotSpot
from jsengine.heap.core_cells_gen cimport Bytes, Callable, Code, Coroutine, Function, KIND_BYTES, Realm, Value, Vector
from jsengine.heap.heap cimport allocate_old, resize_external
from jsengine.heap.value cimport UNDEFINED, from_int, from_number
from jsengine.interpreter.activation cimport (
    CODE_NEEDS_ARGUMENT_LIST, activate, next_registers, pass_arguments, pop_frame, reserve_stack,
)
from jsengine.interpreter.dispatch cimport dispatch
from jsengine.interpreter.handover cimport (
    BaselineEntry, find_baseline_entry, gives_budget_to_baseline, grant_first_budget, take_handed_back,
)
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.function cimport new_code
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Arguments, Entry, Frame, Isolate, TERMINATION, check_recursion, store
from jsengine.objects.tracer cimport is_being_traced, tracer_of
from jsengine.objects.vector cimport copy_values, new_checked_vector, new_old_vector, new_vector
from jsengine.runtime.errors cimport catch_exception
from jsengine.runtime.operations.bigint cimport bigint_from_text

cdef enum:
    # What resuming costs a function's budget, besides its loops.
    RESUME_COST = 100


cdef Value constant_value(Isolate* vm, Constant* constant) except NULL nogil:
    if constant.kind == CONSTANT_STRING:
        return <Value>intern_text(vm, constant.payload.text)
    elif constant.kind == CONSTANT_NUMBER:
        return from_number(constant.payload.number)
    elif constant.kind == CONSTANT_SPECIAL:
        return <Value><size_t>constant.bits
    elif constant.kind == CONSTANT_BIGINT:
        return bigint_from_text(vm, constant.payload.text)
    cdef Vector* vector = new_checked_vector(vm, constant.payload.list.count, UNDEFINED)
    cdef uint32_t index
    for index in range(vector.capacity):
        store(vm, vector, &vector.items[index], constant_value(vm, &constant.payload.list.items[index]))
    return <Value>vector


cdef int prepare_code(Isolate* vm, Code* code) except -1 nogil:
    if code.feedback != NULL:
        return 0
    cdef FunctionTemplate* template = <FunctionTemplate*>code.template
    cdef Bytecode* bytecode = template_bytecode(&vm.heap.limits, template)
    cdef Vector* feedback = new_old_vector(vm, bytecode.feedback_words)
    cdef Constant* constant
    cdef uint32_t index
    for index in range(bytecode.constant_count):
        constant = &bytecode.constants[index]
        if constant.kind != CONSTANT_FUNCTION:
            store(vm, feedback, &feedback.items[constant.slot], constant_value(vm, constant))
    resize_external(&vm.heap, code.unit, template_memory(template))
    store(vm, code, &code.hints, allocate_old(&vm.heap, KIND_BYTES, sizeof(Bytes) + bytecode.length))
    code.hints.size = bytecode.length
    code.hint_base = &code.hints.data[0] - (<size_t>bytecode.units >> 1)
    code.units = bytecode.units
    store(vm, code, &code.feedback, feedback)
    code.register_count = bytecode.register_count
    code.parameter_count = bytecode.parameter_count
    code.flags |= CODE_NEEDS_ARGUMENT_LIST if bytecode.needs_argument_list else 0
    grant_first_budget(vm, code)
    code.entry = hooks.interpret
    return 0


cdef Code* inner_code(Isolate* vm, Code* outer, uint32_t slot) noexcept nogil:
    if outer.feedback.items[slot] != NULL:
        return <Code*>outer.feedback.items[slot]
    cdef Bytecode* bytecode = (<FunctionTemplate*>outer.template).bytecode
    cdef uint32_t middle, low = 0, high = bytecode.constant_count - 1
    while low < high:
        middle = (low + high) // 2
        if bytecode.constants[middle].slot < slot:
            low = middle + 1
        else:
            high = middle
    cdef Code* code = new_code(vm, bytecode.constants[low].payload.function, outer.unit)
    store(vm, outer.feedback, &outer.feedback.items[slot], code)
    return code


cdef int report_hot_function(Isolate* vm, Function* function) except -1 nogil:
    if gives_budget_to_baseline(vm, function.code):
        return 0
    if vm.jit and hooks.function_is_hot != NULL:
        return hooks.function_is_hot(vm, function)
    function.code.budget = INT32_MAX
    return 0


cdef inline Frame* start_frame(Isolate* vm, Arguments* args) except NULL nogil:
    pass_arguments(vm, args.values, args.count)
    next_registers(vm)[<int>THIS_REGISTER] = args.this
    next_registers(vm)[<int>NEW_TARGET_REGISTER] = args.new_target
    cdef Frame* frame = activate(vm, <Function*>args.callee, args.count)
    frame.pc = frame.code.units
    return frame


cdef Frame* push_frame(Isolate* vm, Function* function, Value this, Value new_target) except NULL nogil:
    cdef Arguments args = Arguments(<Callable*>function, this, new_target, NULL, 0)
    return start_frame(vm, &args)


cdef Handler* find_handler(Frame* frame) noexcept nogil:
    cdef Bytecode* bytecode = (<FunctionTemplate*>frame.code.template).bytecode
    cdef uint32_t index, offset = frame.pc - 1 - frame.code.units
    for index in range(bytecode.handler_count):
        if bytecode.handlers[index].start <= offset < bytecode.handlers[index].end:
            return &bytecode.handlers[index]
    return NULL


cdef Value unwind(Isolate* vm, Frame* entry) except NULL nogil:
    """Pops frames until one has a handler, and returns the exception; or pops `entry` too, and fails."""
    cdef Frame* frame
    cdef Handler* handler
    if unlikely(is_being_traced(vm)) and tracer_of(vm).sees_exceptions and vm.exception != TERMINATION:
        tracer_of(vm).see_exception(vm)
    while True:
        frame = vm.frame
        handler = find_handler(frame) if vm.exception != TERMINATION else NULL
        if handler != NULL:
            frame.pc = frame.code.units + handler.target
            frame.code.hints.data[handler.target] |= HINT_CAUGHT
            return catch_exception(vm)
        pop_frame(vm, frame)
        if frame == entry:
            return NULL


cdef inline Value try_dispatch(Isolate* vm, Frame* entry, Value accumulator) noexcept nogil:
    cdef Value result = NULL
    try:
        result = dispatch(vm, entry, accumulator)
    finally:
        return result


cdef Value run_frames(Isolate* vm, Frame* entry, Value accumulator) except NULL nogil:
    while True:
        if accumulator == NULL:
            accumulator = unwind(vm, entry)
        accumulator = try_dispatch(vm, entry, accumulator)
        if accumulator != NULL:
            return accumulator


cdef inline Value run_frame(Isolate* vm, Frame* frame, Value accumulator) except NULL nogil:
    """Runs the current frame from its `pc`, in baseline code if it can."""
    cdef BaselineEntry machine_code = find_baseline_entry(vm, frame.code, frame.pc)
    cdef Value result
    if machine_code != NULL:
        result = machine_code(vm, frame.registers, frame.code.baseline, accumulator)
    else:
        result = try_dispatch(vm, frame, accumulator)
    if likely(result != NULL):
        return result
    return run_frames(vm, frame, take_handed_back(vm) if vm.handed_back != NULL else NULL)


cdef Value interpret(Isolate* vm, Arguments* args) except NULL nogil:
    if unlikely((<Function*>args.callee).code.budget <= 0):
        report_hot_function(vm, <Function*>args.callee)
    return run_frame(vm, start_frame(vm, args), UNDEFINED)


cdef Value compile_lazily(Isolate* vm, Arguments* args) except NULL nogil:
    prepare_code(vm, (<Function*>args.callee).code)
    return interpret(vm, args)


cdef void suspend_frame(Isolate* vm, Coroutine* coroutine, int reason, uint16_t* following) noexcept nogil:
    cdef Frame* frame = vm.frame
    if coroutine.registers == NULL:
        store(vm, coroutine, &coroutine.registers, new_vector(vm, frame.code.register_count, UNDEFINED))
    copy_values(vm, coroutine.registers, coroutine.registers.items, frame.registers, frame.code.register_count)
    coroutine.offset = following - frame.code.units
    coroutine.reason = reason


cdef Value interpret_resumed(Isolate* vm, Coroutine* coroutine, Code* code, int mode, Value value) except NULL nogil:
    cdef Vector* saved = coroutine.registers
    cdef Frame* frame = <Frame*>vm.stack_top
    reserve_stack(vm, saved.capacity)
    memcpy(frame.registers, saved.items, saved.capacity * sizeof(Value))
    frame.caller = vm.frame
    frame.code = code
    frame.pc = code.units + coroutine.offset
    # The last operand of Suspend is the register for the mode.
    frame.registers[frame.pc[-1]] = from_int(mode)
    vm.frame = frame
    vm.stack_top = &frame.registers[saved.capacity]
    return run_frame(vm, frame, value)


cdef inline CompiledUnit* compiled_resumption(Coroutine* coroutine, Code* code) noexcept nogil:
    cdef HotSpot* spot = <HotSpot*>code.optimized
    if spot == NULL or spot.resumptions == NULL:
        return NULL
    spot = <HotSpot*>spot.resumptions.items[coroutine.offset // SUSPEND_UNITS - 1]
    return spot.unit if spot != NULL else NULL


cdef Value resume(Isolate* vm, Coroutine* coroutine, int mode, Value value) except NULL nogil:
    cdef Value* saved = coroutine.registers.items
    cdef Function* function = <Function*>saved[<int>FUNCTION_REGISTER]
    cdef Code* code = function.code
    cdef Resumption given = Resumption(value, from_int(mode), coroutine)
    cdef Arguments args = Arguments(<Callable*>function, saved[<int>THIS_REGISTER], UNDEFINED, <Value*>&given, 3)
    cdef CompiledUnit* unit = compiled_resumption(coroutine, code)
    cdef Realm* realm = vm.realm
    coroutine.reason = 0
    check_recursion(vm)
    vm.realm = function.realm
    try:
        if unit != NULL:
            unit.idle_periods = 0
            return (<Entry>unit.entry)(vm, &args)
        if vm.jit and hooks.resumption_is_hot != NULL:
            code.budget -= RESUME_COST
            if code.budget <= 0:
                gives_budget_to_baseline(vm, code)
            if code.budget <= 0 or (code.optimized != NULL and (<HotSpot*>code.optimized).unclaimed):
                hooks.resumption_is_hot(vm, coroutine)
        return interpret_resumed(vm, coroutine, code, mode, value)
    finally:
        vm.realm = realm


cdef void install_interpreter(Isolate* vm) noexcept nogil:
    if vm.handlers == NULL:
        try_dispatch(vm, NULL, UNDEFINED)
        vm.handlers = hooks.handlers
    hooks.compile_lazily = <void*>compile_lazily
    hooks.interpret = <void*>interpret
    hooks.resume = resume
