# cython: infer_types=True
"""A value that is assigned more than once gets an alloca, which LLVM's SROA turns into phis."""

from libc.stdint cimport int32_t, uint32_t
from libc.stdio cimport snprintf

from jsengine.backend.low.ir cimport (
    IS_UNORDERED, LOW_ADD, LOW_AREA_ADDRESS, LOW_BITS_OF_SINGLE, LOW_BRANCH, LOW_CALL, LOW_CHECKED_MULTIPLY, LOW_DIVIDE,
    LOW_FLOAT, LOW_GUARD, LOW_INT32, LOW_JUMP, LOW_LEADING_ZEROS, LOW_LEAVE, LOW_LOAD, LOW_MAXIMUM, LOW_MINIMUM,
    LOW_MOVE, LOW_NEGATE, LOW_PARAMETER, LOW_RETURN, LOW_SIGN_EXTEND, LOW_SINGLE_OF_BITS, LOW_STORE, LOW_TEST,
    LOW_TO_INTEGER, LOW_WORD, LowBlock, LowExit, LowFunction, LowInstruction, LowState, LowValue, SHARES_BITS,
    SHARES_NO_BITS, STORED_INT16, STORED_INT32, STORED_INT8, STORED_SINGLE, STORED_UINT16, STORED_UINT8,
)
from jsengine.backend.workspace cimport TextBuffer, Workspace, take_zeroed, write_text

cdef struct Spelling:
    char[40] text

cdef struct Printer:
    Workspace* space
    TextBuffer* text
    LowFunction* function
    uint32_t names

cdef const char** TYPE_NAMES = ["i32", "i64", "double"]
cdef const char** STORAGE_NAMES = ["i8", "i8", "i16", "i16", "i32", "i64", "float", "double"]
cdef const char** INTEGER_PREDICATES = ["eq", "ne", "slt", "sge", "sgt", "sle", "ult", "uge", "ugt", "ule", "ne", "eq"]
cdef const char** FLOAT_PREDICATES = ["oeq", "one", "olt", "oge", "ogt", "ole"]
# In the order of LowOperation, from LOW_ADD on.
cdef const char** OPERATION_NAMES = [
    "add", "sub", "mul", "and", "or", "xor", "shl", "ashr", "lshr", "sdiv", "srem", "urem", "udiv", "", "maximum",
    "minimum", "sadd", "ssub", "smul", "fneg", "fabs", "sqrt", "roundeven", "floor", "ceil", "trunc", "ctlz", "bswap",
    "sext", "zext", "trunc", "bitcast", "sitofp",
]
cdef const char* ATTRIBUTES = 'nounwind "no-builtins"'


cdef const char* fresh_name(Printer* p) noexcept nogil:
    name = <Spelling*>take_zeroed(p.space, sizeof(Spelling))
    p.names += 1
    snprintf(name.text, sizeof(Spelling), "%%t%u", p.names)
    return name.text


cdef const char* define_name(Printer* p) noexcept nogil:
    """Begins an instruction."""
    name = fresh_name(p)
    write_text(p.space, p.text, "%s = ", name)
    return name


cdef const char* spell(Printer* p, LowValue* value) noexcept nogil:
    if value.is_constant and value.note == NULL:
        value.note = take_zeroed(p.space, sizeof(Spelling))
        format = <const char*>"0x%016llX" if value.type == LOW_FLOAT else <const char*>"%lld"
        bits = <long long><int32_t>value.bits if value.type == LOW_INT32 else <long long>value.bits
        snprintf(<char*>value.note, sizeof(Spelling), format, bits)
    if value.assignments <= 1:
        return <const char*>value.note
    name = define_name(p)
    write_text(p.space, p.text, "load %s, ptr %%v%u\n", TYPE_NAMES[value.type], value.number)
    return name


cdef void assign(Printer* p, LowValue* result, const char* spelling) noexcept nogil:
    if result.assignments == 1:
        result.note = <void*>spelling
    else:
        write_text(p.space, p.text, "store %s %s, ptr %%v%u\n", TYPE_NAMES[result.type], spelling, result.number)


cdef const char* cast(
    Printer* p, const char* how, const char* source_type, const char* source, const char* type
) noexcept nogil:
    name = define_name(p)
    write_text(p.space, p.text, "%s %s %s to %s\n", how, source_type, source, type)
    return name


cdef const char* apply_binary(
    Printer* p, const char* how, const char* type, const char* left, const char* right
) noexcept nogil:
    name = define_name(p)
    write_text(p.space, p.text, "%s %s %s, %s\n", how, type, left, right)
    return name


