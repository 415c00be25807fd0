# jsengine: python
"""Python values into JavaScript.

Containers are copied. Converting one element may run Python code that changes its container, so each is read afresh.
"""

from libc.stdint cimport int64_t, uint16_t, uint32_t
from libc.string cimport memcmp, memset

from jsengine.api.cpython cimport (
    PyDict_Next, PyFloat_AS_DOUBLE, PyLong_AsLongLongAndOverflow, PyObject, PyObject_CheckBuffer,
    PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS, PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND,
    PyUnicode_READY, Py_REFCNT,
)
from jsengine.api.entry cimport ContextState, is_closed
from jsengine.api.exposure.bindings cimport exposed_constructor, wrap_function, wrap_instance, wrap_iterator
from jsengine.api.failures cimport error_for
from jsengine.api.values.buffers cimport js_typed_array
from jsengine.api.values.handles cimport Handle, JSSymbol
from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport Text, lead_surrogate_of, trail_surrogate_of
from jsengine.builtins.numbers.date cimport new_date
from jsengine.heap.collections_cells_gen cimport Collection, KIND_SET
from jsengine.heap.core_cells_gen cimport Array, BigInt, Key, Object, Shape, String, Value
from jsengine.heap.heap cimport write_barrier
from jsengine.heap.value cimport (
    HOLE, MAX_SAFE_INTEGER, NULL_VALUE, UNDEFINED, from_bool, from_int64, from_number, is_index_key,
)
from jsengine.objects.array cimport array_push, new_array, new_array_with_capacity
from jsengine.objects.atoms cimport text_key
from jsengine.objects.isolate cimport Isolate, check_recursion, handle_value, poll_isolate
from jsengine.objects.object cimport new_object_with_shape, new_plain_object, set_slot
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, find_slot
from jsengine.objects.shape cimport MAX_INLINE_CAPACITY, literal_root_shape, shape_with
from jsengine.objects.string cimport MAX_STRING_LENGTH, allocate_string, new_string, text_of
from jsengine.runtime.data.ordered_table cimport collection_put, new_collection
from jsengine.runtime.operations.bigint cimport bigint_from_text, bigint_negate
from jsengine.runtime.operations.properties cimport create_data_property, has_own_property

cimport cython

from jsengine.api.errors import ClosedError, Unconvertible
from jsengine.api.markers import BigInt as ForcedBigInt
from jsengine.api.markers import Verbatim, undefined

cdef enum:
    # Shapes that one conversion remembers, by their number of properties.
    RECENT_SHAPES = 16
    MAX_BMP_CODE_POINT = 0xFFFF

cdef object UNDEFINED_MARKER = undefined

# The part of a conversion that the collector must see, and that is therefore on the stack.
cdef struct InboundCells:
    Array* copies
    Shape* shapes[RECENT_SHAPES]


cdef String* astral_string(Isolate* vm, const uint32_t* points, size_t count) except NULL:
    cdef size_t index, length = count
    for index in range(count):
        length += points[index] > MAX_BMP_CODE_POINT
    cdef String* string = allocate_string(vm, length, True)
    cdef uint16_t* unit = <uint16_t*>string.data
    for index in range(count):
        if points[index] > MAX_BMP_CODE_POINT:
            unit[0] = lead_surrogate_of(points[index])
            unit[1] = trail_surrogate_of(points[index])
            unit += 2
        else:
            unit[0] = points[index]
            unit += 1
    return string


cdef Text js_text(Isolate* vm, object text) except *:
    PyUnicode_READY(text)
    cdef size_t length = PyUnicode_GET_LENGTH(text)
    if unlikely(length > MAX_STRING_LENGTH):
        raise Unconvertible("a str that is longer than any JavaScript string")
    if unlikely(PyUnicode_KIND(text) == 4):
        return text_of(astral_string(vm, <const uint32_t*>PyUnicode_DATA(text), length))
    return Text(PyUnicode_DATA(text), length, PyUnicode_KIND(text) == 2)


cdef String* js_string(Isolate* vm, object text) except NULL:
    PyUnicode_READY(text)
    if unlikely(PyUnicode_KIND(text) == 4):
        return astral_string(vm, <const uint32_t*>PyUnicode_DATA(text), PyUnicode_GET_LENGTH(text))
    return new_string(vm, js_text(vm, text))


cdef Value js_bigint(Isolate* vm, object number) except NULL:
    digits = hex(abs(number))
    cdef Value magnitude = bigint_from_text(vm, js_text(vm, digits))
    return <Value>bigint_negate(vm, <BigInt*>magnitude) if number < 0 else magnitude


cdef inline Value js_integer(Isolate* vm, object number) except NULL:
    cdef int overflow
    cdef int64_t small = PyLong_AsLongLongAndOverflow(number, &overflow)
    if overflow or not -MAX_SAFE_INTEGER <= small <= MAX_SAFE_INTEGER:
        return js_bigint(vm, number)
    return from_int64(small)


