# jsengine: python
"""The internal methods of exposed instances and of live containers, which ask the wrapper's `rules` about each key.

Those are a classes.Rules or a views.View. A write that cannot reach Python throws, in sloppy code too. A script's own
additions to an instance stay on its wrapper.
"""

from jsengine.api.cpython cimport entered_isolate, set_entered_isolate
from jsengine.api.entry cimport ContextState, call_python, embedder_of, running_context
from jsengine.api.exposure.bindings cimport customize, is_view_kind, new_wrapper_of, set_view_wrapper
from jsengine.api.exposure.links cimport find_wrapper, link_target, new_link
from jsengine.api.values.handles cimport Handle
from jsengine.api.values.inbound cimport js_key, js_value
from jsengine.api.values.outbound cimport python_copy, python_key, python_string, python_value
from jsengine.base.text cimport text_at
from jsengine.builtins.fundamental.symbol cimport registered_symbol
from jsengine.heap.collections_cells_gen cimport Collection, KIND_SET
from jsengine.heap.core_cells_gen cimport Array, KIND_OBJECT, Key, NativeFunction, Object, String, Value
from jsengine.heap.host_cells_gen cimport (
    HostObject, KIND_HOST_INSTANCE, KIND_HOST_LIST, KIND_HOST_RECORD, KIND_HOST_SET,
)
from jsengine.heap.value cimport (
    FALSE, HOLE, TRUE, UNDEFINED, from_bool, from_int64, has_kind, index_key, is_index_key, is_object, is_string,
    is_symbol, key_index,
)
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport SET_PROTOTYPE
from jsengine.objects.isolate cimport (
    Arguments, Isolate, STOP_MEMORY, handle_value, intrinsic, new_handle, poll_isolate, store,
)
from jsengine.objects.names_gen cimport NAME_length, NAME_size, NAME_values, SYMBOL_iterator
from jsengine.objects.object cimport add_property, new_object
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, HIDDEN_ATTRIBUTES, WRITABLE
from jsengine.objects.string cimport new_ascii_string, text_of
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, ExoticMethods, data_descriptor, define_own_property, get_prototype_of, has_property,
    ordinary_define_own_property, ordinary_delete, ordinary_get_own_property, ordinary_own_keys, ordinary_set,
    register_exotic,
)
from jsengine.runtime.data.ordered_table cimport collection_put, new_collection
from jsengine.runtime.errors cimport stop_script
from jsengine.runtime.operations.calls cimport call_function
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.properties cimport get_property

from jsengine.api.errors import Misuse, Unconvertible

cdef enum:
    # The one capture of a live set's method that works on a copy: the method of Set.prototype.
    METHOD_CAPTURE = 0

cdef object ABSENT = object()
MISSING = ABSENT

# The names of each kind's methods, with their `length`.
cdef dict LIST_METHODS = {"push": 1, "pop": 0, "shift": 0, "unshift": 1, "splice": 2, "reverse": 0, "sort": 1}
cdef dict SET_METHODS = {"has": 1, "add": 1, "delete": 1, "clear": 0, "toJSON": 0}
cdef list COPYING_SET_METHODS = (
    "entries forEach keys values union intersection difference symmetricDifference isSubsetOf isSupersetOf "
    "isDisjointFrom"
).split()
cdef dict KIND_OF_VIEW = {"list": KIND_HOST_LIST, "record": KIND_HOST_RECORD, "set": KIND_HOST_SET}

cdef struct PropertyAccess:
    HostObject* wrapper
    Key key
    # NULL for a definition that no attribute or item could stand for.
    Value value


cdef inline object target_of(HostObject* wrapper):
    return link_target(wrapper.link)


cdef inline object wrapper_rules(HostObject* wrapper):
    return link_target(wrapper.rules)


cdef object name_of(Isolate* vm, PropertyAccess* access):
    if access.wrapper.kind == KIND_HOST_LIST and is_index_key(access.key):
        return key_index(access.key)
    return python_key(vm, access.key)


