# jsengine: python
# jsengine: cflags -fno-plt -finline-limit=1000 -fno-tree-slp-vectorize
"""The Python objects that stand for JavaScript objects.

Their only Python attributes are special methods, `JSFunction.new` and `JSPromise.result`; every other name is a
property. Only `keys` is there when the object lacks it, for `dict()`.
"""

from libc.stdint cimport int64_t, uint32_t

from jsengine.api.cpython cimport (
    PyBUF_FORMAT, PyNumber_Index, PyObject, PyObject_GenericGetAttr, PySequence_Fast_ITEMS, PyVectorcall_NARGS,
    Py_TPFLAGS_HAVE_VECTORCALL, Py_TYPE,
)
from jsengine.api.entry cimport (
    ContextState, IsolateCore, Operation, free_if_unused, is_closed, perform, release_handle, run_function,
    start_running, stop_running,
)
from jsengine.api.failures cimport report_rejection
from jsengine.api.values.buffers cimport buffer_extent, finish_export, is_buffer_kind, start_export
from jsengine.api.values.inbound cimport js_arguments, js_key, js_value
from jsengine.api.values.outbound cimport python_copy, python_key, python_string, python_tree, python_value
from jsengine.base.platform cimport unlikely
from jsengine.heap.collections_cells_gen cimport Collection, KIND_MAP, KIND_SET
from jsengine.heap.core_cells_gen cimport (
    Array, KIND_ARGUMENTS, KIND_ARRAY, KIND_OBJECT, KIND_PROXY, Key, Object, Proxy, String, Value, Vector,
)
from jsengine.heap.heap cimport ensure_room
from jsengine.heap.host_cells_gen cimport KIND_HOST_LIST
from jsengine.heap.promises_cells_gen cimport KIND_PROMISE, Promise
from jsengine.heap.value cimport HOLE, NULL_VALUE, UNDEFINED, is_object, is_string
from jsengine.objects.atoms cimport string_key
from jsengine.objects.isolate cimport Isolate, handle_value, new_handle, poll_isolate
from jsengine.objects.names_gen cimport (
    NAME_done, NAME_get, NAME_has, NAME_keys, NAME_next, NAME_toString, NAME_value, SYMBOL_asyncIterator,
    SYMBOL_iterator, SYMBOL_toPrimitive,
)
from jsengine.objects.object cimport identity_hash, is_callable
from jsengine.objects.shape cimport SHAPE_IMMUTABLE_PROTOTYPE
from jsengine.objects.vector cimport new_checked_vector
from jsengine.runtime.behaviours.internal_methods cimport get_prototype_of, has_property, own_keys
from jsengine.runtime.data.ordered_table cimport collection_delete, collection_get, collection_has, collection_put
from jsengine.runtime.errors cimport peek_property, throw_range_error, throw_type_error
from jsengine.runtime.execution.promise cimport PROMISE_REJECTED
from jsengine.runtime.operations.calls cimport MAX_ARGUMENTS, construct
from jsengine.runtime.operations.conversions cimport to_boolean, to_string
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys
from jsengine.runtime.operations.iteration cimport require_iterator_result
from jsengine.runtime.operations.properties cimport (
    delete_property_or_throw, get_index, get_method, get_property, has_own_property, length_of_array_like, set_index,
    set_property,
)

cimport cython

cdef enum:
    STACK_ARGUMENTS = 8

cdef object MISSING = object()


cdef inline Value value_of(Isolate* vm, object handle) noexcept:
    return handle_value(vm, (<Handle>handle).handle)


cdef inline Object* object_of(Isolate* vm, object handle) noexcept:
    return <Object*>value_of(vm, handle)


cdef inline object on_handle(Handle handle, Operation operation, object detail):
    return perform(handle.context, operation, handle, <void*>detail, NULL)


cdef object compare_handles(ContextState context, Isolate* vm, object handle, void* other):
    return value_of(vm, handle) == value_of(vm, <object>other)


