"""Reading Intl's options. Their values are kept as *words*: interned ASCII strings, which compare by address.

`choices` and `names` are words with a space between each two. An option that is absent is undefined.
"""

from jsengine.heap.core_cells_gen cimport Array, Key, Object, Value
from jsengine.objects.isolate cimport Isolate

cdef Value word(Isolate* vm, const char* characters) noexcept nogil
cdef Value word_at(Isolate* vm, const char* choices, int index) noexcept nogil
# -1 if the value is none of them.
cdef int word_index(Value value, const char* choices) noexcept nogil
cdef bint is_word(Value value, const char* characters) noexcept nogil
# Writes a word with a terminator, and returns `out`.
cdef char* spell(Value value, char* out) noexcept nogil
# Adds the choice at an index to the end of a text.
cdef char* append_choice(char* out, const char* choices, int index) noexcept nogil

# An object, or undefined. GetOptionsObject, and CoerceOptionsToObject.
cdef Value require_options(Isolate* vm, Value options) except NULL nogil
cdef Value coerce_options(Isolate* vm, Value options) except NULL nogil
# What an option of that name was given, as one of the choices.
cdef Value to_word(Isolate* vm, Value given, Key name, const char* choices) except NULL nogil
cdef Value read_word(Isolate* vm, Value options, Key name, const char* choices, void* default) except NULL nogil
# Checks an option that is "best fit" or one other word, and changes nothing.
cdef int read_matcher(Isolate* vm, Value options, Key name, const char* other) except -1 nogil
cdef Value read_flag(Isolate* vm, Value options, Key name) except NULL nogil
# The value for a key of the Unicode extension, such as "ca".
cdef Value to_keyword(Isolate* vm, Value given, Key name) except NULL nogil
cdef Value read_keyword(Isolate* vm, Value options, Key name) except NULL nogil
# DefaultNumberOption, and GetNumberOption.
cdef Value to_count(Isolate* vm, Value given, Key name, int least, int most, Value default) except NULL nogil
cdef Value read_count(Isolate* vm, Value options, Key name, int least, int most, Value default) except NULL nogil

# Gives an object a property for each name whose value is not undefined.
cdef int describe(Isolate* vm, Object* described, const void* values, const char* names) except -1 nogil
cdef Array* word_array(Isolate* vm, const char* choices) except NULL nogil
# Adds a word to a sorted array of them, unless it is there.
cdef int insert_word(Isolate* vm, Array* words, const char* characters) except -1 nogil
