"""Constants and sites. Names are interned, so each keeps its own record and no table is needed to share them."""

from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memcpy, strlen

from jsengine.base.arena cimport arena_allocate
from jsengine.base.buffer cimport buffer_extend
from jsengine.base.text cimport Text, ascii_text, text_at, text_equals, text_to_index
from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.constants_gen cimport GLOBAL_SITE_WORDS, PROPERTY_SITE_WORDS
from jsengine.bytecode.format cimport CONSTANT_LIST, CONSTANT_NUMBER, CONSTANT_STRING, Constant, ConstantList
from jsengine.syntax.ast cimport Name, Variable
from jsengine.syntax.source cimport Source, source_allocate

cdef enum:
    NO_SLOT = -1
    # How many variables that a name was read from are remembered.
    MAX_SHARED_SITE_PROBES = 6


cdef bint spells(Text text, const char* word) noexcept nogil:
    return text.length == strlen(word) and text_equals(text, ascii_text(word))


cdef NameMeaning meaning_of(Text text) noexcept nogil:
    if text.length == 0:
        return MEANS_NOTHING
    cdef uint16_t initial = text_at(text, 0)
    if initial <= c'9':
        return MEANS_INDEX if text_to_index(text) >= 0 else MEANS_NOTHING
    if initial == c'l' and spells(text, "length"):
        return MEANS_LENGTH
    if initial == c'u' and spells(text, "undefined"):
        return MEANS_UNDEFINED
    if initial == c'N' and spells(text, "NaN"):
        return MEANS_NAN
    if initial == c'I' and spells(text, "Infinity"):
        return MEANS_INFINITY
    return MEANS_NOTHING


cdef bint is_in_source(Source* source, Text text) noexcept nogil:
    cdef const char* start = <const char*>source.text.data if text.wide else <const char*>source.bytes
    return <size_t>(<const char*>text.data - start) < (<size_t>source.text.length << (text.wide and source.text.wide))


cdef int persist_name(Codegen* gen, Name* name, Text* text) except -1 nogil:
    if name == NULL or name.text.length == 0:
        text[0] = ascii_text("")
        return 0
    text[0] = name.text
    cdef size_t size = <size_t>text.length << text.wide
    if not is_in_source(gen.source, name.text):
        text.data = memcpy(source_allocate(gen.source, gen.limits, size), text.data, size)
    return 0


cdef NameRecord* create_name_record(Codegen* gen, Name* name) except NULL nogil:
    cdef NameRecord* record = <NameRecord*>arena_allocate(gen.arena, sizeof(NameRecord))
    persist_name(gen, name, &record.text)
    record.meaning = meaning_of(record.text)
    name.user = record
    return record


cdef inline NameRecord* current_record(Codegen* gen, Name* name) except NULL nogil:
    cdef NameRecord* record = name_record(gen, name)
    if record.function_stamp != gen.function_stamp:
        record.function_stamp = gen.function_stamp
        record.string_slot = record.global_load_slot = record.global_store_slot = NO_SLOT
        record.loads = NULL
    return record


cdef Constant number_constant(double number) noexcept nogil:
    cdef Constant constant = special_constant(0)
    constant.kind = CONSTANT_NUMBER
    constant.payload.number = number
    return constant


cdef int set_string_constant(Codegen* gen, Name* name, Constant* constant) except -1 nogil:
    cdef NameRecord* record = name_record(gen, name)
    constant.kind = CONSTANT_STRING
    constant.payload.text = record.text
    return 0


cdef Constant* set_list_constant(Codegen* gen, uint32_t count, Constant* constant) except NULL nogil:
    cdef Constant* items = <Constant*>source_allocate(gen.source, gen.limits, count * sizeof(Constant))
    constant[0] = special_constant(0)
    constant.kind = CONSTANT_LIST
    constant.payload.list = ConstantList(items, count)
    return items


cdef int pool_blank_site(Codegen* gen, uint32_t words) noexcept nogil:
    gen.feedback_words += words
    return gen.feedback_words - words


cdef int pool_constant(Codegen* gen, const Constant* constant, uint32_t words) except -1 nogil:
    cdef Constant* added = <Constant*>buffer_extend(&gen.constants, sizeof(Constant))
    added[0] = constant[0]
    added.slot = pool_blank_site(gen, words)
    return added.slot


cdef int pool_name(Codegen* gen, Name* name, uint32_t words) except -1 nogil:
    cdef Constant constant
    set_string_constant(gen, name, &constant)
    return pool_constant(gen, &constant, words)


cdef int pool_string(Codegen* gen, Name* name) except -1 nogil:
    cdef NameRecord* record = current_record(gen, name)
    if record.string_slot == NO_SLOT:
        record.string_slot = pool_name(gen, name, 1)
    return record.string_slot


cdef int pool_property_site(Codegen* gen, Name* name) except -1 nogil:
    return pool_name(gen, name, PROPERTY_SITE_WORDS)


cdef int pool_load_site(Codegen* gen, Name* name, Variable* owner) except -1 nogil:
    cdef NameRecord* record = current_record(gen, name)
    cdef SharedSite* site = record.loads
    cdef int probes = 0
    while site != NULL and probes < MAX_SHARED_SITE_PROBES:
        if site.owner == owner:
            return site.slot
        site = site.next
        probes += 1
    site = <SharedSite*>arena_allocate(gen.arena, sizeof(SharedSite))
    site.next = record.loads
    site.owner = owner
    site.slot = pool_property_site(gen, name)
    record.loads = site
    return site.slot


cdef int pool_global_site(Codegen* gen, Name* name) except -1 nogil:
    return pool_name(gen, name, GLOBAL_SITE_WORDS)


cdef int pool_global_load_site(Codegen* gen, Name* name) except -1 nogil:
    cdef NameRecord* record = current_record(gen, name)
    if record.global_load_slot == NO_SLOT:
        record.global_load_slot = pool_global_site(gen, name)
    return record.global_load_slot


cdef int pool_global_store_site(Codegen* gen, Name* name) except -1 nogil:
    cdef NameRecord* record = current_record(gen, name)
    if record.global_store_slot == NO_SLOT:
        record.global_store_slot = pool_global_site(gen, name)
    return record.global_store_slot
