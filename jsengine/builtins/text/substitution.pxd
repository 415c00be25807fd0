"""What takes the place of a match in `replace` and `replaceAll`."""

from libc.stdint cimport int32_t, uint32_t

from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.string_builder cimport StringBuilder

# Exactly one of `function` and `template` is not NULL.
cdef struct Replacer:
    Value function
    String* template
    bint is_literal  # the template has no `$`

# The captures, with the whole match first, are the parts of the subject that `bounds` gives or, if that is NULL, the
# `values`. `groups` is undefined if there are no names.
cdef struct FoundMatch:
    String* subject
    uint32_t position
    uint32_t length
    size_t capture_count
    const int32_t* bounds
    const Value* values
    Value groups

cdef int prepare_replacer(Isolate* vm, Value replacement, Replacer* replacer) except -1 nogil
# The replacement for the only match, in a copy of the subject. `bounds` may be overwritten if a script runs.
cdef String* replace_one_match(Isolate* vm, Replacer* replacer, FoundMatch* match) except NULL nogil
# Appends the subject from `copied` up to the match, and then the replacement.
cdef int append_replacement(
    StringBuilder* builder, Replacer* replacer, FoundMatch* match, uint32_t copied
) except -1 nogil
cdef String* finish_replacing(StringBuilder* builder, String* subject, uint32_t copied) except NULL nogil
