"""Turns the values that an exit passes into interpreter frames, those of inlined calls too, and goes on there."""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy

from jsengine.base.platform cimport allow_collection, bits_double, forbid_collection, keep_alive, on_the_stack
from jsengine.builtins.control.generator cimport finish_generator_step
from jsengine.builtins.indexed.array_callbacks cimport UnfinishedVisit, VISIT_WORDS, finish_visit
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER
from jsengine.bytecode.resumption cimport SUSPEND_NONE
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Coroutine, Function, KIND_FILLER, Value, Vector
from jsengine.heap.heap cimport allocate
from jsengine.heap.value cimport HOLE, UNDEFINED, as_int, from_bool, from_int, from_number
from jsengine.interpreter.frames cimport Resumption, push_frame, run_frames
from jsengine.jit.exit_format cimport (
    ASSIGNMENT_OFFSET, EXIT_LEAVE, EXIT_THROW, EXIT_UNWIND, ExitHeader, ExitState, GENERATOR_OFFSET, NEXT_OFFSET,
    PASSED_BOOLEAN, PASSED_FLOAT, PASSED_INT32, PASSED_WORD, RECIPE_CELL, RECIPE_NATIVE, RECIPE_OFFSET, RECIPE_TABLE,
    UnfinishedStep, UnitArea, UnitDetails, exit_state, unit_exit,
)
from jsengine.jit.policy cimport note_wrong_guess
from jsengine.jit.spots cimport AT_ENTRY, is_loop_spot
from jsengine.jit.support cimport value_of_any_result
from jsengine.objects.isolate cimport Arguments, Frame, Isolate, TERMINATION
from jsengine.runtime.operations.iteration cimport Iteration

cdef struct Rebuilding:
    Isolate* vm
    CompiledUnit* unit
    ExitHeader* header
    Function* function
    Value* values
    uint64_t* words  # the next frame
    size_t frames_left


cdef Value make_cell(Isolate* vm, Value* values, uint64_t* numbers, size_t count) noexcept nogil:
    cdef Value* words = <Value*>allocate(&vm.heap, KIND_FILLER, count * sizeof(Value))
    cdef size_t index
    for index in range(count):
        words[index] = values[numbers[index]]
    return <Value>words


cdef uint64_t* follow_recipe(CompiledUnit* unit, uint64_t* recipe, Value* values, Value* value) noexcept nogil:
    """For a value that was not passed. Returns the next recipe."""
    cdef Isolate* vm = <Isolate*>unit.isolate
    if recipe[0] == RECIPE_CELL:
        value[0] = make_cell(vm, values, recipe + 2, recipe[1])
        return recipe + 2 + recipe[1]
    if recipe[0] == RECIPE_OFFSET:
        value[0] = <Value>(<char*>values[recipe[1]] + recipe[2])
        return recipe + 3
    if recipe[0] == RECIPE_NATIVE:
        value[0] = <Value>(<uint64_t>deoptimize + recipe[1])
    else:
        value[0] = unit.table.items[recipe[1]] if recipe[0] == RECIPE_TABLE else <Value>recipe[1]
    return recipe + 2


cdef uint64_t* fill_registers(Value* registers, uint64_t* words, Value* values) noexcept nogil:
    cdef size_t index
    for index in range(words[1]):
        registers[words[2 + index * 2]] = values[words[3 + index * 2]]
    return words + 2 + words[1] * 2


cdef void fill_frame(Rebuilding* work, Frame* frame) noexcept nogil:
    frame.pc = frame.code.units + work.words[0]
    work.words = fill_registers(frame.registers, work.words, work.values)
    work.frames_left -= 1


cdef Frame* rebuild_callee(Rebuilding* work) except NULL nogil:
    # The function is the first register of a frame.
    cdef Frame* frame = push_frame(work.vm, <Function*>work.values[work.words[3]], UNDEFINED, UNDEFINED)
    fill_frame(work, frame)
    return frame


cdef Value try_frames(Isolate* vm, Frame* entry, Value accumulator) noexcept nogil:
    cdef Value result = NULL
    try:
        result = run_frames(vm, entry, accumulator)
    finally:
        return result


cdef Value finish_step(Frame* frame, UnfinishedStep* step, Value value) noexcept nogil:
    cdef Iteration* iteration = <Iteration*>&frame.registers[as_int(step.pair)]
    iteration[0] = Iteration(step.iterator, step.next)
    if value == HOLE:
        iteration.next = HOLE
        frame.pc = frame.code.units + as_int(step.target)
        return UNDEFINED
    frame.registers[frame.pc[-1]] = value
    return value


