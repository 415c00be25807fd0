# jsengine: python
# jsengine: cflags -fno-plt -finline-limit=1000 -fno-tree-slp-vectorize
"""Python's functions, classes, instances and iterators as scripts see them.

A class's methods and properties go on its prototype once. An instance's attributes come and go, so its wrapper is an
exotic object (exotics.pyx). Its `rules` (classes.py) are asked about whatever is done with it, by whichever prototype.
"""

from libc.stdint cimport SIZE_MAX, UINT64_MAX, uint64_t

from jsengine.api.cpython cimport (
    PY_VECTORCALL_ARGUMENTS_OFFSET, PyObject, PyObject_Vectorcall, PyObject_VectorcallMethod, Py_DECREF, Py_INCREF,
    set_entered_isolate,
)
from jsengine.api.entry cimport ContextState, call_python, charge_cpu_seconds, embedder_of
from jsengine.api.exposure.links cimport find_wrapper, link_target, new_link, pin_wrapper, remember_wrapper
from jsengine.api.values.handles cimport Handle, object_handle
from jsengine.api.values.inbound cimport js_key, js_text, js_value
from jsengine.api.values.outbound cimport python_copy, python_value
from jsengine.base.platform cimport monotonic_seconds, unlikely
from jsengine.base.system cimport thread_seconds
from jsengine.builtins.define cimport require_new
from jsengine.heap.core_cells_gen cimport (
    Callable, External, KIND_ERROR, KIND_NATIVE_FUNCTION, KIND_OBJECT, KIND_TYPED_ARRAY, Key, NativeFunction, Object,
    Value,
)
from jsengine.heap.host_cells_gen cimport HostObject, KIND_HOST_INSTANCE, KIND_HOST_ITERATOR, KIND_HOST_RECORD
from jsengine.heap.value cimport UNDEFINED, has_kind, is_object
from jsengine.objects.atoms cimport intern_text
from jsengine.objects.function cimport new_native_function
from jsengine.objects.intrinsics_gen cimport ASYNC_ITERATOR_PROTOTYPE, ITERATOR_PROTOTYPE, OBJECT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, handle_value, intrinsic, new_handle, store
from jsengine.objects.names_gen cimport (
    NAME_constructor, NAME_prototype, PRIVATE_hostConstructor, PRIVATE_hostLink, PRIVATE_hostRules,
)
from jsengine.objects.object cimport OBJECT_CONSTRUCTOR, get_private, new_object, new_plain_object, set_private
from jsengine.objects.property_table cimport CONFIGURABLE, ENUMERABLE, HIDDEN_ATTRIBUTES
from jsengine.objects.shape cimport SHAPE_IMMUTABLE_PROTOTYPE
from jsengine.runtime.behaviours.internal_methods cimport (
    Descriptor, data_descriptor, define_own_property, delete_property, set_prototype_of,
)
from jsengine.runtime.operations.calls cimport prototype_from_constructor

cimport cython

from types import CoroutineType

from jsengine.api.errors import Misuse, Unconvertible
from jsengine.api.markers import Verbatim, undefined

cdef enum:
    # A native function that calls Python has this one capture.
    BINDING_CAPTURE = 0
    # The most that a call passes without making a list, its receiver and rules included.
    DIRECT_ARGUMENTS = 12
    METERED_CALLS = 16

cdef const double SLOW_BUILTIN_SECONDS = 30e-6
cdef WrapView view_wrapper = NULL


