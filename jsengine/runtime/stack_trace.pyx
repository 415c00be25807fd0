"""Walks the chain of frames. Capturing only copies them; text is made when someone reads `stack`."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, ascii_text, text_at
from jsengine.bytecode.constants_gen cimport FUNCTION_REGISTER, THIS_REGISTER
from jsengine.bytecode.format cimport FunctionTemplate, template_culprit_at
from jsengine.heap.core_cells_gen cimport Coroutine, Function, KIND_FUNCTION, Key, String, Value, Vector
from jsengine.heap.value cimport FALSE, HOLE, TRUE, UNDEFINED, as_double, from_int, has_kind, is_number, is_string
from jsengine.objects.hooks cimport hooks
from jsengine.objects.intrinsics_gen cimport ERROR_CONSTRUCTOR
from jsengine.objects.isolate cimport Frame, Isolate, intrinsic
from jsengine.objects.names_gen cimport NAME_stackTraceLimit
from jsengine.objects.string cimport new_string
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, ordinary_get_own_property
from jsengine.runtime.errors cimport format_message, throw_type_error
from jsengine.runtime.execution.coroutine cimport AwaiterWalk, next_awaiter, start_awaiter_walk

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


cdef inline void walk_into(StackWalk* walk, WasmCall* call) noexcept nogil:
    walk.call = call
    walk.record = call.exit if call != NULL else NULL


cdef inline bint next_frame(Isolate* vm, StackWalk* walk, CapturedFrame* frame) noexcept nogil:
    while unlikely(walk.call != NULL) and walk.call.caller == walk.frame:
        if walk.record != NULL and (<NextWasmFrame>hooks.next_wasm_frame)(vm, walk, frame):
            return True
        walk_into(walk, walk.call.outer)
    if walk.frame == NULL:
        return False
    frame[0] = capture_frame(walk.frame.registers, current_offset(walk.frame), FALSE)
    walk.frame = walk.frame.caller
    return True


cdef StackWalk start_walk(Isolate* vm, Value above) noexcept nogil:
    cdef StackWalk walk = StackWalk(vm.frame, NULL, NULL, 0)
    walk_into(&walk, <WasmCall*>vm.wasm_call)
    # A native function has no frame, and is only ever asked about while it is the innermost call.
    cdef bint is_found = above == NULL or not has_kind(above, KIND_FUNCTION)
    while not is_found:
        while walk.call != NULL and walk.call.caller == walk.frame:
            walk_into(&walk, walk.call.outer)
        if walk.frame == NULL:
            break
        is_found = walk.frame.registers[<int>FUNCTION_REGISTER] == above
        walk.frame = walk.frame.caller
    return walk


cdef Vector* capture_stack(Isolate* vm, Value above) noexcept nogil:
    cdef size_t index, count = 0, limit = stack_trace_limit(vm)
    cdef StackWalk filling = start_walk(vm, above), counting = filling
    cdef CapturedFrame counted
    while count < limit and next_frame(vm, &counting, &counted):
        count += 1
    cdef size_t running = count
    cdef AwaiterWalk walk = start_awaiter_walk(vm)
    while count < limit and next_awaiter(&walk) != NULL:
        count += 1
    cdef Vector* captured = new_vector(vm, count * sizeof(CapturedFrame) // sizeof(Value), UNDEFINED)
    cdef CapturedFrame* frames = <CapturedFrame*>captured.items
    cdef Coroutine* awaiter
    for index in range(running):
        next_frame(vm, &filling, &frames[index])
    walk = start_awaiter_walk(vm)
    for index in range(running, count):
        awaiter = next_awaiter(&walk)
        frames[index] = capture_frame(awaiter.registers.items, awaiter.offset - 1, TRUE)
    return captured


cdef Text running_culprit(Isolate* vm, bint callee) noexcept nogil:
    if vm.frame == NULL:
        return ascii_text("")
    return template_culprit_at(<FunctionTemplate*>vm.frame.code.template, current_offset(vm.frame), callee)


cdef Value throw_nullish_base(Isolate* vm, Value base, Key key) except NULL nogil:
    cdef Text culprit = running_culprit(vm, False)
    if culprit.length == 0:
        return throw_type_error(vm, "Cannot read properties of %v (reading '%k')", base, key)
    # A pattern is its own culprit where no expression gave its value.
    cdef Value named = base if text_at(culprit, 0) == c'{' else <Value>new_string(vm, culprit)
    cdef String* reason = format_message(vm, "'%v' as it is %v.", named, base)
    return throw_type_error(vm, "Cannot destructure property '%k' of %t", key, reason)


cdef String* describe_culprit(Isolate* vm, Value value, bint callee) except NULL nogil:
    cdef Text text = running_culprit(vm, callee)
    if text.length:
        return new_string(vm, text)
    return format_message(vm, '"%v"' if is_string(value) else "%v", value, NULL)
