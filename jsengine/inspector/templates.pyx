# jsengine: python
"""Copies compiled functions into plain Python data, compiling lazy ones on the way."""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.api.cpython cimport PyUnicode_FromKindAndData
from jsengine.api.values.outbound cimport python_text
from jsengine.base.limits cimport Limits, check_stack, init_standalone_limits
from jsengine.base.text cimport Text, ascii_text, text_slice
from jsengine.bytecode.compile cimport (
    COMPILE_MODULE, COMPILE_SCRIPT, COMPILE_TYPESCRIPT, CompileGoal, Compiled, compile_error_message, compile_source,
)
from jsengine.bytecode.format cimport (
    Bytecode, CONSTANT_BIGINT, CONSTANT_FUNCTION, CONSTANT_NUMBER, CONSTANT_SPECIAL, CONSTANT_STRING, Constant,
    FALSE_BITS, FUNCTION_TOP_LEVEL, FunctionTemplate, HOLE_BITS, NULL_BITS, TRUE_BITS, UNDEFINED_BITS,
    template_bytecode, template_display_name, template_position_at, template_release, template_source,
)
from jsengine.bytecode.instructions_gen cimport OPCODE_UNITS
from jsengine.syntax.source cimport Source, source_line_at, source_locate, source_new, source_release

from cpython.unicode cimport PyUnicode_FromKindAndData

from jsengine.inspector.compiled import CompiledFunction, Literal

cdef enum:
    LONGEST_SHOWN_LINE = 160
    SHOWN_PIECE = 60

SPECIAL_NAMES = {
    NULL_BITS: "null", FALSE_BITS: "false", TRUE_BITS: "true", UNDEFINED_BITS: "undefined", HOLE_BITS: "hole",
}


cdef str read_text(Text text):
    return PyUnicode_FromKindAndData(2 if text.wide else 1, text.data, text.length)


cdef object read_constant(Limits* limits, const Constant* constant):
    cdef uint32_t index
    if constant.kind == CONSTANT_STRING:
        return read_text(constant.payload.text)
    if constant.kind == CONSTANT_NUMBER:
        return constant.payload.number
    if constant.kind == CONSTANT_SPECIAL:
        return Literal(SPECIAL_NAMES[constant.bits])
    if constant.kind == CONSTANT_BIGINT:
        return Literal(read_text(constant.payload.text) + "n")
    if constant.kind == CONSTANT_FUNCTION:
        return read_function(limits, constant.payload.function)
    return [read_constant(limits, constant.payload.list.items + index) for index in range(constant.payload.list.count)]


cdef Bytecode* try_compiling(Limits* limits, FunctionTemplate* template) noexcept nogil:
    cdef Bytecode* bytecode = NULL
    try:
        check_stack(limits)
        bytecode = template_bytecode(limits, template)
    finally:
        return bytecode


cdef dict read_lines(FunctionTemplate* template):
    """Of a line that is too long, as in a minified bundle, each statement or so gets its own piece."""
    cdef Source* source = template_source(template)
    cdef Text text
    cdef uint32_t start, offset = 0, line = 0, column = 0, shown_line = 0, shown_start = 0
    lines = {}
    while offset < template.bytecode.length:
        source_locate(source, template_position_at(template, offset), &line, &column)
        text = source_line_at(source, template_position_at(template, offset))
        start = 0 if text.length <= LONGEST_SHOWN_LINE else min(column - 1, text.length)
        if line != shown_line or start - shown_start >= SHOWN_PIECE:
            shown_line, shown_start = line, start
            if text.length > LONGEST_SHOWN_LINE:
                text = text_slice(text, start, min(start + SHOWN_PIECE, text.length))
            lines[offset] = line, python_text(text).strip().encode(errors="replace").decode()
        offset += OPCODE_UNITS[template.bytecode.units[offset]]
    return lines


cdef object read_function(Limits* limits, FunctionTemplate* template):
    cdef Bytecode* bytecode = try_compiling(limits, template)
    cdef uint32_t index, line = 0, column = 0
    if bytecode == NULL:
        raise RecursionError("the function is nested too deeply to compile")
    source_locate(template_source(template), template.start, &line, &column)
    constants, handlers = {}, []
    for index in range(bytecode.constant_count):
        constants[bytecode.constants[index].slot] = read_constant(limits, bytecode.constants + index)
    for index in range(bytecode.handler_count):
        handlers.append((bytecode.handlers[index].start, bytecode.handlers[index].end, bytecode.handlers[index].target))
    return CompiledFunction(
        name="<top level>" if template.flags & FUNCTION_TOP_LEVEL else read_text(template_display_name(template)),
        line=line,
        column=column,
        code=(<char*>bytecode.units)[:bytecode.length * sizeof(uint16_t)],
        parameter_count=bytecode.parameter_count,
        register_count=bytecode.register_count,
        constants=constants,
        handlers=handlers,
        lines=read_lines(template),
    )


def read_template(size_t address):
    """The caller must keep the template alive."""
    cdef Limits limits
    init_standalone_limits(&limits)
    return read_function(&limits, <FunctionTemplate*>address)


cdef bint try_compiling_source(Limits* limits, Text text, CompileGoal goal, Compiled* compiled) noexcept nogil:
    cdef Source* source = NULL
    cdef bint finished = False
    try:
        source = source_new(limits, text, ascii_text(""))
        compile_source(limits, source, goal, compiled)
        finished = True
    finally:
        source_release(source)
        return finished


def compile_text(str text, bint module, bint typescript=False):
    cdef Limits limits
    cdef Compiled compiled
    cdef bytes units = text.encode("utf-16-le", "surrogatepass")
    cdef CompileGoal goal = COMPILE_MODULE if module else COMPILE_SCRIPT
    if typescript:
        goal = <CompileGoal>(goal | COMPILE_TYPESCRIPT)
    init_standalone_limits(&limits)
    if not try_compiling_source(&limits, Text(<char*>units, len(units) // 2, True), goal, &compiled):
        raise RecursionError("the source is nested too deeply to compile")
    if compiled.template == NULL:
        raise SyntaxError(read_text(compile_error_message(&compiled)))
    try:
        return read_function(&limits, compiled.template)
    finally:
        template_release(compiled.template)