@cython.final
cdef class Binding:
    """What a native function calls: `function`, or if that is None the receiver's method of that `name`.

    With a `receiver_kind`, `this` must be of that kind, and is the first argument. `rules` are those that defined it.
    """

    cdef object function
    cdef object signature
    cdef str name
    cdef str result_place
    cdef int receiver_kind
    cdef object rules
    cdef bint takes_rules
    cdef bint is_verbatim
    # For a builtin: how many more quick calls are metered, and the last reading of `uncharged_seconds`.
    cdef int metered_calls
    cdef double last_reading
    # The rest is what the signature says at the first call.
    cdef bint is_prepared
    cdef size_t most_arguments
    cdef uint64_t copied
    cdef bint builds
    cdef bint takes_options

    cdef int prepare(self) except -1:
        count, has_rest, copied, self.builds, self.takes_options = self.signature.prepare()
        self.most_arguments = SIZE_MAX if has_rest else count
        self.copied = copied & UINT64_MAX
        self.is_prepared = True
        return 0


cdef object classes():
    import jsengine.api.exposure.classes
    return jsengine.api.exposure.classes


cdef inline Binding binding_of(Callable* function):
    return <Binding>link_target(<External*>(<NativeFunction*>function).captures[<int>BINDING_CAPTURE])


cdef void redirect_function(Callable* wrapper, object function) noexcept:
    binding_of(wrapper).function = function


cdef bint is_plain_object(Value value) noexcept nogil:
    if not has_kind(value, KIND_OBJECT):
        return has_kind(value, KIND_HOST_RECORD)
    cdef Object* prototype = (<Object*>value).shape.prototype
    return prototype == NULL or prototype.shape.flags & SHAPE_IMMUTABLE_PROTOTYPE != 0


# Calls

cdef object call_by_signature(ContextState context, Isolate* vm, Binding binding, Arguments* args, list leading):
    """For defaults, keywords, and arguments that have to be built."""
    cdef size_t index, count = args.count
    options = None
    while count and args.values[count - 1] == UNDEFINED:
        count -= 1
    if binding.takes_options and count and is_plain_object(args.values[count - 1]):
        options = object_handle(context, vm, <Object*>args.values[count - 1])
    values = []
    for index in range(min(args.count, binding.most_arguments)):
        if args.values[index] == UNDEFINED:
            values.append(undefined)
        else:
            values.append(python_value(context, vm, args.values[index]))
    arguments, keywords = binding.signature.arrange(values, options, <Py_ssize_t>count - 1)
    if binding.function is None:
        return getattr(leading[0], binding.name)(*arguments, **keywords)
    return binding.function(*leading, *arguments, **keywords)


cdef inline bint is_direct(Binding binding, Arguments* args, size_t count) noexcept:
    cdef size_t index
    if binding.builds or count > DIRECT_ARGUMENTS - 2:
        return False
    for index in range(count):
        if args.values[index] == UNDEFINED:
            return False
    if binding.takes_options and args.count:
        return not is_plain_object(args.values[args.count - 1]) and args.values[args.count - 1] != UNDEFINED
    return True


cdef inline object call_binding(
    ContextState context, Isolate* vm, Binding binding, Arguments* args, object rules, object receiver
):
    if unlikely(not binding.is_prepared):
        binding.prepare()
    cdef size_t index, first = 0, count = min(args.count, binding.most_arguments)
    cdef size_t end = 0
    # The callee may use the one before the first.
    cdef PyObject* room[DIRECT_ARGUMENTS + 1]
    cdef PyObject** items = room + 1
    if binding.takes_rules:
        items[first] = <PyObject*>rules
        first += 1
    if binding.receiver_kind:
        items[first] = <PyObject*>receiver
        first += 1
    if unlikely(not is_direct(binding, args, count)):
        result = call_by_signature(context, vm, binding, args, [<object>items[index] for index in range(first)])
        set_entered_isolate(vm)
        return result
    end = first
    try:
        for index in range(count):
            if binding.copied >> index & 1:
                item = python_copy(context, vm, args.values[index], "argument", index + 1)
            else:
                item = python_value(context, vm, args.values[index])
            Py_INCREF(item)
            items[end] = <PyObject*>item
            end += 1
        if binding.function is None:
            result = PyObject_VectorcallMethod(binding.name, items, end | PY_VECTORCALL_ARGUMENTS_OFFSET, NULL)
        else:
            result = PyObject_Vectorcall(binding.function, items, end | PY_VECTORCALL_ARGUMENTS_OFFSET, NULL)
    finally:
        for index in range(first, end):
            Py_DECREF(items[index])
    set_entered_isolate(vm)
    return result


