"""The commonest case of each instruction that can start a fused one (FUSIONS in tables/opcodes.py).

Each either runs the whole instruction and returns True, or changes nothing and returns False; the instruction's own
handler then takes over. None can throw or allocate.
"""

from libc.stdint cimport INT32_MAX, int32_t, uint16_t

from jsengine.base.platform cimport likely
from jsengine.bytecode.constants_gen cimport RECEIVER_ARRAY, RECEIVER_STRING, THIS_REGISTER
from jsengine.bytecode.opcodes_gen cimport Instruction
from jsengine.heap.core_cells_gen cimport Array, Box, KIND_ARRAY, Scope, String, Value
from jsengine.heap.value cimport HOLE, as_int, from_bool, from_int, has_kind, is_int, is_object, is_string
from jsengine.ic.sites cimport GlobalSite
from jsengine.interpreter.operations cimport has_type, hints_at, hits, scope_slot
from jsengine.objects.lookup cimport ACCESS_CONSTANT, ACCESS_INLINE, CacheEntry, PropertySite


cdef inline bint produce(Value value, Value* regs, uint16_t copy, Value* acc) noexcept nogil:
    acc[0] = regs[copy] = value
    return True


cdef inline bint quick_load_register(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    acc[0] = regs[ip.LoadRegister.source]
    return True


cdef inline bint quick_move(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    regs[ip.Move.destination] = regs[ip.Move.source]
    return True


cdef inline bint quick_load_int(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    return produce(from_int(ip.LoadInt.value), regs, ip.LoadInt.copy, acc)


cdef inline bint quick_load_special(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    return produce(<Value><size_t>ip.LoadSpecial.bits, regs, ip.LoadSpecial.copy, acc)


cdef inline bint quick_load_constant(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    return produce(feedback[ip.LoadConstant.value], regs, ip.LoadConstant.copy, acc)


cdef inline bint quick_load_slot(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    cdef Scope* scope
    return produce(scope_slot(regs, ip, &scope)[0], regs, ip.LoadSlot.copy, acc)


cdef inline bint quick_load_fixed_slot(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    return quick_load_slot(ip, regs, feedback, acc)


cdef inline bint quick_load_global(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    cdef Box* box = (<GlobalSite*>&feedback[ip.LoadGlobal.site]).box
    return likely(box != NULL and box.value != HOLE) and produce(box.value, regs, ip.LoadGlobal.copy, acc)


cdef inline bint quick_get_property(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    cdef Value owner = regs[ip.GetProperty.owner]
    cdef CacheEntry* entry = &(<PropertySite*>&feedback[ip.GetProperty.site]).first
    if not hits(entry, owner):
        return False
    if entry.access == ACCESS_INLINE:
        return produce((<Value*>owner)[entry.offset], regs, ip.GetProperty.copy, acc)
    if likely(entry.access == ACCESS_CONSTANT and entry.guard.intact):
        return produce(entry.target, regs, ip.GetProperty.copy, acc)
    return False


cdef inline bint quick_get_length(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    cdef Value owner = regs[ip.GetLength.owner]
    if has_kind(owner, KIND_ARRAY) and <int32_t>(<Array*>owner).length >= 0:
        hints_at(regs, ip)[1] |= RECEIVER_ARRAY
        return produce(from_int((<Array*>owner).length), regs, ip.GetLength.copy, acc)
    if is_string(owner):
        hints_at(regs, ip)[1] |= RECEIVER_STRING
        return produce(from_int((<String*>owner).length), regs, ip.GetLength.copy, acc)
    return False


cdef inline bint quick_increment(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    cdef Value value = regs[ip.Increment.source]
    if likely(is_int(value) and as_int(value) != INT32_MAX):
        return produce(from_int(as_int(value) + 1), regs, ip.Increment.copy, acc)
    return False


cdef inline bint quick_to_numeric(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    return likely(is_int(acc[0])) and produce(acc[0], regs, ip.ToNumeric.copy, acc)


cdef inline bint quick_test_type(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    return produce(from_bool(has_type(acc[0], ip.TestType.type)), regs, ip.TestType.copy, acc)


cdef inline bint quick_coerce_this(Instruction* ip, Value* regs, Value* feedback, Value* acc) noexcept nogil:
    return likely(is_object(regs[<int>THIS_REGISTER]))
