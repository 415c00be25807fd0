"""What isolates may ask of a template."""

from libc.stdint cimport uint32_t

from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport atomic_load_pointer
from jsengine.base.text cimport Text, text_slice
from jsengine.bytecode.compile cimport compile_lazy_function
from jsengine.bytecode.instructions_gen cimport OPCODE_UNITS
from jsengine.bytecode.opcodes_gen cimport OP_CALL0, OP_CONSTRUCT_WITH_ARRAY
from jsengine.bytecode.positions cimport PositionEntry, find_position
from jsengine.bytecode.unit cimport TemplateDetails, bytecode_details
from jsengine.syntax.source cimport Source, source_release, source_retain


cdef Source* template_source(FunctionTemplate* template) noexcept nogil:
    return <Source*>template.unit


cdef void template_retain(FunctionTemplate* template) noexcept nogil:
    source_retain(template_source(template))


cdef void template_release(FunctionTemplate* template) noexcept nogil:
    source_release(template_source(template))


cdef size_t template_memory(FunctionTemplate* template) noexcept nogil:
    return template_source(template).memory


cdef Bytecode* template_bytecode(Limits* limits, FunctionTemplate* template) except NULL nogil:
    cdef Bytecode* bytecode = <Bytecode*>atomic_load_pointer(<void**>&template.bytecode)
    return bytecode if bytecode != NULL else compile_lazy_function(limits, template)


cdef Text template_display_name(FunctionTemplate* template) noexcept nogil:
    return (<TemplateDetails*>template.lazy).assigned_name


cdef uint32_t template_position_at(FunctionTemplate* template, uint32_t offset) noexcept nogil:
    if template.bytecode == NULL:
        return template.start
    return find_position(&bytecode_details(template).positions, offset).position


cdef Text template_culprit_at(FunctionTemplate* template, uint32_t offset, bint callee) noexcept nogil:
    cdef PositionEntry entry = find_position(&bytecode_details(template).positions, offset)
    cdef Text source = template_source(template).text
    if entry.culprit_length == 0 or offset >= entry.offset + OPCODE_UNITS[template.bytecode.units[entry.offset]]:
        return text_slice(source, 0, 0)
    if callee != (OP_CALL0 <= template.bytecode.units[entry.offset] <= OP_CONSTRUCT_WITH_ARRAY):
        return text_slice(source, 0, 0)
    return text_slice(source, entry.culprit_start, entry.culprit_start + entry.culprit_length)