cdef Value read_in_python(ContextState context, Isolate* vm, void* detail) except NULL:
    """The hole if there is no such property."""
    cdef PropertyAccess* access = <PropertyAccess*>detail
    target = target_of(access.wrapper)
    if access.wrapper.kind == KIND_HOST_LIST and access.key == NAME_length:
        return from_int64(len(target))
    name, rules = name_of(vm, access), wrapper_rules(access.wrapper)
    value = rules.read(target, name)
    if value is ABSENT:
        return HOLE
    return js_value(context, vm, value, "attribute", 0)


cdef Value ask_if_present(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef PropertyAccess* access = <PropertyAccess*>detail
    if access.wrapper.kind == KIND_HOST_LIST and access.key == NAME_length:
        return TRUE
    return from_bool(wrapper_rules(access.wrapper).has(target_of(access.wrapper), name_of(vm, access)))


cdef Value write_in_python(ContextState context, Isolate* vm, void* detail) except NULL:
    """The hole if the property is not the Python object's, which only an instance allows."""
    cdef PropertyAccess* access = <PropertyAccess*>detail
    rules, target, name = wrapper_rules(access.wrapper), target_of(access.wrapper), name_of(vm, access)
    if access.wrapper.kind == KIND_HOST_INSTANCE:
        if not rules.accepts(target, name, access.wrapper.customized and not rules.is_bound):
            return HOLE
    if access.value == NULL:
        return FALSE
    value = python_value(context, vm, access.value)
    if isinstance(value, Handle) and is_object(access.value) and is_view_kind((<Object*>access.value).kind):
        # A read-only view. Python is never left holding one.
        value = python_copy(context, vm, access.value, "value", 0)
    rules.write(target, name, value)
    return TRUE


cdef Value mark_customized(ContextState context, Isolate* vm, void* wrapper) except NULL:
    customize(context, <HostObject*>wrapper)
    return UNDEFINED


cdef Value delete_in_python(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef PropertyAccess* access = <PropertyAccess*>detail
    wrapper_rules(access.wrapper).delete(target_of(access.wrapper), name_of(vm, access))
    return TRUE


cdef Value list_in_python(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef HostObject* wrapper = <HostObject*>detail
    cdef Array* keys = new_array(vm)
    cdef Descriptor shadowed
    cdef size_t index
    cdef Key key
    if wrapper.kind == KIND_HOST_LIST:
        for index in range(len(target_of(wrapper))):
            poll_isolate(vm, 1)
            array_push(vm, keys, <Value>index_key(index))
        array_push(vm, keys, <Value>NAME_length)
        return <Value>keys
    rules = wrapper_rules(wrapper)
    try:
        for name in rules.names(target_of(wrapper)):
            poll_isolate(vm, 1)
            key = js_key(context, vm, name)
            if not ordinary_get_own_property(vm, <Object*>wrapper, key, &shadowed):
                array_push(vm, keys, <Value>key)
    except Unconvertible as error:
        raise error.at(rules.place) from None
    return <Value>keys


cdef bint names_attribute(Key key) noexcept nogil:
    return is_string(<Value>key) and (<String*>key).length and text_at(text_of(<String*>key), 0) != c'_'


cdef bint is_no_symbol(Key key) noexcept nogil:
    return not is_symbol(<Value>key)


cdef inline bint may_have(Object* target, Key key) noexcept nogil:
    return target.kind != KIND_HOST_LIST or is_index_key(key) or key == NAME_length


cdef bint host_get_own_property(Isolate* vm, Object* target, Key key, Descriptor* result) except -1 nogil:
    cdef PropertyAccess access = PropertyAccess(<HostObject*>target, key, NULL)
    if ordinary_get_own_property(vm, target, key, result):
        return True
    cdef Value value = call_python(vm, read_in_python, &access) if may_have(target, key) else HOLE
    cdef bint is_length = target.kind == KIND_HOST_LIST and key == NAME_length
    result[0] = data_descriptor(value, WRITABLE if is_length else DEFAULT_ATTRIBUTES)
    return value != HOLE


cdef bint host_has_property(Isolate* vm, Object* target, Key key) except -1 nogil:
    cdef PropertyAccess access = PropertyAccess(<HostObject*>target, key, NULL)
    cdef Descriptor found
    if ordinary_get_own_property(vm, target, key, &found):
        return True
    if may_have(target, key) and call_python(vm, ask_if_present, &access) == TRUE:
        return True
    return target.shape.prototype != NULL and has_property(vm, target.shape.prototype, key)


cdef bint host_set(Isolate* vm, Object* target, Key key, Value value, Value receiver) except -1 nogil:
    cdef PropertyAccess access = PropertyAccess(<HostObject*>target, key, value)
    if receiver == <Value>target and call_python(vm, write_in_python, &access) == TRUE:
        return True
    return ordinary_set(vm, target, key, value, receiver)


cdef bint host_define_own_property(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    cdef PropertyAccess access = PropertyAccess(<HostObject*>target, key, descriptor.value)
    if descriptor.present & ~descriptor.attributes:
        access.value = NULL
    cdef Value outcome = call_python(vm, write_in_python, &access)
    if outcome != HOLE:
        return outcome == TRUE
    call_python(vm, mark_customized, target)
    return ordinary_define_own_property(vm, target, key, descriptor)


cdef bint host_delete(Isolate* vm, Object* target, Key key) except -1 nogil:
    cdef PropertyAccess access = PropertyAccess(<HostObject*>target, key, NULL)
    if target.kind == KIND_HOST_INSTANCE:
        return call_python(vm, ask_if_present, &access) != TRUE and ordinary_delete(vm, target, key)
    if target.kind == KIND_HOST_LIST and not is_index_key(key):
        return key != NAME_length
    return call_python(vm, delete_in_python, &access) == TRUE


cdef Array* host_own_keys(Isolate* vm, Object* target) except NULL nogil:
    cdef Array* keys = <Array*>call_python(vm, list_in_python, target)
    return ordinary_own_keys(vm, target, keys)


cdef bint refuse_to_lock(Isolate* vm, Object* target) except -1 nogil:
    return False


cdef Value builtin_prototype_of(Isolate* vm, Object* target) except NULL nogil:
    """Skips the object that holds a live list's or set's own methods, which no script can then reach."""
    return <Value>target.shape.prototype.shape.prototype


cdef bint keep_prototype(Isolate* vm, Object* target, Value prototype) except -1 nogil:
    return prototype == get_prototype_of(vm, target)


# The methods of live lists and sets

cdef Value invoke_view_method(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef Arguments* args = <Arguments*>detail
    cdef NativeFunction* method = <NativeFunction*>args.callee
    cdef HostObject* wrapper = <HostObject*>args.this
    cdef size_t index
    if not has_kind(args.this, method.variant):
        raise Misuse("Illegal invocation")
    rules, name = wrapper_rules(wrapper), python_key(vm, method.name)
    arguments = [python_value(context, vm, args.values[index]) for index in range(args.count)]
    result = getattr(rules, "elements" if name == "toJSON" else name)(target_of(wrapper), *arguments)
    set_entered_isolate(vm)
    return args.this if result is rules else js_value(context, vm, result, rules.place, 0)


cdef Value call_view_method(Isolate* vm, Arguments* args) except NULL nogil:
    return call_python(vm, invoke_view_method, args)


cdef Value copy_live_set(ContextState context, Isolate* vm, void* value) except NULL:
    if not has_kind(<Value>value, KIND_HOST_SET):
        raise Misuse("Illegal invocation")
    rules = wrapper_rules(<HostObject*>value)
    cdef Collection* copy = new_collection(vm, KIND_SET)
    for item in rules.elements(target_of(<HostObject*>value)):
        poll_isolate(vm, 1)
        collection_put(vm, copy, js_value(context, vm, item, rules.place, 0), UNDEFINED)
    return <Value>copy


cdef Value copy_to_inspect(Isolate* vm, Arguments* args) except NULL nogil:
    return call_python(vm, copy_live_set, args.this)


cdef Value call_on_copy(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Value copy = call_python(vm, copy_live_set, args.this)
    cdef Value method = (<NativeFunction*>args.callee).captures[<int>METHOD_CAPTURE]
    return call_function(vm, method, copy, args.values, args.count)


cdef Value new_view_method(ContextState context, Isolate* vm, str name, int length, int kind) except NULL:
    cdef NativeFunction* method = new_native_function(vm, call_view_method, js_key(context, vm, name), length, 0)
    method.variant = kind
    return <Value>method


cdef Object* new_methods(ContextState context, Isolate* vm, int kind) except NULL:
    cdef Object* builtin = vm.realm.array_prototype if kind == KIND_HOST_LIST else intrinsic(vm, SET_PROTOTYPE)
    cdef Object* methods = new_object(vm, KIND_OBJECT, builtin)
    cdef NativeFunction* copying
    cdef Value method
    cdef Key key
    for name, length in (LIST_METHODS if kind == KIND_HOST_LIST else SET_METHODS).items():
        method = new_view_method(context, vm, name, length, kind)
        add_property(vm, methods, js_key(context, vm, name), method, HIDDEN_ATTRIBUTES)
    if kind == KIND_HOST_LIST:
        return methods
    for name in COPYING_SET_METHODS:
        key = js_key(context, vm, name)
        method = get_property(vm, builtin, key)
        copying = new_native_function(vm, call_on_copy, key, 0, 1)
        store(vm, copying, &copying.captures[<int>METHOD_CAPTURE], method)
        add_property(vm, methods, key, <Value>copying, HIDDEN_ATTRIBUTES)
        if name == "values":
            add_property(vm, methods, SYMBOL_iterator, <Value>copying, HIDDEN_ATTRIBUTES)
    key = <Key>registered_symbol(vm, new_ascii_string(vm, "nodejs.util.inspect.custom"))
    add_property(vm, methods, key, <Value>new_native_function(vm, copy_to_inspect, NAME_values, 0, 0), 0)
    cdef Descriptor size = Descriptor(NULL, new_view_method(context, vm, "size", 0, kind), UNDEFINED, 0, 0)
    define_own_property(vm, methods, NAME_size, &size)
    return methods


cdef Value new_view(ContextState context, Isolate* vm, object target, object view) except NULL:
    cdef int kind = KIND_OF_VIEW[view.kind]
    cdef Value known = find_wrapper(context, vm, target)
    cdef Object* prototype = vm.realm.object_prototype
    if has_kind(known, kind) and wrapper_rules(<HostObject*>known).access == view.access:
        return known
    if kind != KIND_HOST_RECORD:
        name = f"methods of a live {view.kind}"
        if name not in context.retained:
            context.retained[name] = new_handle(vm, <Value>new_methods(context, vm, kind))
        prototype = <Object*>handle_value(vm, context.retained[name])
    return <Value>new_wrapper_of(context, vm, target, kind, prototype, new_link(context, vm, view))


# For views.py

def count_growth(Py_ssize_t size):
    """Holds what one call adds to Python's containers to the memory limit."""
    cdef Isolate* vm = <Isolate*>entered_isolate()
    cdef ContextState context = running_context(vm)
    embedder_of(vm).tally.python_bytes = max(embedder_of(vm).tally.python_bytes + size, 0)
    if <size_t>embedder_of(vm).tally.python_bytes > context.core.memory_limit:
        stop_script(vm, STOP_MEMORY)


def script_text(value):
    """What `String` makes of the value."""
    if type(value) is str:
        return value
    cdef Isolate* vm = <Isolate*>entered_isolate()
    return python_string(vm, to_string(vm, js_value(running_context(vm), vm, value, "item", 0)))


cdef void register_kinds() noexcept:
    cdef ExoticMethods* methods
    cdef int kind
    for kind in (KIND_HOST_INSTANCE, KIND_HOST_LIST, KIND_HOST_RECORD):
        methods = register_exotic(kind)
        methods.claims = names_attribute if kind == KIND_HOST_INSTANCE else is_no_symbol
        methods.get_own_property = host_get_own_property
        methods.define_own_property = host_define_own_property
        methods.has_property = host_has_property
        methods.set = host_set
        methods.delete = host_delete
        methods.own_keys = host_own_keys
        methods.prevent_extensions = refuse_to_lock
    for kind in (KIND_HOST_LIST, KIND_HOST_SET):
        methods = register_exotic(kind)
        methods.get_prototype_of = builtin_prototype_of
        methods.set_prototype_of = keep_prototype


register_kinds()
set_view_wrapper(new_view)
