"""Reads a request (jit/request.pxd): a copy of the cells that one compilation may know about.

Addresses are those that the cells had when they were copied. They are names, never followed into the live heap; only
those of cells that cannot move may appear in machine code.
"""

from libc.stdint cimport int64_t, uint16_t, uint64_t, uint8_t

from jsengine.backend.workspace cimport TextBuffer, WordTable, Workspace
from jsengine.heap.core_cells_gen cimport Code, Realm, Value
from jsengine.jit.graph.bytecode_map cimport BytecodeMap
from jsengine.jit.request cimport CodeAnnex, RequestHeader

cdef struct ImageRecord:
    void* address
    int64_t table_index
    size_t size
    uint64_t[0] words

cdef struct HeapImage:
    Workspace* space
    RequestHeader* request
    WordTable records
    WordTable codes
    Realm* realm

# A function's bytecode and feedback.
cdef struct CodeImage:
    Code* address
    Code* copy
    CodeAnnex* annex
    uint16_t* units
    uint8_t* hints
    Value* feedback
    uint8_t* live_hints
    Value* live_feedback
    BytecodeMap* map  # NULL until `map_of` is called
    int has_met_doubles  # -1 until asked

cdef void open_image(HeapImage* image, Workspace* space, char* request, size_t size) noexcept nogil
cdef ImageRecord* record_of(HeapImage* image, const void* address) noexcept nogil
cdef bint is_copied(HeapImage* image, const void* address) noexcept nogil
cdef bint is_known_value(HeapImage* image, Value value) noexcept nogil
cdef void report_fault(HeapImage* image, const char* complaint) noexcept nogil
cdef void* copy_of(HeapImage* image, const void* address) noexcept nogil
cdef Realm* copied_realm(HeapImage* image) noexcept nogil
# KIND_FILLER for what is no cell.
cdef int copied_kind(HeapImage* image, const void* value) noexcept nogil
# NULL unless that much was copied.
cdef uint64_t* copied_word(HeapImage* image, const void* cell, size_t offset) noexcept nogil
cdef bint may_move(HeapImage* image, const void* cell) noexcept nogil
cdef uint64_t table_index_of(HeapImage* image, const void* cell) noexcept nogil
cdef bint is_intact(HeapImage* image, const void* watchpoint) noexcept nogil
cdef ImageRecord* annex_of(HeapImage* image, const void* cell) noexcept nogil
# NULL unless its bytecode and feedback were copied.
cdef CodeImage* code_image(HeapImage* image, Code* address) noexcept nogil
cdef BytecodeMap* map_of(HeapImage* image, CodeImage* code) noexcept nogil
cdef bint has_met_doubles(CodeImage* code) noexcept nogil
# For logs, with a question mark for what is not ASCII.
cdef void write_function_name(HeapImage* image, CodeImage* code, TextBuffer* text) noexcept nogil
