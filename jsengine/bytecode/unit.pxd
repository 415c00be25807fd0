"""The parts of compiled code that only the compiler reads. All of it is in the memory of its Source."""

from libc.stdint cimport uint32_t

from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text
from jsengine.bytecode.compile cimport ModuleInterface
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.bytecode.positions cimport PositionTable
from jsengine.syntax.parser cimport ParseRequest, ParseResult
from jsengine.syntax.source cimport Source
from jsengine.syntax.summary cimport FunctionSummary, ScopeInfo

# What a direct eval needs to compile its code as if it stood at the call.
cdef struct EvalSite:
    const ScopeInfo* scope
    uint32_t context

# Behind Bytecode.details.
cdef struct BytecodeDetails:
    PositionTable positions
    const EvalSite* eval_sites
    uint32_t eval_site_count
    const ModuleInterface* module

# Behind FunctionTemplate.lazy. The first two are NULL unless the function is compiled on its first call.
cdef struct TemplateDetails:
    const FunctionSummary* summary
    const ScopeInfo* outer
    Text assigned_name


cdef inline BytecodeDetails* bytecode_details(FunctionTemplate* template) noexcept nogil:
    return <BytecodeDetails*>template.bytecode.details


# Generates a parsed function and all the inner ones whose trees are at hand. `template` is NULL for top-level code.
# `notes`, unless NULL, gets the Notes of them all, and then no jump is threaded and no instruction fused.
cdef FunctionTemplate* generate_unit(
    Limits* limits, Source* source, ParseResult* parsed, FunctionTemplate* template, Buffer* notes
) except NULL nogil
# Parses with the checks that the parser leaves to its caller.
cdef int parse_unit(Limits* limits, ParseRequest* request, ParseResult* parsed) except -1 nogil
