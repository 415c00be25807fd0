"""Entries into the runtime that take only what compiled code can pass in registers."""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t

from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport (
    Array, BigInt, Code, Function, Object, Scope, String, TypedArray, Value, Vector,
)
from jsengine.objects.isolate cimport Arguments, Frame, Isolate
from jsengine.objects.lookup cimport PropertySite
from jsengine.runtime.operations.iteration cimport Iteration
from jsengine.runtime.operations.operators cimport Operator

# Stands in for what is no cell, so that its kind and flags can be read without a branch.
cdef uint64_t[2] BLANK_CELL

# `caller` is the frame that was innermost at the unit's entry, or FRAME_UNCHANGED. These say whether the unit has been
# replaced. The first checks the stack too.
cdef bint interrupt_compiled_call(
    Isolate* vm, Arguments* args, Frame* caller, uint16_t* pc, CompiledUnit* unit, uint64_t inlined
) except -1 nogil
cdef bint interrupt_compiled_loop(
    Isolate* vm, Frame* frame, Frame* unused, uint16_t* pc, CompiledUnit* unit, uint64_t inlined
) except -1 nogil

cdef bint is_exit_forced(Isolate* vm) noexcept nogil

cdef void* flattened_data(Isolate* vm, String* rope) except NULL nogil
cdef Value add_any(Isolate* vm, Value left, Value right) except NULL nogil
# The hole in place of a result that may be too large.
cdef Value apply_unless_too_large(Isolate* vm, Operator operator, BigInt* left, BigInt* right) except NULL nogil
cdef Value number_of_any(Isolate* vm, Value value) except NULL nogil
cdef Value property_key_of_any(Isolate* vm, Value owner, Value key) except NULL nogil
cdef bint are_ordered(Isolate* vm, Value left, Value right, int orderings) except -1 nogil
cdef String* type_name_of_any(Isolate* vm, Value value) noexcept nogil
cdef bint any_has_type(Isolate* vm, Value value, int number) noexcept nogil
# The int32 that a value equals, or else `missing`.
cdef int32_t switch_number(Isolate* vm, Value value, int32_t missing) noexcept nogil

cdef Value load_length(Isolate* vm, PropertySite* site, Value base) except NULL nogil
cdef Value load_computed(Isolate* vm, uint8_t* hints, Value base, Value key) except NULL nogil
cdef Value read_slot(Isolate* vm, Object* holder, uint32_t slot) noexcept nogil
# These three are for plain arrays. The last two need `count` to be the length.
cdef int store_past_end(Isolate* vm, Array* array, Value index, Value value) except -1 nogil
cdef int push_item(Isolate* vm, Array* array, Value value) except -1 nogil
cdef Value pop_item(Isolate* vm, Array* array) noexcept nogil
cdef Array* new_array_of_holes(Isolate* vm, Value length) except NULL nogil
cdef Array* new_array_to_map(Isolate* vm, Value length) except NULL nogil
cdef Array* array_of_constants(Isolate* vm, Vector* constants) noexcept nogil
cdef Function* closure_of_constant(Isolate* vm, Code* outer, uint32_t slot, Scope* scope) noexcept nogil

# Stands for the entry of any callee.
cdef Value enter_any(Isolate* vm, Arguments* args) except NULL nogil
cdef Value call_any_with_array(Isolate* vm, Value callee, Value this, Array* array) except NULL nogil
cdef Object* construct_any(Isolate* vm, Value callee, Value new_target, Value* values, size_t count) except NULL nogil
cdef Object* construct_any_with_array(Isolate* vm, Value callee, Value new_target, Array* array) except NULL nogil

# The hole when it is done.
cdef Value step_listed_iteration(Isolate* vm, Iteration* iteration) except NULL nogil
cdef int close_listed_iteration(Isolate* vm, bint quiet, Iteration* iteration) except -1 nogil
cdef Value value_of_any_result(Isolate* vm, Value result) except NULL nogil
cdef bint is_empty_view(Isolate* vm, TypedArray* view) noexcept nogil
