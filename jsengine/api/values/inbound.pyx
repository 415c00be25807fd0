# jsengine: python
# jsengine: cflags -fno-plt -finline-limit=1000 -fno-tree-slp-vectorize
"""Python values into JavaScript.

Containers are copied. Converting one element may run Python code that changes its container, so each is read afresh.
A critical section keeps other threads from changing it meanwhile.
"""

from libc.stdint cimport INT64_MIN, int32_t, int64_t, uint16_t, uint32_t
from libc.string cimport memcmp, memset

from jsengine.api.cpython cimport (
    PyDict_Next, PyFloat_AS_DOUBLE, PyLong_AsLongLongAndOverflow, PyMemoryView_GET_BUFFER, PyObject,
    PyObject_CheckBuffer, PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS, PyUnicode_DATA, PyUnicode_GET_LENGTH,
    PyUnicode_KIND, PyUnicode_READY, may_recur, set_entered_isolate,
)
from jsengine.api.entry cimport ContextState, is_closed
from jsengine.api.exposure.bindings cimport exposed_constructor, wrap_function, wrap_instance, wrap_iterator, wrap_view
from jsengine.api.failures cimport error_for
from jsengine.api.values.buffers cimport js_typed_array
from jsengine.api.values.handles cimport Handle, JSSymbol
from jsengine.base.calendar cimport local_offset
from jsengine.base.platform cimport likely, unlikely
from jsengine.base.text cimport Text, lead_surrogate_of, trail_surrogate_of
from jsengine.base.zones cimport LocalZone
from jsengine.builtins.intl.environment cimport read_local_zone
from jsengine.builtins.numbers.date cimport new_date
from jsengine.builtins.temporal.calendar_years cimport ISO_CALENDAR
from jsengine.builtins.temporal.duration_records cimport duration_from_internal, duration_of_time
from jsengine.builtins.temporal.objects cimport new_plain
from jsengine.builtins.temporal.units cimport DAY_UNIT, WallTime, join_wall_time
from jsengine.heap.collections_cells_gen cimport Collection, KIND_SET
from jsengine.heap.core_cells_gen cimport Array, BigInt, Key, Object, Shape, String, Value
from jsengine.heap.heap cimport write_barrier
from jsengine.heap.temporal_cells_gen cimport KIND_PLAIN_DATE, KIND_PLAIN_TIME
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
from jsengine.runtime.operations.iteration cimport iterator_result
from jsengine.runtime.operations.properties cimport create_data_property, has_own_property

cimport cython

from types import BuiltinFunctionType, CoroutineType, FunctionType, GeneratorType, MethodType

from jsengine.api.errors import ClosedError, Unconvertible
from jsengine.api.markers import BigInt as ForcedBigInt
from jsengine.api.markers import Held, IteratorResult, Verbatim, undefined

cdef enum:
    # Shapes that one conversion remembers, by their number of properties.
    RECENT_SHAPES = 16
    MAX_BMP_CODE_POINT = 0xFFFF
    MILLISECONDS_PER_DAY = 86400000

cdef object UNDEFINED_MARKER = undefined
# These need no adapter, so a program that passes nothing else never imports them.
cdef set UNADAPTED_TYPES = {
    ForcedBigInt, set, frozenset, bytes, bytearray, memoryview, type, FunctionType, MethodType, BuiltinFunctionType,
    CoroutineType, GeneratorType,
}
cdef int64_t MAX_TIME = 8640000000000000
cdef object adapters_module = None

# A tables.Column. One of the first three is set.
cdef struct ColumnReader:
    PyObject* items
    const double* doubles
    const int64_t* integers
    bint has_times
    bint is_local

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
    return js_key(context, vm, adapters().plain_key(key, context._converters))


cdef double time_at_wall_clock(Isolate* vm, int64_t local, bint is_later) except? -1:
    """As Python reads a naive datetime, with `fold`, but in the context's zone."""
    cdef LocalZone zone
    read_local_zone(vm, &zone)
    cdef int32_t before = local_offset(zone, local - <int>MILLISECONDS_PER_DAY)
    cdef int32_t after = local_offset(zone, local + <int>MILLISECONDS_PER_DAY)
    cdef int32_t preferred = after if is_later else before
    cdef int32_t other = before if is_later else after
    if before != after and local_offset(zone, local - preferred) != preferred:
        if local_offset(zone, local - other) == other:
            return local - other
    return local - preferred


