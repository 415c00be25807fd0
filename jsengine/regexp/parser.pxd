"""Parses a pattern into a tree."""

from jsengine.base.arena cimport Arena
from jsengine.base.text cimport Text
from jsengine.regexp.tree cimport PatternTree

# Sets `error` to a static description of the first syntax error, or to NULL. Fails only through the arena's limits.
cdef int parse_pattern(
    Arena* arena, Text source, int flags, bint only_validates, PatternTree* tree, const char** error
) except -1 nogil
