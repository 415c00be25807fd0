"""Whole instructions, which the dispatch loop inlines and baseline code calls.

Each runs the instruction at `ip`, its copy included, and returns whether it jumps to its target.
"""

from libc.stdint cimport INT32_MAX, uint32_t

from jsengine.base.platform cimport likely, unlikely
from jsengine.bytecode.constants_gen cimport (
    FUNCTION_REGISTER, HINT_OTHER, NEW_TARGET_REGISTER, RECEIVER_ARRAY, RECEIVER_OTHER, SCOPE_REGISTER, THIS_REGISTER,
)
from jsengine.bytecode.opcodes_gen cimport Instruction
from jsengine.heap.core_cells_gen cimport (
    Array, Box, Code, Coroutine, Enumerator, Function, KIND_FUNCTION, KIND_GENERATOR, Key, Object, Scope, Value, Vector,
)
from jsengine.heap.value cimport (
    HOLE, TRUE, UNDEFINED, as_int, from_bool, from_int, has_kind, is_int, is_object, is_string,
)
from jsengine.ic.iterators cimport profile_iterator
from jsengine.ic.keyed cimport define_keyed, delete_keyed
from jsengine.ic.named cimport (
    define_named, define_private, load_private, load_super, profile_load, store_named, store_private,
)
from jsengine.ic.sites cimport GlobalSite, LiteralSite, create_literal, load_global, record_callee, store_global
from jsengine.interpreter.frames cimport inner_code
from jsengine.interpreter.operations cimport (
    append_literal_element, clone_scope, close_iteration_quietly, coerce_this, convert_key, frame_of, get_element,
    hints_at, hits, is_strict, save_position, scope_slot, slow_unary, throw_call_without_new, throw_uninitialized,
    try_fast_store,
)
from jsengine.interpreter.shortcuts cimport quick_get_length, quick_load_global
from jsengine.objects.array cimport new_array_from_values
from jsengine.objects.box cimport BOX_VARIES, set_box
from jsengine.objects.function cimport new_closure, new_scope
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.lookup cimport ACCESS_INLINE, CacheEntry, PropertySite
from jsengine.objects.names_gen cimport NAME_next, SYMBOL_iterator
from jsengine.runtime.helpers_gen cimport HELPER_TABLE
from jsengine.runtime.operations.conversions cimport to_string_or_rope
from jsengine.runtime.operations.enumeration cimport next_enumerated, start_enumeration
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, open_iteration, step_iteration
from jsengine.runtime.operations.operators cimport has_key_in, instance_of, type_name, type_of


cdef inline Value profile_callee(Isolate* vm, Value* site, Value callee) noexcept nogil:
    if unlikely(site[0] != callee) and site[0] != TRUE:
        if not (has_kind(callee, KIND_FUNCTION) and site[0] == <Value>(<Function*>callee).code):
            record_callee(vm, site, callee)
    return callee


