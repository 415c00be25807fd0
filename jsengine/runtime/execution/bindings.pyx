"""Declarations in the global environment, and environments that are objects.

Names here are identifiers from a function's constants: interned, and never array indices, so they serve as keys.
"""

from libc.stdint cimport uint32_t

from jsengine.heap.core_cells_gen cimport Box, KIND_OBJECT, Key, Object, Value, Vector
from jsengine.heap.value cimport FALSE, TRUE, UNDEFINED, from_bool, is_object
from jsengine.objects.box cimport set_box
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.names_gen cimport SYMBOL_unscopables
from jsengine.objects.object cimport new_object
from jsengine.objects.property_table cimport CONFIGURABLE, DEFAULT_ATTRIBUTES, ENUMERABLE, WRITABLE
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, data_descriptor, define_own_property, delete_property, get_own_property, has_property,
    is_data_descriptor, is_extensible,
)
from jsengine.runtime.errors cimport throw_reference_error, throw_syntax_error, throw_type_error
from jsengine.runtime.execution.globals cimport declare_global_lexical, find_global_lexical, set_global
from jsengine.runtime.operations.conversions cimport to_boolean, to_object
from jsengine.runtime.operations.properties cimport (
    create_data_property, define_property_or_throw, get_property, has_own_property, put_value,
)


cdef int throw_redeclaration(Isolate* vm, Key name) except -1 nogil:
    throw_syntax_error(vm, "Identifier '%k' has already been declared", name)
    return 0


cdef int check_not_lexical(Isolate* vm, Key name) except -1 nogil:
    if find_global_lexical(vm, name) != NULL:
        throw_redeclaration(vm, name)
    return 0


cdef int check_lexical(Isolate* vm, Key name) except -1 nogil:
    # https://tc39.es/ecma262/#sec-hasrestrictedglobalproperty
    cdef Descriptor existing
    check_not_lexical(vm, name)
    if get_own_property(vm, vm.realm.global_object, name, &existing) and not existing.attributes & CONFIGURABLE:
        throw_redeclaration(vm, name)
    return 0


cdef int check_variable(Isolate* vm, Key name) except -1 nogil:
    # https://tc39.es/ecma262/#sec-candeclareglobalvar
    if not is_extensible(vm, vm.realm.global_object) and not has_own_property(vm, vm.realm.global_object, name):
        throw_type_error(vm, "Cannot add property %k, object is not extensible", name)
    return 0


cdef int check_function(Isolate* vm, Key name) except -1 nogil:
    # https://tc39.es/ecma262/#sec-candeclareglobalfunction
    cdef Descriptor existing
    if not get_own_property(vm, vm.realm.global_object, name, &existing):
        return check_variable(vm, name)
    if existing.attributes & CONFIGURABLE:
        return 0
    if not is_data_descriptor(&existing) or existing.attributes & (WRITABLE | ENUMERABLE) != WRITABLE | ENUMERABLE:
        throw_type_error(vm, "Cannot redefine property: %k", name)
    return 0


cdef int check_each(Isolate* vm, Value names, DeclarationCheck check) except -1 nogil:
    cdef uint32_t index
    for index in range((<Vector*>names).capacity):
        poll_isolate(vm, 1)
        check(vm, <Key>(<Vector*>names).items[index])
    return 0


cdef Value helper_check_globals(Isolate* vm, Value lexicals, Value functions, Value variables) except NULL nogil:
    check_each(vm, lexicals, check_lexical)
    check_each(vm, functions, check_not_lexical)
    check_each(vm, variables, check_not_lexical)
    check_each(vm, functions, check_function)
    check_each(vm, variables, check_variable)
    return UNDEFINED


cdef Value helper_declare_global_lexicals(Isolate* vm, Value names, Value constant) except NULL nogil:
    cdef uint32_t index
    for index in range((<Vector*>names).capacity):
        poll_isolate(vm, 1)
        declare_global_lexical(vm, <Key>(<Vector*>names).items[index], constant == TRUE)
    return UNDEFINED


cdef Descriptor global_descriptor(Value value, Value deletable) noexcept nogil:
    return data_descriptor(value, DEFAULT_ATTRIBUTES if deletable == TRUE else WRITABLE | ENUMERABLE)