cdef object read_member(ContextState context, Isolate* vm, object handle, void* name):
    cdef Key key = js_key(context, vm, <object>name)
    cdef Value value = get_property(vm, object_of(vm, handle), key)
    if value == UNDEFINED and not has_property(vm, object_of(vm, handle), key):
        return MISSING
    result = python_value(context, vm, value)
    if type(result) is JSFunction:
        (<JSFunction>result).receiver = handle
    return result


cdef bint is_map_like(Isolate* vm, Object* target) except -1:
    """As a Headers or a URLSearchParams is."""
    if target.kind != KIND_OBJECT or target.shape.prototype == vm.realm.object_prototype:
        return False
    return (
        is_callable(peek_property(vm, target, SYMBOL_iterator))
        and is_callable(peek_property(vm, target, NAME_keys))
        and is_callable(peek_property(vm, target, NAME_has))
        and is_callable(peek_property(vm, target, NAME_get))
    )


cdef object read_item(ContextState context, Isolate* vm, object handle, void* key):
    """An entry, or else a property."""
    cdef Object* target = object_of(vm, handle)
    cdef Value value
    if target.kind == KIND_MAP:
        value = collection_get(vm, <Collection*>target, js_value(context, vm, <object>key, "key", 0))
        if value != HOLE:
            return python_value(context, vm, value)
        if not isinstance(<object>key, (str, int, JSSymbol)) or isinstance(<object>key, bool):
            return MISSING
    elif is_map_like(vm, target):
        value = js_value(context, vm, <object>key, "key", 0)
        if to_boolean(run_function(vm, get_property(vm, target, NAME_has), <Value>target, &value, 1)):
            value = run_function(vm, get_property(vm, target, NAME_get), <Value>target, &value, 1)
            return python_value(context, vm, value)
    return read_member(context, vm, handle, key)


cdef object write_item(ContextState context, Isolate* vm, object handle, void* entry):
    if object_of(vm, handle).kind != KIND_MAP:
        return write_member(context, vm, handle, entry)
    name, item = <tuple>entry
    cdef Value key = js_value(context, vm, name, "key", 0)
    cdef Value value = js_value(context, vm, item, "value", 0)
    collection_put(vm, <Collection*>object_of(vm, handle), key, value)


cdef object delete_item(ContextState context, Isolate* vm, object handle, void* key):
    if object_of(vm, handle).kind == KIND_MAP:
        if collection_delete(vm, <Collection*>object_of(vm, handle), js_value(context, vm, <object>key, "key", 0)):
            return True
    return isinstance(<object>key, (str, int, JSSymbol)) and delete_member(context, vm, handle, key)


cdef object read_keys(ContextState context, Isolate* vm, object handle, void* name):
    """`dict()` and `**` call the attribute `keys`, so an object that has no such method is given one."""
    cdef Object* target = object_of(vm, handle)
    found = read_member(context, vm, handle, name)
    if type(found) is JSFunction or has_property(vm, target, SYMBOL_iterator):
        return found
    if found is MISSING:
        return KeyLister(handle)
    if type(found) is not JSArray:
        return found
    cdef ArrayNamedKeys array = ArrayNamedKeys.__new__(ArrayNamedKeys)
    array.owner, array.identity = handle, (<Handle>found).identity
    return fill_handle(array, context, vm, value_of(vm, found))


cdef object describe_as_text(ContextState context, Isolate* vm, object handle, void* unused):
    """None if it has only the toString of all objects, which says nothing."""
    cdef Object* holder = object_of(vm, handle)
    cdef Value link = <Value>holder
    while link != NULL_VALUE and not (<Object*>link).shape.flags & SHAPE_IMMUTABLE_PROTOTYPE:
        poll_isolate(vm, 1)
        if has_own_property(vm, <Object*>link, SYMBOL_toPrimitive):
            break
        if has_own_property(vm, <Object*>link, NAME_toString):
            if not is_callable(get_property(vm, holder, NAME_toString)):
                return None
            break
        link = get_prototype_of(vm, <Object*>link)
    else:
        return None
    return python_string(vm, text_detachably(vm, <Value>holder))