cdef inline Value js_primitive(Isolate* vm, object value) except NULL:
    """The hole for all but the commonest values."""
    if type(value) is int:
        return js_integer(vm, value)
    if type(value) is str:
        return <Value>js_string(vm, value)
    if type(value) is float:
        return from_number(PyFloat_AS_DOUBLE(value))
    if value is None:
        return NULL_VALUE
    if type(value) is bool:
        return from_bool(value is True)
    return UNDEFINED if value is UNDEFINED_MARKER else HOLE


cdef Value held_value(ContextState context, Isolate* vm, Handle handle) except NULL:
    if is_closed(handle.context):
        raise ClosedError("The handle's context is closed")
    if handle.context.core is not context.core:
        raise Unconvertible("a handle that belongs to another isolate")
    return handle_value(vm, handle.handle)


cdef Key js_key(ContextState context, Isolate* vm, object key) except NULL:
    if isinstance(key, str):
        return text_key(vm, js_text(vm, key))
    if isinstance(key, JSSymbol):
        return <Key>held_value(context, vm, key)
    if isinstance(key, int) and not isinstance(key, bool):
        digits = int.__repr__(key)
        return text_key(vm, js_text(vm, digits))
    raise Unconvertible(f"a key of type {type(key).__name__}")


@cython.final
@cython.freelist(4)
@cython.no_gc
cdef class Importer:
    """One conversion."""

    cdef ContextState context
    cdef Isolate* vm
    cdef InboundCells* cells
    # By id, each container that may come up again and its position in `cells.copies`.
    cdef dict seen

    cdef int note_copy(self, object source, void* copy) except -1:
        if self.seen is None:
            self.seen = {}
            self.cells.copies = new_array(self.vm)
        self.seen[<size_t><void*>source] = (self.cells.copies.count, source)
        return array_push(self.vm, self.cells.copies, <Value>copy)

    cdef inline Value element(self, PyObject* borrowed) except NULL:
        # What only its container refers to can come up only once, and most data is like that.
        cdef bint shared = Py_REFCNT(borrowed) > 1
        value = <object>borrowed
        cdef Value result = js_primitive(self.vm, value)
        return result if result != HOLE else self.compound(value, shared)

    cdef Value compound(self, object value, bint shared) except NULL:
        check_recursion(self.vm)
        if shared and self.seen is not None:
            entry = self.seen.get(<size_t><void*>value)
            if entry is not None:
                return self.cells.copies.items[<size_t>(<tuple>entry)[0]]
        if type(value) is dict:
            return self.record(value, value if shared else None)
        if type(value) is list or type(value) is tuple:
            return self.sequence(value, value if shared else None)
        if isinstance(value, Handle):
            return held_value(self.context, self.vm, value)
        return self.uncommon(value)

    cdef Value sequence(self, object items, object source) except NULL:
        cdef Array* array = new_array_with_capacity(self.vm, PySequence_Fast_GET_SIZE(items))
        cdef Py_ssize_t index = 0
        cdef Value item
        if source is not None:
            self.note_copy(source, array)
        try:
            while index < PySequence_Fast_GET_SIZE(items):
                poll_isolate(self.vm, 1)
                item = self.element(PySequence_Fast_ITEMS(items)[index])
                array_push(self.vm, array, item)
                index += 1
        except Unconvertible as error:
            error.path.append(index)
            raise
        return <Value>array

    cdef Shape* shape_for(self, dict mapping) except? NULL:
        """The shape that has exactly its keys, or NULL if they are many or not all names."""
        cdef Py_ssize_t position = 0, count = len(mapping)
        cdef PyObject* name
        cdef Key key
        cdef Shape* shape = self.cells.shapes[count % RECENT_SHAPES]
        if shape != NULL and shape.count == count and has_keys_of(shape, mapping):
            return shape
        if count > MAX_INLINE_CAPACITY:
            return NULL
        shape = literal_root_shape(self.vm, count)
        while PyDict_Next(mapping, &position, &name, NULL):
            if type(<object>name) is not str:
                return NULL
            key = text_key(self.vm, js_text(self.vm, <object>name))
            if is_index_key(key) or find_slot(shape, key) >= 0:
                return NULL
            shape = shape_with(self.vm, shape, key, DEFAULT_ATTRIBUTES)
        self.cells.shapes[count % RECENT_SHAPES] = shape
        return shape

    cdef Value record(self, dict mapping, object source) except NULL:
        cdef Shape* shape = self.shape_for(mapping)
        cdef Object* result = new_plain_object(self.vm) if shape == NULL else new_object_with_shape(self.vm, shape)
        cdef Py_ssize_t position = 0, count = len(mapping)
        cdef uint32_t slot = 0
        cdef PyObject* name
        cdef PyObject* item
        cdef Value value
        if source is not None:
            self.note_copy(source, result)
        while PyDict_Next(mapping, &position, &name, &item):
            key = <object>name
            try:
                value = self.element(item)
            except Unconvertible as error:
                error.path.append(key)
                raise
            if len(mapping) != count or slot == count:
                raise RuntimeError("dictionary changed size during conversion")
            if shape == NULL:
                self.add_entry(result, key, value)
            else:
                set_slot(self.vm, result, slot, value)
            slot += 1
        return <Value>result

    cdef int add_entry(self, Object* target, object name, Value value) except -1:
        cdef Key key = js_key(self.context, self.vm, name)
        poll_isolate(self.vm, 1)
        if has_own_property(self.vm, target, key):
            raise Unconvertible(f"two keys that both become {str(name)!r}")
        return create_data_property(self.vm, target, key, value)

    cdef Value unique_items(self, object items) except NULL:
        cdef Collection* result = new_collection(self.vm, KIND_SET)
        cdef Value value
        self.note_copy(items, result)
        for item in items:
            poll_isolate(self.vm, 1)
            value = self.element(<PyObject*>item)
            collection_put(self.vm, result, value, UNDEFINED)
        return <Value>result

    cdef Value uncommon(self, object value) except NULL:
        cdef Value result = wrap_instance(self.context, self.vm, value)
        if result != UNDEFINED:
            return result
        if type(value) is Verbatim:
            inner = value.value
            return self.element(<PyObject*>inner)
        if isinstance(value, int):
            if isinstance(value, ForcedBigInt):
                return js_bigint(self.vm, value)
            return js_integer(self.vm, value)
        if isinstance(value, float):
            return from_number(PyFloat_AS_DOUBLE(value))
        if isinstance(value, str):
            return <Value>js_string(self.vm, value)
        if isinstance(value, dict):
            return self.record(dict(value.items()), value)
        if isinstance(value, (list, tuple)):
            return self.sequence(list(value), value)
        if isinstance(value, (set, frozenset)):
            return self.unique_items(value)
        if isinstance(value, type):
            return exposed_constructor(self.context, self.vm, value)
        return self.foreign(value)

    cdef Value foreign(self, object value) except NULL:
        cdef Value result
        cls = type(value)
        if cls.__module__ == "numpy" and getattr(value, "ndim", None) == 0:
            return self.numpy_scalar(value)
        if PyObject_CheckBuffer(value):
            result = js_typed_array(self.context, self.vm, value)
        elif hasattr(cls, "__dataclass_fields__"):
            return self.record(adapters().public_fields(value), value)
        elif isinstance(value, Exception):
            result = error_for(self.context, self.vm, value)
        elif callable(value):
            return wrap_function(self.context, self.vm, value, None)
        elif hasattr(cls, "__await__"):
            result = held_value(self.context, self.vm, self.context._services().adopt(self.context, value))
        elif hasattr(cls, "__next__") or hasattr(cls, "__anext__"):
            return wrap_iterator(self.context, self.vm, value)
        else:
            result = <Value>new_date(self.vm, adapters().milliseconds_of(value))
        self.note_copy(value, result)
        return result

    cdef Value numpy_scalar(self, object value) except NULL:
        item = value.item()
        if value.dtype.kind not in "biufU" or type(item).__module__ == "numpy":
            raise Unconvertible(f"numpy.{value.dtype.name}")
        return self.element(<PyObject*>item)


