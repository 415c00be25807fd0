"""Gives the system back the free parts of the pages that a heap still uses.

A list of free cells runs through the cells, so it keeps them resident. A *hollow* page's free cells are in no list,
and what was given back reads as fillers, whose kind is zero. They are listed again when their size class needs room.
"""

from jsengine.heap.spaces cimport SizeClass, Spaces

# Between collections.
cdef void hollow_out(Spaces* spaces) noexcept nogil
# Of a size class that has a hollow page, and no free cell.
cdef void reopen_hollow_page(SizeClass* size_class) noexcept nogil