cdef String* text_detachably(Isolate* vm, Value value) except NULL nogil:
    start_running(vm)
    try:
        return to_string(vm, value)
    finally:
        stop_running(vm)


cdef object write_member(ContextState context, Isolate* vm, object handle, void* entry):
    name, item = <tuple>entry
    cdef Key key = js_key(context, vm, name)
    cdef Value value = js_value(context, vm, item, "value", 0)
    set_property(vm, object_of(vm, handle), key, value)


cdef object delete_member(ContextState context, Isolate* vm, object handle, void* name):
    cdef Key key = js_key(context, vm, <object>name)
    if not has_own_property(vm, object_of(vm, handle), key):
        return False
    delete_property_or_throw(vm, object_of(vm, handle), key)
    return True


cdef object has_member(ContextState context, Isolate* vm, object handle, void* name):
    cdef Object* target = object_of(vm, handle)
    if target.kind == KIND_MAP or target.kind == KIND_SET:
        return collection_has(vm, <Collection*>target, js_value(context, vm, <object>name, "key", 0))
    return has_property(vm, target, js_key(context, vm, <object>name))


cdef object list_keys(ContextState context, Isolate* vm, object handle, void* unused):
    cdef Vector* names = enumerable_own_keys(vm, object_of(vm, handle))
    cdef uint32_t index
    return [python_string(vm, <String*>names.items[index]) for index in range(names.capacity)]


cdef object list_all_names(ContextState context, Isolate* vm, object handle, void* unused):
    cdef Value holder = value_of(vm, handle)
    cdef Array* keys
    cdef uint32_t index
    names = set()
    while holder != NULL_VALUE:
        keys = own_keys(vm, <Object*>holder)
        poll_isolate(vm, 1 + keys.count)
        for index in range(keys.count):
            if is_string(keys.items[index]):
                names.add(python_key(vm, <Key>keys.items[index]))
        holder = get_prototype_of(vm, <Object*>holder)
    return names


cdef object measure(ContextState context, Isolate* vm, object handle, void* unused):
    cdef Object* target = object_of(vm, handle)
    if target.kind == KIND_MAP or target.kind == KIND_SET:
        return (<Collection*>target).table.count
    if is_buffer_kind(target.kind):
        return buffer_extent(target).length
    if isinstance(handle, JSArray) or target.kind == KIND_ARGUMENTS:
        return length_of_array_like(vm, target)
    if has_property(vm, target, SYMBOL_iterator):
        raise TypeError("An iterable JavaScript object has no len()")
    return enumerable_own_keys(vm, target).capacity


cdef object open_iterator_of(ContextState context, Isolate* vm, object handle, void* asynchronous):
    """None if it is not iterable."""
    cdef Key key = SYMBOL_asyncIterator if <object>asynchronous else SYMBOL_iterator
    cdef Value method = get_method(vm, value_of(vm, handle), key)
    if method == UNDEFINED:
        return None
    cdef Value iterator = run_function(vm, method, value_of(vm, handle), NULL, 0)
    if not is_object(iterator):
        throw_type_error(vm, "%v is not an iterator", iterator)
    return object_handle(context, vm, <Object*>iterator)


cdef object step_iterator(ContextState context, Isolate* vm, object iterator, void* unused):
    cdef Value method = get_property(vm, object_of(vm, iterator), NAME_next)
    cdef Value result = run_function(vm, method, value_of(vm, iterator), NULL, 0)
    require_iterator_result(vm, result)
    if to_boolean(get_property(vm, <Object*>result, NAME_done)):
        return MISSING
    return python_value(context, vm, get_property(vm, <Object*>result, NAME_value))


cdef object read_element(ContextState context, Isolate* vm, object handle, void* position):
    cdef int64_t length = measure(context, vm, handle, NULL)
    cdef Object* target = object_of(vm, handle)
    if isinstance(<object>position, slice):
        indices = range(*(<slice>position).indices(length))
        ensure_room(&vm.heap, len(indices) * sizeof(Value))
        return [element_at(context, vm, target, index) for index in indices]
    index = element_index(<object>position, length)
    return MISSING if index is None else element_at(context, vm, target, index)


