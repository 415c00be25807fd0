"""Scripts, eval and dynamic functions."""

from libc.stdint cimport uint32_t

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text, ascii_text
from jsengine.bytecode.compile cimport (
    COMPILE_INDIRECT_EVAL, COMPILE_SCRIPT, CompileGoal, Compiled, compile_commonjs, compile_direct_eval,
    compile_dynamic_function, compile_error_message, compile_source,
)
from jsengine.bytecode.format cimport FUNCTION_ASYNC, FUNCTION_GENERATOR, FunctionTemplate, template_release
from jsengine.heap.core_cells_gen cimport Array, Code, Function, Object, Scope, String, Value
from jsengine.heap.heap cimport ensure_room
from jsengine.heap.value cimport UNDEFINED, as_int, from_int64, is_string
from jsengine.objects.function cimport new_closure, new_code
from jsengine.objects.intrinsics_gen cimport (
    ASYNC_FUNCTION_PROTOTYPE, ASYNC_GENERATOR_FUNCTION_PROTOTYPE, EVAL_FUNCTION, FUNCTION_PROTOTYPE,
    GENERATOR_FUNCTION_PROTOTYPE, SYNTAX_ERROR_PROTOTYPE,
)
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic
from jsengine.objects.names_gen cimport (
    PRIVATE_syntax_column, PRIVATE_syntax_filename, PRIVATE_syntax_line, PRIVATE_syntax_text,
)
from jsengine.objects.object cimport set_private
from jsengine.objects.string cimport flatten, new_string, text_of
from jsengine.objects.string_builder cimport (
    StringBuilder, append_ascii, append_string, append_unit, finish_string, start_string,
)
from jsengine.runtime.behaviours.internal_methods cimport set_prototype_of
from jsengine.runtime.errors cimport new_error, throw_value
from jsengine.runtime.execution.source_cache cimport (
    SourceKey, USED_AS_FUNCTION, USED_AS_SCRIPT, USED_IN_DIRECT_EVAL, USED_IN_INDIRECT_EVAL, recall_code, remember_code,
)
from jsengine.runtime.operations.calls cimport call0, call_function, prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.syntax.source cimport Source, source_line_at, source_locate, source_new, source_release


cdef Value throw_compile_error(Isolate* vm, Source* source, const Compiled* failure) except NULL nogil:
    cdef uint32_t line = 0, column = 0
    cdef String* message = new_string(vm, compile_error_message(failure))
    cdef String* filename = new_string(vm, source.filename)
    cdef String* text = new_string(vm, source_line_at(source, failure.error_position))
    cdef Object* error = <Object*>new_error(vm, intrinsic(vm, SYNTAX_ERROR_PROTOTYPE), message)
    source_locate(source, failure.error_position, &line, &column)
    set_private(vm, error, PRIVATE_syntax_filename, <Value>filename)
    set_private(vm, error, PRIVATE_syntax_text, <Value>text)
    set_private(vm, error, PRIVATE_syntax_line, from_int64(line))
    set_private(vm, error, PRIVATE_syntax_column, from_int64(column))
    return throw_value(vm, <Value>error)


cdef Source* new_source(Isolate* vm, Text text, Text filename) except NULL nogil:
    # A wide source keeps a narrow copy too.
    ensure_room(&vm.heap, <size_t>text.length * (3 if text.wide else 1))
    return source_new(&vm.heap.limits, text, filename)


cdef Code* adopt_compiled(Isolate* vm, Source* source, Compiled* compiled) except NULL nogil:
    if compiled.template == NULL:
        throw_compile_error(vm, source, compiled)
    cdef Code* code = new_code(vm, compiled.template, NULL)
    template_release(compiled.template)
    return code


cdef Code* compile_code(Isolate* vm, Text text, Text filename, CompileGoal goal) except NULL nogil:
    cdef Compiled compiled
    cdef Source* source = new_source(vm, text, filename)
    try:
        compile_source(&vm.heap.limits, source, goal, &compiled)
        return adopt_compiled(vm, source, &compiled)
    finally:
        source_release(source)


cdef Value run_global_code(Isolate* vm, Code* code) except NULL nogil:
    return call0(vm, <Value>new_closure(vm, code, NULL), <Value>vm.realm.global_object)


