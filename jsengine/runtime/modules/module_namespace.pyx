"""https://tc39.es/ecma262/#sec-module-namespace-exotic-objects

A namespace finds its bindings when first used, by which time every module that they come from has been loaded. As an
ordinary object it has only Symbol.toStringTag, and is not extensible. Its shape is its own, so that caches can tell
it from other namespaces.
"""

from libc.stdint cimport uint32_t
from libc.stdlib cimport qsort

from jsengine.base.text cimport text_compare
from jsengine.heap.collections_cells_gen cimport Collection
from jsengine.heap.core_cells_gen cimport Array, Box, Key, Object, String, Value
from jsengine.heap.heap cimport write_barrier
from jsengine.heap.modules_cells_gen cimport KIND_MODULE_NAMESPACE, Module, ModuleNamespace
from jsengine.heap.value cimport HOLE, INT_TAG, TRUE, UNDEFINED, is_nullish
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport ascii_key, string_key
from jsengine.objects.box cimport box_constancy, new_box
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.lookup cimport ACCESS_CONSTANT, CacheEntry
from jsengine.objects.names_gen cimport NAME_Module, SYMBOL_toStringTag
from jsengine.objects.object cimport add_property, lock_object, new_object, private_shape
from jsengine.objects.property_table cimport ENUMERABLE, WRITABLE
from jsengine.objects.string cimport text_of
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, ExoticMethods, data_descriptor, is_accessor_descriptor, ordinary_get_own_property, ordinary_own_keys,
    register_exotic,
)
from jsengine.runtime.data.ordered_table cimport (
    TableCursor, TableEntry, advance_cursor, collection_get, collection_put, new_internal_map, start_cursor,
)
from jsengine.runtime.errors cimport throw_reference_error
from jsengine.runtime.modules.module_linking cimport exported_names, resolve_module_export
from jsengine.runtime.operations.conversions cimport key_to_value
from jsengine.runtime.operations.operators cimport same_value


cdef ModuleNamespace* new_namespace(Isolate* vm, Module* module) noexcept nogil:
    cdef Object* namespace = new_object(vm, KIND_MODULE_NAMESPACE, NULL)
    (<ModuleNamespace*>namespace).module = module
    add_property(vm, namespace, SYMBOL_toStringTag, <Value>NAME_Module, 0)
    lock_object(vm, namespace, 0)
    private_shape(vm, namespace)
    return <ModuleNamespace*>namespace


cdef Box* namespace_box(Isolate* vm, Module* module) noexcept nogil:
    # https://tc39.es/ecma262/#sec-getmodulenamespace
    if module.namespace == NULL:
        store(vm, module, &module.namespace, new_box(vm, <Value>new_namespace(vm, module), 0))
    return module.namespace


cdef void sort_list(Isolate* vm, Array* items, ItemOrder order) noexcept nogil:
    cdef uint32_t index
    qsort(items.items, items.count, sizeof(Value), order)
    for index in range(items.count):
        write_barrier(&vm.heap, items.vector, &items.items[index], items.items[index])


cdef int by_code_units(const void* a, const void* b) noexcept nogil:
    return text_compare(text_of((<String**>a)[0]), text_of((<String**>b)[0]))


cdef Collection* find_bindings(Isolate* vm, ModuleNamespace* namespace, Value mark) except NULL nogil:
    """`mark`, unless it is NULL, is a further name, whose value is true."""
    cdef bint is_complete
    cdef Array* names = exported_names(vm, namespace.module, &is_complete)
    cdef Collection* bindings = new_internal_map(vm)
    cdef uint32_t index
    cdef Value box
    if mark != NULL:
        array_push(vm, names, mark)
    sort_list(vm, names, by_code_units)
    for index in range(names.count):
        if names.items[index] == mark:
            box = <Value>new_box(vm, TRUE, 0)
        else:
            box = resolve_module_export(vm, namespace.module, <String*>names.items[index], False)
        if not is_nullish(box):
            collection_put(vm, bindings, names.items[index], box)
    if is_complete:
        store(vm, namespace, &namespace.bindings, bindings)
    return bindings


cdef Collection* bindings_of(Isolate* vm, ModuleNamespace* namespace) except NULL nogil:
    return namespace.bindings if namespace.bindings != NULL else find_bindings(vm, namespace, NULL)


cdef Object* marked_namespace(Isolate* vm, Module* module) except NULL nogil:
    cdef ModuleNamespace* namespace = new_namespace(vm, module)
    find_bindings(vm, namespace, <Value>ascii_key(vm, "__esModule"))
    return <Object*>namespace


cdef Value find_binding(Isolate* vm, Object* target, Key key) except NULL nogil:
    """Its Box, or the hole."""
    return collection_get(vm, bindings_of(vm, <ModuleNamespace*>target), key_to_value(vm, key))


cdef bint describe_export_load(Isolate* vm, Object* namespace, Key key, CacheEntry* entry) except -1 nogil:
    cdef Box* box = <Box*>find_binding(vm, namespace, key)
    if <Value>box == HOLE or box.value == HOLE:
        return False
    entry[0] = CacheEntry(key, namespace.shape, 0, ACCESS_CONSTANT, INT_TAG >> 48, box.value, box_constancy(vm, box))
    return entry.guard != NULL


cdef bint get_own_export(Isolate* vm, Object* target, Key key, Descriptor* result) except -1 nogil:
    cdef Value box = find_binding(vm, target, key)
    if box == HOLE:
        return ordinary_get_own_property(vm, target, key, result)
    if (<Box*>box).value == HOLE:
        resolve_module_export(vm, (<ModuleNamespace*>target).module, <String*>key_to_value(vm, key), True)
    if (<Box*>box).value == HOLE:
        throw_reference_error(vm, "Cannot access '%k' before initialization", key)
    result[0] = data_descriptor((<Box*>box).value, WRITABLE | ENUMERABLE)
    return True


cdef bint define_export(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    cdef Descriptor current
    if not get_own_export(vm, target, key, &current) or is_accessor_descriptor(descriptor):
        return False
    if (descriptor.attributes ^ current.attributes) & descriptor.present:
        return False
    return descriptor.value == NULL or same_value(vm, descriptor.value, current.value)


cdef bint has_export(Isolate* vm, Object* target, Key key) except -1 nogil:
    return key == SYMBOL_toStringTag or find_binding(vm, target, key) != HOLE


cdef Value get_export(Isolate* vm, Object* target, Key key, Value receiver) except NULL nogil:
    cdef Descriptor descriptor
    return descriptor.value if get_own_export(vm, target, key, &descriptor) else UNDEFINED


cdef bint set_export(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil:
    return False


cdef bint delete_export(Isolate* vm, Object* target, Key key) except -1 nogil:
    return not has_export(vm, target, key)


cdef Array* list_exports(Isolate* vm, Object* target) except NULL nogil:
    cdef TableCursor cursor = start_cursor(bindings_of(vm, <ModuleNamespace*>target))
    cdef Array* keys = new_array(vm)
    cdef TableEntry* entry
    while advance_cursor(&cursor, &entry):
        array_push(vm, keys, <Value>string_key(vm, <String*>entry.key))
    return ordinary_own_keys(vm, target, keys)


cdef void register_namespace_methods() noexcept nogil:
    cdef ExoticMethods* methods = register_exotic(KIND_MODULE_NAMESPACE)
    methods.get_own_property = get_own_export
    methods.define_own_property = define_export
    methods.has_property = has_export
    methods.get = get_export
    methods.set = set_export
    methods.delete = delete_export
    methods.own_keys = list_exports


register_namespace_methods()
