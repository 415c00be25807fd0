"""Compiling a copy of a source again, to hear what the generator has to say of it."""

from jsengine.base.limits cimport Limits
from jsengine.bytecode.format cimport FunctionTemplate
from jsengine.syntax.source cimport Source


cdef class Shadow:
    cdef Source* original
    cdef Source* copy
    cdef Limits limits
    cdef dict outer_scopes

cdef Shadow new_shadow(Source* original)
# Of a template that has its bytecode.
cdef list list_instructions(FunctionTemplate* template)
