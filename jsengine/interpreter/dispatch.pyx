# jsengine: cflags -DALWAYS_INLINE -fno-gcse -fno-crossjumping -fno-tree-slp-vectorize
"""One handler for each opcode of tables/opcodes.py: a fast path, then a call.

Calls between interpreted functions stay in this loop. A caller's `pc` is then the end of its call, whose last operand
is the register that gets a copy of the result. An exception leaves the loop, and run_frames enters it again.
"""

from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint16_t

from jsengine.base.platform cimport likely, unlikely
from jsengine.bytecode.constants_gen cimport (
    FIRST_PARAMETER_REGISTER, FUNCTION_REGISTER, NEW_TARGET_REGISTER, SCOPE_REGISTER, THIS_REGISTER,
)
from jsengine.bytecode.format cimport FUNCTION_DERIVED
from jsengine.bytecode.instructions_gen cimport OPCODE_UNFUSED
from jsengine.bytecode.opcodes_gen cimport (
    Instruction, OP_ADD, OP_APPEND_ELEMENT, OP_BIT_AND, OP_BIT_NOT, OP_BIT_OR, OP_BIT_XOR, OP_CALL, OP_CALL0, OP_CALL1,
    OP_CALL2, OP_CALL3, OP_CALL_HELPER, OP_CALL_WITH_ARRAY, OP_CHECK_CONSTRUCTING, OP_CHECK_INITIALIZED, OP_CLONE_ARRAY,
    OP_CLONE_SCOPE, OP_COERCE_THIS, OP_CONSTRUCT, OP_CONSTRUCT_WITH_ARRAY, OP_CREATE_ARRAY, OP_CREATE_CLOSURE,
    OP_CREATE_OBJECT, OP_DECREMENT, OP_DEFINE_ELEMENT, OP_DEFINE_PRIVATE, OP_DEFINE_PROPERTY, OP_DELETE, OP_DIVIDE,
    OP_EQUAL, OP_EXPONENTIATE, OP_FOR_IN_NEXT, OP_FOR_IN_PREPARE, OP_GET_ELEMENT, OP_GET_LENGTH, OP_GET_PRIVATE,
    OP_GET_PROPERTY, OP_GET_SUPER_PROPERTY, OP_GREATER, OP_GREATER_EQUAL, OP_IN, OP_INCREMENT, OP_INSTANCE_OF,
    OP_ITERATOR_CLOSE, OP_ITERATOR_OPEN, OP_ITERATOR_STEP, OP_JUMP, OP_JUMP_IF_EQUAL, OP_JUMP_IF_FALSY,
    OP_JUMP_IF_GREATER, OP_JUMP_IF_GREATER_EQUAL, OP_JUMP_IF_LESS, OP_JUMP_IF_LESS_EQUAL, OP_JUMP_IF_NULLISH,
    OP_JUMP_IF_SPECIAL, OP_JUMP_IF_STRICT_EQUAL, OP_JUMP_IF_TRUTHY, OP_LESS, OP_LESS_EQUAL, OP_LOAD_BOX,
    OP_LOAD_CONSTANT, OP_LOAD_FIXED_SLOT, OP_LOAD_GLOBAL, OP_LOAD_GLOBAL_OR_UNDEFINED, OP_LOAD_INT, OP_LOAD_REGISTER,
    OP_LOAD_SLOT, OP_LOAD_SPECIAL, OP_LOOP, OP_MOVE, OP_MULTIPLY, OP_NEGATE, OP_NOT, OP_POP_SCOPE, OP_PUSH_SCOPE,
    OP_REMAINDER, OP_RETURN, OP_SET_ELEMENT, OP_SET_PRIVATE, OP_SET_PROPERTY, OP_SHIFT_LEFT, OP_SHIFT_RIGHT,
    OP_SHIFT_RIGHT_UNSIGNED, OP_STORE_BOX, OP_STORE_GLOBAL, OP_STORE_REGISTER, OP_STORE_SLOT, OP_STRICT_EQUAL,
    OP_SUBTRACT, OP_SUSPEND, OP_SWITCH, OP_TEST_TYPE, OP_THROW, OP_TO_NUMBER, OP_TO_NUMERIC, OP_TO_PROPERTY_KEY,
    OP_TO_STRING, OP_TYPE_OF, Opcode,
)
from jsengine.heap.core_cells_gen cimport (
    Accessor, Array, Box, Callable, Coroutine, Function, KIND_FUNCTION, KIND_NATIVE_FUNCTION, Object, Scope, Value,
)
from jsengine.heap.value cimport (
    HOLE, UNDEFINED, as_double, as_int, from_bool, from_number, has_kind, is_int, is_nullish, is_number, is_object,
    is_string,
)
from jsengine.ic.named cimport find_load_entry, load_named
from jsengine.interpreter.activation cimport CALL_COST, activate, next_registers, pass_arguments, pop_frame
from jsengine.interpreter.dispatch_gen cimport DISPATCH_TABLE, FUSED_HANDLERS
from jsengine.interpreter.frames cimport prepare_code, report_hot_function, suspend_frame
from jsengine.interpreter.handover cimport (
    BaselineEntry, find_baseline_entry, gives_budget_to_baseline, take_handed_back,
)
from jsengine.interpreter.instructions cimport (
    profile_callee, run_append_element, run_bit_not, run_call_helper, run_check_constructing, run_check_initialized,
    run_clone_array, run_clone_scope, run_coerce_this, run_create_array, run_create_closure, run_create_object,
    run_define_element, run_define_private, run_define_property, run_delete, run_for_in_next, run_for_in_prepare,
    run_get_element, run_get_private, run_get_super_property, run_in, run_instance_of, run_iterator_close,
    run_iterator_open, run_iterator_step, run_load_global, run_load_global_or_undefined, run_negate, run_push_scope,
    run_set_private, run_set_property, run_store_box, run_store_global, run_store_slot, run_to_number,
    run_to_property_key, run_to_string, run_type_of, try_get_length,
)
from jsengine.interpreter.operations cimport (
    binary, frame_of, hits, is_equal, is_ordered, is_truthy, save_position, set_element, step_register,
    throw_not_callable, throw_not_constructor,
)
from jsengine.interpreter.shortcuts cimport (
    quick_coerce_this, quick_get_length, quick_get_property, quick_increment, quick_load_constant,
    quick_load_fixed_slot, quick_load_global, quick_load_int, quick_load_register, quick_load_slot, quick_load_special,
    quick_move, quick_test_type, quick_to_numeric,
)
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport FUNCTION_APPLY, FUNCTION_CALL
from jsengine.objects.isolate cimport Arguments, Entry, Frame, Isolate, poll_isolate
from jsengine.objects.lookup cimport (
    ACCESS_ACCESSOR, ACCESS_CONSTANT, ACCESS_INLINE, ACCESS_OVERFLOW, ACCESS_OWN_ACCESSOR, CacheEntry, PropertySite,
)
from jsengine.objects.object cimport is_callable, is_constructor, slot_address
from jsengine.objects.tracer cimport tracer_of
from jsengine.runtime.errors cimport throw_value
from jsengine.runtime.operations.calls cimport check_argument_count, construct, create_this, enter_callee
from jsengine.runtime.operations.operators cimport (
    OPERATOR_ADD, OPERATOR_BIT_AND, OPERATOR_BIT_OR, OPERATOR_BIT_XOR, OPERATOR_DIVIDE, OPERATOR_EXPONENTIATE,
    OPERATOR_MULTIPLY, OPERATOR_REMAINDER, OPERATOR_SHIFT_LEFT, OPERATOR_SHIFT_RIGHT, OPERATOR_SHIFT_RIGHT_UNSIGNED,
    OPERATOR_SUBTRACT, ORDER_EQUAL, ORDER_GREATER, ORDER_LESS,
)
from jsengine.runtime.operations.properties cimport list_from_array_like


