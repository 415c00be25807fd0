"""Temporaries, helper calls and names of the generator's own."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport buffer_append
from jsengine.base.text cimport Text, ascii_text, text_copy
from jsengine.bytecode.constants_gen cimport UNDEFINED_REGISTER
from jsengine.bytecode.emitter cimport copy_register, emitted_units, load_accumulator, mark_position, store_accumulator
from jsengine.bytecode.format cimport FALSE_BITS, TRUE_BITS
from jsengine.bytecode.helper_ids_gen cimport Fault, HELPER_CREATE_FAULT, HelperId
from jsengine.bytecode.instructions_gen cimport (
    emit_call_helper, emit_get_property, emit_load_constant, emit_load_int, emit_load_special, emit_throw,
)
from jsengine.bytecode.notes cimport NOTE_EXPRESSION, NOTE_RETURN, Note, NoteKind
from jsengine.bytecode.pool cimport pool_property_site, pool_string
from jsengine.syntax.ast cimport Name


cdef int write_note(Codegen* gen, NoteKind kind, void* subject) except -1 nogil:
    cdef Note note = Note(kind, emitted_units(gen.out), subject, gen.scope, gen.out.mirror)
    if not gen.out.reachable and kind in (NOTE_EXPRESSION, NOTE_RETURN):
        return 0
    return buffer_append(gen.out.notes, &note, sizeof(Note))


cdef int push_accumulator(Codegen* gen) except -1 nogil:
    cdef int temporary = allocate_register(gen)
    store_accumulator(gen.out, temporary)
    return temporary


cdef int push_register(Codegen* gen, int source) except -1 nogil:
    cdef int temporary = allocate_register(gen)
    copy_register(gen.out, source, temporary)
    return temporary


cdef int push_flag(Codegen* gen, bint flag) except -1 nogil:
    emit_load_special(gen.out, TRUE_BITS if flag else FALSE_BITS)
    return push_accumulator(gen)


cdef int push_integer(Codegen* gen, int32_t integer) except -1 nogil:
    emit_load_int(gen.out, integer)
    return push_accumulator(gen)


cdef int push_name(Codegen* gen, Name* name) except -1 nogil:
    emit_load_constant(gen.out, pool_string(gen, name))
    return push_accumulator(gen)


cdef int invoke_helper(Codegen* gen, HelperId helper, int first) except -1 nogil:
    emit_call_helper(gen.out, helper, first, gen.next_register - first)
    gen.next_register = first
    return 0


cdef int invoke_helper_on(Codegen* gen, HelperId helper, int argument) except -1 nogil:
    return emit_call_helper(gen.out, helper, argument, 1)


cdef int invoke_helper_on_accumulator(Codegen* gen, HelperId helper) except -1 nogil:
    return invoke_helper(gen, helper, push_accumulator(gen))


cdef int generate_fault(Codegen* gen, Fault fault, Name* name, uint32_t position) except -1 nogil:
    cdef int first = push_integer(gen, fault)
    push_name(gen, name if name != NULL else synthetic_name(gen, ""))
    mark_position(gen.out, position)
    invoke_helper(gen, HELPER_CREATE_FAULT, first)
    return emit_throw(gen.out)


cdef int generate_undefined(Codegen* gen) except -1 nogil:
    return load_accumulator(gen.out, UNDEFINED_REGISTER)


cdef Name* synthetic_name(Codegen* gen, const char* characters) except NULL nogil:
    cdef Name* name = <Name*>arena_allocate(gen.arena, sizeof(Name))
    name.text = ascii_text(characters)
    return name


cdef Name* prefixed_name(Codegen* gen, const char* prefix, Name* name) except NULL nogil:
    cdef Name* joined = synthetic_name(gen, prefix)
    cdef bint wide = name.text.wide
    cdef size_t length = joined.text.length + name.text.length
    cdef char* units = <char*>arena_allocate(gen.arena, length << wide)
    text_copy(units, wide, joined.text)
    text_copy(units + (joined.text.length << wide), wide, name.text)
    joined.text = Text(units, length, wide)
    return joined


cdef int generate_get(Codegen* gen, int owner, const char* name) except -1 nogil:
    return emit_get_property(gen.out, owner, pool_property_site(gen, synthetic_name(gen, name)))