cdef object element_at(ContextState context, Isolate* vm, Object* target, int64_t index):
    poll_isolate(vm, 1)
    return python_value(context, vm, get_index(vm, target, index))


cdef object element_index(object position, int64_t length):
    index = PyNumber_Index(position)
    if not -length <= index < length:
        return None
    return index + length if index < 0 else index


cdef int64_t require_element(object position, int64_t length) except -1:
    index = element_index(position, length)
    if index is None:
        raise IndexError("JavaScript array index out of range")
    return index


cdef object write_element(ContextState context, Isolate* vm, object handle, void* entry):
    position, item = <tuple>entry
    cdef Value value = js_value(context, vm, item, "value", 0)
    set_index(vm, object_of(vm, handle), require_element(position, measure(context, vm, handle, NULL)), value)


cdef Object* construct_detachably(Isolate* vm, Value callee, Value* values, size_t count) except NULL nogil:
    start_running(vm)
    try:
        return construct(vm, callee, callee, values, count)
    finally:
        stop_running(vm)


cdef Value call_with_arguments(
    ContextState context, Isolate* vm, Value callee, Value this, PythonArguments* arguments
) except NULL:
    cdef Value[STACK_ARGUMENTS] few
    cdef Value* values = few
    cdef Vector* many = NULL
    if unlikely(arguments.count > STACK_ARGUMENTS):
        if arguments.count > MAX_ARGUMENTS:
            throw_range_error(vm, "Too many arguments in function call")
        many = new_checked_vector(vm, arguments.count, UNDEFINED)
        values = many.items
    js_arguments(context, vm, arguments.items, arguments.count, values, many)
    if unlikely(this == NULL):
        return <Value>construct_detachably(vm, callee, values, arguments.count)
    return run_function(vm, callee, this, values, arguments.count)


cdef object call_handle(ContextState context, Isolate* vm, object function, void* arguments):
    cdef Value this = UNDEFINED
    if (<JSFunction>function).receiver is not None:
        this = value_of(vm, (<JSFunction>function).receiver)
    cdef Value result = call_with_arguments(context, vm, value_of(vm, function), this, <PythonArguments*>arguments)
    return python_value(context, vm, result)


cdef object construct_handle(ContextState context, Isolate* vm, object function, void* arguments):
    cdef Value result = call_with_arguments(context, vm, value_of(vm, function), NULL, <PythonArguments*>arguments)
    return python_value(context, vm, result)


cdef object vectorcall_function(object function, PyObject** items, size_t count_and_flags, PyObject* keywords):
    if unlikely(keywords != NULL) and <object>keywords:
        raise TypeError("A JavaScript function takes no keyword arguments; pass a dict")
    cdef PythonArguments arguments = PythonArguments(items, PyVectorcall_NARGS(count_and_flags))
    return perform((<Handle>function).context, call_handle, function, &arguments, NULL)


cdef object copy_handle(ContextState context, Isolate* vm, object handle, void* unused):
    return python_copy(context, vm, value_of(vm, handle), "value", 0)


cdef object copy_argument(ContextState context, Isolate* vm, object handle, void* detail):
    place, as_tree = <tuple>detail
    if as_tree:
        return python_tree(context, vm, value_of(vm, handle), place)
    return python_copy(context, vm, value_of(vm, handle), place, 0)


cdef object read_defined_entries(ContextState context, Isolate* vm, object handle, void* unused):
    cdef Vector* names = enumerable_own_keys(vm, object_of(vm, handle))
    cdef uint32_t index
    cdef Value value
    entries = {}
    for index in range(names.capacity):
        poll_isolate(vm, 1)
        value = get_property(vm, object_of(vm, handle), string_key(vm, <String*>names.items[index]))
        if value != UNDEFINED:
            entries[python_string(vm, <String*>names.items[index])] = python_value(context, vm, value)
    return entries


