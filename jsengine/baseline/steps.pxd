"""Steps: the functions that baseline code calls to run one instruction, with all the interpreter's feedback."""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy

from jsengine.bytecode.opcodes_gen cimport Instruction, OP_CALL, OP_CALL0, OP_CONSTRUCT
from jsengine.heap.core_cells_gen cimport Function, Value
from jsengine.interpreter.operations cimport frame_of
from jsengine.objects.isolate cimport Isolate

# Returns the accumulator, or STEP_JUMPED. NULL makes baseline code leave, as interpreter/handover.pxd tells.
ctypedef Value (*InstructionStep)(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil

cdef enum:
    # A direct call writes its arguments past the last frame, within STACK_SLACK.
    MOST_DIRECT_ARGUMENTS = 16

# The operands of a Call0 to Call3, a Call or a Construct, as registers.
cdef struct CallOperands:
    uint32_t callee
    uint32_t receiver  # or new.target
    uint32_t site
    uint32_t count
    uint32_t first  # unless `listed`
    const uint16_t* listed


cdef inline Instruction* instruction_at(Value* regs, uint32_t offset) noexcept nogil:
    return <Instruction*>(frame_of(regs).code.units + offset)


cdef inline CallOperands call_operands(Instruction* ip) noexcept nogil:
    cdef uint16_t* units = <uint16_t*>ip
    cdef uint32_t site, count = ip.opcode - <int>OP_CALL0
    if ip.opcode == OP_CALL or ip.opcode == OP_CONSTRUCT:
        return CallOperands(ip.Call.callee, ip.Call.receiver, ip.Call.site, ip.Call.count, ip.Call.first, NULL)
    cdef const uint16_t* listed = units + 3
    memcpy(&site, listed + count, sizeof(site))
    return CallOperands(ip.Call0.callee, ip.Call0.receiver, site, count, 0, listed)


cdef inline uint32_t argument_register(CallOperands* call, uint32_t index) noexcept nogil:
    return call.listed[index] if call.listed != NULL else call.first + index


# For an opcode that has none, this is a step that leaves the frame to the interpreter.
cdef InstructionStep step_for(int opcode) noexcept nogil
# The start of a Construct: its result is `this`.
cdef Value step_create_this(Isolate* vm, Value acc, Value* regs, uint32_t offset) except NULL nogil
# A call that reached a direct entry which could not take it. `this` and the arguments are in `regs`.
cdef Value enter_indirectly(
    Function* callee, Value new_target, size_t count, Isolate* vm, Value* regs
) except NULL nogil
