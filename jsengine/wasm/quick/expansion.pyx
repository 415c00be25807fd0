# cython: infer_types=True
"""recipes.py says how terms are numbered."""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.backend.low.ir cimport (
    IS_AT_MOST, IS_EQUAL, IS_NOT_ABOVE, LOW_ADD, LOW_INT32, LOW_WORD, LOW_ZERO_EXTEND, LowBlock, LowExit, LowValue,
    STORED_WORD, Test, load_word, low_branch, low_call, low_guard, low_immediate, low_jump, low_move, low_test,
    low_unary, low_word, make_indirect, negated, new_low_block, new_low_exit, new_low_value, start_low_block,
    test_against,
)
from jsengine.heap.wasm_cells_gen cimport WasmMemory
from jsengine.wasm.numbers_gen cimport (
    DO_I32_EQZ, DO_JUMP_IF, DO_JUMP_UNLESS, DO_SELECT_F64, DO_SELECT_I32, MACHINE_I64, WASM_MEMORY_BOUNDS,
    WASM_NO_RESULT, WASM_PAGE_BYTES, WASM_TRAP_KIND_BITS, WASM_TRAP_MEMORY,
)
from jsengine.wasm.quick.memos cimport forget_fields, is_known_present, load_with_memos, note_present, store_with_memos
from jsengine.wasm.quick.state cimport Local, NO_LOCAL, Operand, Translation
from jsengine.wasm.quick.terms cimport (
    TERM_ADDRESS, TERM_CONSTANT, TERM_TEST, TERM_VALUE, Term, address_term, binary_term, constant_term, load_term,
    select_term, test_of, test_term, unary_term, value_of, value_term,
)
from jsengine.wasm.quick.variables cimport low_type_of, pop_operands, push_term
from jsengine.wasm.quick.vectors cimport paste_operation
from jsengine.wasm.recipes_gen cimport (
    RECIPE_ADDRESS, RECIPE_BINARY, RECIPE_BRANCH, RECIPE_CALL, RECIPE_CONSTANT, RECIPE_END, RECIPE_FIRST_LINE,
    RECIPE_INSTANCE, RECIPE_LOAD, RECIPE_MOST_TERMS, RECIPE_P, RECIPE_SELECT, RECIPE_STORE, RECIPE_TEST, RECIPE_UNARY,
    RECIPE_X, RECIPE_Y, WASM_RECIPE_INPUTS, WASM_RECIPE_LINES, WASM_RECIPE_STARTS,
)
from jsengine.wasm.steps cimport RecipeLine, WasmStep, operation_facts

cdef enum:
    MOST_INPUTS = 7

# Where the sides of a recipe's branches meet, once it has had one.
cdef struct Expansion:
    Translation* t
    const RecipeLine* lines
    Local* subject  # the first operand, if it is a local
    LowBlock* meeting
    LowValue* outcome
    Term[<int>RECIPE_MOST_TERMS] terms


cdef LowExit* trap_exit(Translation* t, int kind, uint32_t position) noexcept nogil:
    exit = new_low_exit(t.f, t.no_state)
    exit.number = position << WASM_TRAP_KIND_BITS | kind
    return exit


cdef void trap_unless(Translation* t, Test test, int kind, uint32_t position) noexcept nogil:
    low_guard(t.f, test, trap_exit(t, kind, position))


# Memories

cdef void check_bounds(Translation* t, LowValue* address, uint64_t reach) noexcept nogil:
    f, least = t.f, <uint64_t>t.request.least_pages * WASM_PAGE_BYTES
    if t.request.is_memory_fixed and reach <= least:
        trap_unless(t, test_against(f, address, IS_NOT_ABOVE, least - reach), WASM_TRAP_MEMORY, t.step.d)
        return
    if reach >= WASM_MEMORY_BOUNDS:
        address, reach = low_immediate(f, LOW_ADD, low_unary(f, LOW_ZERO_EXTEND, LOW_WORD, address), reach), 0
    trap_unless(t, low_test(IS_AT_MOST, address, t.memory), WASM_TRAP_MEMORY, t.step.d)
    make_indirect(f, -8 * <int32_t>(reach + 1))