cdef Value js_date(Isolate* vm, int64_t milliseconds, bint is_local, bint is_later) except NULL:
    if not -MAX_TIME <= milliseconds <= MAX_TIME:
        raise Unconvertible("a time beyond the range of a Date")
    return <Value>new_date(vm, time_at_wall_clock(vm, milliseconds, is_later) if is_local else milliseconds)


cdef Value js_temporal(Isolate* vm, object value) except NULL:
    """Of a times.TemporalValue."""
    cdef int64_t days = value.days, nanoseconds = value.nanoseconds
    if value.kind == "duration":
        return <Value>duration_from_internal(vm, duration_of_time(join_wall_time(days, nanoseconds)), DAY_UNIT)
    cdef int kind = KIND_PLAIN_DATE if value.kind == "date" else KIND_PLAIN_TIME
    return <Value>new_plain(vm, kind, WallTime(days, nanoseconds), ISO_CALENDAR)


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
    # None if there are none, or within a Verbatim.
    cdef object converters
    cdef bint converts_commonest
    cdef bint is_verbatim

    cdef int note_copy(self, object source, void* copy) except -1:
        if self.seen is None:
            self.seen = {}
            self.cells.copies = new_array(self.vm)
        self.seen[<size_t><void*>source] = (self.cells.copies.count, source)
        return array_push(self.vm, self.cells.copies, <Value>copy)

    cdef inline Value element(self, PyObject* borrowed) except NULL:
        cdef bint shared = may_recur(borrowed)
        value = <object>borrowed
        cdef Value result = HOLE if unlikely(self.converts_commonest) else js_primitive(self.vm, value)
        return result if result != HOLE else self.compound(value, shared)

    cdef Value compound(self, object value, bint shared) except NULL:
        check_recursion(self.vm)
        if shared and self.seen is not None:
            entry = self.seen.get(<size_t><void*>value)
            if entry is not None:
                return self.cells.copies.items[<size_t>(<tuple>entry)[0]]
        if unlikely(self.converters is not None):
            return self.unconverted(self.converted(value), value if shared else None)
        if type(value) is dict:
            return self.record(value, value if shared else None)
        if type(value) is list or type(value) is tuple:
            return self.sequence(value, value if shared else None)
        return self.uncommon(value, value if shared else None)

    cdef object converted(self, object value):
        if self.converters is None or isinstance(value, (Handle, Held, IteratorResult, Verbatim)):
            return value
        if value is UNDEFINED_MARKER or (not self.converts_commonest and (type(value) is dict or type(value) is list)):
            return value
        value = self.converters.apply(value)
        set_entered_isolate(self.vm)
        return value

    cdef Value unconverted(self, object value, object source) except NULL:
        """Here and below, `source` is what `value` was made from, if that may come up again."""
        cdef Value result = js_primitive(self.vm, value)
        if result != HOLE:
            return result
        if type(value) is dict:
            return self.record(value, source)
        if type(value) is list or type(value) is tuple:
            return self.sequence(value, source)
        return self.uncommon(value, source)

    cdef Value sequence(self, object items, object source) except NULL:
        cdef Array* array = new_array_with_capacity(self.vm, PySequence_Fast_GET_SIZE(items))
        cdef Py_ssize_t index = 0
        cdef Value item
        if source is not None:
            self.note_copy(source, array)
        try:
            with cython.critical_section(items):
                while index < PySequence_Fast_GET_SIZE(items):
                    item = self.element(PySequence_Fast_ITEMS(items)[index])
                    array_push(self.vm, array, item)
                    poll_isolate(self.vm, 1)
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

    cdef inline Value record(self, dict mapping, object source) except NULL:
        with cython.critical_section(mapping):
            return self.locked_record(mapping, source)

    cdef Value locked_record(self, dict mapping, object source) except NULL:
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

    cdef Value any_mapping(self, object mapping, object source) except NULL:
        entries = {}
        for key, item in mapping.items():
            poll_isolate(self.vm, 1)
            if key in entries:
                raise Unconvertible(f"a {type(mapping).__name__} that has the key {key!r} twice")
            entries[key] = item
        return self.record(entries, source)

    cdef Value any_sequence(self, object items, object source) except NULL:
        # A range may be of any length.
        cdef Array* array = new_array_with_capacity(self.vm, len(items))
        if source is not None:
            self.note_copy(source, array)
        try:
            for item in items:
                poll_isolate(self.vm, 1)
                array_push(self.vm, array, self.element(<PyObject*>item))
        except Unconvertible as error:
            error.path.append(array.count)
            raise
        return <Value>array

    cdef Value unique_items(self, object items, object source) except NULL:
        cdef Collection* result = new_collection(self.vm, KIND_SET)
        cdef Value value
        if source is not None:
            self.note_copy(source, result)
        for item in items:
            poll_isolate(self.vm, 1)
            value = self.element(<PyObject*>item)
            if not collection_put(self.vm, result, value, UNDEFINED):
                raise Unconvertible("a set of which two elements become the same")
        return <Value>result

    cdef Value uncommon(self, object value, object source) except NULL:
        if isinstance(value, Handle):
            return held_value(self.context, self.vm, value)
        if isinstance(value, Held):
            return self.holding(value)
        if type(value) is Verbatim:
            return self.verbatim(value.value)
        if type(value) is IteratorResult:
            item = value.value
            return iterator_result(self.vm, self.element(<PyObject*>item), value.done)
        cdef Value result = wrap_instance(self.context, self.vm, value)
        if result != UNDEFINED:
            return result
        if type(value) not in UNADAPTED_TYPES:
            simpler = adapters().simplified(value, self.converters)
            if simpler is not value or type(value) in adapters().ADAPTED_TYPES:
                return self.simplified(simpler, source)
        if isinstance(value, int):
            if isinstance(value, ForcedBigInt):
                return js_bigint(self.vm, value)
            return js_integer(self.vm, value)
        if isinstance(value, float):
            return from_number(PyFloat_AS_DOUBLE(value))
        if isinstance(value, str):
            return <Value>js_string(self.vm, value)
        if isinstance(value, dict):
            return self.any_mapping(value, source)
        if isinstance(value, (list, tuple)):
            return self.any_sequence(value, source)
        if isinstance(value, (set, frozenset)):
            return self.unique_items(value, source)
        if isinstance(value, type):
            return exposed_constructor(self.context, self.vm, value)
        return self.foreign(value, source)

    cdef Value simplified(self, object value, object source) except NULL:
        """What an adapter gave."""
        cdef Value result
        check_recursion(self.vm)
        if type(value) is dict:
            return self.record(value, source)
        if type(value) is adapters().DateValue:
            result = js_date(self.vm, value.milliseconds, value.is_local, value.fold)
        elif type(value) is adapters().times.TemporalValue:
            result = js_temporal(self.vm, value)
        elif type(value) is adapters().Rows:
            result = self.rows(value)
        else:
            return self.unconverted(self.converted(value), source)
        if source is not None:
            self.note_copy(source, result)
        return result

    cdef Value foreign(self, object value, object source) except NULL:
        cdef Value result
        cls = type(value)
        if PyObject_CheckBuffer(value):
            result = js_typed_array(self.context, self.vm, value, False)
        elif isinstance(value, Exception):
            result = error_for(self.context, self.vm, value)
        elif hasattr(cls, "__await__") and not callable(value):
            result = held_value(self.context, self.vm, self.context._services().loop.adopt(value))
        elif callable(value) and not hasattr(cls, "keys"):
            return wrap_function(self.context, self.vm, value, None, self.is_verbatim)
        elif hasattr(cls, "__next__") or hasattr(cls, "__anext__"):
            return wrap_iterator(self.context, self.vm, value)
        else:
            return self.any_container(value, source)
        if source is not None:
            self.note_copy(source, result)
        return result

    cdef Value any_container(self, object value, object source) except NULL:
        kind = adapters().container_kind(value)
        if kind is dict:
            return self.any_mapping(value, source)
        if kind is list:
            return self.any_sequence(value, source)
        if kind is set:
            return self.unique_items(value, source)
        if callable(value):
            return wrap_function(self.context, self.vm, value, None, self.is_verbatim)
        raise adapters().refusal(value)

    cdef Value verbatim(self, object value) except NULL:
        saved = self.converters, self.converts_commonest, self.is_verbatim
        self.converters, self.converts_commonest, self.is_verbatim = None, False, True
        try:
            return self.element(<PyObject*>value)
        finally:
            self.converters, self.converts_commonest, self.is_verbatim = saved

    cdef Value holding(self, object holding) except NULL:
        """Of a views.Holding."""
        cdef Value result
        try:
            value = self.converted(holding.value)
            if value is not holding.value:
                holding.replace(value)
            result = js_primitive(self.vm, value)
            if result != HOLE:
                return result
            result = wrap_instance(self.context, self.vm, value)
            if result != UNDEFINED:
                return result
            view = None if isinstance(value, Handle) else holding.view(self.converters)
            if view is not None:
                return wrap_view(self.context, self.vm, holding.value, view)
            if holding.shares_memory:
                return js_typed_array(self.context, self.vm, value, True)
            return self.unconverted(value, None)
        except Unconvertible as error:
            raise error.at(f"attribute {holding.place}") from None

    cdef inline Value cell(self, ColumnReader* column, Py_ssize_t index) except NULL:
        if column.items != NULL:
            return self.element(PySequence_Fast_ITEMS(<object>column.items)[index])
        if column.doubles != NULL:
            return from_number(column.doubles[index])
        cdef int64_t integer = column.integers[index]
        if column.has_times:
            return NULL_VALUE if integer == INT64_MIN else js_date(self.vm, integer, column.is_local, False)
        if -MAX_SAFE_INTEGER <= integer <= MAX_SAFE_INTEGER:
            return from_int64(integer)
        return js_bigint(self.vm, integer)

    cdef Value rows(self, object rows) except NULL:
        cdef Py_ssize_t index = 0, slot = 0, count = rows.count, width = len(rows.columns)
        cdef Array* array = new_array_with_capacity(self.vm, count)
        cdef Shape* shape = NULL
        cdef Object* row
        names = rows.names
        if names is not None and len(set(names)) == width:
            shape = self.shape_for(dict.fromkeys(names))
        views = [each.cells if type(each.cells) is list else memoryview(each.cells) for each in rows.columns]
        if any([len(each) != count for each in views]):
            raise Unconvertible("a table whose columns differ in length")
        room = bytearray(width * sizeof(ColumnReader))
        cdef ColumnReader* columns = <ColumnReader*><char*>room
        for slot in range(width):
            open_column(&columns[slot], rows.columns[slot], views[slot])
        try:
            for index in range(count):
                poll_isolate(self.vm, 1 + width)
                if names is None:
                    array_push(self.vm, array, self.cell(columns, index))
                    continue
                row = new_plain_object(self.vm) if shape == NULL else new_object_with_shape(self.vm, shape)
                for slot in range(width):
                    if shape == NULL:
                        self.add_entry(row, names[slot], self.cell(&columns[slot], index))
                    else:
                        set_slot(self.vm, row, slot, self.cell(&columns[slot], index))
                array_push(self.vm, array, <Value>row)
        except Unconvertible as error:
            error.path += [index] if names is None else [names[slot], index]
            raise
        return <Value>array


