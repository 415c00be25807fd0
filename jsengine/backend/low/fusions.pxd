"""Joins a test or a shift with the instructions that only prepare its operands."""

from jsengine.backend.low.ir cimport LowFunction

cdef void fuse_tests(LowFunction* f, bint has_memory_operands) noexcept nogil
