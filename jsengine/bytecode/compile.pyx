"""The entry points of the compiler."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from jsengine.base.limits cimport EXCESS_STACK, Limits
from jsengine.base.text cimport Text, text_copy, text_slice
from jsengine.bytecode.format cimport Bytecode, FunctionTemplate, template_retain, template_source
from jsengine.bytecode.unit cimport TemplateDetails, bytecode_details, generate_unit, parse_unit
from jsengine.syntax.parser cimport (
    GOAL_AWAITING_SCRIPT, GOAL_COMMONJS, GOAL_DYNAMIC_FUNCTION, GOAL_EVAL, GOAL_FUNCTION, GOAL_MODULE, GOAL_SCRIPT,
    ParseGoal, ParseRequest, ParseResult, free_parse_result,
)
from jsengine.syntax.source cimport Source, source_retain


cdef void describe_syntax_error(ParseResult* parsed, Compiled* result) noexcept nogil:
    cdef Text message = parsed.error_message
    result.error_position = parsed.error_position
    result.error_length = min(message.length, <uint32_t>COMPILE_MESSAGE_SIZE)
    text_copy(result.error_units, True, text_slice(message, 0, result.error_length))


cdef int compile_request(Limits* limits, ParseRequest* request, Compiled* result) except -1 nogil:
    cdef ParseResult parsed
    result.template = NULL
    try:
        parse_unit(limits, request, &parsed)
        if parsed.function == NULL:
            describe_syntax_error(&parsed, result)
        else:
            result.template = generate_unit(limits, request.source, &parsed, NULL)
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


cdef int compile_awaiting_script(Limits* limits, Source* source, Compiled* result) except -1 nogil:
    """A script may still use `await` as a name. If neither reading parses, the one that got further was meant."""
    cdef ParseRequest request = new_request(source, GOAL_AWAITING_SCRIPT)
    cdef Compiled classic
    compile_request(limits, &request, result)
    if result.template == NULL:
        request.goal = GOAL_SCRIPT
        compile_request(limits, &request, &classic)
        if classic.template != NULL or classic.error_position > result.error_position:
            result[0] = classic
    return 0


cdef int compile_source(Limits* limits, Source* source, CompileGoal goal, Compiled* result) except -1 nogil:
    cdef ParseRequest request = new_request(source, GOAL_SCRIPT)
    if goal == COMPILE_MODULE:
        request.goal = GOAL_MODULE
    elif goal == COMPILE_INDIRECT_EVAL:
        request.goal = GOAL_EVAL
    elif goal == COMPILE_AWAITING_SCRIPT:
        return compile_awaiting_script(limits, source, result)
    return compile_request(limits, &request, result)


cdef int compile_direct_eval(
    Limits* limits, Source* source, FunctionTemplate* caller, uint32_t site, Compiled* result
) except -1 nogil:
    cdef ParseRequest request = new_request(source, GOAL_EVAL)
    request.outer = bytecode_details(caller).eval_sites[site].scope
    request.context = bytecode_details(caller).eval_sites[site].context
    if source.outer == NULL:
        source.outer = template_source(caller)
        source_retain(source.outer)
    return compile_request(limits, &request, result)


cdef int compile_dynamic_function(
    Limits* limits, Source* source, uint32_t parameters_end, Compiled* result
) except -1 nogil:
    cdef ParseRequest request = new_request(source, GOAL_DYNAMIC_FUNCTION)
    request.parameters_end = parameters_end
    return compile_request(limits, &request, result)


cdef int compile_commonjs(Limits* limits, Source* source, Compiled* result) except -1 nogil:
    cdef ParseRequest request = new_request(source, GOAL_COMMONJS)
    return compile_request(limits, &request, result)


cdef Bytecode* compile_lazy_function(Limits* limits, FunctionTemplate* template) except NULL nogil:
    cdef ParseResult parsed
    cdef ParseRequest request = new_request(template_source(template), GOAL_FUNCTION)
    request.summary = (<TemplateDetails*>template.lazy).summary
    request.outer = (<TemplateDetails*>template.lazy).outer
    try:
        parse_unit(limits, &request, &parsed)
        if parsed.function == NULL:
            # The function was checked when it was skipped, so this cannot be; but the host must survive even that.
            limits.exceed(limits, EXCESS_STACK)
        return generate_unit(limits, request.source, &parsed, template).bytecode
    finally:
        free_parse_result(&parsed)


cdef const ModuleInterface* template_module_interface(FunctionTemplate* template) noexcept nogil:
    return bytecode_details(template).module