cdef inline bint try_get_length(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    """If this fails, the instruction is a GetProperty."""
    if quick_get_length(ip, regs, feedback, acc):
        return True
    hints_at(regs, ip)[1] |= RECEIVER_OTHER
    return False


cdef inline bint run_push_scope(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    regs[<int>SCOPE_REGISTER] = <Value>new_scope(vm, <Scope*>regs[<int>SCOPE_REGISTER], ip.PushScope.size)
    return False


cdef inline bint run_clone_scope(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    regs[<int>SCOPE_REGISTER] = <Value>clone_scope(vm, <Scope*>regs[<int>SCOPE_REGISTER])
    return False


cdef inline bint run_store_slot(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    cdef Scope* scope
    cdef Value* slot = scope_slot(regs, ip, &scope)
    store(vm, scope, slot, acc[0])
    return False


cdef inline bint run_store_box(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    set_box(vm, <Box*>regs[ip.StoreBox.box], acc[0])
    return False


cdef inline bint run_check_initialized(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    if unlikely(acc[0] == HOLE):
        save_position(regs, ip)
        throw_uninitialized(vm, <Key>feedback[ip.CheckInitialized.name])
    regs[ip.CheckInitialized.copy] = acc[0]
    return False


cdef inline bint run_load_global(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    if not quick_load_global(ip, regs, feedback, acc):
        save_position(regs, ip)
        acc[0] = load_global(vm, <GlobalSite*>&feedback[ip.LoadGlobal.site], True)
        regs[ip.LoadGlobal.copy] = acc[0]
    return False


cdef inline bint run_load_global_or_undefined(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    acc[0] = load_global(vm, <GlobalSite*>&feedback[ip.LoadGlobalOrUndefined.site], False)
    regs[ip.LoadGlobalOrUndefined.copy] = acc[0]
    return False


cdef inline bint run_store_global(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    cdef Box* box = (<GlobalSite*>&feedback[ip.StoreGlobal.site]).box
    if likely(box != NULL and box.flags == BOX_VARIES and box.value != HOLE):
        store(vm, box, &box.value, acc[0])
    else:
        save_position(regs, ip)
        store_global(vm, <GlobalSite*>&feedback[ip.StoreGlobal.site], acc[0], is_strict(regs))
    return False


cdef inline bint run_set_property(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    cdef PropertySite* site = <PropertySite*>&feedback[ip.SetProperty.site]
    if not try_fast_store(vm, site, regs[ip.SetProperty.owner], acc[0]):
        save_position(regs, ip)
        store_named(vm, site, regs[ip.SetProperty.owner], acc[0], is_strict(regs))
    return False


cdef inline bint run_define_property(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    cdef PropertySite* site = <PropertySite*>&feedback[ip.DefineProperty.site]
    if not try_fast_store(vm, site, regs[ip.DefineProperty.owner], acc[0]):
        save_position(regs, ip)
        define_named(vm, site, regs[ip.DefineProperty.owner], acc[0])
    return False


cdef inline bint run_get_super_property(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    cdef PropertySite* site = <PropertySite*>&feedback[ip.GetSuperProperty.site]
    acc[0] = load_super(vm, site, regs[ip.GetSuperProperty.base], regs[ip.GetSuperProperty.receiver])
    regs[ip.GetSuperProperty.copy] = acc[0]
    return False


cdef inline bint run_get_element(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    acc[0] = get_element(vm, regs, ip, acc[0])
    regs[ip.GetElement.copy] = acc[0]
    return False


cdef inline bint run_define_element(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    define_keyed(vm, regs[ip.DefineElement.owner], regs[ip.DefineElement.key], acc[0])
    return False


cdef inline bint run_get_private(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    cdef Value value = regs[ip.GetPrivate.owner]
    cdef PropertySite* site = <PropertySite*>&feedback[ip.GetPrivate.site]
    cdef CacheEntry* cached = &site.first
    if hits(cached, value) and cached.key == <Key>regs[ip.GetPrivate.key] and cached.access == ACCESS_INLINE:
        acc[0] = (<Value*>value)[cached.offset]
    else:
        save_position(regs, ip)
        acc[0] = load_private(vm, site, value, <Key>regs[ip.GetPrivate.key])
    regs[ip.GetPrivate.copy] = acc[0]
    return False


cdef inline bint run_set_private(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    cdef PropertySite* site = <PropertySite*>&feedback[ip.SetPrivate.site]
    store_private(vm, site, regs[ip.SetPrivate.owner], <Key>regs[ip.SetPrivate.key], acc[0])
    return False


cdef inline bint run_define_private(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    cdef PropertySite* site = <PropertySite*>&feedback[ip.DefinePrivate.site]
    define_private(vm, site, regs[ip.DefinePrivate.owner], <Key>regs[ip.DefinePrivate.key], acc[0])
    return False


cdef inline bint run_delete(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    save_position(regs, ip)
    acc[0] = delete_keyed(vm, regs[ip.Delete.owner], acc[0], is_strict(regs))
    regs[ip.Delete.copy] = acc[0]
    return False


cdef inline bint run_in(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    save_position(regs, ip)
    acc[0] = from_bool(has_key_in(vm, regs[ip.In.key], acc[0]))
    regs[ip.In.copy] = acc[0]
    return False


cdef inline bint run_instance_of(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    profile_callee(vm, &feedback[ip.InstanceOf.site], acc[0])
    acc[0] = from_bool(instance_of(vm, regs[ip.InstanceOf.value], acc[0]))
    regs[ip.InstanceOf.copy] = acc[0]
    return False


cdef inline bint run_negate(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    cdef bint is_easy = is_int(acc[0]) and as_int(acc[0]) & INT32_MAX != 0
    acc[0] = from_int(-as_int(acc[0])) if is_easy else slow_unary(vm, regs, ip, acc[0])
    regs[ip.Negate.copy] = acc[0]
    return False


cdef inline bint run_bit_not(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    acc[0] = from_int(~as_int(acc[0])) if is_int(acc[0]) else slow_unary(vm, regs, ip, acc[0])
    regs[ip.BitNot.copy] = acc[0]
    return False


cdef inline bint run_type_of(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    acc[0] = <Value>type_name(type_of(acc[0]))
    regs[ip.TypeOf.copy] = acc[0]
    return False


cdef inline bint run_to_number(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    if not is_int(acc[0]):
        acc[0] = slow_unary(vm, regs, ip, acc[0])
    regs[ip.ToNumber.copy] = acc[0]
    return False


cdef inline bint run_to_string(Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc) except -1 nogil:
    if not is_string(acc[0]):
        save_position(regs, ip)
        acc[0] = <Value>to_string_or_rope(vm, acc[0])
    regs[ip.ToString.copy] = acc[0]
    return False


cdef inline bint run_to_property_key(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    if unlikely(is_object(acc[0])):
        save_position(regs, ip)
        acc[0] = convert_key(vm, regs[ip.ToPropertyKey.owner], acc[0])
    regs[ip.ToPropertyKey.copy] = acc[0]
    return False


cdef inline bint run_call_helper(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    acc[0] = HELPER_TABLE[ip.CallHelper.helper](vm, regs + ip.CallHelper.first)
    regs[ip.CallHelper.copy] = acc[0]
    return False


cdef inline bint run_coerce_this(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    if unlikely(not is_object(regs[<int>THIS_REGISTER])):
        save_position(regs, ip)
        hints_at(regs, ip)[0] |= HINT_OTHER
        regs[<int>THIS_REGISTER] = coerce_this(vm, regs[<int>THIS_REGISTER])
    return False


cdef inline bint run_check_constructing(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    if unlikely(regs[<int>NEW_TARGET_REGISTER] == UNDEFINED):
        save_position(regs, ip)
        throw_call_without_new(vm, <Function*>regs[<int>FUNCTION_REGISTER])
    return False


cdef inline bint run_create_closure(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    cdef Value value = feedback[ip.CreateClosure.function]
    if unlikely(value == NULL):
        value = <Value>inner_code(vm, frame_of(regs).code, ip.CreateClosure.function)
    acc[0] = <Value>new_closure(vm, <Code*>value, <Scope*>regs[<int>SCOPE_REGISTER])
    regs[ip.CreateClosure.copy] = acc[0]
    return False


cdef inline bint run_create_object(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    acc[0] = <Value>create_literal(vm, <LiteralSite*>&feedback[ip.CreateObject.site], regs + ip.CreateObject.first)
    regs[ip.CreateObject.copy] = acc[0]
    return False


cdef inline bint run_create_array(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    acc[0] = <Value>new_array_from_values(vm, regs + ip.CreateArray.first, ip.CreateArray.count)
    regs[ip.CreateArray.copy] = acc[0]
    return False


cdef inline bint run_clone_array(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    cdef Value value = feedback[ip.CloneArray.values]
    acc[0] = <Value>new_array_from_values(vm, (<Vector*>value).items, (<Vector*>value).capacity)
    regs[ip.CloneArray.copy] = acc[0]
    return False


cdef inline bint run_append_element(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    append_literal_element(vm, <Array*>regs[ip.AppendElement.array], acc[0])
    return False


cdef inline bint run_iterator_open(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    cdef Iteration* iteration = <Iteration*>&regs[ip.IteratorOpen.iteration]
    open_iteration(vm, acc[0], iteration)
    if is_int(iteration.next):
        hints_at(regs, ip)[1] |= RECEIVER_ARRAY
    else:
        hints_at(regs, ip)[1] |= RECEIVER_OTHER
        profile_load(vm, <PropertySite*>&feedback[ip.IteratorOpen.method], acc[0], SYMBOL_iterator)
        profile_load(vm, <PropertySite*>&feedback[ip.IteratorOpen.next], iteration.iterator, NAME_next)
    return False


cdef inline bint run_iterator_close(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    if ip.IteratorClose.quiet:
        close_iteration_quietly(vm, <Iteration*>&regs[ip.IteratorClose.iteration])
    else:
        close_iteration(vm, <Iteration*>&regs[ip.IteratorClose.iteration])
    return False


cdef inline bint run_for_in_prepare(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    acc[0] = <Value>start_enumeration(vm, acc[0])
    regs[ip.ForInPrepare.copy] = acc[0]
    return False


cdef inline void profile_step(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Iteration* iteration
) noexcept nogil:
    cdef Coroutine* generator = <Coroutine*>iteration.iterator
    hints_at(regs, ip)[1] |= RECEIVER_OTHER
    if iteration.next == HOLE:
        return
    profile_callee(vm, &feedback[ip.IteratorStep.method], iteration.next)
    if generator.kind == KIND_GENERATOR and generator.registers != NULL:
        profile_callee(vm, &feedback[ip.IteratorStep.generator], generator.registers.items[<int>FUNCTION_REGISTER])
    else:
        profile_iterator(&hints_at(regs, ip)[2], <Object*>iteration.iterator)


cdef inline bint run_iterator_step(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    cdef Iteration* iteration = <Iteration*>&regs[ip.IteratorStep.iteration]
    cdef Array* array = <Array*>iteration.iterator
    cdef uint32_t count = as_int(iteration.next)
    cdef Value stepped
    if is_int(iteration.next) and count < array.count and array.items[count] != HOLE:
        hints_at(regs, ip)[1] |= RECEIVER_ARRAY
        iteration.next = from_int(count + 1)
        acc[0] = array.items[count]
    else:
        save_position(regs, ip)
        if is_int(iteration.next):
            hints_at(regs, ip)[1] |= RECEIVER_ARRAY
        else:
            profile_step(vm, regs, feedback, ip, iteration)
        if not step_iteration(vm, iteration, &stepped):
            return True
        acc[0] = stepped
    regs[ip.IteratorStep.copy] = acc[0]
    return False


cdef inline bint run_for_in_next(
    Isolate* vm, Value* regs, Value* feedback, Instruction* ip, Value* acc
) except -1 nogil:
    save_position(regs, ip)
    cdef Value value = next_enumerated(vm, <Enumerator*>regs[ip.ForInNext.enumerator])
    if value == HOLE:
        return True
    acc[0] = value
    regs[ip.ForInNext.copy] = acc[0]
    return False
