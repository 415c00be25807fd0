# jsengine: python
"""What an isolate has made of a function."""

from libc.stdlib cimport free

from jsengine.api.entry cimport ContextState, Operation, perform
from jsengine.api.values.handles cimport Handle, JSFunction, object_handle
from jsengine.api.values.outbound cimport python_text
from jsengine.backend.workspace cimport free_workspace
from jsengine.baseline.compiler cimport observe_baseline_code
from jsengine.bytecode.format cimport FunctionTemplate, template_display_name, template_source
from jsengine.heap.compiled_cells_gen cimport HotSpot
from jsengine.heap.core_cells_gen cimport (
    Cell, Code, Function, KIND_CODE, KIND_FUNCTION, KIND_SHAPE, Object, Shape, String, Value,
)
from jsengine.heap.value cimport has_kind, is_object, is_string
from jsengine.inspector.heap_reader cimport (
    callable_name, cell_addresses, constructor_name, describe_shape, new_heap_reader,
)
from jsengine.interpreter.frames cimport prepare_code
from jsengine.jit.deoptimizer cimport deoptimize
from jsengine.jit.graph.tables_gen cimport RUNTIME_FUNCTIONS
from jsengine.jit.pipeline cimport Compilation, STAGE_BUILT, STAGE_MACHINE_CODE, STAGE_OPTIMIZED, Stage, run_compilation
from jsengine.jit.policy cimport observe_optimized_code, request_for_listing
from jsengine.jit.request cimport RequestHeader
from jsengine.jit.spots cimport AT_ENTRY
from jsengine.jit.tiering cimport optimize_now, tier_name
from jsengine.objects.function cimport new_closure, new_code
from jsengine.objects.isolate cimport Isolate, handle_value
from jsengine.objects.object cimport is_callable
from jsengine.objects.shape cimport MAX_SHARED_PROPERTIES
from jsengine.objects.string cimport text_of
from jsengine.wasm.stack_frames cimport WasmPiece
from jsengine.wasm.tiers cimport observe_wasm_code

import json
from operator import itemgetter

from jsengine.api.errors import Error
from jsengine.backend import perf_map
from jsengine.inspector.disassembler import disassemble_template
from jsengine.tables.layouts import kinds

cdef enum:
    LONGEST_NAMED_STRING = 60

KIND_NAMES = {number: f"<{name.lower().replace('_', ' ')}>" for name, (number, _) in kinds().items()}


cdef Function* script_function(Isolate* vm, object handle) except NULL:
    cdef Value value = handle_value(vm, (<Handle>handle).handle)
    if not has_kind(value, KIND_FUNCTION):
        raise TypeError("Only a function written in JavaScript has bytecode and a tier")
    return <Function*>value


cdef object on_function(object function, Operation operation, void* data=NULL):
    if not isinstance(function, JSFunction):
        raise TypeError(f"Expected a JSFunction, not {type(function).__name__}")
    return perform((<Handle>function).context, operation, function, data, NULL)


cdef object list_bytecode(ContextState context, Isolate* vm, object function, void* unused):
    return disassemble_template(<size_t>script_function(vm, function).code.template)


cdef object read_tier(ContextState context, Isolate* vm, object function, void* unused):
    return tier_name(script_function(vm, function)).decode()


cdef object compile_now(ContextState context, Isolate* vm, object function, void* unused):
    return optimize_now(vm, script_function(vm, function))


cdef object read_feedback_of(ContextState context, Isolate* vm, object function, void* unused):
    cdef Code* code = script_function(vm, function).code
    # Preparing its own Code would change the function's tier.
    if code.feedback == NULL:
        code = new_code(vm, <FunctionTemplate*>code.template, code.unit)
        prepare_code(vm, code)
    return [site.as_dict() for site in new_heap_reader(vm).sites(code, False)]


cdef str name_cell(Isolate* vm, Value cell):
    if has_kind(cell, KIND_SHAPE):
        shape = describe_shape(vm, <Shape*>cell, MAX_SHARED_PROPERTIES)
        return f"<shape {shape.summary()}>"
    if has_kind(cell, KIND_CODE):
        return f"<code {callable_name(vm, cell)}>"
    if is_callable(cell):
        return f"<function {callable_name(vm, cell)}>"
    if is_object(cell):
        constructor = constructor_name(vm, (<Object*>cell).shape.prototype)
        return f"<object {constructor}>"
    if is_string(cell) and (<String*>cell).data != NULL and (<String*>cell).length <= LONGEST_NAMED_STRING:
        return json.dumps(python_text(text_of(<String*>cell)))
    return KIND_NAMES[(<Cell*>cell).kind]


