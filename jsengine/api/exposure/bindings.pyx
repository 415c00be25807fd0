# jsengine: python
"""Python's functions, classes, instances and iterators as scripts see them.

A class's methods and properties go on its prototype once. An instance's attributes come and go, so its wrapper is an
exotic object that asks Python. A script's own additions stay on the wrapper, and never reach the instance.
"""

from libc.stdint cimport SIZE_MAX, UINT64_MAX, uint64_t

from jsengine.api.cpython cimport (
    PyObject_Vectorcall, PySequence_Fast_ITEMS, PyTuple_New, PyTuple_SET_ITEM, Py_INCREF, set_entered_isolate,
)
from jsengine.api.entry cimport ContextState, call_python
from jsengine.api.exposure.links cimport find_wrapper, link_target, new_link, pin_wrapper, remember_wrapper
from jsengine.api.values.inbound cimport js_key, js_text, js_value
from jsengine.api.values.outbound cimport python_copy, python_key, python_value
from jsengine.base.text cimport text_at
from jsengine.builtins.define cimport require_new
from jsengine.heap.core_cells_gen cimport (
    Array, Callable, External, KIND_ERROR, KIND_NATIVE_FUNCTION, KIND_OBJECT, KIND_TYPED_ARRAY, Key, NativeFunction,
    Object, String, Value,
)
from jsengine.heap.host_cells_gen cimport HostObject, KIND_HOST_INSTANCE, KIND_HOST_ITERATOR
from jsengine.heap.value cimport FALSE, HOLE, TRUE, UNDEFINED, from_bool, has_kind, is_string
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport ASYNC_ITERATOR_PROTOTYPE, ITERATOR_PROTOTYPE, OBJECT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, handle_value, intrinsic, new_handle, store
from jsengine.objects.names_gen cimport NAME_constructor, NAME_prototype, PRIVATE_hostConstructor, PRIVATE_hostLink
from jsengine.objects.object cimport OBJECT_CONSTRUCTOR, get_private, new_object, new_plain_object, set_private
from jsengine.objects.property_table cimport CONFIGURABLE, DEFAULT_ATTRIBUTES, ENUMERABLE, HIDDEN_ATTRIBUTES
from jsengine.objects.string cimport text_of
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, ExoticMethods, data_descriptor, define_own_property, ordinary_define_own_property, ordinary_delete,
    ordinary_get_own_property, ordinary_own_keys, register_exotic, set_prototype_of,
)
from jsengine.runtime.operations.calls cimport prototype_from_constructor

cimport cython

from jsengine.api.errors import JSError, Unconvertible
from jsengine.api.exposure.signatures import analyze

cdef enum:
    # A native function that calls Python has this one capture.
    BINDING_CAPTURE = 0
    # The bit of `Binding.copied` that stands for all later arguments too.
    LAST_COPY_BIT = 63

cdef object MISSING = object()

cdef struct AttributeAccess:
    HostObject* wrapper
    Key key
    Value value


@cython.final
cdef class Binding:
    """What a native function calls. With a `receiver_kind`, `this` must stand for an instance of `cls`."""

    cdef object function
    cdef size_t most_arguments
    cdef uint64_t copied
    cdef int receiver_kind
    cdef object cls
    cdef str result_place


cdef object classes():
    import jsengine.api.exposure.classes
    return jsengine.api.exposure.classes


cdef inline Binding binding_of(Callable* function):
    return <Binding>link_target(<External*>(<NativeFunction*>function).captures[<int>BINDING_CAPTURE])


cdef object call_binding(ContextState context, Isolate* vm, Binding binding, Arguments* args, object receiver):
    cdef size_t first = receiver is not None
    cdef size_t index, count = min(args.count, binding.most_arguments)
    cdef tuple arguments = PyTuple_New(first + count)
    if first:
        Py_INCREF(receiver)
        PyTuple_SET_ITEM(arguments, 0, receiver)
    for index in range(count):
        if binding.copied >> min(index, <size_t>LAST_COPY_BIT) & 1:
            item = python_copy(context, vm, args.values[index], "argument", index + 1)
        else:
            item = python_value(context, vm, args.values[index])
        Py_INCREF(item)
        PyTuple_SET_ITEM(arguments, first + index, item)
    result = PyObject_Vectorcall(binding.function, PySequence_Fast_ITEMS(arguments), first + count, NULL)
    set_entered_isolate(vm)
    return result


