"""Members and assignment targets: their parts are evaluated once, then they are read, written or both."""

from jsengine.bytecode.codegen cimport Codegen
from jsengine.syntax.ast cimport Name, Node

cdef enum TargetKind:
    TARGET_VARIABLE
    TARGET_DYNAMIC_VARIABLE
    TARGET_UNSURE_GLOBAL  # `owner` says whether it existed before the value was computed
    TARGET_NAMED
    TARGET_KEYED
    TARGET_PRIVATE
    TARGET_SUPER
    TARGET_PATTERN
    TARGET_INVALID

# The last three are registers, which the caller frees.
cdef struct AssignmentTarget:
    TargetKind kind
    Node* node
    int owner
    int key
    int base  # of `super`

# `later` is what runs before the store, or NULL. `is_read` must be set for load_target.
cdef int prepare_target(Codegen* gen, Node* node, Node* later, bint is_read, AssignmentTarget* target) except -1 nogil
cdef int load_target(Codegen* gen, const AssignmentTarget* target) except -1 nogil
# Both keep the accumulator.
cdef int store_target(Codegen* gen, const AssignmentTarget* target) except -1 nogil
cdef int assign_accumulator(Codegen* gen, Node* node) except -1 nogil

# Loads any kind of member. Returns the register with its owner, which stays valid through `later` until it is freed.
cdef int generate_member(Codegen* gen, Node* node, Node* later) except -1 nogil
cdef int generate_private_in(Codegen* gen, Node* node) except -1 nogil
cdef int generate_delete(Codegen* gen, Node* node) except -1 nogil
# The name that a key which is not computed spells, or NULL for an index or a key that is no string.
cdef int find_key_name(Codegen* gen, Node* key, Name** name) except -1 nogil
# Leaves the optional chain if the link is optional and the register is nullish.
cdef int check_optional_link(Codegen* gen, Node* link, int register) except -1 nogil
