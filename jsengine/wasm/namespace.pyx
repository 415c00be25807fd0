"""The namespace, Module and Instance: https://webassembly.github.io/spec/js-api/#webassembly-namespace

The functions that give promises do their work on the calling thread: compiling a module only validates it.
"""

from libc.stdint cimport uint32_t
from libc.string cimport memcpy

from jsengine.base.platform cimport keep_alive
from jsengine.builtins.define cimport define_intrinsic_object, define_value, require_new, require_this
from jsengine.builtins.fundamental.error cimport define_native_error
from jsengine.heap.core_cells_gen cimport (
    Array, ArrayBuffer, KIND_DATA_VIEW, KIND_TYPED_ARRAY, Key, NativeFunction, Object, String, TypedArray, Value,
)
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport FALSE, TRUE, UNDEFINED, has_kind, is_nullish, is_object
from jsengine.heap.wasm_cells_gen cimport KIND_WASM_INSTANCE, KIND_WASM_MODULE, WasmContext, WasmInstance, WasmModule
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport EMPTY_STRING, ascii_key
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport (
    WASM_COMPILE_ERROR_CONSTRUCTOR, WASM_COMPILE_ERROR_PROTOTYPE, WASM_INSTANCE_CONSTRUCTOR, WASM_INSTANCE_PROTOTYPE,
    WASM_LINK_ERROR_CONSTRUCTOR, WASM_MODULE_CONSTRUCTOR, WASM_MODULE_PROTOTYPE, WASM_NAMESPACE,
    WASM_RUNTIME_ERROR_CONSTRUCTOR, WASM_SUSPEND_ERROR_CONSTRUCTOR,
)
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, intrinsic, poll_isolate
from jsengine.objects.object cimport change_prototype, new_plain_object
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.objects.string cimport string_equals
from jsengine.runtime.behaviours.typed_array cimport typed_array_byte_length, typed_array_data
from jsengine.runtime.data.array_buffer cimport array_buffer_length, is_any_array_buffer, new_array_buffer
from jsengine.runtime.errors cimport catch_exception, throw_type_error, throw_value
from jsengine.runtime.execution.promise cimport (
    fulfill_promise, new_promise, promise_then, reject_with_exception, resolve_promise,
)
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.properties cimport create_data_property
from jsengine.wasm.decoder cimport WasmOptions, decode_module
from jsengine.wasm.exceptions cimport define_exception_interfaces
from jsengine.wasm.instantiation cimport link_wasm_imports, start_wasm_instance, wasm_name
from jsengine.wasm.interfaces cimport (
    define_store_interfaces, define_wasm_attribute, define_wasm_interface, define_wasm_operation, option, to_sequence,
)
from jsengine.wasm.module cimport WasmCustomSection, WasmLink, decoded_module
from jsengine.wasm.streaming cimport define_streaming
from jsengine.wasm.suspension cimport define_suspension_interfaces

cdef const char** KIND_NAMES = ["function", "table", "memory", "global", "tag"]


cdef int read_options(Isolate* vm, Value given, WasmOptions* options) except -1 nogil:
    cdef Value builtins = option(vm, given, "builtins")
    cdef Array* names = new_array(vm) if builtins == UNDEFINED else to_sequence(vm, builtins, "The builtins")
    cdef uint32_t index
    options[0] = WasmOptions(False, NULL)
    for index in range(names.count):
        options.has_builtins |= string_equals(
            vm, to_string(vm, names.items[index]), <String*>ascii_key(vm, "js-string")
        )
    cdef Value constants = option(vm, given, "importedStringConstants")
    if not is_nullish(constants):
        options.string_module = to_string(vm, constants)
    return 0


cdef WasmModule* compile_source_bytes(Isolate* vm, Value source, Value given) except NULL nogil:
    cdef WasmOptions options
    read_options(vm, given, &options)
    cdef TypedArray* view = <TypedArray*>source
    cdef ArrayBuffer* buffer = <ArrayBuffer*>source
    cdef WasmModule* module
    if has_kind(source, KIND_TYPED_ARRAY) or has_kind(source, KIND_DATA_VIEW):
        module = decode_module(vm, typed_array_data(view), typed_array_byte_length(view), options)
    elif is_any_array_buffer(source):
        module = decode_module(vm, buffer.data, array_buffer_length(buffer), options)
    else:
        throw_type_error(vm, "WebAssembly: Argument 0 must be a buffer source")
    keep_alive(source)
    return module


