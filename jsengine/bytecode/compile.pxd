"""Source text in, a template of its top-level code out.

Top-level code is called like a function, with its `this` as the receiver. Scripts and evals take no arguments and
return their completion value.
"""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text
from jsengine.bytecode.format cimport Bytecode, FunctionTemplate
from jsengine.syntax.parser cimport ParseGoal, ParseRequest
from jsengine.syntax.source cimport Source
from jsengine.syntax.summary cimport ScopeInfo

cdef enum CompileGoal:
    COMPILE_SCRIPT
    COMPILE_INDIRECT_EVAL
    COMPILE_MODULE
    # A script that may `await` at its top level. If it does, it is FUNCTION_ASYNC, and promises its completion value.
    COMPILE_AWAITING_SCRIPT
    COMPILE_CELL  # likewise: see GOAL_CELL
    # May be added to any of those. A filename that ends in .ts, .mts or .cts says the same.
    COMPILE_TYPESCRIPT = 1 << 4

cdef enum:
    COMPILE_MESSAGE_SIZE = 256

# With a template the caller holds one reference to it. Without one the source has a syntax error.
cdef struct Compiled:
    FunctionTemplate* template
    uint32_t error_position
    uint32_t error_length
    uint16_t[COMPILE_MESSAGE_SIZE] error_units

cdef struct ModuleAttribute:
    Text key
    Text value

cdef struct ModuleRequestEntry:
    Text specifier
    ModuleAttribute* attributes
    uint32_t attribute_count
    uint32_t position

cdef enum ModuleEntryKind:
    MODULE_IMPORT  # `slot` takes the Box that `import_name` resolves to in `request`
    MODULE_IMPORT_NAMESPACE  # `slot` takes a Box that holds the namespace of `request`
    MODULE_EXPORT_LOCAL  # `slot` takes a new Box with the hole, exported as `export_name`; entries may share a slot
    MODULE_EXPORT_INDIRECT  # `import_name` of `request` is exported as `export_name`
    MODULE_EXPORT_NAMESPACE  # the namespace of `request` is exported as `export_name`
    MODULE_EXPORT_STAR  # all of `request` but its default

cdef struct ModuleInterfaceEntry:
    ModuleEntryKind kind
    uint32_t request  # an index into the requests
    uint32_t slot
    uint32_t position
    Text import_name
    Text export_name

# The runtime makes a Scope of `scope_size` holes with no parent, puts the Boxes in it, and makes a closure of the
# template over it. Calling that with `false` initializes functions and vars, and cannot run any script. Calling it with
# `true` runs the body, and gives a promise if the template is FUNCTION_ASYNC.
cdef struct ModuleInterface:
    uint32_t scope_size  # the last slot is the runtime's own; the scope is the root of every chain in the module
    ModuleRequestEntry* requests  # in source order; the same module may come up again
    uint32_t request_count
    ModuleInterfaceEntry* entries
    uint32_t entry_count


cdef inline Text compile_error_message(const Compiled* result) noexcept nogil:
    return Text(<const uint16_t*>result.error_units, result.error_length, True)


# These fail only through `limits`. The template takes its own reference to the source.
cdef int compile_source(Limits* limits, Source* source, CompileGoal goal, Compiled* result) except -1 nogil
# The code of a closure over the scope at the caller's eval call number `site`.
cdef int compile_direct_eval(
    Limits* limits, Source* source, FunctionTemplate* caller, uint32_t site, Compiled* result
) except -1 nogil
# Likewise, over the scope that is described. `context` is a ParseContext.
cdef int compile_in_scope(
    Limits* limits, Source* source, const ScopeInfo* scope, uint32_t context, Compiled* result
) except -1 nogil
# A script that gives the one function that the source spells, whose parameters must end at `parameters_end`.
cdef int compile_dynamic_function(
    Limits* limits, Source* source, uint32_t parameters_end, Compiled* result
) except -1 nogil
# A script that gives the function of CommonJS's five parameters whose body is the source.
cdef int compile_commonjs(Limits* limits, Source* source, Compiled* result) except -1 nogil
cdef const ModuleInterface* template_module_interface(FunctionTemplate* template) noexcept nogil
cdef ParseRequest new_request(Source* source, ParseGoal goal) noexcept nogil
cdef ParseRequest request_for_function(FunctionTemplate* template) noexcept nogil
cdef Bytecode* compile_lazy_function(Limits* limits, FunctionTemplate* template) except NULL nogil
