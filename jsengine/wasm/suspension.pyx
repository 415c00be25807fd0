"""https://webassembly.github.io/js-promise-integration/js-api/

Each call through `promising` has a side stack. Only compiled code and its helpers run there: for an import or an
interrupt, either of which may reach Python, it pauses, and whoever entered it does the errand. If the import is a
Suspending, that one goes on its way instead, and a reaction to the promise enters the stack again.

A paused stack is a root, so one whose promise is never settled lasts as long as the isolate. It counts against the
memory limit: in full while it runs, and for the part in use while it is suspended.
"""

from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport calloc, free

from jsengine.base.limits cimport EXCESS_MEMORY, Limits
from jsengine.base.lock cimport SpinLock, acquire_lock, release_lock
from jsengine.base.platform cimport discard_memory, keep_alive, on_the_stack, stack_pointer, with_registers_spilled
from jsengine.base.system cimport system_page_size
from jsengine.builtins.define cimport require_new, variant_of
from jsengine.heap.collector cimport pause_frames, resume_frames
from jsengine.heap.core_cells_gen cimport External, NativeFunction, Value
from jsengine.heap.heap cimport allocate, ensure_room, new_external, resize_external
from jsengine.heap.owner cimport PausedFrames
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport UNDEFINED, has_kind
from jsengine.heap.wasm_cells_gen cimport (
    KIND_WASM_SUSPENDING, KIND_WASM_SUSPENSION, WasmReference, WasmSuspending, WasmSuspension,
)
from jsengine.objects.intrinsics_gen cimport (
    ROOT_WASM_SUSPENSION, WASM_NAMESPACE, WASM_SUSPENDING_CONSTRUCTOR, WASM_SUSPENDING_PROTOTYPE,
)
from jsengine.objects.isolate cimport (
    Arguments, Isolate, argument, check_recursion, get_root, intrinsic, set_root, store,
)
from jsengine.objects.object cimport is_callable
from jsengine.runtime.errors cimport throw_range_error, throw_type_error, throw_value
from jsengine.runtime.execution.promise cimport (
    new_anonymous_function, promise_then, reject_with_exception, resolve_promise, run_async_builtin, to_promise,
)
from jsengine.runtime.execution.side_stack cimport (
    SideStack, free_side_stack, new_side_stack, pause_side_stack, resume_side_stack,
)
from jsengine.runtime.operations.calls cimport create_from_constructor
from jsengine.runtime.stack_trace cimport WasmCall
from jsengine.wasm.calls cimport (
    call_wasm, deliver_results, exported_reference, from_wasm_word, invoke_import, to_wasm_word,
)
from jsengine.wasm.interfaces cimport define_wasm_interface, define_wasm_operation
from jsengine.wasm.types cimport member_type

cdef enum:
    STACK_BYTES = 1 << 20
    # For the frames that check no bound, and what a stack takes besides its frames.
    SPARE_BYTES = 32 << 10

cdef enum Reaction:
    FULFILLMENT
    REJECTION

cdef struct Strand:
    SideStack* stack
    Arguments* arguments  # until it starts
    # The errand: an import, or an interrupt if that is NULL.
    WasmReference* callee
    uint64_t* words
    bint has_failed
    char* top
    # Its calls into WebAssembly, which join the isolate's list while it is not suspended.
    WasmCall* innermost
    WasmCall* outside

cdef SpinLock spare_lock
cdef SideStack* spare_stack


cdef SideStack* exchange_spare(SideStack* stack) noexcept nogil:
    global spare_stack
    acquire_lock(&spare_lock)
    spare_stack, stack = stack, spare_stack
    release_lock(&spare_lock)
    return stack


cdef void give_back_stack(Strand* strand) noexcept nogil:
    cdef SideStack* stack = strand.stack
    strand.stack = NULL
    if stack != NULL and stack.work == NULL:
        stack = exchange_spare(stack)
    if stack != NULL:
        free_side_stack(stack)


cdef void release_strand(void* strand) noexcept nogil:
    give_back_stack(<Strand*>strand)
    free(strand)


cdef inline Strand* strand_of(WasmSuspension* suspension) noexcept nogil:
    return <Strand*>suspension.strand.data


# On the side stack

cdef void run_promised(Isolate* vm, void* data) noexcept nogil:
    cdef WasmSuspension* suspension = <WasmSuspension*>get_root(vm, ROOT_WASM_SUSPENSION)
    cdef Strand* strand = <Strand*>data
    cdef Value result = NULL
    vm.heap.limits.stack_bound = strand.stack.base - <int>(STACK_BYTES - SPARE_BYTES)
    try:
        result = call_wasm(vm, strand.callee, strand.arguments)
    finally:
        store(vm, suspension, &suspension.result, result)
        return