cdef WasmModule* require_module(Isolate* vm, Value value) except NULL nogil:
    if not has_kind(value, KIND_WASM_MODULE):
        throw_type_error(vm, "WebAssembly: Argument 0 must be a WebAssembly.Module")
    return <WasmModule*>value


cdef int put(Isolate* vm, Object* holder, const char* name, void* value) except -1 nogil:
    return create_data_property(vm, holder, ascii_key(vm, name), <Value>value)


# Module

cdef Value construct_module(Isolate* vm, Arguments* args) except NULL nogil:
    require_new(vm, args)
    cdef Object* module = <Object*>compile_source_bytes(vm, argument(args, 0), argument(args, 1))
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_MODULE_PROTOTYPE)
    if prototype != module.shape.prototype:
        change_prototype(vm, module, prototype)
    return <Value>module


cdef Value describe_links(Isolate* vm, WasmModule* module, WasmLink* links, uint32_t count) except NULL nogil:
    cdef Array* descriptions = new_array(vm)
    cdef Object* description
    cdef uint32_t index
    for index in range(count):
        if links[index].is_provided:
            continue
        description = new_plain_object(vm)
        if links[index].module.data != NULL:
            put(vm, description, "module", wasm_name(vm, links[index].module))
        put(vm, description, "name", wasm_name(vm, links[index].name))
        put(vm, description, "kind", ascii_key(vm, KIND_NAMES[<int>links[index].kind]))
        array_push(vm, descriptions, <Value>description)
        poll_isolate(vm, 1)
    keep_alive(module)
    return <Value>descriptions


