"""Names, positions and text for captured frames, in V8's format: https://v8.dev/docs/stack-trace-api"""

from libc.stdint cimport uint32_t

from jsengine.base.number_text cimport LONG_NUMBER_TEXT_SIZE, NUMBER_TEXT_SIZE, format_integer, format_number_in_radix
from jsengine.base.text cimport Text, ascii_text
from jsengine.bytecode.format cimport (
    FUNCTION_ARROW, FUNCTION_CLASS, FUNCTION_TOP_LEVEL, FunctionTemplate, template_display_name, template_position_at,
    template_source,
)
from jsengine.heap.core_cells_gen cimport Function, KIND_FUNCTION, KIND_PROXY, Object, String, Value, Vector
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED, as_int, has_kind, is_nullish, is_object, is_string
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.hooks cimport hooks
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.names_gen cimport NAME_Object, NAME_Proxy, NAME_constructor, NAME_name, NAME_prototype
from jsengine.objects.object cimport is_callable, is_constructor
from jsengine.objects.string cimport flatten, new_string, text_of
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_string, append_text, append_unit, finish_string, start_string,
)
from jsengine.runtime.errors cimport peek_property
from jsengine.runtime.operations.conversions cimport primitive_prototype
from jsengine.runtime.stack_trace cimport CapturedFrame, DescribeWasmFrame, WasmFrameText, is_wasm_frame
from jsengine.syntax.source cimport source_locate


cdef uint32_t captured_frame_count(Vector* frames) noexcept nogil:
    return frames.capacity * sizeof(Value) // sizeof(CapturedFrame)


cdef CapturedFrame* captured_frame(Vector* frames, uint32_t index) noexcept nogil:
    return <CapturedFrame*>frames.items + index


cdef inline FunctionTemplate* template_of(Function* function) noexcept nogil:
    return <FunctionTemplate*>function.code.template


cdef FrameLocation locate_frame(CapturedFrame* frame) noexcept nogil:
    cdef FrameLocation location
    location.source = template_source(template_of(frame.function))
    location.position = template_position_at(template_of(frame.function), as_int(frame.offset))
    source_locate(location.source, location.position, &location.line, &location.column)
    return location


cdef WasmFrameText* wasm_frame_text(Isolate* vm, CapturedFrame* frame, WasmFrameText* text) except NULL nogil:
    cdef DescribeWasmFrame describe = <DescribeWasmFrame>hooks.describe_wasm_frame
    describe(vm, frame, text)
    return text


cdef String* peek_name(Isolate* vm, Value function) noexcept nogil:
    cdef Value name = peek_property(vm, <Object*>function, NAME_name) if is_callable(function) else UNDEFINED
    return <String*>name if is_string(name) else EMPTY_STRING


cdef String* frame_function_name(Isolate* vm, CapturedFrame* frame) except NULL nogil:
    cdef WasmFrameText text
    if is_wasm_frame(frame):
        return wasm_frame_text(vm, frame, &text).function_name
    if template_of(frame.function).flags & FUNCTION_TOP_LEVEL:
        return EMPTY_STRING
    cdef String* name = peek_name(vm, <Value>frame.function)
    return flatten(vm, name) if name.length > 0 else new_string(vm, template_display_name(template_of(frame.function)))


cdef bint frame_is_construction(Isolate* vm, CapturedFrame* frame) noexcept nogil:
    """A frame does not record `new`, but a receiver that inherits directly from the function's prototype shows it."""
    if is_wasm_frame(frame):
        return False
    if template_of(frame.function).flags & FUNCTION_CLASS:
        return True
    if not is_object(frame.this) or not is_constructor(<Value>frame.function):
        return False
    return <Value>(<Object*>frame.this).shape.prototype == peek_property(vm, <Object*>frame.function, NAME_prototype)


cdef bint frame_has_receiver(CapturedFrame* frame) noexcept nogil:
    if is_wasm_frame(frame) or template_of(frame.function).flags & (FUNCTION_ARROW | FUNCTION_TOP_LEVEL):
        return False
    return frame.this != HOLE and not is_nullish(frame.this) and frame.this != <Value>frame.function.realm.global_object


cdef String* frame_type_name(Isolate* vm, CapturedFrame* frame) except NULL nogil:
    if not frame_has_receiver(frame):
        return EMPTY_STRING
    if has_kind(frame.this, KIND_PROXY):
        return <String*>NAME_Proxy
    if has_kind(frame.this, KIND_FUNCTION) and template_of(<Function*>frame.this).flags & FUNCTION_CLASS:
        return flatten(vm, peek_name(vm, frame.this))
    cdef Object* holder = <Object*>frame.this if is_object(frame.this) else primitive_prototype(vm, frame.this)
    cdef String* name = peek_name(vm, peek_property(vm, holder, NAME_constructor))
    return flatten(vm, name) if name.length > 0 else <String*>NAME_Object


cdef int append_coordinate(StringBuilder* builder, uint32_t number) except -1 nogil:
    cdef char[NUMBER_TEXT_SIZE] digits
    append_unit(builder, c':')
    return append_text(builder, Text(&digits[0], format_integer(number, digits), False))


cdef int append_location(StringBuilder* builder, CapturedFrame* frame) except -1 nogil:
    cdef FrameLocation location = locate_frame(frame)
    append_text(builder, location.source.filename if location.source.filename.length else ascii_text("<anonymous>"))
    append_coordinate(builder, location.line)
    return append_coordinate(builder, location.column)


cdef int append_wasm_frame(StringBuilder* builder, CapturedFrame* frame) except -1 nogil:
    cdef WasmFrameText text
    cdef char[LONG_NUMBER_TEXT_SIZE] digits
    wasm_frame_text(builder.vm, frame, &text)
    cdef bint is_named = text.module_name.length or text.function_name.length
    append_string(builder, text.module_name)
    append_ascii(builder, "." if text.module_name.length and text.function_name.length else "")
    append_string(builder, text.function_name)
    append_ascii(builder, " (" if is_named else "")
    append_string(builder, text.url)
    append_ascii(builder, ":wasm-function[")
    append_text(builder, Text(&digits[0], format_integer(as_int(frame.offset), digits), False))
    append_ascii(builder, "]:0x")
    append_text(builder, Text(&digits[0], format_number_in_radix(text.position, 16, digits), False))
    return append_ascii(builder, ")" if is_named else "")


cdef int append_frame(StringBuilder* builder, CapturedFrame* frame) except -1 nogil:
    if is_wasm_frame(frame):
        return append_wasm_frame(builder, frame)
    cdef String* name = frame_function_name(builder.vm, frame)
    if frame.is_awaiting == TRUE:
        append_ascii(builder, "async ")
    if frame_is_construction(builder.vm, frame):
        append_ascii(builder, "new ")
    elif frame_has_receiver(frame):
        append_string(builder, frame_type_name(builder.vm, frame))
        append_unit(builder, c'.')
    elif name.length == 0:
        return append_location(builder, frame)
    append_text(builder, text_of(name) if name.length > 0 else ascii_text("<anonymous>"))
    append_ascii(builder, " (")
    append_location(builder, frame)
    return append_unit(builder, c')')


cdef String* format_stack(Isolate* vm, String* header, Vector* frames) except NULL nogil:
    cdef StringBuilder builder
    cdef uint32_t index
    start_string(&builder, vm)
    append_string(&builder, header)
    for index in range(captured_frame_count(frames)):
        poll_isolate(vm, 1)
        append_ascii(&builder, "\n    at ")
        append_frame(&builder, captured_frame(frames, index))
    return finish_string(&builder)