cdef object report_if_unhandled(ContextState context, Isolate* vm, object promise, void* unused):
    report_rejection(context, vm, <Promise*>value_of(vm, promise))


cdef object export_buffer(ContextState context, Isolate* vm, object handle, void* view):
    start_export(vm, object_of(vm, handle), <Py_buffer*>view)
    with cython.critical_section(context.core):
        context.core.exported_buffers += 1


@cython.no_gc_clear
cdef class Handle:
    """A JavaScript value that is kept alive. Only a context makes these."""

    def __init__(self):
        raise TypeError("Handles come from a context and cannot be made directly")

    def __dealloc__(self):
        if self.handle:
            release_handle(self.context.core, self.handle)

    def __hash__(self):
        return self.identity

    def __eq__(self, other):
        if not isinstance(other, Handle):
            return NotImplemented
        if self is other:
            return True
        if self.identity != (<Handle>other).identity or self.context.core is not (<Handle>other).context.core:
            return False
        return not is_closed(self.context) and on_handle(self, compare_handles, other)

    def __repr__(self):
        if is_closed(self.context):
            return f"<{type(self).__name__} of a closed context>"
        return f"<{type(self).__name__} {self.context._services().inspect(self.context, self)}>"

    def __reduce__(self):
        raise TypeError(f"A {type(self).__name__} cannot be pickled or copied; use jsengine.to_python")


cdef dict members_by_class = {}


cdef bint is_member(object cls, object name) except -1:
    members = members_by_class.get(cls)
    if members is None:
        members = members_by_class[cls] = frozenset(dir(cls))
    return name in <frozenset>members


@cython.no_gc_clear
cdef class JSSymbol(Handle):
    """A symbol. It can be the key of a property."""


@cython.no_gc_clear
cdef class JSObject(Handle):
    """A live JavaScript object. Attributes and items are its properties."""

    def __getattribute__(self, name):
        if is_member(type(self), name):
            return PyObject_GenericGetAttr(self, name)
        value = on_handle(self, read_keys if name == "keys" else read_member, name)
        if value is MISSING:
            raise AttributeError(f"The JavaScript object has no property {name!r}")
        return value

    def __setattr__(self, name, value):
        on_handle(self, write_member, (name, value))

    def __delattr__(self, name):
        if not on_handle(self, delete_member, name):
            raise AttributeError(f"The JavaScript object has no own property {name!r}")

    def __getitem__(self, key):
        value = on_handle(self, read_item, key)
        if value is MISSING:
            raise KeyError(key)
        return value

    def __setitem__(self, key, value):
        on_handle(self, write_item, (key, value))

    def __delitem__(self, key):
        if not on_handle(self, delete_item, key):
            raise KeyError(key)

    def __contains__(self, key):
        return on_handle(self, has_member, key)

    def __len__(self):
        return on_handle(self, measure, None)

    def __bool__(self):
        return True

    def __str__(self):
        text = None if is_closed(self.context) else on_handle(self, describe_as_text, None)
        return repr(self) if text is None else text

    def __dir__(self):
        return on_handle(self, list_all_names, None)

    def __iter__(self):
        iterator = on_handle(self, open_iterator_of, False)
        return iter(on_handle(self, list_keys, None)) if iterator is None else HandleIterator(iterator)

    def __aiter__(self):
        iterator = on_handle(self, open_iterator_of, True)
        if iterator is None:
            raise TypeError("The JavaScript object is not async iterable")
        from jsengine.api.values.adapters import iterate_asynchronously
        return iterate_asynchronously(iterator)


@cython.final
cdef class KeyLister:
    """The `keys` method of an object that has no property of that name."""

    cdef JSObject owner

    def __init__(self, JSObject owner not None):
        self.owner = owner

    def __call__(self):
        return on_handle(self.owner, list_keys, None)