cdef dict name_cells(Isolate* vm, RequestHeader* request):
    cdef size_t index
    names = {<size_t>request.unit: "<this code>"}
    for index in range(request.table.capacity):
        names[<size_t>request.table.items[index]] = " ".join(name_cell(vm, request.table.items[index]).splitlines())
    return names


cdef dict name_runtime_functions():
    names = {<size_t>each.address: each.name.decode() for each in RUNTIME_FUNCTIONS}
    return names | {<size_t>deoptimize: "deoptimize"}


cdef object list_stage(ContextState context, Isolate* vm, object function, void* stage):
    cdef Function* target = script_function(vm, function)
    cdef Compilation work
    cdef size_t size
    prepare_code(vm, target.code)
    cdef char* request = request_for_listing(vm, target, &size)
    try:
        if not run_compilation(&work, request, size, <Stage><size_t>stage):
            raise Error(f"The optimizer leaves this function to the interpreter: {work.space.refusal.decode()}")
        names = name_cells(vm, <RequestHeader*>request) | name_runtime_functions()
        return work.text.data[:work.text.size].decode(), work.inner_text.data[:work.inner_text.size].decode(), names
    finally:
        free_workspace(&work.space)
        free(request)


def optimizer_listing(function, stage):
    """The text of a stage of compiling it, that of its bulk loops, and a name for each address in them."""
    stages = {"built": STAGE_BUILT, "optimized": STAGE_OPTIMIZED, "llvm": STAGE_MACHINE_CODE}
    return on_function(function, list_stage, <void*><size_t>stages[stage])


def bytecode(function):
    """A listing of the function's bytecode."""
    return on_function(function, list_bytecode)


def feedback(function):
    """A dict for each load, store, call and operator, with its position and what it has seen."""
    return on_function(function, read_feedback_of)


def tier(function):
    """What runs the function: "lazy" until its first call, then "interpreted", "baseline" or "optimized"."""
    return on_function(function, read_tier)


def optimize(function):
    """Compiles the function with its feedback so far, and waits. False if it cannot be, as with `jit=False`."""
    return on_function(function, compile_now)


cdef void name_baseline_code(Code* code, char* start, size_t size) noexcept with gil:
    name = python_text(template_display_name(<FunctionTemplate*>code.template))
    perf_map.name_code(<size_t>start, size, f"baseline:{name or '<anonymous>'}")


cdef void name_optimized_code(HotSpot* spot, char* start, size_t size) noexcept with gil:
    name = python_text(template_display_name(<FunctionTemplate*>spot.code.template)) or "<anonymous>"
    perf_map.name_code(<size_t>start, size, f"js:{name}" if spot.offset == AT_ENTRY else f"js:{name}@{spot.offset}")


cdef void name_wasm_code(const char* tier, WasmPiece* piece) noexcept with gil:
    perf_map.name_code(<size_t>piece.start, piece.size, f"{tier.decode()}:function[{piece.function}]")


def write_perf_map():
    """From now on, names each piece of code that this process compiles for Linux's perf. Gives the map's path."""
    observe_baseline_code(name_baseline_code)
    observe_optimized_code(name_optimized_code)
    observe_wasm_code(name_wasm_code)
    return perf_map.open_map()


cdef object find_functions(ContextState context, Isolate* vm, object filenames, void* unused):
    cdef Code* code
    cdef Function* closure
    cdef FunctionTemplate* template
    closures = {<size_t>(<Function*><size_t>each).code: each for each in cell_addresses(vm, KIND_FUNCTION)}
    found = []
    for address in cell_addresses(vm, KIND_CODE):
        code = <Code*><size_t>address
        template = <FunctionTemplate*>code.template
        if python_text(template_source(template).filename) not in filenames:
            continue
        closure = <Function*><size_t>closures.get(address, 0)
        if closure == NULL:
            closure = new_closure(vm, code, NULL)
        found.append((template.start, callable_name(vm, <Value>code), object_handle(context, vm, <Object*>closure)))
    return [(name, handle) for _, name, handle in sorted(found, key=itemgetter(0))]


def functions_of(ContextState context not None, filenames):
    """The name and a closure of each function that has been made from those files.

    Where every closure has died, the one given has no scope: it is for listings, and must never be called.
    """
    return perform(context, find_functions, filenames, NULL, NULL)