cdef Term near_place(Translation* t, Operand* address, uint64_t size) noexcept nogil:
    cdef uint64_t known = t.locals[address.local].reach if address.local != NO_LOCAL else 0, reach = t.step.a + size
    if address.term.form == TERM_CONSTANT:
        known = max(<uint64_t>t.request.least_pages * WASM_PAGE_BYTES, address.term.bits) - address.term.bits
    if reach > known:
        check_bounds(t, value_of(t.f, address.term), reach)
        if address.local != NO_LOCAL:
            t.locals[address.local].reach = reach
    start = address_term(t.f, value_term(t.memory), address.term, 0)
    return address_term(t.f, start, constant_term(LOW_WORD, t.step.a), 0)


cdef Term far_place(Translation* t, Term address, uint64_t size) noexcept nogil:
    cdef uint64_t offset = <uint64_t>t.step.detail << 32 | t.step.a
    f, start = t.f, value_of(t.f, address)
    place = address_term(f, value_term(t.instance), constant_term(LOW_WORD, t.step.c), 0)
    item = load_term(f, STORED_WORD, LOW_WORD, place)
    base = load_word(f, item.left, <size_t>&(<WasmMemory*>NULL).base)
    start = low_unary(f, LOW_ZERO_EXTEND, LOW_WORD, start) if start.type == LOW_INT32 else start
    end, limit = low_immediate(f, LOW_ADD, start, offset + size), load_word(f, base, -8)
    trap_unless(t, low_test(IS_NOT_ABOVE, start, limit), WASM_TRAP_MEMORY, t.step.d)
    trap_unless(t, low_test(IS_NOT_ABOVE, end, limit), WASM_TRAP_MEMORY, t.step.d)
    return Term(TERM_ADDRESS, LOW_WORD, 0, False, base, end, -size)


# Recipes

cdef inline Term* input_of(Expansion* e, const RecipeLine* line, int index) noexcept nogil:
    return &e.terms[(<const uint8_t*>WASM_RECIPE_INPUTS)[line.first_input + index]]


cdef Term call_helper(Expansion* e, const RecipeLine* line) noexcept nogil:
    cdef (LowValue*)[<int>MOST_INPUTS] values
    f = e.t.f
    for index in range(line.input_count):
        values[index] = value_of(f, input_of(e, line, index)[0])
    forget_fields(&e.t.memos)
    return value_term(low_call(f, LOW_WORD, values[0], values + 1, line.input_count - 1))


cdef inline bint tests_for_null(Expansion* e, Term* condition) noexcept nogil:
    if condition.form != TERM_TEST or condition.detail != IS_EQUAL or condition.is_negated:
        return False
    return condition.right == low_word(e.t.f, 0)


cdef inline bint is_about_subject(Expansion* e, Term* condition) noexcept nogil:
    return e.subject != NULL and condition.left == e.subject.value


cdef bint is_known_false(Expansion* e, Term* condition) noexcept nogil:
    if not tests_for_null(e, condition):
        return condition.form == TERM_CONSTANT and condition.bits == 0
    return (is_about_subject(e, condition) and e.subject.reach > 0) or is_known_present(&e.t.memos, condition.left)


cdef void trap_if(Expansion* e, Term* condition, int kind) noexcept nogil:
    if not is_known_false(e, condition):
        trap_unless(e.t, negated(test_of(e.t.f, condition[0])), kind, e.t.step.d)
        if e.meeting == NULL and tests_for_null(e, condition):
            note_present(&e.t.memos, condition.left)
    if e.meeting == NULL and tests_for_null(e, condition) and is_about_subject(e, condition):
        e.subject.reach = 1


cdef void perform_line(Expansion* e, const RecipeLine* line, Term* made) noexcept nogil:
    f, meaning, type = e.t.f, e.t.meanings[line.meaning], e.t.meanings[line.type]
    first, second = input_of(e, line, 0), input_of(e, line, 1)
    if line.kind == RECIPE_CONSTANT:
        made[0] = constant_term(type, line.number)
    elif line.kind == RECIPE_UNARY:
        made[0] = unary_term(f, meaning, type, first[0])
    elif line.kind == RECIPE_BINARY:
        made[0] = binary_term(f, meaning, first[0], second[0])
    elif line.kind == RECIPE_TEST:
        made[0] = test_term(f, meaning, first[0], second[0])
    elif line.kind == RECIPE_SELECT:
        made[0] = select_term(f, first[0], second[0], input_of(e, line, 2)[0])
    elif line.kind == RECIPE_ADDRESS:
        made[0] = address_term(f, first[0], second[0], line.number)
    elif line.kind == RECIPE_LOAD:
        made[0] = load_with_memos(f, &e.t.memos, line.number, meaning, type, first[0], e.meeting == NULL)
    elif line.kind == RECIPE_STORE:
        store_with_memos(f, &e.t.memos, line.number, meaning, second[0], first[0], e.meeting == NULL)
    elif line.kind == RECIPE_CALL:
        made[0] = call_helper(e, line)
    else:
        trap_if(e, first, line.number)


