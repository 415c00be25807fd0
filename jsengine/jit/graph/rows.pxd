"""The rows of the optimizer's tables, which tables/abi/ fills. A set of fixed regions has a bit for each."""

from libc.stdint cimport int32_t, uint32_t, uint64_t

cdef struct Operation:
    const char* name
    uint32_t operands  # a representation in each byte
    int result
    int traits
    int type
    int reads
    uint32_t writes

# What a load or a store touches. Equal fields are one object.
cdef struct Field:
    const char* name
    int32_t offset
    int storage
    int rep
    int type
    bint is_borrowed
    uint64_t region

cdef struct RuntimeFunction:
    const char* name
    void* address
    int parameters
    int rep
    int type
    # The inputs from this one on are passed as the address and the length of an array; or -1.
    int listed
    uint32_t writes
    bint can_fail
    bint throws  # something that a script can catch

cdef struct OpcodeForm:
    const char* name
    uint64_t operands  # in each byte a role, and in its highest bit whether the operand takes two units
    int operand_count
    int units
    bint reads_accumulator
    bint writes_accumulator
    bint falls_through
    bint has_copy