cdef object adapters():
    import jsengine.api.values.adapters
    return jsengine.api.values.adapters


cdef bint has_keys_of(Shape* shape, dict mapping) noexcept:
    cdef Py_ssize_t position = 0, slot = 0
    cdef PyObject* name
    cdef String* atom
    while PyDict_Next(mapping, &position, &name, NULL):
        atom = <String*>shape.table.keys[slot]
        if type(<object>name) is not str or PyUnicode_KIND(<object>name) != 1 + atom.wide:
            return False
        if PyUnicode_GET_LENGTH(<object>name) != atom.length:
            return False
        if memcmp(PyUnicode_DATA(<object>name), atom.data, <size_t>atom.length << atom.wide):
            return False
        slot += 1
    return True


cdef inline Importer new_importer(ContextState context, Isolate* vm, InboundCells* cells):
    cdef Importer importer = Importer.__new__(Importer)
    importer.context = context
    importer.vm = vm
    importer.cells = <InboundCells*>memset(cells, 0, sizeof(InboundCells))
    return importer


cdef Value convert_compound(Importer importer, object value, str place, size_t number) except NULL:
    try:
        return importer.compound(value, True)
    except Unconvertible as error:
        raise error.at(f"{place} {number}" if number else place) from None


cdef Value js_value(ContextState context, Isolate* vm, object value, str place, size_t number) except NULL:
    cdef InboundCells cells
    cdef Value result = js_primitive(vm, value)
    if result != HOLE:
        return result
    return convert_compound(new_importer(context, vm, &cells), value, place, number)


cdef int js_arguments(
    ContextState context, Isolate* vm, PyObject** arguments, size_t count, Value* values, void* owner
) except -1:
    cdef InboundCells cells
    cdef Importer importer = None
    cdef Value value
    cdef size_t index
    for index in range(count):
        value = js_primitive(vm, <object>arguments[index])
        if value == HOLE:
            if importer is None:
                importer = new_importer(context, vm, &cells)
            value = convert_compound(importer, <object>arguments[index], "argument", index + 1)
        values[index] = value
        if owner != NULL:
            write_barrier(&vm.heap, owner, &values[index], value)
    return 0
