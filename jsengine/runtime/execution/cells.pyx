"""Global declarations that may be made again.

A cell's `let`, `const`, `class` or `import` replaces an earlier binding only when it is reached, so a cell that fails
destroys nothing. The new binding has a new box, which leaves caches and compiled code with one that holds the hole.
"""

from libc.stdint cimport int32_t, uint32_t

from jsengine.heap.core_cells_gen cimport Box, Key, Object, String, Value, Vector
from jsengine.heap.modules_cells_gen cimport KIND_MODULE_NAMESPACE, ModuleNamespace
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED, has_kind, is_object
from jsengine.objects.box cimport BOX_READ_ONLY, new_box, set_box
from jsengine.objects.isolate cimport Isolate
from jsengine.objects.object cimport remove_property, set_slot
from jsengine.objects.property_table cimport CONFIGURABLE, WRITABLE, find_slot
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, get_own_property, has_property
from jsengine.runtime.execution.bindings cimport check_each, throw_redeclaration
from jsengine.runtime.execution.globals cimport declare_global_lexical, find_global_lexical
from jsengine.runtime.modules.foreign_modules cimport unlisted_export
from jsengine.runtime.modules.module_linking cimport throw_missing_export
from jsengine.runtime.operations.conversions cimport to_key
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys
from jsengine.runtime.operations.properties cimport get_property, put_value


cdef void remove_lexical(Isolate* vm, Key name) noexcept nogil:
    set_box(vm, find_global_lexical(vm, name), HOLE)
    remove_property(vm, vm.realm.lexicals, find_slot(vm.realm.lexicals.shape, name))


cdef int reserve_lexical(Isolate* vm, Key name) except -1 nogil:
    """A name that is new has its dead zone, as in a script."""
    cdef Descriptor existing
    if find_global_lexical(vm, name) != NULL:
        return 0
    if not get_own_property(vm, vm.realm.global_object, name, &existing):
        declare_global_lexical(vm, name, False)
    elif not existing.attributes & (CONFIGURABLE | WRITABLE):
        throw_redeclaration(vm, name)
    return 0


cdef int turn_into_variable(Isolate* vm, Key name) except -1 nogil:
    cdef Box* box = find_global_lexical(vm, name)
    if box != NULL:
        put_value(vm, <Value>vm.realm.global_object, name, box.value if box.value != HOLE else UNDEFINED, True)
        # A setter may have done anything.
        if find_global_lexical(vm, name) != NULL:
            remove_lexical(vm, name)
    return 0


cdef Value helper_open_cell(Isolate* vm, Value lexicals, Value variables) except NULL nogil:
    check_each(vm, lexicals, reserve_lexical)
    check_each(vm, variables, turn_into_variable)
    return UNDEFINED


cdef Value helper_define_cell_lexical(Isolate* vm, Value value, Value name, Value constant) except NULL nogil:
    cdef int32_t slot = find_slot(vm.realm.lexicals.shape, <Key>name)
    cdef Box* box
    if slot < 0:
        box = declare_global_lexical(vm, <Key>name, constant == TRUE)
    else:
        set_box(vm, find_global_lexical(vm, <Key>name), HOLE)
        box = new_box(vm, HOLE, BOX_READ_ONLY if constant == TRUE else 0)
        set_slot(vm, vm.realm.lexicals, slot, <Value>box)
    set_box(vm, box, value)
    return value


cdef Value helper_read_cell_import(
    Isolate* vm, Value namespace, Value name, Value specifier, Value optional
) except NULL nogil:
    cdef Key key = to_key(vm, name)
    cdef Value box = UNDEFINED
    # A module that exports `then` may have given anything in place of its namespace.
    if is_object(namespace) and has_property(vm, <Object*>namespace, key):
        return get_property(vm, <Object*>namespace, key)
    if has_kind(namespace, KIND_MODULE_NAMESPACE):
        box = unlisted_export(vm, (<ModuleNamespace*>namespace).module, <String*>name)
    if box != UNDEFINED:
        return (<Box*>box).value
    return UNDEFINED if optional == TRUE else throw_missing_export(vm, <String*>specifier, <String*>name, False)


cdef int drop_uninitialized_lexicals(Isolate* vm) except -1 nogil:
    cdef Vector* names = enumerable_own_keys(vm, vm.realm.lexicals)
    cdef Box* box
    cdef uint32_t index
    for index in range(names.capacity):
        box = find_global_lexical(vm, <Key>names.items[index])
        if box != NULL and box.value == HOLE:
            remove_lexical(vm, <Key>names.items[index])
    return 0
