"""The intern table: open addressing, weak, and begun with the permanent strings that all isolates share.

A table's strings are followed by their hashes, so that probing touches no string in vain. A zero hash is a free place.

A text's hash depends on the isolate's seed, unless a permanent string spells it: those have one hash everywhere.
"""

from libc.stdint cimport int64_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcpy

from jsengine.base.hashing cimport hash_word
from jsengine.base.limits cimport metered_free
from jsengine.base.platform cimport fatal
from jsengine.base.reserve cimport vital_zeroed
from jsengine.base.system cimport fill_with_entropy
from jsengine.base.text cimport (
    Text, ascii_text, seeded_text_hash, text_at, text_copy, text_equals, text_fits_latin1, text_hash, text_to_index,
)
from jsengine.heap.core_cells_gen cimport Cell, KIND_STRING, KIND_SYMBOL, Key, String, Symbol, Value
from jsengine.heap.heap cimport GC_MARKED, GC_PERMANENT, MAX_SMALL_CELL, allocate_old, ensure_cell_room
from jsengine.heap.spaces cimport is_unmarked
from jsengine.heap.value cimport index_key, is_symbol
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.string cimport STRING_HAS_ATOM, flatten, string_hash, text_of

cdef enum:
    PERMANENT_TABLE_SIZE = 2048
    PERMANENT_WORDS = 16384
    SKETCH_BITS = 15

ctypedef String* Atom

cdef struct PermanentTable:
    Atom[PERMANENT_TABLE_SIZE] atoms
    uint32_t[PERMANENT_TABLE_SIZE] hashes

cdef PermanentTable permanent_table
cdef uint32_t permanent_count
# A bit for the sketch of each permanent string, which rules out most other texts at a glance.
cdef uint8_t[1 << (SKETCH_BITS - 3)] permanent_sketches
cdef Atom[256] latin1_strings
cdef uint64_t[PERMANENT_WORDS] permanent_memory
cdef size_t permanent_words_used


cdef inline uint32_t* hashes_of(Atom* table, uint32_t mask) noexcept nogil:
    return <uint32_t*>(table + mask + 1)


cdef inline uint32_t find_place(Atom* table, uint32_t mask, Text text, uint32_t hash) noexcept nogil:
    cdef uint32_t* hashes = hashes_of(table, mask)
    cdef uint32_t position = hash & mask
    while hashes[position]:
        if hashes[position] == hash and text_equals(text_of(table[position]), text):
            break
        position = (position + 1) & mask
    return position


cdef inline Atom* claim_place(Atom* table, uint32_t mask, Text text, uint32_t hash) noexcept nogil:
    """Where the atom is, or else a place holding NULL that the caller must fill."""
    cdef uint32_t position = find_place(table, mask, text, hash)
    hashes_of(table, mask)[position] = hash
    return &table[position]