cdef Value helper_declare_global_function(Isolate* vm, Value function, Value name, Value deletable) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createglobalfunctionbinding
    cdef Descriptor existing
    cdef Descriptor descriptor = global_descriptor(function, deletable)
    if get_own_property(vm, vm.realm.global_object, <Key>name, &existing) and not existing.attributes & CONFIGURABLE:
        descriptor.attributes = descriptor.present = 0
    define_property_or_throw(vm, vm.realm.global_object, <Key>name, &descriptor)
    return function


cdef Value helper_declare_global_variables(Isolate* vm, Value names, Value deletable) except NULL nogil:
    # https://tc39.es/ecma262/#sec-createglobalvarbinding
    cdef Descriptor descriptor = global_descriptor(UNDEFINED, deletable)
    cdef uint32_t index
    cdef Key name
    for index in range((<Vector*>names).capacity):
        poll_isolate(vm, 1)
        name = <Key>(<Vector*>names).items[index]
        if find_global_lexical(vm, name) == NULL and not has_own_property(vm, vm.realm.global_object, name):
            define_own_property(vm, vm.realm.global_object, name, &descriptor)
    return UNDEFINED


cdef Value helper_initialize_global(Isolate* vm, Value value, Value name) except NULL nogil:
    cdef Box* box = find_global_lexical(vm, <Key>name)
    # A cell may have taken the name while the script was waiting.
    if box != NULL:
        set_box(vm, box, value)
    return value


cdef Value helper_hoist_global_function(Isolate* vm, Value function, Value name) except NULL nogil:
    if find_global_lexical(vm, <Key>name) == NULL:
        set_global(vm, <Key>name, function, False)
    return function


cdef Value helper_has_global(Isolate* vm, Value name) except NULL nogil:
    # https://tc39.es/ecma262/#sec-global-environment-records-hasbinding-n
    return from_bool(find_global_lexical(vm, <Key>name) != NULL or has_property(vm, vm.realm.global_object, <Key>name))


cdef Value helper_delete_global(Isolate* vm, Value name) except NULL nogil:
    # https://tc39.es/ecma262/#sec-global-environment-records-deletebinding-n
    if find_global_lexical(vm, <Key>name) != NULL:
        return FALSE
    return from_bool(delete_property(vm, vm.realm.global_object, <Key>name))


cdef Value helper_global_this(Isolate* vm) except NULL nogil:
    return <Value>vm.realm.global_object


cdef Value helper_create_eval_variables(Isolate* vm) except NULL nogil:
    return <Value>new_object(vm, KIND_OBJECT, NULL)


cdef Value helper_declare_eval_variable(Isolate* vm, Value variables, Value name) except NULL nogil:
    if not has_own_property(vm, <Object*>variables, <Key>name):
        create_data_property(vm, <Object*>variables, <Key>name, UNDEFINED)
    return UNDEFINED


cdef Value helper_to_object(Isolate* vm, Value value) except NULL nogil:
    return <Value>to_object(vm, value)


cdef Value helper_has_binding(Isolate* vm, Value owner, Value name) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object-environment-records-hasbinding-n
    if not has_property(vm, <Object*>owner, <Key>name):
        return FALSE
    cdef Value unscopables = get_property(vm, <Object*>owner, SYMBOL_unscopables)
    if not is_object(unscopables):
        return TRUE
    return from_bool(not to_boolean(get_property(vm, <Object*>unscopables, <Key>name)))


cdef bint still_has_binding(Isolate* vm, Value owner, Value name, Value strict) except -1 nogil:
    if has_property(vm, <Object*>owner, <Key>name):
        return True
    if strict == TRUE:
        throw_reference_error(vm, "%k is not defined", name)
    return False


cdef Value helper_get_binding(Isolate* vm, Value owner, Value name, Value strict) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object-environment-records-getbindingvalue-n-s
    if not still_has_binding(vm, owner, name, strict):
        return UNDEFINED
    return get_property(vm, <Object*>owner, <Key>name)


cdef Value helper_set_binding(Isolate* vm, Value value, Value owner, Value name, Value strict) except NULL nogil:
    # https://tc39.es/ecma262/#sec-object-environment-records-setmutablebinding-n-v-s
    still_has_binding(vm, owner, name, strict)
    put_value(vm, owner, <Key>name, value, strict == TRUE)
    return value