cdef int open_column(ColumnReader* reader, object column, object cells) except -1:
    reader.has_times, reader.is_local = column.has_times, column.is_local
    if type(cells) is list:
        reader.items = <PyObject*>cells
    elif cells.format == "d":
        reader.doubles = <const double*>PyMemoryView_GET_BUFFER(cells).buf
    else:
        reader.integers = <const int64_t*>PyMemoryView_GET_BUFFER(cells).buf
    return 0


cdef inline object adapters():
    global adapters_module
    if unlikely(adapters_module is None):
        import jsengine.api.values.adapters
        adapters_module = jsengine.api.values.adapters
    return adapters_module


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
    if unlikely(context._converters is not None):
        importer.converters = context._converters
        importer.converts_commonest = context._converters.takes_commonest
    return importer


cdef Value convert_compound(Importer importer, object value, str place, size_t number) except NULL:
    try:
        return importer.compound(value, True)
    except Unconvertible as error:
        raise error.at(f"{place} {number}" if number else place) from None


cdef Value js_value(ContextState context, Isolate* vm, object value, str place, size_t number) except NULL:
    cdef InboundCells cells
    cdef Value result = js_primitive(vm, value) if likely(context._converters is None) else HOLE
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
        value = js_primitive(vm, <object>arguments[index]) if likely(context._converters is None) else HOLE
        if value == HOLE:
            if importer is None:
                importer = new_importer(context, vm, &cells)
            value = convert_compound(importer, <object>arguments[index], "argument", index + 1)
        values[index] = value
        if owner != NULL:
            write_barrier(&vm.heap, owner, &values[index], value)
    return 0
