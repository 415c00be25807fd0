"""Closures, native functions and the Code that closures share.

A function starts without its `length`, `name` and `prototype` properties and gets them when something asks.
"""

from libc.stdint cimport uint32_t

from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.heap.core_cells_gen cimport Code, External, Function, Key, NativeFunction, Object, Scope
from jsengine.objects.isolate cimport Entry, Isolate

include "function_gen.pxi"

cdef enum:
    # Units of bytecode that a function runs before the optimizer hears of it.
    INITIAL_BUDGET = 60000

# `unit` keeps the template's unit alive; NULL makes a new owner for it, for top-level code. A Code never moves.
cdef Code* new_code(Isolate* vm, FunctionTemplate* template, External* unit) noexcept nogil
cdef Function* new_closure(Isolate* vm, Code* code, Scope* scope) noexcept nogil
# Slots start as holes.
cdef Scope* new_scope(Isolate* vm, Scope* parent, uint32_t size) noexcept nogil
# No constructor until given OBJECT_CONSTRUCTOR. `name` is a string. Captures start undefined.
cdef NativeFunction* new_native_function(Isolate* vm, Entry entry, Key name, int length, int captures) noexcept nogil
# Makes a lazy function's properties. A class gets no `prototype` here: whoever defines it adds that next.
cdef void reify_function(Isolate* vm, Object* function) noexcept nogil
cdef bint is_lazy_function_key(Key key) noexcept nogil
# The Release of a Code's `unit`.
cdef void release_code_unit(void* template) noexcept nogil