cdef Value invoke_function(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef Arguments* args = <Arguments*>detail
    cdef Binding binding = binding_of(args.callee)
    receiver = None
    if binding.receiver_kind:
        if has_kind(args.this, binding.receiver_kind):
            receiver = python_original(context, <Object*>args.this)
        if receiver is None or not isinstance(receiver, binding.cls):
            raise JSError("Illegal invocation", "TypeError")
    return js_value(context, vm, call_binding(context, vm, binding, args, receiver), binding.result_place, 0)


cdef Value call_host_function(Isolate* vm, Arguments* args) except NULL nogil:
    return call_python(vm, invoke_function, args)


cdef Value invoke_constructor(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef Arguments* args = <Arguments*>detail
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, OBJECT_PROTOTYPE)
    instance = call_binding(context, vm, binding_of(args.callee), args, None)
    if args.new_target == <Value>args.callee:
        return js_value(context, vm, instance, "new instance", 0)
    cdef HostObject* wrapper = new_wrapper_of(context, vm, instance, KIND_HOST_INSTANCE, prototype)
    customize(context, wrapper)
    return <Value>wrapper


cdef Value construct_host_instance(Isolate* vm, Arguments* args) except NULL nogil:
    require_new(vm, args)
    return call_python(vm, invoke_constructor, args)


cdef NativeFunction* new_host_function(
    ContextState context, Isolate* vm, Entry entry, object function, str name, tuple signature
) except NULL:
    cdef Binding binding = Binding.__new__(Binding)
    length, most, copied = signature
    binding.function = function
    binding.most_arguments = SIZE_MAX if most is None else most
    binding.copied = copied & UINT64_MAX
    binding.result_place = f"result of {name or 'a host function'}"
    cdef Key key = <Key>intern_text(vm, js_text(vm, name))
    cdef NativeFunction* result = new_native_function(vm, entry, key, length, 1)
    store(vm, result, &result.captures[<int>BINDING_CAPTURE], new_link(context, vm, binding))
    return result


cdef Value remembered(ContextState context, Isolate* vm, object wrapped, NativeFunction* function) except NULL:
    remember_wrapper(context, vm, wrapped, <Value>function, <External*>function.captures[<int>BINDING_CAPTURE])
    return <Value>function


cdef Value wrap_function(ContextState context, Isolate* vm, object function, object name) except NULL:
    cdef Value known = find_wrapper(context, vm, function)
    if known != UNDEFINED:
        return known
    if name is None:
        name = getattr(function, "__name__", "")
        name = name if isinstance(name, str) and name.isidentifier() else ""
    cdef NativeFunction* result = new_host_function(context, vm, call_host_function, function, name, analyze(function))
    return remembered(context, vm, function, result)


cdef Value new_method(ContextState context, Isolate* vm, object method, int kind, object cls) except NULL:
    """`method` is a classes.Method, or None for a missing half of an accessor."""
    if method is None:
        return UNDEFINED
    cdef NativeFunction* result = new_host_function(
        context, vm, call_host_function, method.function, method.name, method.signature
    )
    binding_of(<Callable*>result).receiver_kind = kind
    binding_of(<Callable*>result).cls = cls
    return <Value>result


cdef int define_members(
    ContextState context, Isolate* vm, Object* holder, object members, int kind, object cls
) except -1:
    cdef Descriptor descriptor
    for member in members:
        descriptor = data_descriptor(new_method(context, vm, member.method, kind, cls), HIDDEN_ATTRIBUTES)
        if member.method is None:
            descriptor = Descriptor(NULL, NULL, NULL, CONFIGURABLE, CONFIGURABLE | ENUMERABLE)
            descriptor.getter = new_method(context, vm, member.getter, kind, cls)
            descriptor.setter = new_method(context, vm, member.setter, kind, cls)
        define_own_property(vm, holder, js_key(context, vm, member.name), &descriptor)
    return 0


cdef object nearest_exposed(ContextState context, object cls):
    for base in cls.__mro__:
        if base in context.retained:
            return base
    return None


cdef inline Object* prototype_of(ContextState context, Isolate* vm, object cls) except NULL:
    return <Object*>handle_value(vm, context.retained[cls])


cdef Value exposed_constructor(ContextState context, Isolate* vm, object cls) except NULL:
    if cls not in context.retained:
        raise Unconvertible(f"the class {cls.__name__}, which has not been exposed")
    return get_private(prototype_of(context, vm, cls), PRIVATE_hostConstructor)


cdef Value expose_class(ContextState context, Isolate* vm, object cls, str name) except NULL:
    if cls in context.retained:
        return exposed_constructor(context, vm, cls)
    cdef Object* prototype = new_plain_object(vm)
    cdef NativeFunction* constructor = new_host_function(context, vm, construct_host_instance, cls, name, analyze(cls))
    constructor.flags |= OBJECT_CONSTRUCTOR
    base = nearest_exposed(context, cls)
    if base is not None:
        inherit(vm, prototype, <Object*>constructor, prototype_of(context, vm, base))
    for other in context.retained:
        # A subclass that was exposed earlier.
        if isinstance(other, type) and other is not cls and issubclass(other, cls):
            if next(parent for parent in other.__mro__[1:] if parent is cls or parent in context.retained) is cls:
                inherit_later(context, vm, other, prototype, <Object*>constructor)
    cdef Descriptor descriptor = data_descriptor(<Value>prototype, 0)
    define_own_property(vm, <Object*>constructor, NAME_prototype, &descriptor)
    descriptor = data_descriptor(<Value>constructor, HIDDEN_ATTRIBUTES)
    define_own_property(vm, prototype, NAME_constructor, &descriptor)
    set_private(vm, prototype, PRIVATE_hostConstructor, <Value>constructor)
    define_members(context, vm, prototype, classes().instance_members(cls), KIND_HOST_INSTANCE, cls)
    define_members(context, vm, <Object*>constructor, classes().static_members(cls), 0, None)
    context.retained[cls] = new_handle(vm, <Value>prototype)
    return <Value>constructor


cdef int inherit(Isolate* vm, Object* prototype, Object* constructor, Object* base) except -1:
    set_prototype_of(vm, prototype, <Value>base)
    return set_prototype_of(vm, constructor, get_private(base, PRIVATE_hostConstructor))


cdef int inherit_later(ContextState context, Isolate* vm, object cls, Object* prototype, Object* constructor) except -1:
    set_prototype_of(vm, prototype_of(context, vm, cls), <Value>prototype)
    return set_prototype_of(vm, <Object*>exposed_constructor(context, vm, cls), <Value>constructor)


cdef HostObject* new_wrapper_of(
    ContextState context, Isolate* vm, object wrapped, int kind, Object* prototype
) except NULL:
    cdef HostObject* wrapper = <HostObject*>new_object(vm, kind, prototype)
    store(vm, wrapper, &wrapper.link, new_link(context, vm, wrapped))
    remember_wrapper(context, vm, wrapped, <Value>wrapper, wrapper.link)
    return wrapper


cdef Value wrap_instance(ContextState context, Isolate* vm, object instance) except NULL:
    cls = nearest_exposed(context, type(instance)) if context.retained else None
    if cls is None:
        return UNDEFINED
    cdef Value known = find_wrapper(context, vm, instance)
    if known != UNDEFINED:
        return known
    return <Value>new_wrapper_of(context, vm, instance, KIND_HOST_INSTANCE, prototype_of(context, vm, cls))


cdef Value wrap_iterator(ContextState context, Isolate* vm, object iterator) except NULL:
    cdef Value known = find_wrapper(context, vm, iterator)
    cdef Object* prototype
    if known != UNDEFINED:
        return known
    protocol = "__next__" if hasattr(type(iterator), "__next__") else "__anext__"
    if protocol not in context.retained:
        prototype = intrinsic(vm, ITERATOR_PROTOTYPE if protocol == "__next__" else ASYNC_ITERATOR_PROTOTYPE)
        prototype = new_object(vm, KIND_OBJECT, prototype)
        define_members(context, vm, prototype, classes().iterator_members(protocol), KIND_HOST_ITERATOR, object)
        context.retained[protocol] = new_handle(vm, <Value>prototype)
    return <Value>new_wrapper_of(context, vm, iterator, KIND_HOST_ITERATOR, prototype_of(context, vm, protocol))


cdef int customize(ContextState context, HostObject* wrapper) except -1:
    wrapper.customized = True
    return pin_wrapper(context.core, wrapper)


cdef object python_original(ContextState context, Object* wrapper):
    cdef Value link
    cdef void* entry
    if wrapper.kind == KIND_HOST_INSTANCE or wrapper.kind == KIND_HOST_ITERATOR:
        if (<HostObject*>wrapper).customized:
            pin_wrapper(context.core, <HostObject*>wrapper)
        return link_target((<HostObject*>wrapper).link)
    if wrapper.kind == KIND_NATIVE_FUNCTION:
        entry = (<Callable*>wrapper).entry
        if entry == <void*>call_host_function or entry == <void*>construct_host_instance:
            binding = binding_of(<Callable*>wrapper)
            return None if binding.receiver_kind else binding.function
    elif wrapper.kind == KIND_ERROR or wrapper.kind == KIND_TYPED_ARRAY:
        link = get_private(wrapper, PRIVATE_hostLink)
        if link != NULL:
            return link_target(<External*>link)
    return None


# The attributes of an instance

cdef object read_attribute(Isolate* vm, AttributeAccess* access):
    return classes().own_attribute(link_target(access.wrapper.link), python_key(vm, access.key), MISSING)


cdef Value get_attribute(ContextState context, Isolate* vm, void* detail) except NULL:
    value = read_attribute(vm, <AttributeAccess*>detail)
    if value is MISSING:
        return HOLE
    return js_value(context, vm, value, f"attribute {python_key(vm, (<AttributeAccess*>detail).key)}", 0)


cdef Value has_attribute(ContextState context, Isolate* vm, void* detail) except NULL:
    return from_bool(read_attribute(vm, <AttributeAccess*>detail) is not MISSING)


cdef Value set_attribute(ContextState context, Isolate* vm, void* detail) except NULL:
    """The hole if the instance has no such attribute, which makes the property the wrapper's own."""
    cdef AttributeAccess* access = <AttributeAccess*>detail
    if read_attribute(vm, access) is MISSING:
        customize(context, access.wrapper)
        return HOLE
    if access.value == NULL:
        return FALSE
    instance, name = link_target(access.wrapper.link), python_key(vm, access.key)
    if classes().attribute_takes_copy(instance, name):
        setattr(instance, name, python_copy(context, vm, access.value, f"attribute {name}", 0))
    else:
        setattr(instance, name, python_value(context, vm, access.value))
    return TRUE


cdef Value list_attributes(ContextState context, Isolate* vm, void* wrapper) except NULL:
    cdef Array* keys = new_array(vm)
    cdef Descriptor shadowed
    cdef Key key
    for name in classes().own_attribute_names(link_target((<HostObject*>wrapper).link)):
        key = js_key(context, vm, name)
        if names_attribute(key) and not ordinary_get_own_property(vm, <Object*>wrapper, key, &shadowed):
            array_push(vm, keys, <Value>key)
    return <Value>keys


cdef bint names_attribute(Key key) noexcept nogil:
    return is_string(<Value>key) and (<String*>key).length and text_at(text_of(<String*>key), 0) != c'_'


cdef bint instance_get_own_property(Isolate* vm, Object* target, Key key, Descriptor* result) except -1 nogil:
    cdef AttributeAccess access = AttributeAccess(<HostObject*>target, key, NULL)
    if ordinary_get_own_property(vm, target, key, result):
        return True
    cdef Value value = call_python(vm, get_attribute, &access)
    result[0] = data_descriptor(value, DEFAULT_ATTRIBUTES)
    return value != HOLE


cdef bint instance_define_own_property(Isolate* vm, Object* target, Key key, Descriptor* descriptor) except -1 nogil:
    cdef AttributeAccess access = AttributeAccess(<HostObject*>target, key, descriptor.value)
    if descriptor.present & ~descriptor.attributes:
        access.value = NULL
    cdef Value outcome = call_python(vm, set_attribute, &access)
    return ordinary_define_own_property(vm, target, key, descriptor) if outcome == HOLE else outcome == TRUE


cdef bint instance_delete(Isolate* vm, Object* target, Key key) except -1 nogil:
    cdef AttributeAccess access = AttributeAccess(<HostObject*>target, key, NULL)
    if call_python(vm, has_attribute, &access) == TRUE:
        return False
    return ordinary_delete(vm, target, key)


cdef Array* instance_own_keys(Isolate* vm, Object* target) except NULL nogil:
    cdef Array* keys = <Array*>call_python(vm, list_attributes, target)
    return ordinary_own_keys(vm, target, keys)


cdef bint instance_prevent_extensions(Isolate* vm, Object* target) except -1 nogil:
    return False


cdef void register_instances() noexcept:
    cdef ExoticMethods* methods = register_exotic(KIND_HOST_INSTANCE)
    methods.claims = names_attribute
    methods.get_own_property = instance_get_own_property
    methods.define_own_property = instance_define_own_property
    methods.delete = instance_delete
    methods.own_keys = instance_own_keys
    methods.prevent_extensions = instance_prevent_extensions


register_instances()