cdef void follow_side(Expansion* e, LowBlock* block, uint32_t index) noexcept nogil:
    f = e.t.f
    start_low_block(f, block)
    end = follow_recipe(e, index)
    if end == NULL:
        return
    if end.input_count:
        value = value_of(f, input_of(e, end, 0)[0])
        e.outcome = e.outcome if e.outcome != NULL else new_low_value(f, value.type)
        low_move(f, e.outcome, value)
    low_jump(f, e.meeting)


cdef const RecipeLine* follow_recipe(Expansion* e, uint32_t index) noexcept nogil:
    """Gives its end, or NULL if it branched. A branch's number is twice where it goes to, plus 1 if that is rare."""
    f, line = e.t.f, &e.lines[index]
    while line.kind < RECIPE_BRANCH:
        perform_line(e, line, &e.terms[RECIPE_FIRST_LINE + index])
        index += 1
        line += 1
    if line.kind == RECIPE_END:
        return line
    condition = input_of(e, line, 0)[0]
    if is_known_false(e, &condition):
        return follow_recipe(e, index + 1)
    if condition.form == TERM_CONSTANT:
        return follow_recipe(e, line.number >> 1)
    e.meeting = e.meeting if e.meeting != NULL else new_low_block(f, False)
    taken, onward = new_low_block(f, line.number & 1), new_low_block(f, False)
    low_branch(f, test_of(f, condition), taken, onward)
    follow_side(e, onward, index + 1)
    follow_side(e, taken, line.number >> 1)
    return NULL


cdef bint takes_test(const WasmStep* step) noexcept nogil:
    return step.action in (DO_JUMP_IF, DO_JUMP_UNLESS, DO_I32_EQZ) or DO_SELECT_I32 <= step.action <= DO_SELECT_F64


cdef void push_outcome(Translation* t, Term term, Operand* operands, int count) noexcept nogil:
    cdef int local = NO_LOCAL
    if term.form == TERM_ADDRESS or (term.form == TERM_TEST and not takes_test(t.step + 1)):
        term = value_term(value_of(t.f, term))
    for index in range(count if term.form == TERM_VALUE else 0):
        local = operands[index].local if operands[index].term.left == term.left and local == NO_LOCAL else local
    push_term(t, term, local)


cdef void expand_operation(Translation* t) noexcept nogil:
    cdef Expansion e
    cdef const uint16_t* starts = <const uint16_t*>WASM_RECIPE_STARTS + t.step.action
    facts = operation_facts(t.step.action)
    if facts.result != WASM_NO_RESULT:
        low_type_of(t, facts.result)
    e.t, e.lines, e.meeting, e.outcome = t, <const RecipeLine*>WASM_RECIPE_LINES + starts[0], NULL, NULL
    operands = pop_operands(t, facts.operand_count)
    e.subject = &t.locals[operands.local] if facts.operand_count and operands.local != NO_LOCAL else NULL
    for index in range(facts.operand_count):
        e.terms[index] = operands[index].term
        if facts.operands[index] == MACHINE_I64 and e.terms[index].type == LOW_INT32:
            e.terms[index] = unary_term(t.f, LOW_ZERO_EXTEND, LOW_WORD, e.terms[index])
    e.terms[<int>RECIPE_X] = constant_term(LOW_WORD, t.step.a)
    e.terms[<int>RECIPE_Y] = constant_term(LOW_WORD, t.step.b)
    e.terms[<int>RECIPE_INSTANCE] = value_term(t.instance)
    if facts.access and t.step.c:
        e.terms[<int>RECIPE_P] = far_place(t, operands.term, facts.access)
    elif facts.access:
        e.terms[<int>RECIPE_P] = near_place(t, operands, facts.access)
    if starts[0] == starts[1]:
        e.terms[0] = e.terms[<int>RECIPE_P] if facts.access else e.terms[0]
        paste_operation(t, t.step.action, t.step.b, e.terms)
        return
    end = follow_recipe(&e, 0)
    if end == NULL:
        start_low_block(t.f, e.meeting)
    if facts.result != WASM_NO_RESULT:
        outcome = input_of(&e, end, 0)[0] if end != NULL else value_term(e.outcome)
        push_outcome(t, outcome, operands, facts.operand_count)
