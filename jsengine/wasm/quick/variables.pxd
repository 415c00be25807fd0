"""The locals and the operand stack."""

from libc.stdint cimport uint32_t

from jsengine.wasm.quick.state cimport Operand, Translation
from jsengine.wasm.quick.terms cimport Term
from jsengine.wasm.steps cimport WasmStep
from jsengine.wasm.validation cimport machine_type

# Asking for that of a vector prepares the function for them.
cdef int low_type_of(Translation* t, int machine_type) noexcept nogil
cdef void find_live_locals(Translation* t) noexcept nogil
cdef void push_term(Translation* t, Term term, int local) noexcept nogil
# They stay where they are until the next push.
cdef Operand* pop_operands(Translation* t, uint32_t count) noexcept nogil
cdef void write_local(Translation* t, uint32_t local, Term term, bint is_unshared) noexcept nogil
# Leaves the locals, and what a jump carries, where its label will look. Harmless if the jump is then not taken.
cdef void depart(Translation* t, const WasmStep* jump) noexcept nogil
cdef void arrive(Translation* t, const WasmStep* step) noexcept nogil
# At the end: makes one value of all those of a local that meet at a label.
cdef void merge_met_values(Translation* t) noexcept nogil