cdef const char* print_test(Printer* p, LowInstruction* instruction) noexcept nogil:
    cdef int relation = instruction.relation
    type = TYPE_NAMES[instruction.inputs[0].type]
    left, right = spell(p, instruction.inputs[0]), spell(p, instruction.inputs[1])
    if relation in (SHARES_BITS, SHARES_NO_BITS):
        left = apply_binary(p, "and", type, left, right)
        right = <const char*>"0"
    name = define_name(p)
    if instruction.inputs[0].type != LOW_FLOAT:
        predicate = INTEGER_PREDICATES[relation ^ instruction.is_negated]
        write_text(p.space, p.text, "icmp %s %s %s, %s\n", predicate, type, left, right)
        return name
    predicate = <const char*>"uno" if relation == IS_UNORDERED else FLOAT_PREDICATES[relation]
    write_text(p.space, p.text, "fcmp %s double %s, %s\n", predicate, left, right)
    return apply_binary(p, "xor", "i1", name, "true") if instruction.is_negated else name


cdef void leave_on(Printer* p, const char* truth, bint leaves_if_true, LowExit* exit) noexcept nogil:
    label = fresh_name(p)
    if leaves_if_true:
        write_text(p.space, p.text, "br i1 %s, label %%exit%u, label %s, !prof !1\n", truth, exit.number, label)
    else:
        write_text(p.space, p.text, "br i1 %s, label %s, label %%exit%u, !prof !0\n", truth, label, exit.number)
    write_text(p.space, p.text, "%s:\n", label + 1)


cdef const char* print_address(Printer* p, LowInstruction* instruction) noexcept nogil:
    cdef const char* address = "%area"
    base, index = instruction.inputs[0], instruction.inputs[1]
    if base != NULL:
        address = cast(p, "inttoptr", "i64", spell(p, base), "ptr")
    if instruction.offset:
        name = define_name(p)
        write_text(p.space, p.text, "getelementptr i8, ptr %s, i64 %d\n", address, instruction.offset)
        address = name
    if index == NULL:
        return address
    wide = spell(p, index) if index.type == LOW_WORD else cast(p, "zext", "i32", spell(p, index), "i64")
    name, stored = define_name(p), STORAGE_NAMES[instruction.storage]
    write_text(p.space, p.text, "getelementptr inbounds %s, ptr %s, i64 %s\n", stored, address, wide)
    return name


cdef const char* print_load(Printer* p, LowInstruction* instruction) noexcept nogil:
    address, storage, stored = print_address(p, instruction), instruction.storage, STORAGE_NAMES[instruction.storage]
    name = define_name(p)
    write_text(p.space, p.text, "load %s, ptr %s, align 1\n", stored, address)
    if storage in (STORED_INT8, STORED_INT16):
        return cast(p, "sext", stored, name, "i32")
    if storage in (STORED_UINT8, STORED_UINT16):
        return cast(p, "zext", stored, name, "i32")
    return cast(p, "fpext", stored, name, "double") if storage == STORED_SINGLE else name


cdef void print_store(Printer* p, LowInstruction* instruction) noexcept nogil:
    address, stored = print_address(p, instruction), STORAGE_NAMES[instruction.storage]
    value = spell(p, instruction.inputs[2])
    if instruction.storage < STORED_INT32:
        value = cast(p, "trunc", "i32", value, stored)
    elif instruction.storage == STORED_SINGLE:
        value = cast(p, "fptrunc", "double", value, stored)
    mark = <const char*>"volatile " if instruction.is_volatile else <const char*>""
    write_text(p.space, p.text, "store %s%s %s, ptr %s, align 1\n", mark, stored, value, address)


cdef const char* print_call(Printer* p, LowInstruction* call) noexcept nogil:
    cdef (const char*)[8] arguments
    for index in range(1, call.input_count):
        arguments[index] = spell(p, call.inputs[index])
    if call.callee != NULL:
        pointer = cast(p, "inttoptr", "i64", arguments[1], "ptr")
        name = define_name(p)
        write_text(p.space, p.text, "call i32 @inner%u(ptr %s)\n", call.callee.number, pointer)
        return name
    callee = cast(p, "inttoptr", "i64", spell(p, call.inputs[0]), "ptr")
    name = define_name(p)
    write_text(p.space, p.text, "call %s %s(", TYPE_NAMES[call.result.type], callee)
    for index in range(1, call.input_count):
        comma = <const char*>", " if index > 1 else <const char*>""
        write_text(p.space, p.text, "%s%s %s", comma, TYPE_NAMES[call.inputs[index].type], arguments[index])
    write_text(p.space, p.text, ")\n")
    return name