cdef int call_import_outside(Isolate* vm, WasmReference* callee, uint64_t* words) except -1 nogil:
    cdef Strand* strand = strand_of(<WasmSuspension*>get_root(vm, ROOT_WASM_SUSPENSION))
    strand.callee, strand.words, strand.top = callee, words, stack_pointer()
    pause_side_stack(strand.stack)
    return -1 if strand.has_failed else 0


cdef int interrupt_outside(Limits* limits) except -1 nogil:
    return call_import_outside(<Isolate*>limits, NULL, NULL)


# Outside it

cdef void enter_strand(void* data) noexcept nogil:
    cdef SideStack* stack = strand_of(<WasmSuspension*>data).stack
    cdef Isolate* vm = stack.vm
    cdef Limits own = vm.heap.limits
    cdef PausedFrames frames
    pause_frames(&vm.heap, &frames, stack_pointer())
    vm.heap.limits.interrupt = interrupt_outside
    set_root(vm, ROOT_WASM_SUSPENSION, data)
    resume_side_stack(stack)
    set_root(vm, ROOT_WASM_SUSPENSION, NULL)
    vm.heap.limits.interrupt, vm.heap.limits.stack_bound = own.interrupt, own.stack_bound
    resume_frames(&vm.heap, &frames)


cdef void suspend(Isolate* vm, WasmSuspension* suspension, Promise* awaited) noexcept nogil:
    cdef Strand* strand = strand_of(suspension)
    cdef NativeFunction* fulfilled = new_anonymous_function(vm, resume, 1, 1)
    cdef NativeFunction* rejected = new_anonymous_function(vm, resume, 1, 1)
    cdef size_t bottom = <size_t>(strand.stack.base - <int>STACK_BYTES) & -system_page_size()
    cdef size_t in_use = <size_t>(strand.top - <int>(SPARE_BYTES // 2)) & -system_page_size()
    fulfilled.variant, rejected.variant = FULFILLMENT, REJECTION
    fulfilled.captures[0] = rejected.captures[0] = <Value>suspension
    promise_then(vm, awaited, <Value>fulfilled, <Value>rejected, NULL)
    strand.innermost, vm.wasm_call = <WasmCall*>vm.wasm_call, strand.outside
    if bottom < in_use:
        discard_memory(<void*>bottom, in_use - bottom)
    resize_external(&vm.heap, suspension.strand, strand.stack.base - strand.top + SPARE_BYTES)


cdef void rejoin(Isolate* vm, WasmSuspension* suspension) noexcept nogil:
    cdef Strand* strand = strand_of(suspension)
    cdef WasmCall* call = strand.innermost
    while call.outer != strand.outside:
        call.caller, call = vm.frame, call.outer
    call.caller, call.outer = vm.frame, <WasmCall*>vm.wasm_call
    strand.outside, vm.wasm_call = call.outer, strand.innermost
    resize_external(&vm.heap, suspension.strand, STACK_BYTES)


cdef bint run_errand(Isolate* vm, WasmSuspension* suspension) except -1 nogil:
    """True if the stack is now suspended."""
    cdef Strand* strand = strand_of(suspension)
    cdef WasmReference* callee = strand.callee
    if callee == NULL:
        vm.heap.limits.interrupt(&vm.heap.limits)
    elif has_kind(callee.imported, KIND_WASM_SUSPENDING):
        suspend(vm, suspension, to_promise(vm, invoke_import(vm, callee, strand.words)))
        return True
    else:
        deliver_results(vm, callee, invoke_import(vm, callee, strand.words), strand.words)
    return False


cdef bint try_errand(Isolate* vm, WasmSuspension* suspension) noexcept nogil:
    cdef int outcome = -1
    try:
        outcome = run_errand(vm, suspension)
    finally:
        strand_of(suspension).has_failed = outcome < 0
        return outcome > 0


cdef int drive(Isolate* vm, WasmSuspension* suspension) except -1 nogil:
    """Runs the stack until it is suspended, or has ended and so settles its promise."""
    cdef Strand* strand = strand_of(suspension)
    while True:
        with_registers_spilled(enter_strand, suspension)
        if strand.stack.work == NULL:
            break
        if try_errand(vm, suspension):
            return 0
    give_back_stack(strand)
    resize_external(&vm.heap, suspension.strand, 0)
    if suspension.result == NULL:
        return reject_with_exception(vm, <Promise*>suspension.promise)
    return resolve_promise(vm, <Promise*>suspension.promise, suspension.result)


cdef bint try_delivering(Isolate* vm, Strand* strand, Value value, int reaction) noexcept nogil:
    cdef int outcome = -1
    try:
        if reaction == REJECTION:
            throw_value(vm, value)
        outcome = deliver_results(vm, strand.callee, value, strand.words)
    finally:
        return outcome == 0


cdef Value resume(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmSuspension* suspension = <WasmSuspension*>(<NativeFunction*>args.callee).captures[0]
    cdef Strand* strand = strand_of(suspension)
    rejoin(vm, suspension)
    strand.has_failed = not try_delivering(vm, strand, argument(args, 0), variant_of(args))
    drive(vm, suspension)
    return UNDEFINED


cdef WasmSuspension* new_suspension(Isolate* vm, Promise* promise) except NULL nogil:
    ensure_room(&vm.heap, STACK_BYTES)
    cdef Strand* strand = <Strand*>calloc(1, sizeof(Strand))
    if strand == NULL:
        vm.heap.limits.exceed(&vm.heap.limits, EXCESS_MEMORY)
    cdef External* owner = new_external(&vm.heap, strand, release_strand, 0)
    strand.stack = exchange_spare(NULL)
    if strand.stack == NULL:
        strand.stack = new_side_stack()
    if strand.stack == NULL:
        throw_range_error(vm, "WebAssembly.promising(): could not allocate a stack")
    resize_external(&vm.heap, owner, STACK_BYTES)
    strand.stack.vm, strand.stack.work, strand.stack.detail = vm, run_promised, strand
    strand.outside = <WasmCall*>vm.wasm_call
    cdef WasmSuspension* suspension = <WasmSuspension*>allocate(&vm.heap, KIND_WASM_SUSPENSION, sizeof(WasmSuspension))
    suspension.strand, suspension.promise, suspension.result = owner, <Value>promise, NULL
    return suspension


cdef int start_promised(Isolate* vm, Arguments* args, Promise* promise) except -1 nogil:
    cdef WasmReference* callee = <WasmReference*>(<NativeFunction*>args.callee).captures[0]
    cdef uint32_t index, count = callee.type.parameter_count
    cdef Value* values = <Value*>on_the_stack((count + 1) * sizeof(Value))
    cdef uint64_t word = 0
    check_recursion(vm)
    # Converting an argument may run a script, and converting the outcome again cannot.
    for index in range(count):
        to_wasm_word(vm, argument(args, index), member_type(callee.type, index), &word)
        values[index] = from_wasm_word(vm, word, member_type(callee.type, index))
    cdef Arguments converted = Arguments(NULL, UNDEFINED, UNDEFINED, values, count)
    cdef WasmSuspension* suspension = new_suspension(vm, promise)
    strand_of(suspension).callee, strand_of(suspension).arguments = callee, &converted
    drive(vm, suspension)
    keep_alive(callee)
    return 0


cdef Value call_promised(Isolate* vm, Arguments* args) except NULL nogil:
    return run_async_builtin(vm, args, start_promised)


cdef Value promising(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmReference* callee = exported_reference(argument(args, 0))
    if callee == NULL:
        throw_type_error(vm, "WebAssembly.promising(): Argument 0 must be a function exported from WebAssembly")
    cdef NativeFunction* function = new_anonymous_function(vm, call_promised, callee.type.parameter_count, 1)
    function.captures[0] = <Value>callee
    return <Value>function


cdef Value construct_suspending(Isolate* vm, Arguments* args) except NULL nogil:
    require_new(vm, args)
    if not is_callable(argument(args, 0)):
        throw_type_error(vm, "WebAssembly.Suspending(): Argument 0 must be a function")
    cdef WasmSuspending* made = <WasmSuspending*>create_from_constructor(
        vm, args.new_target, KIND_WASM_SUSPENDING, WASM_SUSPENDING_PROTOTYPE
    )
    made.function = args.values[0]
    return <Value>made


cdef void define_suspension_interfaces(Isolate* vm) noexcept nogil:
    define_wasm_operation(vm, intrinsic(vm, WASM_NAMESPACE), "promising", promising, 1)
    define_wasm_interface(vm, WASM_SUSPENDING_CONSTRUCTOR, "WebAssembly.Suspending", construct_suspending, 1)
