"""Copying what the compiler may know out of the heap. jit/heap_image.py reads the copy."""

from libc.stdint cimport int64_t, uint64_t

from jsengine.bytecode.format cimport Bytecode, Handler
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport Code, Function, Object, Value, Vector, Watchpoint
from jsengine.objects.isolate cimport Isolate

# A request is this header and then records. A record is an address, the index in the unit's table of the cell that is
# there (or NOT_A_CELL), a size in bytes, and that many bytes padded to whole words.
cdef struct RequestHeader:
    Function* function
    int64_t offset
    uint64_t attempts
    uint64_t eager
    uint64_t forces_exits
    uint64_t thorough
    CompiledUnit* previous  # or NULL; with the exit of it that failed most, this is only for the log
    uint64_t worst_exit
    CompiledUnit* unit
    Watchpoint* watchpoint
    Vector* table
    Watchpoint* no_inherited_elements
    # Intrinsics, or NULL if they have not been made.
    Value sloppy_arguments_shape
    Value strict_arguments_shape
    Value strict_callee
    Value array_values
    Value array_species  # the watchpoint

cdef enum:
    NOT_A_CELL = -1
    # What was worked out about a cell is recorded under its address plus this.
    ANNEX = 1

cdef struct CodeAnnex:
    uint64_t length
    uint64_t needs_argument_list
    Handler* handlers
    uint64_t source_start
    uint64_t name_is_wide
    const void* name

# A shape's annex is some CacheEntries for it.
# While a constructor has its present shape and `guard` is intact, `instanceof` looks for its `prototype` as usual.
cdef struct ConstructorAnnex:
    Object* prototype
    Watchpoint* guard

# Gives the unit its table, which starts with the function. The result comes from malloc.
cdef char* make_request(Isolate* vm, CompiledUnit* unit, Function* function, bint thorough, size_t* size) noexcept nogil
cdef Bytecode* bytecode_of(Code* code) noexcept nogil