cdef const char* print_binary(Printer* p, LowInstruction* instruction) noexcept nogil:
    operation, type = instruction.operation, TYPE_NAMES[instruction.result.type]
    how = OPERATION_NAMES[operation - LOW_ADD]
    left, right = spell(p, instruction.inputs[0]), spell(p, instruction.inputs[1])
    name = define_name(p)
    if instruction.exit != NULL:
        write_text(p.space, p.text, "call {i32, i1} @llvm.%s.with.overflow.i32(i32 %s, i32 %s)\n", how, left, right)
        result = apply_binary(p, "extractvalue", "{i32, i1}", name, "0")
        leave_on(p, apply_binary(p, "extractvalue", "{i32, i1}", name, "1"), True, instruction.exit)
        return result
    if operation in (LOW_MAXIMUM, LOW_MINIMUM):
        write_text(p.space, p.text, "call double @llvm.%s.f64(double %s, double %s)\n", how, left, right)
    elif instruction.result.type == LOW_FLOAT:
        write_text(p.space, p.text, "f%s double %s, %s\n", how + (operation == LOW_DIVIDE), left, right)
    else:
        flag = <const char*>" nsw" if instruction.cannot_overflow else <const char*>""
        write_text(p.space, p.text, "%s%s %s %s, %s\n", how, flag, type, left, right)
    return name


cdef const char* print_unary(Printer* p, LowInstruction* instruction) noexcept nogil:
    operation, type = instruction.operation, TYPE_NAMES[instruction.result.type]
    source, source_type = spell(p, instruction.inputs[0]), TYPE_NAMES[instruction.inputs[0].type]
    if operation == LOW_BITS_OF_SINGLE:
        return cast(p, "bitcast", "float", cast(p, "fptrunc", "double", source, "float"), "i32")
    if operation == LOW_SINGLE_OF_BITS:
        return cast(p, "fpext", "float", cast(p, "bitcast", "i32", source, "float"), "double")
    if operation == LOW_TO_INTEGER:
        source = cast(p, "fptosi", "double", source, type)
        name = define_name(p)
        write_text(p.space, p.text, "freeze %s %s\n", type, source)
        return name
    how = OPERATION_NAMES[operation - LOW_ADD]
    if operation >= LOW_SIGN_EXTEND:
        return cast(p, how, source_type, source, type)
    name = define_name(p)
    if operation == LOW_NEGATE:
        write_text(p.space, p.text, "fneg double %s\n", source)
    elif operation == LOW_LEADING_ZEROS:
        write_text(p.space, p.text, "call i32 @llvm.ctlz.i32(i32 %s, i1 false)\n", source)
    else:
        suffix = <const char*>"f64" if instruction.result.type == LOW_FLOAT else type
        write_text(p.space, p.text, "call %s @llvm.%s.%s(%s %s)\n", type, how, suffix, type, source)
    return name


cdef const char* print_value(Printer* p, LowInstruction* instruction) noexcept nogil:
    operation = instruction.operation
    if operation == LOW_MOVE:
        return spell(p, instruction.inputs[0])
    if operation <= LOW_CHECKED_MULTIPLY:
        return print_binary(p, instruction)
    if operation < LOW_LOAD:
        return print_unary(p, instruction)
    if operation == LOW_LOAD:
        return print_load(p, instruction)
    if operation == LOW_CALL:
        return print_call(p, instruction)
    if operation == LOW_PARAMETER:
        return cast(p, "ptrtoint", "ptr", "%second" if instruction.offset else "%first", "i64")
    if operation == LOW_AREA_ADDRESS:
        name = define_name(p)
        write_text(p.space, p.text, "getelementptr i8, ptr %%area, i64 %d\n", instruction.offset)
        return cast(p, "ptrtoint", "ptr", name, "i64")
    truth = print_test(p, instruction)
    if operation == LOW_TEST:
        return cast(p, "zext", "i1", truth, "i32")
    yes, no = spell(p, instruction.inputs[2]), spell(p, instruction.inputs[3])
    name, type = define_name(p), TYPE_NAMES[instruction.result.type]
    write_text(p.space, p.text, "select i1 %s, %s %s, %s %s\n", truth, type, yes, type, no)
    return name


