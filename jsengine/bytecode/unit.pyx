"""Runs the generator over a parse, and packs each function into one immutable block.

No lock is held while compiling. A template gets its bytecode only once all its eager inner functions have theirs, and
of two threads that compile the same function the first to finish wins.
"""

from libc.stdint cimport uint16_t, uint8_t
from libc.string cimport memcpy, memset

from jsengine.base.buffer cimport Buffer, buffer_append, buffer_free, buffer_init
from jsengine.base.limits cimport Limits
from jsengine.base.platform cimport atomic_store_pointer
from jsengine.bytecode.closures cimport create_template
from jsengine.bytecode.codegen cimport Codegen, PendingFunction
from jsengine.bytecode.constants_gen cimport FIRST_PARAMETER_REGISTER
from jsengine.bytecode.declarations cimport describe_module
from jsengine.bytecode.emitter cimport Emitter, emitted_units, emitter_free, emitter_init, emitter_restart
from jsengine.bytecode.format cimport Bytecode, Constant, FunctionTemplate, Handler
from jsengine.bytecode.frames cimport generate_function
from jsengine.bytecode.notes cimport NOTE_FUNCTION, Note
from jsengine.bytecode.peephole cimport run_peephole_pass
from jsengine.bytecode.positions cimport PositionCheckpoint
from jsengine.regexp.validate cimport validate_regexp
from jsengine.syntax.ast cimport FunctionNode, SYNTAX_MODULE, SYNTAX_STRICT, Variable
from jsengine.syntax.parser cimport GOAL_FUNCTION, ParseRequest, ParseResult, parse_source
from jsengine.syntax.source cimport Source, lock_sources, source_allocate, unlock_sources

cdef enum:
    BLOCK_ALIGNMENT = 8


cdef int parse_unit(Limits* limits, ParseRequest* request, ParseResult* parsed) except -1 nogil:
    # A lazy function was checked when it was skipped.
    request.validate_regexp = NULL
    if request.goal != GOAL_FUNCTION:
        request.validate_regexp = validate_regexp
    return parse_source(limits, request, parsed)


cdef inline size_t padded_size(Buffer* buffer) noexcept nogil:
    return (buffer.size + BLOCK_ALIGNMENT - 1) & ~<size_t>(BLOCK_ALIGNMENT - 1)


cdef void* take_contents(Buffer* buffer, char** cursor) noexcept nogil:
    """Moves the contents to the cursor, and keeps the buffer's memory for the next function."""
    cdef char* start = cursor[0]
    if buffer.size != 0:
        memcpy(start, buffer.data, buffer.size)
    cursor[0] += padded_size(buffer)
    buffer.size = 0
    return start


cdef Bytecode* pack_function(Codegen* gen, Bytecode header) except NULL nogil:
    cdef Emitter* out = gen.out
    cdef size_t size = sizeof(Bytecode) + sizeof(BytecodeDetails) + padded_size(&out.code) + padded_size(&out.handlers)
    size += padded_size(&gen.constants) + padded_size(&gen.eval_sites)
    size += padded_size(&out.positions.entries) + padded_size(&out.positions.checkpoints)
    cdef Bytecode* bytecode = <Bytecode*>source_allocate(gen.source, gen.limits, size)
    cdef BytecodeDetails* details = <BytecodeDetails*>(bytecode + 1)
    cdef char* cursor = <char*>(details + 1)
    bytecode[0] = header
    bytecode.details = details
    bytecode.register_count = gen.register_count
    bytecode.feedback_words = gen.feedback_words
    bytecode.length = emitted_units(out)
    bytecode.units = <uint16_t*>take_contents(&out.code, &cursor)
    bytecode.handler_count = out.handlers.size // sizeof(Handler)
    bytecode.handlers = <Handler*>take_contents(&out.handlers, &cursor)
    bytecode.constant_count = gen.constants.size // sizeof(Constant)
    bytecode.constants = <Constant*>take_contents(&gen.constants, &cursor)
    details.eval_site_count = gen.eval_sites.size // sizeof(EvalSite)
    details.eval_sites = <EvalSite*>take_contents(&gen.eval_sites, &cursor)
    details.positions.size = out.positions.entries.size
    details.positions.entries = <uint8_t*>take_contents(&out.positions.entries, &cursor)
    details.positions.checkpoint_count = out.positions.checkpoints.size // sizeof(PositionCheckpoint)
    details.positions.checkpoints = <PositionCheckpoint*>take_contents(&out.positions.checkpoints, &cursor)
    if out.notes == NULL:
        run_peephole_pass(bytecode.units, bytecode.length)
    return bytecode


cdef Bytecode* compile_function(
    Codegen* gen, FunctionNode* function, FunctionTemplate* template, Variable* brand
) except NULL nogil:
    cdef Bytecode header
    cdef Note note
    emitter_restart(gen.out)
    gen.stamp += 1
    gen.function_stamp = gen.stamp
    gen.function = function
    gen.strict = function.flags & SYNTAX_STRICT != 0
    gen.this_is_bound = False
    gen.feedback_words = 0
    gen.next_register = gen.register_count = FIRST_PARAMETER_REGISTER
    gen.completion = gen.coroutine = gen.dispose_stack = 0
    generate_function(gen, brand, &header)
    if gen.out.notes != NULL:
        note = Note(NOTE_FUNCTION, 0, function, template, gen.coroutine)
        buffer_append(gen.out.notes, &note, sizeof(Note))
    return pack_function(gen, header)


cdef void publish(FunctionTemplate* template, Bytecode* bytecode) noexcept nogil:
    lock_sources()
    if template.bytecode == NULL:
        atomic_store_pointer(<void**>&template.bytecode, bytecode)
    unlock_sources()


cdef FunctionTemplate* compile_tree(Codegen* gen, ParseResult* parsed, FunctionTemplate* template) except NULL nogil:
    cdef PendingFunction* inner
    if template == NULL:
        template = create_template(gen, parsed.function, NULL)
        gen.pending = NULL
    cdef Bytecode* bytecode = compile_function(gen, parsed.function, template, NULL)
    while gen.pending != NULL:
        inner = gen.pending
        gen.pending = inner.next
        inner.template.bytecode = compile_function(gen, inner.node, inner.template, inner.brand)
    if parsed.function.kind == SYNTAX_MODULE:
        (<BytecodeDetails*>bytecode.details).module = describe_module(gen, &parsed.module, parsed.function.scope)
    publish(template, bytecode)
    return template


cdef FunctionTemplate* generate_unit(
    Limits* limits, Source* source, ParseResult* parsed, FunctionTemplate* template, Buffer* notes
) except NULL nogil:
    cdef Codegen gen
    cdef Emitter out
    memset(&gen, 0, sizeof(Codegen))
    gen.limits = limits
    gen.source = source
    gen.arena = &parsed.tree
    gen.out = &out
    emitter_init(&out, limits)
    out.notes = notes
    buffer_init(&gen.constants, limits)
    buffer_init(&gen.eval_sites, limits)
    try:
        return compile_tree(&gen, parsed, template)
    finally:
        emitter_free(&out)
        buffer_free(&gen.constants)
        buffer_free(&gen.eval_sites)
