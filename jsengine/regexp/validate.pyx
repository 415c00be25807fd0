"""Checks a regular expression literal by parsing it and dropping the tree."""

from jsengine.base.arena cimport Arena, arena_free, arena_init
from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text
from jsengine.regexp.flags cimport parse_regexp_flags
from jsengine.regexp.parser cimport parse_pattern
from jsengine.regexp.tree cimport PatternTree


cdef int validate_regexp(Limits* limits, Text pattern, Text flags, const char** message) except -1 nogil:
    cdef int flag_bits = parse_regexp_flags(flags)
    if flag_bits < 0:
        message[0] = "Invalid regular expression flags"
        return 0
    cdef PatternTree tree
    cdef Arena arena
    arena_init(&arena, limits)
    try:
        return parse_pattern(&arena, pattern, flag_bits, True, &tree, message)
    finally:
        arena_free(&arena)
