# jsengine: python
"""Exceptions from JavaScript to Python and back."""

from libc.stdint cimport int64_t, uint32_t

from jsengine.api.cpython cimport PyErr_GivenExceptionMatches, PyErr_SetObject, entered_isolate, set_raise_pending
from jsengine.api.entry cimport (
    CAUSE_CANCEL, CAUSE_CLOSE, CAUSE_CPU, CAUSE_EXCEPTION, CAUSE_TERMINATE, CAUSE_TIME, ContextState, IsolateCore,
    embedder_of, running_context,
)
from jsengine.api.exposure.links cimport link_target, new_link
from jsengine.api.values.handles cimport Handle, object_handle, opaque_handle
from jsengine.api.values.inbound cimport js_string, js_value
from jsengine.api.values.outbound cimport python_string, python_text, python_value
from jsengine.base.platform cimport atomic_add
from jsengine.base.text cimport Text, text_slice
from jsengine.builtins.fundamental.error cimport error_frames
from jsengine.heap.core_cells_gen cimport External, KIND_ERROR, Key, Object, String, Value, Vector
from jsengine.heap.promises_cells_gen cimport Promise
from jsengine.heap.value cimport as_double, as_int, has_kind, is_object, is_string
from jsengine.jit.policy cimport abandon_compiling
from jsengine.objects.intrinsics_gen cimport (
    ERROR_PROTOTYPE, RANGE_ERROR_PROTOTYPE, REFERENCE_ERROR_PROTOTYPE, ROOT_STOPPED_FRAMES, SYNTAX_ERROR_PROTOTYPE,
    TYPE_ERROR_PROTOTYPE,
)
from jsengine.objects.isolate cimport (
    Isolate, STOP_BY_HOST, STOP_MEMORY, STOP_NONE, StopReason, TERMINATION, get_root, handle_value, intrinsic, set_root,
)
from jsengine.objects.names_gen cimport (
    NAME_constructor, NAME_message, NAME_name, NAME_stack, PRIVATE_hostLink, PRIVATE_syntax_column,
    PRIVATE_syntax_filename, PRIVATE_syntax_line, PRIVATE_syntax_text,
)
from jsengine.objects.object cimport add_property, get_private, set_private
from jsengine.objects.property_table cimport HIDDEN_ATTRIBUTES
from jsengine.runtime.errors cimport format_message, make_stop_pending, new_error
from jsengine.runtime.lifecycle cimport take_refusal
from jsengine.runtime.operations.properties cimport copy_data_properties, get_value_property
from jsengine.runtime.stack_format cimport (
    FrameLocation, captured_frame, captured_frame_count, frame_function_name, locate_frame,
)
from jsengine.runtime.stack_trace cimport CapturedFrame, is_wasm_frame
from jsengine.syntax.source cimport Source, source_line_at

from importlib.machinery import ModuleSpec
from types import TracebackType

from jsengine.api.errors import (
    CELL_PLACE, CELL_PREFIX, EXCERPT_WIDTH, LIMIT_ERRORS, MAPPED_PLACE, ClosedError, JSError, JSSyntaxError,
    MemoryLimitError, Terminated, TimeLimitError, is_stop, refusal_error, visible_message,
)
from jsengine.api.markers import Verbatim

cdef enum:
    # Python prints the whole line of each frame, which in a minified file is the whole file.
    LONGEST_PRINTED_LINE = 400
    MAX_TRACEBACK_FRAMES = 100
    NO_SOURCE_MAP = 1

cdef int64_t last_map_serial = NO_SOURCE_MAP

# Reading a thrown object's properties may throw in turn. That exception is not described.
cdef set describing = set()


cdef extern from "frameobject.h":
    """
    static PyObject *js_empty_frame(const char *filename, const char *function, int line, PyObject *globals) {
        PyCodeObject *code = PyCode_NewEmpty(filename, function, line);
        PyFrameObject *frame = code ? PyFrame_New(PyThreadState_Get(), code, globals, NULL) : NULL;
        Py_XDECREF(code);
        return (PyObject *)frame;
    }
    """
    object empty_frame "js_empty_frame"(const char* filename, const char* function, int line, dict globals)


cdef object exception_for_stop(IsolateCore isolate, Isolate* vm):
    cdef Vector* frames = <Vector*>get_root(vm, ROOT_STOPPED_FRAMES)
    set_root(vm, ROOT_STOPPED_FRAMES, NULL)
    error = describe_stop(isolate, vm)
    # A stop that comes out through a host function has all the frames already.
    if error.__traceback__ is None or not PyErr_GivenExceptionMatches(error, LIMIT_ERRORS):
        try:
            error.__traceback__ = traceback_of_frames(vm, frames, error.__traceback__)
        except BaseException:
            pass
    return error