cdef inline uint32_t sketch_of(Text text) noexcept nogil:
    if text.length == 0:
        return 0
    cdef uint32_t ends = text_at(text, 0) << 8 ^ text_at(text, text.length - 1) << 16
    return (text.length ^ ends ^ <uint32_t>text_at(text, text.length // 2) << 24) * 0x9E3779B1U >> (32 - SKETCH_BITS)


cdef inline String* find_permanent(Text text) noexcept nogil:
    cdef uint32_t sketch = sketch_of(text)
    if not permanent_sketches[sketch // 8] >> sketch % 8 & 1:
        return NULL
    return permanent_table.atoms[find_place(permanent_table.atoms, PERMANENT_TABLE_SIZE - 1, text, text_hash(text))]


cdef uint32_t atom_hash(Isolate* vm, Text text) noexcept nogil:
    cdef String* permanent = find_permanent(text)
    return permanent.hash if permanent != NULL else seeded_text_hash(text, vm.hash_seed)


cdef String* fill_atom(void* zeroed, Text text, bint wide, uint32_t hash) noexcept nogil:
    cdef String* atom = <String*>zeroed
    atom.length = text.length
    atom.not_shape = 1
    atom.flags = STRING_HAS_ATOM
    atom.wide = wide
    atom.hash = hash
    atom.data = atom + 1
    atom.owner = atom
    text_copy(atom.data, wide, text)
    return atom


cdef void* allocate_permanent(int kind, size_t size) noexcept nogil:
    global permanent_words_used
    cdef Cell* cell = <Cell*>&permanent_memory[permanent_words_used]
    cell[0] = Cell(kind, GC_PERMANENT | GC_MARKED, (size + 7) // 8)
    permanent_words_used += cell.words
    if permanent_words_used + 32 > PERMANENT_WORDS or permanent_count > PERMANENT_TABLE_SIZE * 3 // 4:
        fatal("jsengine: too many permanent names")
    return cell


cdef String* permanent_string(Text text) noexcept nogil:
    global permanent_count
    cdef uint32_t hash = text_hash(text)
    cdef Atom* place = claim_place(permanent_table.atoms, PERMANENT_TABLE_SIZE - 1, text, hash)
    if place[0] == NULL:
        place[0] = fill_atom(allocate_permanent(KIND_STRING, sizeof(String) + text.length), text, False, hash)
        permanent_count += 1
        permanent_sketches[sketch_of(text) // 8] |= 1 << sketch_of(text) % 8
    return place[0]


cdef Key permanent_name(const char* characters) noexcept nogil:
    return <Key>permanent_string(ascii_text(characters))


cdef Symbol* fill_symbol(void* zeroed, int flags, uint32_t hash) noexcept nogil:
    cdef Symbol* symbol = <Symbol*>zeroed
    symbol.not_shape = 1
    symbol.flags = flags
    symbol.hash = hash
    return symbol


cdef Key permanent_symbol(const char* description, bint private) noexcept nogil:
    cdef String* text = permanent_string(ascii_text(description))
    cdef void* cell = allocate_permanent(KIND_SYMBOL, sizeof(Symbol))
    cdef Symbol* symbol = fill_symbol(cell, SYMBOL_IS_PRIVATE if private else 0, ~text.hash)
    symbol.description = text
    return <Key>symbol


cdef void make_shortest_strings() noexcept nogil:
    cdef int unit
    cdef uint8_t character
    for unit in range(256):
        character = unit
        latin1_strings[unit] = permanent_string(Text(&character, 1, False))


make_shortest_strings()
LATIN1_STRINGS = latin1_strings
EMPTY_STRING = <String*>permanent_name("")


cdef inline size_t table_bytes(size_t size) noexcept nogil:
    return size * (sizeof(Atom) + sizeof(uint32_t))


cdef Atom* new_table(Isolate* vm, size_t size) noexcept nogil:
    vm.heap.limits.memory_used += table_bytes(size)
    return <Atom*>vital_zeroed(table_bytes(size))


cdef void init_atoms(Isolate* vm) noexcept nogil:
    # A snapshot shows the seed of the isolate that made it, so no two may share one.
    fill_with_entropy(&vm.hash_seed, sizeof(vm.hash_seed))
    vm.hash_state = hash_word(vm.hash_seed, 0)
    vm.atoms = <Atom*>memcpy(new_table(vm, PERMANENT_TABLE_SIZE), &permanent_table, sizeof(permanent_table))
    vm.atom_mask = PERMANENT_TABLE_SIZE - 1
    vm.atom_count = permanent_count


cdef size_t atom_table_bytes(Isolate* vm) noexcept nogil:
    return table_bytes(vm.atom_mask + <size_t>1)


cdef void free_atoms(Isolate* vm) noexcept nogil:
    metered_free(&vm.heap.limits, vm.atoms, atom_table_bytes(vm))


cdef void rebuild_table(Isolate* vm) noexcept nogil:
    cdef size_t size = PERMANENT_TABLE_SIZE
    while size < vm.atom_count * <size_t>2:
        size *= 2
    cdef Atom* table = new_table(vm, size)
    cdef uint32_t* hashes = hashes_of(table, size - 1)
    cdef uint32_t* old_hashes = hashes_of(vm.atoms, vm.atom_mask)
    cdef size_t index, position
    for index in range(vm.atom_mask + <size_t>1):
        if vm.atoms[index] != NULL:
            position = old_hashes[index] & (size - 1)
            while hashes[position]:
                position = (position + 1) & (size - 1)
            table[position], hashes[position] = vm.atoms[index], old_hashes[index]
    free_atoms(vm)
    vm.atoms = table
    vm.atom_mask = size - 1


cdef void reserve_atoms(Isolate* vm, size_t count) noexcept nogil:
    vm.atom_count += count
    rebuild_table(vm)


cdef void adopt_atom(Isolate* vm, String* atom) noexcept nogil:
    atom.hash = seeded_text_hash(text_of(atom), vm.hash_seed)
    claim_place(vm.atoms, vm.atom_mask, text_of(atom), atom.hash)[0] = atom


cdef void drop_dead_atoms(Isolate* vm) noexcept nogil:
    cdef uint32_t count = vm.atom_count
    cdef size_t index
    for index in range(vm.atom_mask + <size_t>1):
        if is_unmarked(<Value>vm.atoms[index]):
            vm.atoms[index] = NULL
            vm.atom_count -= 1
    if vm.atom_count < count:
        rebuild_table(vm)


cdef String* intern_hashed_text(Isolate* vm, Text text, uint32_t hash) noexcept nogil:
    cdef Atom* place = claim_place(vm.atoms, vm.atom_mask, text, hash)
    if place[0] != NULL:
        return place[0]
    cdef bint wide = not text_fits_latin1(text)
    cdef void* cell = allocate_old(&vm.heap, KIND_STRING, sizeof(String) + (<size_t>text.length << wide))
    place[0] = fill_atom(cell, text, wide, hash)
    vm.atom_count += 1
    if vm.atom_count > vm.atom_mask // 4 * 3:
        rebuild_table(vm)
    return <String*>cell


cdef String* intern_text(Isolate* vm, Text text) noexcept nogil:
    cdef String* permanent = find_permanent(text)
    return permanent if permanent != NULL else intern_hashed_text(vm, text, seeded_text_hash(text, vm.hash_seed))


cdef inline int64_t spelled_index(Text text) noexcept nogil:
    if text.length and c'0' <= text_at(text, 0) <= c'9':
        return text_to_index(text)
    return -1


cdef Key text_key(Isolate* vm, Text text) noexcept nogil:
    cdef int64_t index = spelled_index(text)
    return index_key(index) if index >= 0 else <Key>intern_text(vm, text)


cdef Key ascii_key(Isolate* vm, const char* characters) noexcept nogil:
    return text_key(vm, ascii_text(characters))


cdef Key string_key(Isolate* vm, String* string) except NULL nogil:
    flatten(vm, string)
    cdef int64_t index = spelled_index(text_of(string))
    if index >= 0:
        return index_key(index)
    if string.flags & STRING_HAS_ATOM:
        return <Key>string.owner
    if string.length > MAX_SMALL_CELL:
        ensure_cell_room(&vm.heap, <size_t>string.length << string.wide)
    # The string takes the atom's characters for its own, and so remembers it.
    cdef String* atom = intern_hashed_text(vm, text_of(string), string_hash(vm, string))
    string.flags |= STRING_HAS_ATOM
    string.wide = atom.wide
    string.data = atom.data
    store(vm, string, &string.owner, atom)
    return <Key>atom


cdef Symbol* new_symbol(Isolate* vm, String* description, int flags) noexcept nogil:
    cdef Symbol* symbol = fill_symbol(allocate_old(&vm.heap, KIND_SYMBOL, sizeof(Symbol)), flags, next_hash(vm))
    store(vm, symbol, &symbol.description, description)
    return symbol


cdef uint32_t next_hash(Isolate* vm) noexcept nogil:
    vm.hash_state += 0x9E3779B9U
    cdef uint32_t hash = (vm.hash_state ^ vm.hash_state >> 16) * 0x85EBCA6BU
    return hash ^ hash >> 13


cdef bint is_private_key(Key key) noexcept nogil:
    return is_symbol(<Value>key) and (<Symbol*>key).flags & SYMBOL_IS_PRIVATE != 0
