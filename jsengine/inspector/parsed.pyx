# jsengine: python
"""Runs the engine's parser outside any isolate, keeping every function's tree and every token."""

from libc.stdint cimport uint32_t
from libc.string cimport memset

from jsengine.api.values.outbound cimport python_text
from jsengine.base.buffer cimport buffer_free, buffer_init
from jsengine.base.limits cimport Limits, init_standalone_limits
from jsengine.base.text cimport Text, ascii_text, text_slice
from jsengine.regexp.validate cimport validate_regexp
from jsengine.syntax.ast cimport Name
from jsengine.syntax.parser cimport (
    GOAL_MODULE, GOAL_SCRIPT, ParseRequest, ParseResult, TokenRecord, free_parse_result, parse_source,
)
from jsengine.syntax.source cimport Source, source_locate, source_new, source_release

from jsengine.api.errors import JSSyntaxError


cdef bint try_parsing(
    Limits* limits, Text text, ParseRequest* request, Source** source, ParseResult* result
) noexcept nogil:
    cdef bint finished = False
    try:
        request.source = source[0] = source_new(limits, text, ascii_text(""))
        parse_source(limits, request, result)
        finished = True
    finally:
        return finished


cdef class ParsedSource:
    def __cinit__(self, str source not None, bint module):
        cdef bytes units = source.encode("utf-16-le", "surrogatepass")
        cdef Text text = Text(<char*>units, len(units) // 2, True)
        cdef ParseRequest request
        cdef uint32_t line, column
        init_standalone_limits(&self.limits)
        buffer_init(&self.token_log, &self.limits)
        memset(&request, 0, sizeof(ParseRequest))
        request.goal = GOAL_MODULE if module else GOAL_SCRIPT
        request.eager = True
        request.validate_regexp = validate_regexp
        request.tokens = &self.token_log
        if not try_parsing(&self.limits, text, &request, &self.source, &self.result):
            raise RecursionError("the source is nested too deeply to parse")
        if self.result.function == NULL:
            source_locate(self.source, self.result.error_position, &line, &column)
            rest = self.text(self.result.error_position - (column - 1), text.length).splitlines()
            raise JSSyntaxError(python_text(self.result.error_message), "<source>", line, column, "".join(rest[:1]))

    def __dealloc__(self):
        free_parse_result(&self.result)
        buffer_free(&self.token_log)
        source_release(self.source)

    cdef str text(self, uint32_t start, uint32_t end):
        return python_text(text_slice(self.source.text, start, end))

    cdef const TokenRecord* token_records(self) noexcept:
        return <const TokenRecord*>self.token_log.data

    cdef size_t token_count(self) noexcept:
        return self.token_log.size // sizeof(TokenRecord)

    cdef size_t token_index(self, uint32_t position) noexcept:
        cdef size_t low = 0, high = self.token_count(), middle
        while low < high:
            middle = (low + high) // 2
            if self.token_records()[middle].start < position:
                low = middle + 1
            else:
                high = middle
        return low


cdef str spelling_of(const Name* name):
    return python_text(name.text)


cdef ParsedSource parse_either_way(str source):
    try:
        return ParsedSource(source, False)
    except JSSyntaxError as script_error:
        try:
            return ParsedSource(source, True)
        except JSSyntaxError as module_error:
            # Whichever reading got further is more likely what was meant.
            raise max(script_error, module_error, key=error_place) from None


def error_place(error):
    return error.line, error.column