@cython.final
cdef class HandleIterator:
    """Steps a JavaScript iterator."""

    cdef JSObject iterator

    def __init__(self, JSObject iterator not None):
        self.iterator = iterator

    def __iter__(self):
        return self

    def __next__(self):
        value = MISSING if self.iterator is None else on_handle(self.iterator, step_iterator, None)
        if value is MISSING:
            self.iterator = None
            raise StopIteration
        return value

    def close(self):
        """Lets the iterator clean up, as leaving a `for...of` loop early does."""
        iterator, self.iterator = self.iterator, None
        if iterator is not None and getattr(iterator, "return", None) is not None:
            iterator["return"]()


cdef object get_item(JSObject handle, object key):
    if isinstance(key, (str, JSSymbol)):
        return JSObject.__getitem__(handle, key)
    value = on_handle(handle, read_element, key)
    if value is MISSING:
        raise IndexError("JavaScript array index out of range")
    return value


@cython.no_gc_clear
cdef class JSArray(JSObject):
    """A live JavaScript array, which indexes, slices and iterates as a list does."""

    def __getitem__(self, key):
        return get_item(self, key)

    def __setitem__(self, key, value):
        if isinstance(key, (str, JSSymbol)):
            on_handle(self, write_member, (key, value))
        elif not isinstance(key, slice):
            on_handle(self, write_element, (key, value))
        else:
            indices, items = range(*key.indices(len(self))), list(value)
            if indices.step == 1:
                self.splice(indices.start, len(indices), *items)
            elif len(items) != len(indices):
                raise ValueError(f"attempt to assign {len(items)} items to an extended slice of {len(indices)}")
            else:
                for index, item in zip(indices, items):
                    self[index] = item

    def __delitem__(self, key):
        if isinstance(key, (str, JSSymbol)):
            JSObject.__delitem__(self, key)
        elif not isinstance(key, slice):
            self.splice(require_element(key, len(self)), 1)
        elif key.step in (None, 1):
            self[key] = ()
        else:
            for index in sorted(range(*key.indices(len(self))), reverse=True):
                self.splice(index, 1)

    def __contains__(self, value):
        return value in iter(self)

    def __bool__(self):
        return len(self) > 0

    def __reversed__(self):
        return reversed(self[:])


@cython.final
@cython.no_gc_clear
cdef class ArrayNamedKeys(JSArray):
    """The array in an object's property `keys`, which has to serve as the object's `keys` method too."""

    cdef JSObject owner

    def __call__(self):
        return on_handle(self.owner, list_keys, None)


@cython.no_gc_clear
cdef class JSBuffer(JSObject):
    """A typed array, DataView or ArrayBuffer. `memoryview` and NumPy see its memory without a copy."""

    def __getitem__(self, key):
        return get_item(self, key)

    def __setitem__(self, key, value):
        on_handle(self, write_member if isinstance(key, (str, JSSymbol)) else write_element, (key, value))

    def __contains__(self, value):
        return value in iter(self)

    def __getbuffer__(self, Py_buffer* view, int flags):
        perform(self.context, export_buffer, self, view, NULL)
        view.obj = self
        if not flags & PyBUF_FORMAT:
            view.format = NULL

    def __releasebuffer__(self, Py_buffer* view):
        with cython.critical_section(self.context.core):
            finish_export(self.context.core, view)
            self.context.core.exported_buffers -= 1
            free_if_unused(self.context.core)


@cython.no_gc_clear
cdef class JSFunction(JSObject):
    """A live JavaScript function. One that was read from an object is called with that object as `this`."""

    def __call__(self, *arguments):
        return vectorcall_function(self, PySequence_Fast_ITEMS(arguments), len(arguments), NULL)

    def new(self, *arguments):
        """Calls it as a constructor."""
        cdef PythonArguments given = PythonArguments(PySequence_Fast_ITEMS(arguments), len(arguments))
        return perform(self.context, construct_handle, self, &given, NULL)


