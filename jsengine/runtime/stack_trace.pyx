"""Walks the chain of frames. Capturing only copies them; text is made when someone reads `stack`."""

from libc.stdint cimport uint32_t

from jsengine.base.text cimport Text
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, THIS_REGISTER
from jsengine.bytecode.format cimport FunctionTemplate, template_culprit_at
from jsengine.heap.core_cells_gen cimport Coroutine, Function, KIND_FUNCTION, String, Value, Vector
from jsengine.heap.value cimport FALSE, HOLE, TRUE, UNDEFINED, as_double, from_int, has_kind, is_number, is_string
from jsengine.objects.intrinsics_gen cimport ERROR_CONSTRUCTOR
from jsengine.objects.isolate cimport Frame, Isolate, intrinsic
from jsengine.objects.names_gen cimport NAME_stackTraceLimit
from jsengine.objects.string cimport new_string
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.coroutine cimport AwaiterWalk, next_awaiter, start_awaiter_walk
from jsengine.runtime.errors cimport format_message
from jsengine.runtime.internal_methods cimport Descriptor, ordinary_get_own_property

cdef enum:
    MOST_CAPTURED_FRAMES = 10000


cdef size_t stack_trace_limit(Isolate* vm) noexcept nogil:
    cdef Descriptor limit
    if not ordinary_get_own_property(vm, intrinsic(vm, ERROR_CONSTRUCTOR), NAME_stackTraceLimit, &limit):
        return 0
    if limit.value == NULL or not is_number(limit.value) or not as_double(limit.value) > 0:
        return 0
    return <size_t>min(as_double(limit.value), <double>MOST_CAPTURED_FRAMES)


cdef inline uint32_t current_offset(Frame* frame) noexcept nogil:
    return max(frame.pc - frame.code.units, 1) - 1


cdef CapturedFrame capture_frame(Value* registers, uint32_t offset, Value is_awaiting) noexcept nogil:
    cdef Value this = registers[<int>THIS_REGISTER]
    if this == HOLE:
        this = UNDEFINED
    return CapturedFrame(<Function*>registers[<int>FUNCTION_REGISTER], this, from_int(offset), is_awaiting)


cdef Vector* capture_stack(Isolate* vm, Value above) noexcept nogil:
    cdef Frame* first = vm.frame
    # A native function has no frame, and is only ever asked about while it is the innermost call.
    if above != NULL and has_kind(above, KIND_FUNCTION):
        while first != NULL and first.registers[<int>FUNCTION_REGISTER] != above:
            first = first.caller
        first = first.caller if first != NULL else NULL
    cdef size_t index, count = 0, limit = stack_trace_limit(vm)
    cdef Frame* frame = first
    while frame != NULL and count < limit:
        frame = frame.caller
        count += 1
    cdef size_t running = count
    cdef AwaiterWalk walk = start_awaiter_walk(vm)
    while count < limit and next_awaiter(&walk) != NULL:
        count += 1
    cdef Vector* captured = new_vector(vm, count * sizeof(CapturedFrame) // sizeof(Value), UNDEFINED)
    cdef CapturedFrame* frames = <CapturedFrame*>captured.items
    cdef Coroutine* awaiter
    frame = first
    for index in range(running):
        frames[index] = capture_frame(frame.registers, current_offset(frame), FALSE)
        frame = frame.caller
    walk = start_awaiter_walk(vm)
    for index in range(running, count):
        awaiter = next_awaiter(&walk)
        frames[index] = capture_frame(awaiter.registers.items, awaiter.offset - 1, TRUE)
    return captured


cdef String* describe_culprit(Isolate* vm, Value value, bint callee) except NULL nogil:
    cdef Text text
    if vm.frame != NULL:
        text = template_culprit_at(<FunctionTemplate*>vm.frame.code.template, current_offset(vm.frame), callee)
        if text.length:
            return new_string(vm, text)
    return format_message(vm, '"%v"' if is_string(value) else "%v", value, NULL)