cdef extern from "dispatch.h" nogil:
    void AT(Opcode opcode) noexcept
    uint16_t* END(Instruction* ip) noexcept
    void DISPATCH(Instruction* ip) noexcept
    void EXECUTE(int opcode) noexcept
    void EXPORT_TABLES(void*** plain, void*** tracing) noexcept
    void NEXT(Instruction* ip) noexcept
    void JUMP(Instruction* ip, int32_t distance) noexcept
    void SHARED(int label) noexcept
    void GO_TO(int label) noexcept

cdef enum:
    SMALL_CALL "SMALL_CALL"
    LIST_CALL "LIST_CALL"
    ARRAY_CALL "ARRAY_CALL"
    CALL_OUT "CALL_OUT"
    CONSTRUCT "CONSTRUCT"
    ENTER "ENTER"
    LEAVE "LEAVE"
    NAMED_LOAD "NAMED_LOAD"
    RELOAD "RELOAD"
    RETURNED "RETURNED"
    TRACE "TRACE"
    TRY_BASELINE "TRY_BASELINE"
    JUMP_UNITS = 3


cdef inline bint is_interpreted(Isolate* vm, Value callee) noexcept nogil:
    cdef Function* function = <Function*>callee
    return likely(
        has_kind(callee, KIND_FUNCTION) and function.code.entry == hooks.interpret and function.realm == vm.realm
    )


