"""Turns a long list of words into a tree of their prefixes, so that a match need not try each."""

from jsengine.base.arena cimport Arena
from jsengine.regexp.tree cimport PatternNode

cdef int factor_pattern(Arena* arena, PatternNode* node) except -1 nogil