cdef void print_end(Printer* p, LowBlock* block) noexcept nogil:
    end, successors, last = block.last, block.successors.items, block.successors.count - 1
    if end.operation == LOW_JUMP:
        write_text(p.space, p.text, "br label %%b%u\n", successors[0].number)
    elif end.operation == LOW_LEAVE:
        write_text(p.space, p.text, "br label %%exit%u\n", end.exit.number)
    elif end.operation == LOW_RETURN:
        value = spell(p, end.inputs[0])
        write_text(p.space, p.text, "ret %s %s\n", TYPE_NAMES[end.inputs[0].type], value)
    elif end.operation == LOW_BRANCH:
        truth, yes, no = print_test(p, end), successors[0], successors[1]
        write_text(p.space, p.text, "br i1 %s, label %%b%u, label %%b%u", truth, yes.number, no.number)
        write_text(p.space, p.text, "\n" if yes.is_cold == no.is_cold else ", !prof !%d\n", yes.is_cold)
    else:
        value = spell(p, end.inputs[0])
        write_text(p.space, p.text, "switch i32 %s, label %%b%u [", value, successors[last].number)
        for case in range(last):
            write_text(p.space, p.text, " i32 %u, label %%b%u", <uint32_t>case, successors[case].number)
        write_text(p.space, p.text, " ]\n")


cdef void print_state(Printer* p, LowState* state) noexcept nogil:
    f = p.function
    state.places = <uint32_t*>take_zeroed(p.space, state.values.count * sizeof(uint32_t))
    if not state.is_used:
        return
    write_text(p.space, p.text, "state%u:\n", state.number)
    for index in range(state.values.count):
        state.places[index] = index
        value = spell(p, state.values.items[index])
        place = define_name(p)
        write_text(p.space, p.text, "getelementptr i64, ptr %%passed, i32 %u\n", state.places[index])
        write_text(p.space, p.text, "store %s %s, ptr %s\n", TYPE_NAMES[state.values.items[index].type], value, place)
    number = define_name(p)
    write_text(p.space, p.text, "load i64, ptr %%exit\n")
    name = define_name(p)
    write_text(p.space, p.text, "call i64 inttoptr (i64 %llu to ptr)", <unsigned long long>f.exit_handler)
    write_text(p.space, p.text, "(i64 %llu, i64 %s, ", <unsigned long long>f.exit_context, number)
    write_text(p.space, p.text, "ptr %%area, ptr %%passed) cold\nret i64 %s\n", name)


cdef void print_body(Workspace* space, TextBuffer* text, LowFunction* f) noexcept nogil:
    cdef Printer p = Printer(space, text, f, 0)
    cdef uint32_t most_passed = 0
    for state in (<LowState**>f.states.items)[:f.states.count]:
        most_passed = max(most_passed, state.values.count)
    write_text(space, text, " %s {\nstart:\n%%area = alloca [%u x i64]\n", ATTRIBUTES, f.area_bytes // 8)
    write_text(space, text, "%%exit = alloca i64\n%%passed = alloca [%u x i64]\n", most_passed)
    for value in f.values.items[:f.values.count]:
        if value.assignments > 1:
            write_text(space, text, "%%v%u = alloca %s\n", value.number, TYPE_NAMES[value.type])
    write_text(space, text, "br label %%b0\n")
    for block in f.blocks.items[:f.blocks.count]:
        write_text(space, text, "b%u:\n", block.number)
        instruction = block.first
        while instruction != block.last:
            if instruction.operation == LOW_STORE:
                print_store(&p, instruction)
            elif instruction.operation == LOW_GUARD:
                leave_on(&p, print_test(&p, instruction), False, instruction.exit)
            else:
                assign(&p, instruction.result, print_value(&p, instruction))
            instruction = instruction.next
        print_end(&p, block)
    for exit in (<LowExit**>f.exits.items)[:f.exits.count]:
        write_text(space, text, "exit%u:\nstore volatile i64 %u, ptr %%exit\n", exit.number, exit.number)
        write_text(space, text, "br label %%state%u\n", exit.state.number)
    for state in (<LowState**>f.states.items)[:f.states.count]:
        print_state(&p, state)
    write_text(space, text, "}\n")


cdef void print_llvm_text(LowFunction* f, TextBuffer* text, TextBuffer* inner_text) noexcept nogil:
    write_text(f.space, text, "define i64 @unit(ptr %%first, ptr %%second)")
    print_body(f.space, text, f)
    for inner in (<LowFunction**>f.inner_functions.items)[:f.inner_functions.count]:
        write_text(f.space, text, "declare i32 @inner%u(ptr)\n", inner.number)
        write_text(f.space, inner_text, "define i32 @inner%u(ptr noalias %%first)", inner.number)
        print_body(f.space, inner_text, inner)
