"""V8's call sites: https://v8.dev/docs/stack-trace-api#customizing-stack-traces

A strict function's site gives away neither the function nor its receiver. In WebAssembly the line is 1, and the
column is 1 more than the position in the module.
"""

from libc.stdint cimport uint32_t

from jsengine.base.text cimport Text
from jsengine.builtins.define cimport define_intrinsic_object, define_method, require_this, variant_of
from jsengine.bytecode.format cimport (
    FALSE_BITS, FUNCTION_STRICT, FUNCTION_TOP_LEVEL, FunctionTemplate, NULL_BITS, UNDEFINED_BITS,
)
from jsengine.heap.builtins_cells_gen cimport CallSite, KIND_CALL_SITE
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value, Vector
from jsengine.heap.value cimport HOLE, NULL_VALUE, TRUE, UNDEFINED, from_bool, from_int64
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.intrinsics_gen cimport CALL_SITE_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic
from jsengine.objects.object cimport is_constructor, new_object
from jsengine.objects.string cimport new_string
from jsengine.objects.string_builder cimport StringBuilder, finish_string, start_string
from jsengine.runtime.stack_format cimport (
    FrameLocation, append_frame, captured_frame, captured_frame_count, frame_function_name, frame_has_receiver,
    frame_is_construction, frame_type_name, locate_frame, wasm_frame_text,
)
from jsengine.runtime.stack_trace cimport CapturedFrame, WasmFrameText, is_wasm_frame


cdef Array* new_call_sites(Isolate* vm, Vector* frames) except NULL nogil:
    cdef Array* sites = new_array(vm)
    cdef CallSite* site
    cdef uint32_t index
    for index in range(captured_frame_count(frames)):
        site = <CallSite*>new_object(vm, KIND_CALL_SITE, intrinsic(vm, CALL_SITE_PROTOTYPE))
        site.frames = frames
        site.index = index
        array_push(vm, sites, <Value>site)
    return sites


cdef CapturedFrame* this_frame(Isolate* vm, Arguments* args) except NULL nogil:
    cdef CallSite* site = <CallSite*>require_this(vm, args, KIND_CALL_SITE)
    return captured_frame(site.frames, site.index)


cdef inline bint is_hidden(CapturedFrame* frame) noexcept nogil:
    if is_wasm_frame(frame):
        return True
    return (<FunctionTemplate*>frame.function.code.template).flags & (FUNCTION_STRICT | FUNCTION_TOP_LEVEL)


cdef inline Value string_or_null(String* string) noexcept nogil:
    return <Value>string if string.length > 0 else NULL_VALUE


cdef Value get_this(Isolate* vm, Arguments* args) except NULL nogil:
    cdef CapturedFrame* frame = this_frame(vm, args)
    return UNDEFINED if is_hidden(frame) or frame.this == HOLE else frame.this


cdef Value get_function(Isolate* vm, Arguments* args) except NULL nogil:
    cdef CapturedFrame* frame = this_frame(vm, args)
    if is_hidden(frame) or not is_constructor(<Value>frame.function):
        return UNDEFINED
    return <Value>frame.function


cdef Value get_type_name(Isolate* vm, Arguments* args) except NULL nogil:
    return string_or_null(frame_type_name(vm, this_frame(vm, args)))


cdef Value get_function_name(Isolate* vm, Arguments* args) except NULL nogil:
    return string_or_null(frame_function_name(vm, this_frame(vm, args)))


cdef Value get_method_name(Isolate* vm, Arguments* args) except NULL nogil:
    cdef CapturedFrame* frame = this_frame(vm, args)
    if frame_is_construction(vm, frame) or not frame_has_receiver(frame):
        return NULL_VALUE
    return string_or_null(frame_function_name(vm, frame))


cdef Value get_file_name(Isolate* vm, Arguments* args) except NULL nogil:
    cdef CapturedFrame* frame = this_frame(vm, args)
    cdef WasmFrameText text
    if is_wasm_frame(frame):
        return <Value>wasm_frame_text(vm, frame, &text).url
    cdef Text name = locate_frame(frame).source.filename
    return <Value>new_string(vm, name) if name.length > 0 else UNDEFINED


