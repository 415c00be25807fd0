"""Global, call and literal sites, and the hints of operators."""

from jsengine.heap.core_cells_gen cimport Box, Key, Object, Shape, Value, Vector
from jsengine.objects.isolate cimport Isolate

# `box` is NULL until the variable is found to have one.
cdef struct GlobalSite:
    Key name
    Box* box

cdef struct LiteralSite:
    Vector* keys
    Shape* shape

cdef enum:
    MOST_CALLEES = 4

# A callee or the Code that several share, or else NULL; and an int32.
cdef struct CountedCallee:
    Value target
    Value calls

# A call site is NULL, then its one callee, then the Code that all its callees share, then a Vector of CountedCallees
# with the most called first, then TRUE.
cdef void record_callee(Isolate* vm, Value* site, Value callee) noexcept nogil
# Whether the site has several callees, and has counted too few calls to tell if there are more.
cdef bint is_unsettled(Value seen) noexcept nogil
cdef Value load_global(Isolate* vm, GlobalSite* site, bint must_exist) except NULL nogil
cdef int store_global(Isolate* vm, GlobalSite* site, Value value, bint strict) except -1 nogil
cdef Object* create_literal(Isolate* vm, LiteralSite* site, Value* values) noexcept nogil
# A site is in the feedback of the innermost frame's Code, which is what its barrier needs.
cdef void store_in_site(Isolate* vm, void* slot, void* value) noexcept nogil
# The HINT_ bit for an operand, or 0 for an int32.
cdef int hint_of(Value value) noexcept nogil