cdef Value module_imports(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmModule* module = require_module(vm, argument(args, 0))
    return describe_links(vm, module, decoded_module(module).imports, decoded_module(module).import_count)


cdef Value module_exports(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmModule* module = require_module(vm, argument(args, 0))
    return describe_links(vm, module, decoded_module(module).exports, decoded_module(module).export_count)


cdef Value module_custom_sections(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmModule* module = require_module(vm, argument(args, 0))
    if args.count < 2:
        throw_type_error(vm, "WebAssembly.Module.customSections(): Argument 1 is required")
    cdef String* name = to_string(vm, args.values[1])
    cdef Array* found = new_array(vm)
    cdef WasmCustomSection* section = decoded_module(module).custom_sections
    cdef ArrayBuffer* copy
    while section != NULL:
        if string_equals(vm, name, wasm_name(vm, section.name)):
            copy = new_array_buffer(vm, section.contents.size)
            memcpy(copy.data, section.contents.data, section.contents.size)
            array_push(vm, found, <Value>copy)
        section = section.next
        poll_isolate(vm, 1)
    keep_alive(module)
    return <Value>found


# Instance

cdef Value construct_instance(Isolate* vm, Arguments* args) except NULL nogil:
    require_new(vm, args)
    cdef WasmModule* module = require_module(vm, argument(args, 0))
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, WASM_INSTANCE_PROTOTYPE)
    return <Value>start_wasm_instance(vm, link_wasm_imports(vm, module, argument(args, 1)), prototype)


cdef Value instance_exports(Isolate* vm, Arguments* args) except NULL nogil:
    return <Value>(<WasmInstance*>require_this(vm, args, KIND_WASM_INSTANCE)).exports


# The namespace

cdef Value attempt(Isolate* vm, Entry work, Arguments* args) noexcept nogil:
    """NULL if it threw."""
    cdef Value result = NULL
    try:
        result = work(vm, args)
    finally:
        return result


cdef Value promise_of(Isolate* vm, Entry work, Arguments* args) except NULL nogil:
    cdef Promise* promise = new_promise(vm)
    cdef Value result = attempt(vm, work, args)
    if result == NULL:
        reject_with_exception(vm, promise)
    else:
        resolve_promise(vm, promise, result)
    return <Value>promise


cdef Value compile_argument(Isolate* vm, Arguments* args) except NULL nogil:
    return <Value>compile_source_bytes(vm, argument(args, 0), argument(args, 1))


cdef Value validate(Isolate* vm, Arguments* args) except NULL nogil:
    if attempt(vm, compile_argument, args) != NULL:
        return TRUE
    cdef Value error = catch_exception(vm)
    if not is_object(error) or (<Object*>error).shape.prototype != intrinsic(vm, WASM_COMPILE_ERROR_PROTOTYPE):
        throw_value(vm, error)
    return FALSE


cdef Value compile(Isolate* vm, Arguments* args) except NULL nogil:
    return promise_of(vm, compile_argument, args)


cdef Value later(Isolate* vm, Entry work, void* first, void* second) except NULL nogil:
    """A promise of what `work` gives in a job, with these two as its captures."""
    cdef NativeFunction* function = new_native_function(vm, work, <Key>EMPTY_STRING, 0, 2)
    function.captures[0], function.captures[1] = <Value>first, <Value>second
    cdef Promise* now = new_promise(vm)
    cdef Promise* outcome = new_promise(vm)
    fulfill_promise(vm, now, UNDEFINED)
    promise_then(vm, now, <Value>function, UNDEFINED, <Value>outcome)
    return <Value>outcome


cdef Value start_linked(Isolate* vm, Arguments* args) except NULL nogil:
    cdef WasmContext* context = <WasmContext*>(<NativeFunction*>args.callee).captures[0]
    return <Value>start_wasm_instance(vm, context, intrinsic(vm, WASM_INSTANCE_PROTOTYPE))


cdef Value link_and_start(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Value* captures = (<NativeFunction*>args.callee).captures
    cdef WasmContext* context = link_wasm_imports(vm, <WasmModule*>captures[0], captures[1])
    cdef WasmInstance* instance = start_wasm_instance(vm, context, intrinsic(vm, WASM_INSTANCE_PROTOTYPE))
    cdef Object* pair = new_plain_object(vm)
    put(vm, pair, "module", captures[0])
    put(vm, pair, "instance", instance)
    return <Value>pair


cdef Value begin_instantiating(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Value source = argument(args, 0), imports = argument(args, 1)
    if has_kind(source, KIND_WASM_MODULE):
        return later(vm, start_linked, link_wasm_imports(vm, <WasmModule*>source, imports), UNDEFINED)
    return later(vm, link_and_start, compile_source_bytes(vm, source, argument(args, 2)), imports)


cdef Value instantiate(Isolate* vm, Arguments* args) except NULL nogil:
    return promise_of(vm, begin_instantiating, args)


cdef void define_error(Isolate* vm, Object* holder, const char* name, int number) noexcept nogil:
    define_value(vm, holder, name, define_native_error(vm, name, number, number + 1), HIDDEN_ATTRIBUTES)


cdef void install_namespace(Isolate* vm) noexcept nogil:
    cdef Object* holder = define_intrinsic_object(vm, WASM_NAMESPACE, "WebAssembly")
    define_wasm_operation(vm, holder, "compile", compile, 1)
    define_wasm_operation(vm, holder, "validate", validate, 1)
    define_wasm_operation(vm, holder, "instantiate", instantiate, 1)
    define_streaming(vm, holder, "compileStreaming", compile)
    define_streaming(vm, holder, "instantiateStreaming", instantiate)

    define_wasm_interface(vm, WASM_MODULE_CONSTRUCTOR, "WebAssembly.Module", construct_module, 1)
    cdef Object* constructor = intrinsic(vm, WASM_MODULE_CONSTRUCTOR)
    define_wasm_operation(vm, constructor, "imports", module_imports, 1)
    define_wasm_operation(vm, constructor, "exports", module_exports, 1)
    define_wasm_operation(vm, constructor, "customSections", module_custom_sections, 2)

    cdef Object* prototype = define_wasm_interface(
        vm, WASM_INSTANCE_CONSTRUCTOR, "WebAssembly.Instance", construct_instance, 1
    )
    define_wasm_attribute(vm, prototype, "exports", instance_exports, NULL)

    define_store_interfaces(vm)
    define_exception_interfaces(vm)
    define_suspension_interfaces(vm)
    define_error(vm, holder, "CompileError", WASM_COMPILE_ERROR_CONSTRUCTOR)
    define_error(vm, holder, "LinkError", WASM_LINK_ERROR_CONSTRUCTOR)
    define_error(vm, holder, "RuntimeError", WASM_RUNTIME_ERROR_CONSTRUCTOR)
    define_error(vm, holder, "SuspendError", WASM_SUSPEND_ERROR_CONSTRUCTOR)