cdef inline bint is_unprepared(Value callee) noexcept nogil:
    return unlikely(has_kind(callee, KIND_FUNCTION) and (<Function*>callee).code.feedback == NULL)


cdef inline CacheEntry* other_entry(Isolate* vm, PropertySite* site, Value base) noexcept nogil:
    if is_object(base):
        return find_load_entry(vm, site, (<Object*>base).shape)
    if is_string(base) and vm.realm.string_shape != NULL:
        return find_load_entry(vm, site, vm.realm.string_shape)
    return NULL


cdef inline Value cached_getter(CacheEntry* entry, Object* owner) noexcept nogil:
    if entry.access == ACCESS_OWN_ACCESSOR:
        return (<Accessor*>slot_address(owner, entry.offset)[0]).getter
    return entry.target if entry.access == ACCESS_ACCESSOR and entry.guard.intact else UNDEFINED


cdef int interrupt_at_entry(Isolate* vm, Frame* frame) except -1 nogil:
    # No handler covers this position.
    frame.pc = frame.code.units
    if frame.code.budget <= 0:
        report_hot_function(vm, <Function*>frame.registers[<int>FUNCTION_REGISTER])
    return poll_isolate(vm, 0)


cdef Value interrupt_in_loop(Isolate* vm, Frame* frame, uint16_t* header) except NULL nogil:
    poll_isolate(vm, 0)
    frame.pc = header
    if frame.code.budget > 0 or gives_budget_to_baseline(vm, frame.code):
        return UNDEFINED
    if vm.jit and hooks.loop_is_hot != NULL:
        return hooks.loop_is_hot(vm, frame, header)
    frame.code.budget = INT32_MAX
    return UNDEFINED


