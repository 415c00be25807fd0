"""The entry points of the compiler."""

from libc.stdint cimport uint32_t
from libc.string cimport memset, strlen, strspn

from jsengine.base.limits cimport EXCESS_STACK, Limits
from jsengine.base.text cimport Text, ascii_text, text_at, text_copy, text_equals, text_slice
from jsengine.bytecode.format cimport Bytecode, FunctionTemplate, template_retain, template_source
from jsengine.bytecode.unit cimport EvalSite, TemplateDetails, bytecode_details, generate_unit, parse_unit
from jsengine.syntax.parser cimport (
    GOAL_AWAITING_SCRIPT, GOAL_CELL, GOAL_COMMONJS, GOAL_DYNAMIC_FUNCTION, GOAL_EVAL, GOAL_EXPRESSION_CELL,
    GOAL_FUNCTION, GOAL_MODULE, GOAL_SCRIPT, ParseGoal, ParseRequest, ParseResult, free_parse_result,
)
from jsengine.syntax.source cimport Source, source_retain
from jsengine.syntax.summary cimport ScopeInfo


cdef void describe_syntax_error(ParseResult* parsed, Compiled* result) noexcept nogil:
    cdef Text message = parsed.error_message
    result.error_position = parsed.error_position
    result.error_length = min(message.length, <uint32_t>COMPILE_MESSAGE_SIZE)
    text_copy(result.error_units, True, text_slice(message, 0, result.error_length))


cdef int compile_request(Limits* limits, ParseRequest* request, Compiled* result) except -1 nogil:
    cdef ParseResult parsed
    result.template = NULL
    request.source.goal, request.source.parameters_end = request.goal, request.parameters_end
    try:
        parse_unit(limits, request, &parsed)
        if parsed.function == NULL:
            describe_syntax_error(&parsed, result)
        else:
            result.template = generate_unit(limits, request.source, &parsed, NULL, NULL)
            template_retain(result.template)
    finally:
        free_parse_result(&parsed)
    return 0


cdef ParseRequest new_request(Source* source, ParseGoal goal) noexcept nogil:
    cdef ParseRequest request
    memset(&request, 0, sizeof(ParseRequest))
    request.source = source
    request.goal = goal
    return request


cdef int compile_either(
    Limits* limits, Source* source, ParseGoal first, ParseGoal second, Compiled* result
) except -1 nogil:
    """If neither reading parses, the one that got further was meant."""
    cdef ParseRequest request = new_request(source, first)
    cdef Compiled other
    compile_request(limits, &request, result)
    if result.template == NULL:
        request.goal = second
        compile_request(limits, &request, &other)
        if other.template != NULL or other.error_position > result.error_position:
            result[0] = other
    return 0


cdef bint ends_with(Text text, const char* ending) noexcept nogil:
    cdef Text tail = ascii_text(ending)
    return text.length >= tail.length and text_equals(text_slice(text, text.length - tail.length, text.length), tail)


cdef bint names_typescript(Text name) noexcept nogil:
    """A module that is imported with a query or a fragment is named by its URL."""
    cdef uint32_t end = 0
    if ends_with(text_slice(name, 0, min(name.length, <uint32_t>strlen("file:"))), "file:"):
        while end < name.length and text_at(name, end) not in (c'?', c'#'):
            end += 1
        name = text_slice(name, 0, end)
    return ends_with(name, ".ts") or ends_with(name, ".mts") or ends_with(name, ".cts")


cdef bint starts_with_brace(const Source* source) noexcept nogil:
    return source.bytes[strspn(<const char*>source.bytes, " \t\r\n")] == c'{'


cdef int compile_source(Limits* limits, Source* source, CompileGoal goal, Compiled* result) except -1 nogil:
    cdef ParseRequest request = new_request(source, GOAL_SCRIPT)
    source.is_typescript = goal & COMPILE_TYPESCRIPT or names_typescript(source.filename)
    goal = <CompileGoal>(goal & ~COMPILE_TYPESCRIPT)
    if goal == COMPILE_MODULE:
        request.goal = GOAL_MODULE
    elif goal == COMPILE_INDIRECT_EVAL:
        request.goal = GOAL_EVAL
    elif goal == COMPILE_AWAITING_SCRIPT:
        # A script may still use `await` as a name.
        return compile_either(limits, source, GOAL_AWAITING_SCRIPT, GOAL_SCRIPT, result)
    elif goal == COMPILE_CELL:
        if starts_with_brace(source):
            return compile_either(limits, source, GOAL_EXPRESSION_CELL, GOAL_CELL, result)
        request.goal = GOAL_CELL
    return compile_request(limits, &request, result)


cdef int compile_direct_eval(
    Limits* limits, Source* source, FunctionTemplate* caller, uint32_t site, Compiled* result
) except -1 nogil:
    cdef EvalSite place = bytecode_details(caller).eval_sites[site]
    if source.outer == NULL:
        source.outer = template_source(caller)
        source_retain(source.outer)
    return compile_in_scope(limits, source, place.scope, place.context, result)


cdef int compile_in_scope(
    Limits* limits, Source* source, const ScopeInfo* scope, uint32_t context, Compiled* result
) except -1 nogil:
    cdef ParseRequest request = new_request(source, GOAL_EVAL)
    request.outer, request.context = scope, context
    return compile_request(limits, &request, result)


cdef int compile_dynamic_function(
    Limits* limits, Source* source, uint32_t parameters_end, Compiled* result
) except -1 nogil:
    cdef ParseRequest request = new_request(source, GOAL_DYNAMIC_FUNCTION)
    request.parameters_end = parameters_end
    return compile_request(limits, &request, result)


cdef int compile_commonjs(Limits* limits, Source* source, Compiled* result) except -1 nogil:
    cdef ParseRequest request = new_request(source, GOAL_COMMONJS)
    source.is_typescript = names_typescript(source.filename)
    return compile_request(limits, &request, result)


cdef ParseRequest request_for_function(FunctionTemplate* template) noexcept nogil:
    cdef ParseRequest request = new_request(template_source(template), GOAL_FUNCTION)
    request.summary = (<TemplateDetails*>template.lazy).summary
    request.outer = (<TemplateDetails*>template.lazy).outer
    return request


cdef Bytecode* compile_lazy_function(Limits* limits, FunctionTemplate* template) except NULL nogil:
    cdef ParseResult parsed
    cdef ParseRequest request = request_for_function(template)
    try:
        parse_unit(limits, &request, &parsed)
        if parsed.function == NULL:
            # The function was checked when it was skipped, so this cannot be; but the host must survive even that.
            limits.exceed(limits, EXCESS_STACK)
        return generate_unit(limits, request.source, &parsed, template, NULL).bytecode
    finally:
        free_parse_result(&parsed)


cdef const ModuleInterface* template_module_interface(FunctionTemplate* template) noexcept nogil:
    return bytecode_details(template).module