@cython.final
cdef class ClosedWhenDropped:
    """What awaits the coroutine may be cancelled before it has begun."""

    cdef object coroutine

    def __init__(self, coroutine):
        self.coroutine = coroutine

    def __del__(self):
        self.coroutine.close()


async def await_verbatim(ClosedWhenDropped held):
    return Verbatim(await held.coroutine)


cdef object call_on_receiver(ContextState context, Isolate* vm, Binding binding, Arguments* args):
    cdef HostObject* wrapper = <HostObject*>args.this
    if not has_kind(args.this, binding.receiver_kind):
        raise Misuse("Illegal invocation")
    receiver = python_original(context, <Object*>wrapper)
    rules = link_target(wrapper.rules) if wrapper.rules != NULL else None
    if rules is not binding.rules:
        if not isinstance(receiver, binding.rules.cls) or not rules.admits(binding.name, binding.rules):
            raise Misuse("Illegal invocation")
    return call_binding(context, vm, binding, args, rules, receiver)


cdef inline double uncharged_seconds(ContextState context) noexcept:
    """Scripts that a builtin runs are charged as they go."""
    return thread_seconds() - context.cpu_seconds


cdef object call_builtin(ContextState context, Isolate* vm, Binding binding, Arguments* args):
    """What the engine's own functions compute counts against the CPU limit.

    That clock costs more than a quick one does, so it is read before a call only while recent ones have been slow.
    """
    cdef bint is_first = not binding.is_prepared
    cdef double reading = uncharged_seconds(context) if binding.metered_calls else binding.last_reading
    cdef double started = monotonic_seconds(), elapsed, spent
    try:
        return call_binding(context, vm, binding, args, None, None)
    finally:
        elapsed = monotonic_seconds() - started
        if binding.metered_calls or (elapsed > SLOW_BUILTIN_SECONDS and not is_first):
            binding.last_reading = uncharged_seconds(context)
            if reading != 0:
                spent = max(binding.last_reading - reading, 0.0)
                charge_cpu_seconds(embedder_of(vm), spent if binding.metered_calls else min(spent, elapsed))
            binding.metered_calls = METERED_CALLS if elapsed > SLOW_BUILTIN_SECONDS else binding.metered_calls - 1