cdef Value dispatch(Isolate* vm, Frame* entry, Value acc) except NULL nogil:
    cdef Instruction* ip
    cdef Value* regs
    cdef Value* feedback
    # None of these lives from one instruction to the next.
    cdef Value value, callee, this, new_target
    cdef Value* values
    cdef Value[3] few
    cdef size_t count
    cdef Arguments args
    cdef Frame* frame
    cdef PropertySite* site
    cdef CacheEntry* cached
    cdef BaselineEntry machine_code
    cdef Array* array
    DISPATCH_TABLE(&vm.handlers)
    if unlikely(entry == NULL):
        EXPORT_TABLES(&hooks.handlers, &hooks.tracing_handlers)
        return UNDEFINED

    SHARED(RELOAD)
    regs = vm.frame.registers
    feedback = vm.frame.code.feedback.items
    ip = <Instruction*>vm.frame.pc
    DISPATCH(ip)

    SHARED(TRACE)
    save_position(regs, ip)
    acc = tracer_of(vm).trace(vm, acc)
    EXECUTE(OPCODE_UNFUSED[ip.opcode])

    SHARED(TRY_BASELINE)
    machine_code = find_baseline_entry(vm, frame_of(regs).code, <uint16_t*>ip)
    if machine_code == NULL:
        DISPATCH(ip)
    acc = machine_code(vm, regs, frame_of(regs).code.baseline, acc)
    if acc != NULL:
        frame = frame_of(regs)
        GO_TO(RETURNED)
    acc = take_handed_back(vm)
    GO_TO(RELOAD)

    FUSED_HANDLERS(
        ip, acc, regs, feedback, quick_load_register, quick_load_int, quick_load_constant, quick_load_special,
        quick_move, quick_load_fixed_slot, quick_load_slot, quick_load_global, quick_get_property, quick_get_length,
        quick_increment, quick_to_numeric, quick_test_type, quick_coerce_this,
    )

    AT(OP_LOAD_REGISTER)
    quick_load_register(ip, regs, feedback, &acc)
    NEXT(ip)

    AT(OP_STORE_REGISTER)
    regs[ip.StoreRegister.destination] = acc
    NEXT(ip)

    AT(OP_MOVE)
    quick_move(ip, regs, feedback, &acc)
    NEXT(ip)

    AT(OP_LOAD_INT)
    quick_load_int(ip, regs, feedback, &acc)
    NEXT(ip)

    AT(OP_LOAD_SPECIAL)
    quick_load_special(ip, regs, feedback, &acc)
    NEXT(ip)

    AT(OP_LOAD_CONSTANT)
    quick_load_constant(ip, regs, feedback, &acc)
    NEXT(ip)

    AT(OP_PUSH_SCOPE)
    run_push_scope(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_POP_SCOPE)
    regs[<int>SCOPE_REGISTER] = <Value>(<Scope*>regs[<int>SCOPE_REGISTER]).parent
    NEXT(ip)

    AT(OP_CLONE_SCOPE)
    run_clone_scope(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_LOAD_SLOT)
    quick_load_slot(ip, regs, feedback, &acc)
    NEXT(ip)

    AT(OP_LOAD_FIXED_SLOT)
    quick_load_fixed_slot(ip, regs, feedback, &acc)
    NEXT(ip)

    AT(OP_STORE_SLOT)
    run_store_slot(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_LOAD_BOX)
    acc = (<Box*>acc).value
    regs[ip.LoadBox.copy] = acc
    NEXT(ip)

    AT(OP_STORE_BOX)
    run_store_box(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_CHECK_INITIALIZED)
    run_check_initialized(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_LOAD_GLOBAL)
    run_load_global(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_LOAD_GLOBAL_OR_UNDEFINED)
    run_load_global_or_undefined(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_STORE_GLOBAL)
    run_store_global(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_GET_LENGTH)
    if not try_get_length(ip, regs, feedback, &acc):
        GO_TO(NAMED_LOAD)
    NEXT(ip)

    AT(OP_GET_PROPERTY)
    SHARED(NAMED_LOAD)
    value = regs[ip.GetProperty.owner]
    site = <PropertySite*>&feedback[ip.GetProperty.site]
    cached = &site.first
    if likely(hits(cached, value) and cached.access == ACCESS_INLINE):
        acc = (<Value*>value)[cached.offset]
        regs[ip.GetProperty.copy] = acc
        NEXT(ip)
    if not hits(cached, value):
        cached = other_entry(vm, site, value)
    if likely(cached != NULL):
        if cached.access == ACCESS_CONSTANT and likely(cached.guard.intact):
            acc = cached.target
            regs[ip.GetProperty.copy] = acc
            NEXT(ip)
        if cached.access in (ACCESS_INLINE, ACCESS_OVERFLOW):
            values = <Value*>value if cached.access == ACCESS_INLINE else &(<Object*>value).overflow.items[0]
            acc = values[cached.offset]
            regs[ip.GetProperty.copy] = acc
            NEXT(ip)
        callee = cached_getter(cached, <Object*>value)
        if callee != UNDEFINED:
            this, count = value, 0
            GO_TO(SMALL_CALL)
    save_position(regs, ip)
    acc = load_named(vm, site, value)
    regs[ip.GetProperty.copy] = acc
    NEXT(ip)

    AT(OP_SET_PROPERTY)
    run_set_property(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_DEFINE_PROPERTY)
    run_define_property(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_GET_SUPER_PROPERTY)
    run_get_super_property(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_GET_ELEMENT)
    run_get_element(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_SET_ELEMENT)
    set_element(vm, regs, ip, acc)
    NEXT(ip)

    AT(OP_DEFINE_ELEMENT)
    run_define_element(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_GET_PRIVATE)
    run_get_private(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_SET_PRIVATE)
    run_set_private(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_DEFINE_PRIVATE)
    run_define_private(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_DELETE)
    run_delete(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_IN)
    run_in(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_INSTANCE_OF)
    run_instance_of(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_ADD)
    acc = binary(vm, regs, ip, OPERATOR_ADD, acc)
    NEXT(ip)

    AT(OP_SUBTRACT)
    acc = binary(vm, regs, ip, OPERATOR_SUBTRACT, acc)
    NEXT(ip)

    AT(OP_MULTIPLY)
    acc = binary(vm, regs, ip, OPERATOR_MULTIPLY, acc)
    NEXT(ip)

    AT(OP_DIVIDE)
    acc = binary(vm, regs, ip, OPERATOR_DIVIDE, acc)
    NEXT(ip)

    AT(OP_REMAINDER)
    acc = binary(vm, regs, ip, OPERATOR_REMAINDER, acc)
    NEXT(ip)

    AT(OP_EXPONENTIATE)
    acc = binary(vm, regs, ip, OPERATOR_EXPONENTIATE, acc)
    NEXT(ip)

    AT(OP_BIT_AND)
    acc = binary(vm, regs, ip, OPERATOR_BIT_AND, acc)
    NEXT(ip)

    AT(OP_BIT_OR)
    acc = binary(vm, regs, ip, OPERATOR_BIT_OR, acc)
    NEXT(ip)

    AT(OP_BIT_XOR)
    acc = binary(vm, regs, ip, OPERATOR_BIT_XOR, acc)
    NEXT(ip)

    AT(OP_SHIFT_LEFT)
    acc = binary(vm, regs, ip, OPERATOR_SHIFT_LEFT, acc)
    NEXT(ip)

    AT(OP_SHIFT_RIGHT)
    acc = binary(vm, regs, ip, OPERATOR_SHIFT_RIGHT, acc)
    NEXT(ip)

    AT(OP_SHIFT_RIGHT_UNSIGNED)
    acc = binary(vm, regs, ip, OPERATOR_SHIFT_RIGHT_UNSIGNED, acc)
    NEXT(ip)

    AT(OP_EQUAL)
    acc = from_bool(is_equal(vm, regs, ip, False, acc))
    regs[ip.Equal.copy] = acc
    NEXT(ip)

    AT(OP_STRICT_EQUAL)
    acc = from_bool(is_equal(vm, regs, ip, True, acc))
    regs[ip.StrictEqual.copy] = acc
    NEXT(ip)

    AT(OP_LESS)
    acc = from_bool(is_ordered(vm, regs, ip, ORDER_LESS, acc))
    regs[ip.Less.copy] = acc
    NEXT(ip)

    AT(OP_GREATER)
    acc = from_bool(is_ordered(vm, regs, ip, ORDER_GREATER, acc))
    regs[ip.Greater.copy] = acc
    NEXT(ip)

    AT(OP_LESS_EQUAL)
    acc = from_bool(is_ordered(vm, regs, ip, ORDER_LESS | ORDER_EQUAL, acc))
    regs[ip.LessEqual.copy] = acc
    NEXT(ip)

    AT(OP_GREATER_EQUAL)
    acc = from_bool(is_ordered(vm, regs, ip, ORDER_GREATER | ORDER_EQUAL, acc))
    regs[ip.GreaterEqual.copy] = acc
    NEXT(ip)

    AT(OP_INCREMENT)
    acc = step_register(vm, regs, ip, 1)
    NEXT(ip)

    AT(OP_DECREMENT)
    acc = step_register(vm, regs, ip, -1)
    NEXT(ip)

    AT(OP_NEGATE)
    run_negate(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_BIT_NOT)
    run_bit_not(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_NOT)
    acc = from_bool(not is_truthy(acc))
    regs[ip.Not.copy] = acc
    NEXT(ip)

    AT(OP_TYPE_OF)
    run_type_of(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_TEST_TYPE)
    quick_test_type(ip, regs, feedback, &acc)
    NEXT(ip)

    AT(OP_TO_NUMERIC)
    AT(OP_TO_NUMBER)
    run_to_number(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_TO_STRING)
    run_to_string(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_TO_PROPERTY_KEY)
    run_to_property_key(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_JUMP)
    JUMP(ip, ip.Jump.target)

    AT(OP_LOOP)
    frame_of(regs).code.budget += ip.Loop.target - 1
    vm.heap.limits.countdown -= 1
    if likely(frame_of(regs).code.budget > 0 and vm.heap.limits.countdown > 0):
        if frame_of(regs).code.baseline == NULL:
            JUMP(ip, ip.Loop.target)
        ip = <Instruction*>(<uint16_t*>ip + ip.Loop.target)
        GO_TO(TRY_BASELINE)
    save_position(regs, ip)
    acc = interrupt_in_loop(vm, frame_of(regs), <uint16_t*>ip + ip.Loop.target)
    GO_TO(RELOAD)

    AT(OP_JUMP_IF_TRUTHY)
    if is_truthy(acc):
        JUMP(ip, ip.JumpIfTruthy.target)
    NEXT(ip)

    AT(OP_JUMP_IF_FALSY)
    if not is_truthy(acc):
        JUMP(ip, ip.JumpIfFalsy.target)
    NEXT(ip)

    AT(OP_JUMP_IF_SPECIAL)
    if <int>(acc == <Value><size_t>ip.JumpIfSpecial.bits) == ip.JumpIfSpecial.sense:
        JUMP(ip, ip.JumpIfSpecial.target)
    NEXT(ip)

    AT(OP_JUMP_IF_NULLISH)
    if <int>is_nullish(acc) == ip.JumpIfNullish.sense:
        JUMP(ip, ip.JumpIfNullish.target)
    NEXT(ip)

    AT(OP_JUMP_IF_EQUAL)
    if <int>is_equal(vm, regs, ip, False, acc) == ip.JumpIfEqual.sense:
        JUMP(ip, ip.JumpIfEqual.target)
    NEXT(ip)

    AT(OP_JUMP_IF_STRICT_EQUAL)
    if <int>is_equal(vm, regs, ip, True, acc) == ip.JumpIfStrictEqual.sense:
        JUMP(ip, ip.JumpIfStrictEqual.target)
    NEXT(ip)

    AT(OP_JUMP_IF_LESS)
    if <int>is_ordered(vm, regs, ip, ORDER_LESS, acc) == ip.JumpIfLess.sense:
        JUMP(ip, ip.JumpIfLess.target)
    NEXT(ip)

    AT(OP_JUMP_IF_GREATER)
    if <int>is_ordered(vm, regs, ip, ORDER_GREATER, acc) == ip.JumpIfGreater.sense:
        JUMP(ip, ip.JumpIfGreater.target)
    NEXT(ip)

    AT(OP_JUMP_IF_LESS_EQUAL)
    if <int>is_ordered(vm, regs, ip, ORDER_LESS | ORDER_EQUAL, acc) == ip.JumpIfLessEqual.sense:
        JUMP(ip, ip.JumpIfLessEqual.target)
    NEXT(ip)

    AT(OP_JUMP_IF_GREATER_EQUAL)
    if <int>is_ordered(vm, regs, ip, ORDER_GREATER | ORDER_EQUAL, acc) == ip.JumpIfGreaterEqual.sense:
        JUMP(ip, ip.JumpIfGreaterEqual.target)
    NEXT(ip)

    AT(OP_SWITCH)
    value = acc if is_int(acc) or not is_number(acc) else from_number(as_double(acc) + 0.0)
    count = <int64_t>as_int(value) - ip.Switch.low
    if not is_int(value) or count >= ip.Switch.count:
        ip = <Instruction*>(<uint16_t*>END(ip) + ip.Switch.count * JUMP_UNITS)
        DISPATCH(ip)
    ip = <Instruction*>(<uint16_t*>END(ip) + count * JUMP_UNITS)
    JUMP(ip, ip.Jump.target)

    AT(OP_THROW)
    save_position(regs, ip)
    throw_value(vm, acc)

    AT(OP_SUSPEND)
    suspend_frame(vm, <Coroutine*>regs[ip.Suspend.coroutine], ip.Suspend.reason, END(ip))
    GO_TO(LEAVE)

    AT(OP_RETURN)
    if unlikely(regs[<int>NEW_TARGET_REGISTER] != UNDEFINED) and not is_object(acc):
        acc = regs[<int>THIS_REGISTER]
    frame_of(regs).code.budget -= <uint16_t*>ip - frame_of(regs).code.units + CALL_COST
    SHARED(LEAVE)
    frame = frame_of(regs)
    pop_frame(vm, frame)
    SHARED(RETURNED)
    if unlikely(frame == entry):
        return acc
    regs = frame.caller.registers
    feedback = frame.caller.code.feedback.items
    ip = <Instruction*>frame.caller.pc
    regs[(<uint16_t*>ip)[-1]] = acc
    DISPATCH(ip)

    AT(OP_CALL0)
    callee = profile_callee(vm, &feedback[ip.Call0.site], regs[ip.Call0.callee])
    this, count = regs[ip.Call0.receiver], 0
    GO_TO(SMALL_CALL)

    AT(OP_CALL1)
    callee = profile_callee(vm, &feedback[ip.Call1.site], regs[ip.Call1.callee])
    this, count = regs[ip.Call1.receiver], 1
    next_registers(vm)[<int>FIRST_PARAMETER_REGISTER] = regs[ip.Call1.a]
    GO_TO(SMALL_CALL)

    AT(OP_CALL2)
    callee = profile_callee(vm, &feedback[ip.Call2.site], regs[ip.Call2.callee])
    this, count = regs[ip.Call2.receiver], 2
    next_registers(vm)[<int>FIRST_PARAMETER_REGISTER] = regs[ip.Call2.a]
    next_registers(vm)[FIRST_PARAMETER_REGISTER + 1] = regs[ip.Call2.b]
    GO_TO(SMALL_CALL)

    AT(OP_CALL3)
    callee = profile_callee(vm, &feedback[ip.Call3.site], regs[ip.Call3.callee])
    this, count = regs[ip.Call3.receiver], 3
    next_registers(vm)[<int>FIRST_PARAMETER_REGISTER] = regs[ip.Call3.a]
    next_registers(vm)[FIRST_PARAMETER_REGISTER + 1] = regs[ip.Call3.b]
    next_registers(vm)[FIRST_PARAMETER_REGISTER + 2] = regs[ip.Call3.c]
    GO_TO(SMALL_CALL)

    # These take `callee`, `this` and `count` arguments: at most three in the next frame, or any number at `values`.
    SHARED(SMALL_CALL)
    new_target = UNDEFINED
    if is_interpreted(vm, callee):
        GO_TO(ENTER)
    values = next_registers(vm) + <int>FIRST_PARAMETER_REGISTER
    few[0], few[1], few[2] = values[0], values[1], values[2]
    values = few
    SHARED(CALL_OUT)
    frame_of(regs).pc = END(ip)
    if likely(has_kind(callee, KIND_NATIVE_FUNCTION) and (<Callable*>callee).realm == vm.realm):
        # Function.prototype.call and apply need not leave the loop.
        if unlikely(has_kind(this, KIND_FUNCTION)) and count and is_interpreted(vm, this):
            if callee == vm.realm.intrinsics[FUNCTION_CALL]:
                callee, this, values, count = this, values[0], values + 1, count - 1
                GO_TO(LIST_CALL)
            if callee == vm.realm.intrinsics[FUNCTION_APPLY] and count == 2 and is_object(values[1]):
                callee, this = this, values[0]
                array = list_from_array_like(vm, values[1])
                GO_TO(ARRAY_CALL)
        args = Arguments(<Callable*>callee, this, UNDEFINED, values, count)
        if unlikely(vm.heap.limits.countdown <= 0):
            poll_isolate(vm, 0)
        acc = (<Entry>args.callee.entry)(vm, &args)
    else:
        if unlikely(not is_callable(callee)):
            throw_not_callable(vm, callee)
        if is_unprepared(callee):
            prepare_code(vm, (<Function*>callee).code)
            EXECUTE(ip.opcode)
        args = Arguments(<Callable*>callee, this, UNDEFINED, values, count)
        acc = enter_callee(vm, &args)
    ip = <Instruction*>frame_of(regs).pc
    regs[(<uint16_t*>ip)[-1]] = acc
    DISPATCH(ip)

    AT(OP_CALL_WITH_ARRAY)
    callee = profile_callee(vm, &feedback[ip.CallWithArray.site], regs[ip.CallWithArray.callee])
    this, array = regs[ip.CallWithArray.receiver], <Array*>regs[ip.CallWithArray.array]
    SHARED(ARRAY_CALL)
    values, count = array.items, array.count
    save_position(regs, ip)
    check_argument_count(vm, count)
    GO_TO(LIST_CALL)

    AT(OP_CALL)
    callee = profile_callee(vm, &feedback[ip.Call.site], regs[ip.Call.callee])
    this, values, count = regs[ip.Call.receiver], regs + ip.Call.first, ip.Call.count
    SHARED(LIST_CALL)
    new_target = UNDEFINED
    if not is_interpreted(vm, callee):
        GO_TO(CALL_OUT)
    save_position(regs, ip)
    pass_arguments(vm, values, count)
    GO_TO(ENTER)

    AT(OP_CONSTRUCT_WITH_ARRAY)
    callee = profile_callee(vm, &feedback[ip.ConstructWithArray.site], regs[ip.ConstructWithArray.callee])
    new_target, array = regs[ip.ConstructWithArray.new_target], <Array*>regs[ip.ConstructWithArray.array]
    values, count = array.items, array.count
    save_position(regs, ip)
    check_argument_count(vm, count)
    GO_TO(CONSTRUCT)

    AT(OP_CONSTRUCT)
    callee = profile_callee(vm, &feedback[ip.Construct.site], regs[ip.Construct.callee])
    new_target, values, count = regs[ip.Construct.new_target], regs + ip.Construct.first, ip.Construct.count
    SHARED(CONSTRUCT)
    frame_of(regs).pc = END(ip)
    if unlikely(not is_constructor(callee)):
        throw_not_constructor(vm, callee)
    if not is_interpreted(vm, callee):
        acc = <Value>construct(vm, callee, new_target, values, count)
        ip = <Instruction*>frame_of(regs).pc
        regs[(<uint16_t*>ip)[-1]] = acc
        DISPATCH(ip)
    this = HOLE if (<Function*>callee).code.flags & FUNCTION_DERIVED else <Value>create_this(vm, new_target)
    pass_arguments(vm, values, count)

    SHARED(ENTER)
    frame_of(regs).pc = END(ip)
    next_registers(vm)[<int>THIS_REGISTER] = this
    next_registers(vm)[<int>NEW_TARGET_REGISTER] = new_target
    frame = activate(vm, <Function*>callee, count)
    regs = frame.registers
    feedback = frame.code.feedback.items
    ip = <Instruction*>frame.code.units
    acc = UNDEFINED
    vm.heap.limits.countdown -= 1
    if unlikely(frame.code.budget <= 0 or vm.heap.limits.countdown <= 0):
        interrupt_at_entry(vm, frame)
    if frame.code.baseline != NULL:
        GO_TO(TRY_BASELINE)
    DISPATCH(ip)

    AT(OP_CALL_HELPER)
    run_call_helper(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_COERCE_THIS)
    run_coerce_this(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_CHECK_CONSTRUCTING)
    run_check_constructing(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_CREATE_CLOSURE)
    run_create_closure(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_CREATE_OBJECT)
    run_create_object(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_CREATE_ARRAY)
    run_create_array(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_CLONE_ARRAY)
    run_clone_array(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_APPEND_ELEMENT)
    run_append_element(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_ITERATOR_OPEN)
    run_iterator_open(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_ITERATOR_STEP)
    if run_iterator_step(vm, regs, feedback, ip, &acc):
        JUMP(ip, ip.IteratorStep.target)
    NEXT(ip)

    AT(OP_ITERATOR_CLOSE)
    run_iterator_close(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_FOR_IN_PREPARE)
    run_for_in_prepare(vm, regs, feedback, ip, &acc)
    NEXT(ip)

    AT(OP_FOR_IN_NEXT)
    if run_for_in_next(vm, regs, feedback, ip, &acc):
        JUMP(ip, ip.ForInNext.target)
    NEXT(ip)
    return NULL