cdef object describe_stop(IsolateCore isolate, Isolate* vm):
    cdef StopReason reason = vm.stop_reason
    vm.stop_reason = STOP_NONE
    if reason == STOP_MEMORY:
        abandon_compiling(vm)
        if take_refusal(vm):
            return refusal_error()
        return MemoryLimitError(f"The script needed more than the memory limit of {isolate.memory_limit:,} bytes")
    if isolate.embedder.stop_cause == CAUSE_TIME:
        return TimeLimitError("The script ran past its time limit")
    if isolate.embedder.stop_cause == CAUSE_CPU:
        return TimeLimitError("The script used up its CPU limit")
    if isolate.embedder.stop_cause in (CAUSE_TERMINATE, CAUSE_CANCEL):
        return Terminated("The script was terminated")
    if isolate.embedder.stop_cause == CAUSE_CLOSE:
        return ClosedError("The context was closed while a script was running")
    error, isolate.stop_error = isolate.stop_error, None
    return error


cdef void raise_pending() noexcept:
    cdef Isolate* vm = <Isolate*>entered_isolate()
    cdef ContextState context = <ContextState>embedder_of(vm).context
    cdef Value thrown = vm.exception
    vm.exception = NULL
    try:
        error = exception_for_stop(context.core, vm) if thrown == TERMINATION else exception_for(context, vm, thrown)
    except BaseException as other:
        error = other
    PyErr_SetObject(type(error), error)


cdef object text_property(Isolate* vm, Value owner, Key key):
    """None unless it is a string."""
    cdef Value value
    try:
        value = get_value_property(vm, owner, key)
        if key == NAME_constructor and is_object(value):
            value = get_value_property(vm, value, NAME_name)
    except Exception as error:
        if is_stop(error):
            raise
        return None
    return python_string(vm, <String*>value) if is_string(value) else None


cdef object traceback_at(str filename, str name, int line, dict notes, object inner):
    python_frame = empty_frame(filename.encode(errors="replace"), name.encode(errors="replace"), line, notes)
    return TracebackType(inner, python_frame, 0, line)


cdef tuple place_in_cell(str filename, Text line, uint32_t column):
    """The filename and the column, and enough of the line before and after that for an excerpt."""
    cdef uint32_t middle = min(column - 1, line.length), reach = EXCERPT_WIDTH
    before = python_text(text_slice(line, middle - min(middle, reach), middle))
    return filename, column, before, python_text(text_slice(line, middle, min(middle + reach, line.length)))


cdef object find_origin(ContextState context, Source* source, uint32_t line, uint32_t column):
    if source.map_serial == NO_SOURCE_MAP:
        return None
    text = ""
    if source.map_serial == 0 or not context._services().source_maps.has(source.map_serial):
        text = python_text(source.text)
    if source.map_serial == 0:
        if "sourceMappingURL=" not in text:
            source.map_serial = NO_SOURCE_MAP
            return None
        source.map_serial = atomic_add(&last_map_serial, 1)
    found = context._services().source_maps.get(source.map_serial, python_text(source.filename), text)
    return found and found.origin_of(line - 1, column - 1)


cdef object traceback_entry(Isolate* vm, CapturedFrame* frame, object inner):
    name = python_string(vm, frame_function_name(vm, frame))
    if is_wasm_frame(frame):
        # The module's own name is left out, since Python would open a file that had it.
        return traceback_at("<wasm>", name or "wasm-function[%d]" % as_int(frame.offset), 1, {}, inner)
    cdef FrameLocation place = locate_frame(frame)
    filename = python_text(place.source.filename)
    origin = find_origin(running_context(vm), place.source, place.line, place.column)
    if origin is not None:
        original = f"{origin.source.name}:{origin.line + 1}:{origin.column + 1}"
        places = f"{filename}:{place.line}:{place.column}", original
        spec = ModuleSpec("<script>", origin.source)
        notes = {"__name__": spec.name, "__spec__": spec, "__loader__": spec.loader, MAPPED_PLACE: places}
        return traceback_at(origin.source.name, name or "<anonymous>", origin.line + 1, notes, inner)
    cdef Text line = source_line_at(place.source, place.position)
    notes = {CELL_PLACE: place_in_cell(filename, line, place.column)} if filename.startswith(CELL_PREFIX) else {}
    if line.length > LONGEST_PRINTED_LINE:
        filename = f"{filename} (column {place.column})"
    return traceback_at(filename, name or "<anonymous>", place.line, notes, inner)


cdef object traceback_for(Isolate* vm, Value thrown, object inner):
    """From the captured frames, never from `stack`: Python prints lines of whatever file a traceback names."""
    return traceback_of_frames(vm, error_frames(<Object*>thrown) if is_object(thrown) else NULL, inner)


cdef object traceback_of_frames(Isolate* vm, Vector* frames, object inner):
    cdef uint32_t index
    if frames != NULL:
        for index in range(min(captured_frame_count(frames), <uint32_t>MAX_TRACEBACK_FRAMES)):
            inner = traceback_entry(vm, captured_frame(frames, index), inner)
    return inner


