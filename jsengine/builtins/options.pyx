"""Reading the options argument of a builtin."""

from jsengine.base.text cimport ascii_text, text_equals
from jsengine.heap.core_cells_gen cimport Key, Object, String, Value
from jsengine.heap.value cimport UNDEFINED, is_object, is_string
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.string cimport flatten, text_of
from jsengine.runtime.errors cimport throw_error, throw_type_error
from jsengine.runtime.operations.properties cimport get_property


cdef Value get_option(Isolate* vm, Value options, Key name) except NULL nogil:
    if options == UNDEFINED:
        return UNDEFINED
    if not is_object(options):
        return throw_type_error(vm, "%v is not an object", options)
    return get_property(vm, <Object*>options, name)


cdef int get_choice(Isolate* vm, Value options, Key name, const char** choices, int error) except -1 nogil:
    cdef Value option = get_option(vm, options, name)
    cdef int index = 0
    if option == UNDEFINED:
        return 0
    while choices[index] and is_string(option):
        if text_equals(text_of(flatten(vm, <String*>option)), ascii_text(choices[index])):
            return index
        index += 1
    throw_error(vm, error, "%v is not a valid value for the option %k", option, name)
    return -1