cdef FrameLocation* this_location(Isolate* vm, Arguments* args, FrameLocation* location) except NULL nogil:
    """It has no source in WebAssembly."""
    cdef CapturedFrame* frame = this_frame(vm, args)
    cdef WasmFrameText text
    if is_wasm_frame(frame):
        wasm_frame_text(vm, frame, &text)
        location[0] = FrameLocation(NULL, text.position, 1, text.position + 1)
    else:
        location[0] = locate_frame(frame)
    return location


cdef Value get_line_number(Isolate* vm, Arguments* args) except NULL nogil:
    cdef FrameLocation location
    return from_int64(this_location(vm, args, &location).line)


cdef Value get_column_number(Isolate* vm, Arguments* args) except NULL nogil:
    cdef FrameLocation location
    return from_int64(this_location(vm, args, &location).column)


cdef Value get_position(Isolate* vm, Arguments* args) except NULL nogil:
    cdef FrameLocation location
    return from_int64(this_location(vm, args, &location).position)


cdef Value is_toplevel(Isolate* vm, Arguments* args) except NULL nogil:
    cdef CapturedFrame* frame = this_frame(vm, args)
    return from_bool(not is_wasm_frame(frame) and not frame_has_receiver(frame))


cdef Value is_construction(Isolate* vm, Arguments* args) except NULL nogil:
    return from_bool(frame_is_construction(vm, this_frame(vm, args)))


cdef Value is_async(Isolate* vm, Arguments* args) except NULL nogil:
    return from_bool(this_frame(vm, args).is_awaiting == TRUE)


cdef Value is_eval(Isolate* vm, Arguments* args) except NULL nogil:
    cdef CapturedFrame* frame = this_frame(vm, args)
    return from_bool(not is_wasm_frame(frame) and locate_frame(frame).source.outer != NULL)


cdef Value constant_answer(Isolate* vm, Arguments* args) except NULL nogil:
    """For what a captured stack never has: native frames, those of Promise.all, and the origin of eval code."""
    this_frame(vm, args)
    return <Value><size_t>variant_of(args)


cdef Value call_site_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    cdef StringBuilder builder
    start_string(&builder, vm)
    append_frame(&builder, this_frame(vm, args))
    return <Value>finish_string(&builder)


cdef void install_call_site(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, CALL_SITE_PROTOTYPE, NULL)
    define_method(vm, prototype, "getColumnNumber", get_column_number, 0)
    define_method(vm, prototype, "getEvalOrigin", constant_answer, 0).variant = UNDEFINED_BITS
    define_method(vm, prototype, "getFileName", get_file_name, 0)
    define_method(vm, prototype, "getFunction", get_function, 0)
    define_method(vm, prototype, "getFunctionName", get_function_name, 0)
    define_method(vm, prototype, "getLineNumber", get_line_number, 0)
    define_method(vm, prototype, "getMethodName", get_method_name, 0)
    define_method(vm, prototype, "getPosition", get_position, 0)
    define_method(vm, prototype, "getPromiseIndex", constant_answer, 0).variant = NULL_BITS
    define_method(vm, prototype, "getScriptNameOrSourceURL", get_file_name, 0)
    define_method(vm, prototype, "getThis", get_this, 0)
    define_method(vm, prototype, "getTypeName", get_type_name, 0)
    define_method(vm, prototype, "isAsync", is_async, 0)
    define_method(vm, prototype, "isConstructor", is_construction, 0)
    define_method(vm, prototype, "isEval", is_eval, 0)
    define_method(vm, prototype, "isNative", constant_answer, 0).variant = FALSE_BITS
    define_method(vm, prototype, "isPromiseAll", constant_answer, 0).variant = FALSE_BITS
    define_method(vm, prototype, "isToplevel", is_toplevel, 0)
    define_method(vm, prototype, "toString", call_site_to_string, 0)
