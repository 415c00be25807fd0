"""A function's constants and cache sites. Functions that add one return its word index in the feedback."""

from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from jsengine.base.text cimport Text
from jsengine.bytecode.codegen cimport Codegen
from jsengine.bytecode.format cimport CONSTANT_SPECIAL, Constant
from jsengine.syntax.ast cimport Name, Variable

cdef enum NameMeaning:
    MEANS_NOTHING
    MEANS_INDEX
    MEANS_LENGTH
    MEANS_UNDEFINED
    MEANS_NAN
    MEANS_INFINITY

cdef struct SharedSite:
    SharedSite* next
    Variable* owner
    int32_t slot

# What the generator knows about a Name. Each slot is negative until the current function needs it.
cdef struct NameRecord:
    Text text  # lasts as long as the source
    NameMeaning meaning
    uint32_t literal_stamp
    uint32_t function_stamp
    int32_t string_slot
    int32_t global_load_slot
    int32_t global_store_slot
    SharedSite* loads


cdef inline NameRecord* name_record(Codegen* gen, Name* name) except NULL nogil:
    if name.user == NULL:
        return create_name_record(gen, name)
    return <NameRecord*>name.user


cdef inline Constant special_constant(uint32_t bits) noexcept nogil:
    cdef Constant constant
    memset(&constant, 0, sizeof(Constant))
    constant.kind = CONSTANT_SPECIAL
    constant.bits = bits
    return constant


cdef NameRecord* create_name_record(Codegen* gen, Name* name) except NULL nogil
# The text of a name, which may be NULL, in memory that lasts as long as the source.
cdef int persist_name(Codegen* gen, Name* name, Text* text) except -1 nogil
cdef Constant number_constant(double number) noexcept nogil
cdef int set_string_constant(Codegen* gen, Name* name, Constant* constant) except -1 nogil
# Makes `constant` a list, and returns its items for the caller to fill in.
cdef Constant* set_list_constant(Codegen* gen, uint32_t count, Constant* constant) except NULL nogil
# Adds a site of that many words, whose first is the constant.
cdef int pool_constant(Codegen* gen, const Constant* constant, uint32_t words) except -1 nogil
cdef int pool_blank_site(Codegen* gen, uint32_t words) noexcept nogil
cdef int pool_string(Codegen* gen, Name* name) except -1 nogil
cdef int pool_property_site(Codegen* gen, Name* name) except -1 nogil
# Loads of one name from one variable nearly always meet the same shapes, so they share a site.
cdef int pool_load_site(Codegen* gen, Name* name, Variable* owner) except -1 nogil
cdef int pool_global_site(Codegen* gen, Name* name) except -1 nogil
cdef int pool_global_load_site(Codegen* gen, Name* name) except -1 nogil
cdef int pool_global_store_site(Codegen* gen, Name* name) except -1 nogil