cdef object inspect_thrown(ContextState context, Isolate* vm, Value thrown):
    try:
        return context._services().inspect(context, opaque_handle(context, vm, thrown))
    except Exception as error:
        if is_stop(error):
            raise
        return None


cdef object describe_thrown(ContextState context, Isolate* vm, Value thrown):
    name = message = stack = None
    if is_object(thrown) and <size_t>vm not in describing:
        describing.add(<size_t>vm)
        try:
            message = text_property(vm, thrown, NAME_message)
            stack = text_property(vm, thrown, NAME_stack)
            name = text_property(vm, thrown, NAME_name)
            if name is None and message is not None:
                name = text_property(vm, thrown, NAME_constructor)
            if message is None:
                message = inspect_thrown(context, vm, thrown)
        finally:
            describing.discard(<size_t>vm)
    if message is None:
        message = python_string(vm, <String*>thrown if is_string(thrown) else format_message(vm, "%v", thrown, NULL))
    if has_kind(thrown, KIND_ERROR) and get_private(<Object*>thrown, PRIVATE_syntax_line) != NULL:
        return describe_syntax_error(vm, <Object*>thrown, message)
    if name == "ReferenceError":
        message += context._host_package.advice_for_missing(context._options, message.removesuffix(" is not defined"))
    return JSError(message, name or "", stack or "")


cdef object describe_syntax_error(Isolate* vm, Object* error, str message):
    return JSSyntaxError(
        message,
        python_string(vm, <String*>get_private(error, PRIVATE_syntax_filename)),
        <int64_t>as_double(get_private(error, PRIVATE_syntax_line)),
        <int64_t>as_double(get_private(error, PRIVATE_syntax_column)),
        python_string(vm, <String*>get_private(error, PRIVATE_syntax_text)),
    )


cdef object exception_for(ContextState context, Isolate* vm, Value thrown):
    cdef Value link = get_private(<Object*>thrown, PRIVATE_hostLink) if has_kind(thrown, KIND_ERROR) else NULL
    if link != NULL:
        error = link_target(<External*>link)
        return error.with_traceback(traceback_for(vm, thrown, error.__traceback__))
    traceback = traceback_for(vm, thrown, None)
    error = describe_thrown(context, vm, thrown)
    error._thrown = opaque_handle(context, vm, thrown)
    try:
        error.value = python_value(context, vm, thrown)
    except TypeError:
        error.value = object_handle(context, vm, <Object*>thrown)
    return error.with_traceback(traceback)


cdef int prototype_for(str name) noexcept:
    if name == "TypeError":
        return TYPE_ERROR_PROTOTYPE
    if name == "RangeError":
        return RANGE_ERROR_PROTOTYPE
    if name == "ReferenceError":
        return REFERENCE_ERROR_PROTOTYPE
    return SYNTAX_ERROR_PROTOTYPE if name == "SyntaxError" else ERROR_PROTOTYPE


cdef str message_for_scripts(ContextState context, object error):
    if type(error) is RecursionError:
        return "Maximum call stack size exceeded"
    try:
        return visible_message(error, context._options.reveal_errors)
    except RecursionError:
        return ""


cdef Value error_for(ContextState context, Isolate* vm, object error) except NULL:
    if isinstance(error, JSError):
        if isinstance(error._thrown, Handle) and (<Handle>error._thrown).context.core is context.core:
            return handle_value(vm, (<Handle>error._thrown).handle)
        name, message, properties = str(error.name), str(error.message), error._properties
    else:
        name = "RangeError" if type(error) is RecursionError else type(error).__name__
        message, properties = message_for_scripts(context, error), None
    cdef String* text = js_string(vm, message)
    cdef Object* result = <Object*>new_error(vm, intrinsic(vm, prototype_for(name)), text)
    if prototype_for(name) == ERROR_PROTOTYPE and name != "Error":
        add_property(vm, result, NAME_name, <Value>js_string(vm, name), HIDDEN_ATTRIBUTES)
    if properties:
        copy_data_properties(vm, result, js_value(context, vm, Verbatim(properties), "error", 0), NULL, 0)
    set_private(vm, result, PRIVATE_hostLink, <Value>new_link(context, vm, error))
    return <Value>result


cdef void throw_python_exception(ContextState context, Isolate* vm, object error) noexcept:
    # At Python's recursion limit even a call of is_stop would raise.
    if isinstance(error, Exception) and not PyErr_GivenExceptionMatches(error, LIMIT_ERRORS):
        try:
            vm.exception = error_for(context, vm, error)
            return
        except BaseException as other:
            error = other
    context.core.stop_error = error
    embedder_of(vm).stop_cause = CAUSE_EXCEPTION
    make_stop_pending(vm, STOP_BY_HOST)


cdef int report_rejection(ContextState context, Isolate* vm, Promise* promise) except -1:
    promise.handled = True
    context._services().report(context, exception_for(context, vm, promise.result), " (in promise)")
    return 0


set_raise_pending(<void*>raise_pending)
