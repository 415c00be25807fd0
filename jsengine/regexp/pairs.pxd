"""Restates a set of code points that share their lead surrogate, as emoji and most scripts do, in code units.

The lead then takes part in factoring, and guards and machine code see the trails.
"""

from jsengine.base.arena cimport Arena
from jsengine.regexp.tree cimport PatternNode

# Makes such a set, or a repeat of one, a sequence. It leaves any other node alone.
cdef int spell_out_pairs(Arena* arena, PatternNode* node) except -1 nogil
