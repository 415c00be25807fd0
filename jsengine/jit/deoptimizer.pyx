"""Turns the values that an exit passes into interpreter frames, those of inlined calls too, and goes on there."""

from libc.stdint cimport int32_t, uint64_t

from jsengine.base.platform cimport keep_alive
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Function, KIND_FILLER, Value
from jsengine.heap.heap cimport allocate
from jsengine.heap.value cimport UNDEFINED, from_bool, from_int, from_number
from jsengine.interpreter.frames cimport push_frame, run_frames
from jsengine.jit.exit_format cimport (
    EXIT_GUESS, EXIT_NUMBER_SHIFT, EXIT_THROW, ExitHeader, PASSED_BOOLEAN, PASSED_FLOAT, PASSED_INT32, PASSED_WORD,
    RECIPE_CELL, RECIPE_OFFSET, RECIPE_TABLE, exit_suspects, unit_exit,
)
from jsengine.jit.policy cimport note_wrong_guess
from jsengine.jit.request cimport AT_ENTRY
from jsengine.objects.isolate cimport Arguments, Frame, Isolate


cdef extern from "<stdarg.h>" nogil:
    """
    #define js_next_word(list) va_arg(list, uint64_t)
    #define js_next_int(list) va_arg(list, int32_t)
    #define js_next_double(list) va_arg(list, double)
    """
    ctypedef struct va_list:
        pass
    void va_start(va_list, void*) noexcept
    void va_end(va_list) noexcept
    uint64_t next_word "js_next_word"(va_list) noexcept
    int32_t next_int "js_next_int"(va_list) noexcept
    double next_double "js_next_double"(va_list) noexcept
    void* on_the_stack "__builtin_alloca"(size_t) noexcept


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
    value[0] = unit.table.items[recipe[1]] if recipe[0] == RECIPE_TABLE else <Value>recipe[1]
    return recipe + 2


cdef uint64_t* fill_frame(Frame* frame, uint64_t* words, Value* values) noexcept nogil:
    cdef size_t index
    frame.pc = frame.code.units + words[0]
    for index in range(words[1]):
        frame.registers[words[2 + index * 2]] = values[words[3 + index * 2]]
    return words + 2 + words[1] * 2


cdef Value rebuild_frames(Isolate* vm, ExitHeader* header, uint64_t* words, Value* values) noexcept nogil:
    """The outermost is `vm.frame`. Gives the accumulator, or NULL if the innermost one made must throw."""
    cdef Value accumulator = NULL
    try:
        words = fill_frame(vm.frame, words, values)
        for _ in range(header.frame_count - 1):
            # The function is the first register of a frame.
            words = fill_frame(push_frame(vm, <Function*>values[words[3]], UNDEFINED, UNDEFINED), words, values)
        if header.kind != EXIT_THROW:
            accumulator = values[words[0]]
    finally:
        return accumulator


cdef Value deoptimize(uint64_t unit_and_exit, void* base, Frame* caller, ...) except NULL nogil:
    cdef CompiledUnit* unit = <CompiledUnit*>(unit_and_exit & (<uint64_t>1 << EXIT_NUMBER_SHIFT) - 1)
    cdef Isolate* vm = <Isolate*>unit.isolate
    cdef ExitHeader* header = unit_exit(unit.details, unit_and_exit >> EXIT_NUMBER_SHIFT)
    cdef uint64_t* words = <uint64_t*>(exit_suspects(header) + header.suspect_count)
    cdef Value* values = <Value*>on_the_stack(header.value_count * sizeof(Value))
    cdef size_t index
    cdef va_list passed
    va_start(passed, caller)
    for index in range(header.value_count):
        if words[0] > PASSED_BOOLEAN:
            words = follow_recipe(unit, words, values, &values[index])
            continue
        if words[0] == PASSED_WORD:
            values[index] = <Value>next_word(passed)
        elif words[0] == PASSED_FLOAT:
            values[index] = from_number(next_double(passed))
        elif words[0] == PASSED_INT32:
            values[index] = from_int(next_int(passed))
        else:
            values[index] = from_bool(next_int(passed))
        words += 1
    va_end(passed)
    try:
        if unit.spot.offset != AT_ENTRY:
            return leave_loop(vm, unit, header, <Frame*>base, words, values)
        if caller != FRAME_UNCHANGED:
            vm.frame = caller
        return finish_call(vm, unit, header, <Arguments*>base, words, values)
    finally:
        # The way back leads through the unit's code.
        keep_alive(unit)


cdef Value leave_loop(
    Isolate* vm, CompiledUnit* unit, ExitHeader* header, Frame* frame, uint64_t* words, Value* values
) except NULL nogil:
    vm.frame = frame
    cdef Value accumulator = rebuild_frames(vm, header, words, values)
    if header.kind == EXIT_GUESS:
        note_wrong_guess(vm, unit, header, <Function*>frame.registers[<int>FUNCTION_REGISTER])
    return accumulator


cdef Value finish_call(
    Isolate* vm, CompiledUnit* unit, ExitHeader* header, Arguments* args, uint64_t* words, Value* values
) except NULL nogil:
    cdef Frame* outermost = push_frame(vm, <Function*>args.callee, args.this, args.new_target)
    cdef Value accumulator = rebuild_frames(vm, header, words, values)
    if header.kind == EXIT_GUESS:
        note_wrong_guess(vm, unit, header, <Function*>args.callee)
    return run_frames(vm, outermost, accumulator)
