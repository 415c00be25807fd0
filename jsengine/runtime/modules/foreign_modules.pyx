"""The default export is the value, and the others are its properties as they were when it had run.

Nothing is guessed from the source, so the names are unknown until then. A getter runs only when its name is wanted.
"""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport Array, Box, KIND_OBJECT, Key, Object, String, Value
from jsengine.heap.modules_cells_gen cimport Module
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED, has_kind, is_object, is_symbol
from jsengine.objects.atoms cimport ascii_key, string_key
from jsengine.objects.box cimport new_box, set_box
from jsengine.objects.isolate cimport Isolate, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_default
from jsengine.objects.property_table cimport ENUMERABLE
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, get_own_property, has_property, own_keys
from jsengine.runtime.data.ordered_table cimport collection_get, collection_has, collection_put
from jsengine.runtime.operations.calls cimport invoke_method
from jsengine.runtime.operations.conversions cimport key_to_value
from jsengine.runtime.operations.properties cimport get_property


cdef int export_property(Isolate* vm, Module* module, Object* owner, Key key) except -1 nogil:
    cdef Descriptor descriptor
    cdef Value name = key_to_value(vm, key)
    if collection_has(vm, module.exports, name) or not get_own_property(vm, owner, key, &descriptor):
        return 0
    # `Object.defineProperty(exports, …)` exports a value too. A function's `length` and the like are not meant so.
    cdef bint is_defined = descriptor.value != NULL and has_kind(<Value>owner, KIND_OBJECT)
    cdef Value value = HOLE if descriptor.value == NULL else descriptor.value
    if descriptor.attributes & ENUMERABLE or is_defined or key == ascii_key(vm, "__esModule"):
        collection_put(vm, module.exports, name, <Value>new_box(vm, value, 0))
    return 0


cdef int export_properties(Isolate* vm, Module* module, Object* owner) except -1 nogil:
    cdef Array* keys = own_keys(vm, owner)
    cdef uint32_t index
    for index in range(keys.count):
        poll_isolate(vm, 1)
        if not is_symbol(keys.items[index]):
            export_property(vm, module, owner, <Key>keys.items[index])
    return 0


cdef int run_foreign_module(Isolate* vm, Module* module) except -1 nogil:
    cdef Value name = <Value>module.name
    cdef Value value = invoke_method(vm, <Value>module.provider, ascii_key(vm, "exportsOf"), &name, 1)
    if module.exports_properties and is_object(value):
        export_properties(vm, module, <Object*>value)
    set_box(vm, <Box*>collection_get(vm, module.exports, <Value>NAME_default), value)
    store(vm, module, &module.value, value)
    return 0


cdef int read_deferred_export(Isolate* vm, Module* module, String* name, Box* box) except -1 nogil:
    cdef Value value = get_property(vm, <Object*>module.value, string_key(vm, name))
    if box.value == HOLE:
        set_box(vm, box, value)
    return 0


cdef Value unlisted_export(Isolate* vm, Module* module, String* name) except NULL nogil:
    cdef Value[2] question = [<Value>module.name, <Value>name]
    cdef Key key = string_key(vm, name)
    if not module.exports_properties:
        return UNDEFINED
    if is_object(module.value) and has_property(vm, <Object*>module.value, key):
        return <Value>new_box(vm, get_property(vm, <Object*>module.value, key), 0)
    if invoke_method(vm, <Value>module.provider, ascii_key(vm, "declares"), question, 2) == TRUE:
        return <Value>new_box(vm, UNDEFINED, 0)
    return UNDEFINED