@cython.no_gc_clear
cdef class JSPromise(JSObject):
    """A live JavaScript promise. Await it, or wait for its `result`."""

    def __del__(self):
        if not self.handle:
            return
        cdef IsolateCore isolate = self.context.core
        cdef Promise* promise
        with cython.critical_section(isolate):
            if isolate.held_promises[self.identity] > 1:
                isolate.held_promises[self.identity] -= 1
                return
            del isolate.held_promises[self.identity]
            if is_closed(self.context) or isolate.embedder.owner:
                return
            promise = <Promise*>value_of(isolate.vm, self)
            if promise.state != PROMISE_REJECTED or promise.handled:
                return
        on_handle(self, report_if_unhandled, None)

    def result(self, timeout=None):
        """Runs the event loop until it settles; returns its value or raises its reason.

        Raises TimeoutError after `timeout` seconds, and the promise may still settle later.
        """
        if timeout is None:
            # For one that has settled, importing the event loop would be most of the work.
            from jsengine.api.primitives import PENDING, promise_outcome

            if (outcome := promise_outcome(self, False)) is not PENDING:
                return outcome
        return self.context._services().loop.wait_for_promise(self.context, self, timeout)

    def __await__(self):
        return self.context._services().loop.await_promise(self.context, self).__await__()


cdef inline Handle fill_handle(Handle handle, ContextState context, Isolate* vm, Value value):
    handle.context = context
    handle.handle = new_handle(vm, value)
    return handle


cdef Handle opaque_handle(ContextState context, Isolate* vm, Value value):
    return fill_handle(Handle.__new__(Handle), context, vm, value)


cdef Handle symbol_handle(ContextState context, Isolate* vm, Value symbol):
    cdef Handle handle = JSSymbol.__new__(JSSymbol)
    handle.identity = <uint32_t>(<size_t>symbol >> 4)
    return fill_handle(handle, context, vm, symbol)


cdef bint stands_for_array(Object* target) noexcept:
    while target != NULL and target.kind == KIND_PROXY:
        target = (<Proxy*>target).target
    return target != NULL and target.kind in (KIND_ARRAY, KIND_HOST_LIST)


cdef Handle object_handle(ContextState context, Isolate* vm, Object* target):
    cdef Handle handle
    cdef uint32_t identity = identity_hash(vm, target)
    if is_callable(<Value>target):
        handle = JSFunction.__new__(JSFunction)
        (<JSFunction>handle).vectorcall = <void*>vectorcall_function
    elif stands_for_array(target):
        handle = JSArray.__new__(JSArray)
    elif target.kind == KIND_PROMISE:
        handle = JSPromise.__new__(JSPromise)
        with cython.critical_section(context.core):
            context.core.held_promises[identity] = context.core.held_promises.get(identity, 0) + 1
    elif is_buffer_kind(target.kind):
        handle = JSBuffer.__new__(JSBuffer)
    else:
        handle = JSObject.__new__(JSObject)
    handle.identity = identity
    return fill_handle(handle, context, vm, <Value>target)


def to_python(value):
    """A deep copy of a JavaScript value, as lists, dicts, sets and bytes. Functions stay handles."""
    if isinstance(value, Handle):
        return on_handle(value, copy_handle, None)
    if type(value) is list:
        return [to_python(item) if isinstance(item, Handle) else item for item in value]
    return value


def copy_at(value, str place, bint as_tree):
    """`to_python` of what a script gave at that place. See `python_tree` for `as_tree`."""
    return on_handle(value, copy_argument, (place, as_tree)) if isinstance(value, JSObject) else value


def defined_entries(JSObject handle not None):
    """Its enumerable properties that are not undefined, uncopied."""
    return on_handle(handle, read_defined_entries, None)


cdef void enable_vectorcall() noexcept:
    """Calls then pass their arguments without a tuple."""
    cdef JSFunction sample = JSFunction.__new__(JSFunction)
    Py_TYPE(sample).tp_vectorcall_offset = <char*>&sample.vectorcall - <char*><void*>sample
    Py_TYPE(sample).tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL


enable_vectorcall()