cdef Value invoke_function(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef Arguments* args = <Arguments*>detail
    cdef Binding binding = binding_of(args.callee)
    if binding.receiver_kind:
        result = call_on_receiver(context, vm, binding, args)
    elif unlikely(binding.is_verbatim):
        result = call_builtin(context, vm, binding, args)
        # The functions that a builtin returns are builtins too.
        if context._converters is not None or type(result) is tuple or type(result) is dict or callable(result):
            result = Verbatim(await_verbatim(ClosedWhenDropped(result)) if type(result) is CoroutineType else result)
    else:
        result = call_binding(context, vm, binding, args, None, None)
    return js_value(context, vm, result, binding.result_place, 0)


cdef Value call_host_function(Isolate* vm, Arguments* args) except NULL nogil:
    return call_python(vm, invoke_function, args)


cdef Value invoke_constructor(ContextState context, Isolate* vm, void* detail) except NULL:
    cdef Arguments* args = <Arguments*>detail
    cdef Binding binding = binding_of(args.callee)
    binding.rules.check_construction()
    cdef Object* prototype = prototype_from_constructor(vm, args.new_target, OBJECT_PROTOTYPE)
    instance = call_binding(context, vm, binding, args, None, None)
    cdef Value result = wrap_instance(context, vm, instance)
    if result == UNDEFINED:
        # Its __new__ has chosen otherwise.
        result = js_value(context, vm, instance, "new instance", 0)
        if not is_object(result):
            raise Misuse(f"new {binding.name}() made a {type(instance).__name__}, which is no object")
    elif args.new_target != <Value>args.callee:
        set_prototype_of(vm, <Object*>result, <Value>prototype)
        customize(context, <HostObject*>result)
    return result


cdef Value construct_host_instance(Isolate* vm, Arguments* args) except NULL nogil:
    require_new(vm, args)
    return call_python(vm, invoke_constructor, args)


# Functions

cdef NativeFunction* new_host_function(
    ContextState context, Isolate* vm, Entry entry, object function, object signature
) except NULL:
    cdef Binding binding = Binding.__new__(Binding)
    binding.function = function
    binding.signature = signature
    binding.name = signature.name
    binding.result_place = f"result of {binding.name or 'a host function'}"
    cdef Key key = <Key>intern_text(vm, js_text(vm, binding.name))
    cdef NativeFunction* result = new_native_function(vm, entry, key, signature.length, 1)
    store(vm, result, &result.captures[<int>BINDING_CAPTURE], new_link(context, vm, binding))
    return result


cdef object analyze = None


cdef object signature_of(object function, str name):
    global analyze
    if analyze is None:
        from jsengine.api.exposure.signatures import analyze
    return analyze(function, name)


cdef Value wrap_function(
    ContextState context, Isolate* vm, object function, object name, bint is_verbatim
) except NULL:
    cdef Value known = find_wrapper(context, vm, function)
    if known != UNDEFINED:
        return known
    if name is None:
        name = getattr(function, "__name__", "")
        name = name if isinstance(name, str) and name.isidentifier() else ""
    signature = signature_of(function, str(name))
    cdef NativeFunction* result = new_host_function(context, vm, call_host_function, function, signature)
    binding_of(<Callable*>result).is_verbatim = is_verbatim
    remember_wrapper(context, vm, function, <Value>result, <External*>result.captures[<int>BINDING_CAPTURE])
    return <Value>result


cdef Value new_method(ContextState context, Isolate* vm, object method, int kind, object rules) except NULL:
    """`method` is a signatures.Method, or None."""
    if method is None:
        return UNDEFINED
    cdef NativeFunction* result = new_host_function(context, vm, call_host_function, method.function, method.signature)
    cdef Binding binding = binding_of(<Callable*>result)
    binding.receiver_kind, binding.rules, binding.takes_rules = kind, rules, method.takes_rules
    return <Value>result


cdef int define_members(
    ContextState context, Isolate* vm, Object* holder, object members, int kind, object rules
) except -1:
    cdef Descriptor descriptor
    for member in members:
        descriptor = data_descriptor(new_method(context, vm, member.method, kind, rules), HIDDEN_ATTRIBUTES)
        if member.getter is not None:
            descriptor = Descriptor(NULL, NULL, NULL, CONFIGURABLE, CONFIGURABLE | ENUMERABLE)
            descriptor.getter = new_method(context, vm, member.getter, kind, rules)
            descriptor.setter = new_method(context, vm, member.setter, kind, rules)
        define_own_property(vm, holder, js_key(context, vm, member.name), &descriptor)
    return 0


# Classes

cdef object nearest_exposed(ContextState context, object cls):
    for base in cls.__mro__:
        if base in context.retained:
            return base
    return None


cdef inline Object* prototype_of(ContextState context, Isolate* vm, object cls) except NULL:
    return <Object*>handle_value(vm, context.retained[cls])


cdef inline External* rules_of(Object* prototype) noexcept:
    return <External*>get_private(prototype, PRIVATE_hostRules)


cdef object rules_of_class(ContextState context, Isolate* vm, object cls):
    return link_target(rules_of(prototype_of(context, vm, cls)))


cdef Value exposed_constructor(ContextState context, Isolate* vm, object cls) except NULL:
    if cls not in context.retained:
        raise Unconvertible(f"the class {cls.__name__}, which has not been exposed")
    return get_private(prototype_of(context, vm, cls), PRIVATE_hostConstructor)


cdef int settle_rules(ContextState context, Isolate* vm, object rules) except -1:
    bases = [base for base in rules.cls.__mro__[1:] if base in context.retained]
    rules.settle([rules_of_class(context, vm, base) for base in bases])
    return 0


cdef int furnish_class(ContextState context, Isolate* vm, object cls) except -1:
    """Gives its prototype and constructor what its rules, and those of its exposed bases, say by now."""
    cdef Object* prototype = prototype_of(context, vm, cls)
    cdef Object* constructor = <Object*>get_private(prototype, PRIVATE_hostConstructor)
    rules = link_target(rules_of(prototype))
    for name in rules.defined_names():
        delete_property(vm, prototype, js_key(context, vm, name))
        if name not in ("name", "length"):
            delete_property(vm, constructor, js_key(context, vm, name))
    settle_rules(context, vm, rules)
    cdef Binding binding = binding_of(<Callable*>constructor)
    binding.signature, binding.is_prepared = rules.constructor_signature(binding.name), False
    base = next((base for base in cls.__mro__[1:] if base in context.retained), None)
    if base is not None:
        set_prototype_of(vm, prototype, <Value>prototype_of(context, vm, base))
        set_prototype_of(vm, constructor, exposed_constructor(context, vm, base))
    define_members(context, vm, prototype, rules.instance_members(), KIND_HOST_INSTANCE, rules)
    return define_members(context, vm, constructor, rules.static_members(), 0, None)


cdef Object* new_prototype(ContextState context, Isolate* vm, object rules) except NULL:
    cdef Object* prototype = new_plain_object(vm)
    set_private(vm, prototype, PRIVATE_hostRules, <Value>new_link(context, vm, rules))
    return prototype


cdef Object* create_class(ContextState context, Isolate* vm, object cls, str name, object exposure) except NULL:
    rules = classes().Rules(cls, exposure, False)
    cdef Object* prototype = new_prototype(context, vm, rules)
    signature = signature_of(cls, name)
    cdef NativeFunction* constructor = new_host_function(context, vm, construct_host_instance, cls, signature)
    constructor.flags |= OBJECT_CONSTRUCTOR
    binding_of(<Callable*>constructor).rules = rules
    cdef Descriptor descriptor = data_descriptor(<Value>prototype, 0)
    define_own_property(vm, <Object*>constructor, NAME_prototype, &descriptor)
    descriptor = data_descriptor(<Value>constructor, HIDDEN_ATTRIBUTES)
    define_own_property(vm, prototype, NAME_constructor, &descriptor)
    set_private(vm, prototype, PRIVATE_hostConstructor, <Value>constructor)
    context.retained[cls] = new_handle(vm, <Value>prototype)
    return prototype


cdef Value expose_class(ContextState context, Isolate* vm, object cls, str name, object exposure) except NULL:
    if cls in context.retained:
        rules = rules_of_class(context, vm, cls)
        if rules.exposure == exposure:
            return exposed_constructor(context, vm, cls)
        rules.exposure = exposure
    else:
        create_class(context, vm, cls, name, exposure)
    # Subclasses that were exposed earlier follow, each after its bases.
    family = [each for each in list(context.retained) if isinstance(each, type) and cls in each.__mro__]
    for each in sorted(family, key=lambda each: len(each.__mro__)):
        furnish_class(context, vm, each)
    return exposed_constructor(context, vm, cls)


# Instances

cdef HostObject* new_wrapper_of(
    ContextState context, Isolate* vm, object wrapped, int kind, Object* prototype, External* rules
) except NULL:
    cdef HostObject* wrapper = <HostObject*>new_object(vm, kind, prototype)
    store(vm, wrapper, &wrapper.link, new_link(context, vm, wrapped))
    if rules != NULL:
        store(vm, wrapper, &wrapper.rules, rules)
    remember_wrapper(context, vm, wrapped, <Value>wrapper, wrapper.link)
    return wrapper


cdef Value expose_instance(ContextState context, Isolate* vm, object instance, object exposure) except NULL:
    """Its prototype is its own, and has no `constructor`."""
    rules = classes().Rules(type(instance), exposure, True)
    settle_rules(context, vm, rules)
    cdef Object* prototype = new_prototype(context, vm, rules)
    define_members(context, vm, prototype, rules.instance_members(), KIND_HOST_INSTANCE, rules)
    cdef HostObject* wrapper = new_wrapper_of(context, vm, instance, KIND_HOST_INSTANCE, prototype, rules_of(prototype))
    customize(context, wrapper)
    return <Value>wrapper


cdef Value wrap_exposed(ContextState context, Isolate* vm, object exposed, str name, object exposure) except NULL:
    if isinstance(exposed, Handle):
        return js_value(context, vm, exposed, "value", 0)
    if exposure is None:
        return wrap_function(context, vm, exposed, name, False)
    if isinstance(exposed, type):
        return expose_class(context, vm, exposed, name, exposure)
    container = classes().as_container(exposed, name, exposure)
    if container is not None:
        return js_value(context, vm, container, name, 0)
    return expose_instance(context, vm, exposed, exposure)


cdef Value wrap_instance(ContextState context, Isolate* vm, object instance) except NULL:
    cdef Value known = find_wrapper(context, vm, instance) if context.core.wrappers else UNDEFINED
    if has_kind(known, KIND_HOST_INSTANCE):
        return known
    cls = nearest_exposed(context, type(instance)) if context.retained else None
    if cls is None:
        return UNDEFINED
    cdef Object* prototype = prototype_of(context, vm, cls)
    if link_target(rules_of(prototype)).is_enum:
        return UNDEFINED
    return <Value>new_wrapper_of(context, vm, instance, KIND_HOST_INSTANCE, prototype, rules_of(prototype))


cdef Value wrap_iterator(ContextState context, Isolate* vm, object iterator) except NULL:
    cdef Value known = find_wrapper(context, vm, iterator)
    cdef Object* prototype
    if known != UNDEFINED:
        return known
    protocol = "__next__" if hasattr(type(iterator), "__next__") else "__anext__"
    if protocol not in context.retained:
        from jsengine.api.exposure.iterators import iterator_members

        prototype = intrinsic(vm, ITERATOR_PROTOTYPE if protocol == "__next__" else ASYNC_ITERATOR_PROTOTYPE)
        prototype = new_object(vm, KIND_OBJECT, prototype)
        define_members(context, vm, prototype, iterator_members(protocol), KIND_HOST_ITERATOR, None)
        context.retained[protocol] = new_handle(vm, <Value>prototype)
    return <Value>new_wrapper_of(context, vm, iterator, KIND_HOST_ITERATOR, prototype_of(context, vm, protocol), NULL)


cdef void set_view_wrapper(WrapView function) noexcept:
    global view_wrapper
    view_wrapper = function


cdef Value wrap_view(ContextState context, Isolate* vm, object target, object view) except NULL:
    return view_wrapper(context, vm, target, view)


cdef int customize(ContextState context, HostObject* wrapper) except -1:
    wrapper.customized = True
    return pin_wrapper(context.core, wrapper)


cdef object python_original(ContextState context, Object* wrapper):
    cdef Value link
    cdef void* entry
    if is_host_kind(wrapper.kind):
        if (<HostObject*>wrapper).customized:
            pin_wrapper(context.core, <HostObject*>wrapper)
        if is_view_kind(wrapper.kind) and not link_target((<HostObject*>wrapper).rules).crosses_back:
            return None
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