cdef Value finish_native_frame(Rebuilding* work) except NULL nogil:
    """The interpreter has no frame for what an instruction does around a call, so that is run to its end here."""
    cdef Isolate* vm = work.vm
    cdef uint64_t offset = work.words[0]
    cdef Frame* caller = vm.frame
    cdef Value[VISIT_WORDS] words
    cdef UnfinishedStep* step = <UnfinishedStep*>&words[0]
    work.words = fill_registers(words, work.words, work.values)
    work.frames_left -= 1
    if offset == GENERATOR_OFFSET:
        (<Coroutine*>step.iterator).reason = SUSPEND_NONE
    cdef Frame* callee = rebuild_callee(work) if work.frames_left else NULL
    cdef Value result = rebuild_frames(work)
    if callee != NULL:
        result = try_frames(vm, callee, result)
    if offset == GENERATOR_OFFSET:
        return finish_step(caller, step, finish_generator_step(vm, <Coroutine*>step.iterator, result))
    if result == NULL:
        return NULL
    if offset == NEXT_OFFSET:
        return finish_step(caller, step, value_of_any_result(vm, result))
    if offset == ASSIGNMENT_OFFSET:
        return words[0]
    result = finish_visit(vm, <UnfinishedVisit*>&words[0], result)
    # The last operand of a call is the register for a copy of its result.
    caller.registers[caller.pc[-1]] = result
    return result


cdef Value rebuild_frames(Rebuilding* work) noexcept nogil:
    """Those inside `vm.frame`. Gives the accumulator, or NULL if the innermost one made must throw."""
    cdef Isolate* vm = work.vm
    cdef Value accumulator = NULL
    cdef uint64_t kind = exit_state(work.unit.details, work.header).kind
    try:
        while work.frames_left and work.words[0] < GENERATOR_OFFSET:
            rebuild_callee(work)
        if work.frames_left:
            accumulator = finish_native_frame(work)
        else:
            if kind != EXIT_LEAVE and vm.exception != TERMINATION:
                note_wrong_guess(vm, work.unit, work.header, work.function)
            if kind != EXIT_THROW:
                accumulator = work.values[work.words[0]]
    finally:
        return accumulator


cdef Value passed_value(uint64_t recipe, uint64_t bits) noexcept nogil:
    if recipe == PASSED_WORD:
        return <Value>bits
    if recipe == PASSED_FLOAT:
        return from_number(bits_double(bits))
    return from_int(<int32_t>bits) if recipe == PASSED_INT32 else from_bool(<int32_t>bits)


cdef Value deoptimize(CompiledUnit* unit, uint64_t number, UnitArea* area, uint64_t* passed) except NULL nogil:
    cdef Isolate* vm = <Isolate*>unit.isolate
    cdef ExitHeader* header = unit_exit(unit.details, number)
    cdef ExitState* state = exit_state(unit.details, header)
    if (<UnitDetails*>unit.details).links_frames:
        vm.frame = <Frame*>(area.base if is_loop_spot(unit.spot) else area.caller)
    if state.kind == EXIT_UNWIND:
        return NULL
    cdef uint64_t* words = <uint64_t*>(state + 1)
    cdef Value* values = <Value*>on_the_stack(state.value_count * sizeof(Value))
    cdef size_t index
    forbid_collection()
    for index in range(state.value_count):
        if words[0] > PASSED_BOOLEAN:
            words = follow_recipe(unit, words, values, &values[index])
        else:
            values[index] = passed_value(words[0], passed[words[1]])
            words += 2
    allow_collection()
    cdef Rebuilding work = Rebuilding(vm, unit, header, NULL, values, words, state.frame_count)
    try:
        if is_loop_spot(unit.spot):
            return leave_loop(&work, <Frame*>area.base)
        return finish_call(&work, <Arguments*>area.base)
    finally:
        # The way back leads through the unit's code.
        keep_alive(unit)


cdef Value leave_loop(Rebuilding* work, Frame* frame) except NULL nogil:
    work.vm.frame = frame
    work.function = <Function*>frame.registers[<int>FUNCTION_REGISTER]
    fill_frame(work, frame)
    return rebuild_frames(work)


cdef Value finish_call(Rebuilding* work, Arguments* args) except NULL nogil:
    work.function = <Function*>args.callee
    cdef Frame* outermost = push_frame(work.vm, work.function, args.this, args.new_target)
    cdef Vector* saved
    if work.unit.spot.offset != AT_ENTRY:
        saved = (<Resumption*>args.values).coroutine.registers
        memcpy(outermost.registers, saved.items, saved.capacity * sizeof(Value))
    fill_frame(work, outermost)
    return run_frames(work.vm, outermost, rebuild_frames(work))
