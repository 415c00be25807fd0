"""Interned strings and symbols: the cells that property keys point at. None of them ever moves."""

from libc.stdint cimport uint32_t

from jsengine.base.text cimport Text
from jsengine.heap.core_cells_gen cimport Key, String, Symbol
from jsengine.objects.isolate cimport Isolate

cdef enum SymbolFlag:
    SYMBOL_IS_PRIVATE = 1  # a #name or an engine's own: never listed, never inherited, never seen by a proxy
    SYMBOL_IS_REGISTERED = 2

cdef String* EMPTY_STRING
cdef String** LATIN1_STRINGS

cdef String* intern_text(Isolate* vm, Text text) noexcept nogil
# The hash that the text has, or would have, as an atom.
cdef uint32_t atom_hash(Isolate* vm, Text text) noexcept nogil
# The key that the text spells: an index key for a canonical array index.
cdef Key text_key(Isolate* vm, Text text) noexcept nogil
cdef Key ascii_key(Isolate* vm, const char* characters) noexcept nogil
cdef Key string_key(Isolate* vm, String* string) except NULL nogil
# `description` may be NULL.
cdef Symbol* new_symbol(Isolate* vm, String* description, int flags) noexcept nogil
cdef bint is_private_key(Key key) noexcept nogil

cdef Key permanent_name(const char* characters) noexcept nogil
cdef Key permanent_symbol(const char* description, bint private) noexcept nogil
cdef void init_atoms(Isolate* vm) noexcept nogil
# For atoms that were made elsewhere, and whose texts are not in the table: make room for all, then add each.
# That gives it the hash of this isolate.
cdef void reserve_atoms(Isolate* vm, size_t count) noexcept nogil
cdef void adopt_atom(Isolate* vm, String* atom) noexcept nogil
cdef void drop_dead_atoms(Isolate* vm) noexcept nogil
cdef void free_atoms(Isolate* vm) noexcept nogil
cdef size_t atom_table_bytes(Isolate* vm) noexcept nogil
# A fresh hash for a cell that is compared by identity.
cdef uint32_t next_hash(Isolate* vm) noexcept nogil