cdef Code* compile_for_key(Isolate* vm, const SourceKey* key) except NULL nogil:
    cdef Compiled compiled
    cdef Limits* limits = &vm.heap.limits
    cdef Source* source = new_source(vm, key.text, key.filename)
    try:
        if key.use == USED_IN_DIRECT_EVAL:
            compile_direct_eval(limits, source, <FunctionTemplate*>key.caller.template, key.detail, &compiled)
        elif key.use == USED_AS_FUNCTION:
            compile_dynamic_function(limits, source, key.detail, &compiled)
        else:
            compile_source(
                limits, source, COMPILE_SCRIPT if key.use == USED_AS_SCRIPT else COMPILE_INDIRECT_EVAL, &compiled
            )
        return adopt_compiled(vm, source, &compiled)
    finally:
        source_release(source)


cdef Code* obtain_code(Isolate* vm, SourceKey key) except NULL nogil:
    cdef Code* code = recall_code(vm, &key)
    return code if code != NULL else remember_code(vm, &key, compile_for_key(vm, &key))


cdef Value evaluate_script(Isolate* vm, Text text, Text filename) except NULL nogil:
    # https://tc39.es/ecma262/#sec-runtime-semantics-scriptevaluation
    return run_global_code(vm, obtain_code(vm, SourceKey(text, filename, USED_AS_SCRIPT, 0, NULL)))


cdef Value evaluate_indirectly(Isolate* vm, Value text) except NULL nogil:
    # https://tc39.es/ecma262/#sec-performeval
    if not is_string(text):
        return text
    cdef Text source = text_of(flatten(vm, <String*>text))
    return run_global_code(vm, obtain_code(vm, SourceKey(source, ascii_text("<eval>"), USED_IN_INDIRECT_EVAL, 0, NULL)))


cdef Value helper_call_eval(
    Isolate* vm, Value callee, Value receiver, Value arguments, Value function, Value scope, Value site
) except NULL nogil:
    cdef Array* values = <Array*>arguments
    if callee != <Value>intrinsic(vm, EVAL_FUNCTION):
        return call_function(vm, callee, receiver, values.items, values.count)
    cdef Value text = values.items[0] if values.count != 0 else UNDEFINED
    if not is_string(text):
        return text
    cdef Text source = text_of(flatten(vm, <String*>text))
    cdef Code* code = obtain_code(
        vm, SourceKey(source, ascii_text("<eval>"), USED_IN_DIRECT_EVAL, as_int(site), (<Function*>function).code)
    )
    return call0(vm, <Value>new_closure(vm, code, <Scope*>scope), <Value>vm.realm.global_object)


cdef Value compile_commonjs_function(Isolate* vm, Text text, Text filename) except NULL nogil:
    cdef Compiled compiled
    cdef Source* source = new_source(vm, text, filename)
    try:
        compile_commonjs(&vm.heap.limits, source, &compiled)
        return run_global_code(vm, adopt_compiled(vm, source, &compiled))
    finally:
        source_release(source)


cdef int function_prototype_number(uint32_t flags) noexcept nogil:
    if flags & FUNCTION_GENERATOR:
        return ASYNC_GENERATOR_FUNCTION_PROTOTYPE if flags & FUNCTION_ASYNC else GENERATOR_FUNCTION_PROTOTYPE
    return ASYNC_FUNCTION_PROTOTYPE if flags & FUNCTION_ASYNC else FUNCTION_PROTOTYPE


cdef Value create_dynamic_function(Isolate* vm, Arguments* args, uint32_t flags) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createdynamicfunction
    cdef StringBuilder builder
    cdef size_t index
    start_string(&builder, vm)
    if flags & FUNCTION_ASYNC:
        append_ascii(&builder, "async ")
    append_ascii(&builder, "function")
    if flags & FUNCTION_GENERATOR:
        append_unit(&builder, c'*')
    append_ascii(&builder, " anonymous(")
    for index in range(1, args.count):
        if index > 1:
            append_unit(&builder, c',')
        append_string(&builder, to_string(vm, args.values[index - 1]))
    append_unit(&builder, c'\n')
    cdef uint32_t parameters_end = builder.length
    append_ascii(&builder, ") {\n")
    if args.count != 0:
        append_string(&builder, to_string(vm, args.values[args.count - 1]))
    append_ascii(&builder, "\n}")
    cdef Text text = text_of(finish_string(&builder))
    cdef Code* code = obtain_code(vm, SourceKey(text, ascii_text("<function>"), USED_AS_FUNCTION, parameters_end, NULL))
    cdef Value function = run_global_code(vm, code)
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, function_prototype_number(flags))
    if prototype != (<Object*>function).shape.prototype:
        set_prototype_of(vm, <Object*>function, <Value>prototype)
    return function
