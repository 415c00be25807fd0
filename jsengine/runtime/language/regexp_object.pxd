"""RegExp objects, and the compiled patterns that they share."""

from jsengine.base.platform cimport unlikely
from jsengine.heap.core_cells_gen cimport External, String, Value
from jsengine.heap.text_cells_gen cimport RegExpData, RegExpObject
from jsengine.objects.isolate cimport Isolate
from jsengine.regexp.program cimport RegExpProgram


cdef inline RegExpProgram* program_of(Isolate* vm, RegExpData* data) except NULL nogil:
    """It lives as long as the data does: follow its last use with keep_alive."""
    if unlikely(data.program == NULL):
        compile_regexp_data(vm, data)
    return <RegExpProgram*>data.program.data


cdef int compile_regexp_data(Isolate* vm, RegExpData* data) except -1 nogil
# Throws a SyntaxError if the pattern is invalid. The source is flat.
cdef RegExpData* regexp_data_for(Isolate* vm, String* source, int flags) except NULL nogil
# An instance of the current realm's RegExp, with `lastIndex` at zero.
cdef RegExpObject* new_regexp(Isolate* vm, RegExpData* data) noexcept nogil
cdef Value helper_create_regexp(Isolate* vm, Value literal) except NULL nogil
# What the machine code of the pattern that a cell owns has charged; 0 if the cell owns something else.
cdef size_t pattern_code_bytes(const External* storage) noexcept nogil
