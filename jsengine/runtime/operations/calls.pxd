"""Calling and constructing. All of these check the callee and the stack, and poll."""

from jsengine.heap.core_cells_gen cimport Key, Object, Realm, Value
from jsengine.objects.isolate cimport Arguments, Isolate

cdef enum:
    MAX_ARGUMENTS = 250000

cdef Value call_function(Isolate* vm, Value callee, Value this, Value* values, size_t count) except NULL nogil
cdef Value call0(Isolate* vm, Value callee, Value this) except NULL nogil
cdef Value call1(Isolate* vm, Value callee, Value this, Value a) except NULL nogil
cdef Value call2(Isolate* vm, Value callee, Value this, Value a, Value b) except NULL nogil
cdef Value call3(Isolate* vm, Value callee, Value this, Value a, Value b, Value c) except NULL nogil
# NULL if it threw; follow that with catch_exception.
cdef Value try_call(Isolate* vm, Value callee, Value this, Value* values, size_t count) noexcept nogil
cdef Value invoke_method(Isolate* vm, Value base, Key key, Value* values, size_t count) except NULL nogil
cdef Object* construct(Isolate* vm, Value callee, Value new_target, Value* values, size_t count) except NULL nogil
# Runs a callee that is known to suit, in its realm.
cdef Value enter_callee(Isolate* vm, Arguments* args) except NULL nogil
# The `this` that a base constructor gets.
cdef Object* create_this(Isolate* vm, Value new_target) except NULL nogil
# `default` is the number of an intrinsic. If `new_target` is undefined these use the current realm's.
cdef Object* prototype_from_constructor(Isolate* vm, Value new_target, int default) except NULL nogil
cdef Object* create_from_constructor(Isolate* vm, Value new_target, int kind, int default) except NULL nogil
cdef Realm* function_realm(Isolate* vm, Object* function) except NULL nogil
cdef int check_argument_count(Isolate* vm, size_t count) except -1 nogil
# Throws "... is not a function" unless it is one.
cdef Value require_callable(Isolate* vm, Value value) except NULL nogil
