# jsengine: python
# jsengine: cflags -fno-plt -finline-limit=1000 -fno-tree-slp-vectorize
"""JavaScript values into Python.

A small object graph can stand for a huge copy (a sparse array, one string many times over), so a copy's size is
estimated as it grows and held to the isolate's memory limit.
"""

from libc.math cimport fabs, isnan
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp

from jsengine.api.cpython cimport (
    PyBytes_FromStringAndSize, PyUnicode_DATA, PyUnicode_DecodeUTF16, PyUnicode_FromKindAndData, PyUnicode_GET_LENGTH,
)
from jsengine.api.entry cimport ContextState, run_function
from jsengine.api.exposure.bindings cimport python_original
from jsengine.api.failures cimport exception_for
from jsengine.api.values.buffers cimport buffer_extent, copy_buffer, is_buffer_kind
from jsengine.api.values.handles cimport object_handle, symbol_handle
from jsengine.base.limits cimport POLL_INTERVAL
from jsengine.base.platform cimport double_bits, unlikely
from jsengine.base.text cimport Text
from jsengine.builtins.temporal.duration_records cimport InternalDuration, internal_duration
from jsengine.builtins.temporal.objects cimport is_temporal_object
from jsengine.builtins.temporal.units cimport NS_PER_DAY, NS_PER_MICROSECOND, divide_time, join_wall_time
from jsengine.heap.arguments_cells_gen cimport KIND_MAPPED_ARGUMENTS
from jsengine.heap.collections_cells_gen cimport Collection, KIND_MAP, KIND_SET
from jsengine.heap.core_cells_gen cimport (
    Array, BigInt, Cell, KIND_ARGUMENTS, KIND_ARRAY, KIND_BIGINT, KIND_BIGINT_OBJECT, KIND_ERROR, KIND_OBJECT,
    KIND_PROXY, KIND_STRING, KIND_STRING_OBJECT, KIND_SYMBOL, Key, Object, Proxy, Shape, String, Value, Vector, Wrapper,
)
from jsengine.heap.host_cells_gen cimport KIND_HOST_INSTANCE, KIND_HOST_RECORD, KIND_HOST_SET
from jsengine.heap.modules_cells_gen cimport KIND_MODULE_NAMESPACE
from jsengine.heap.numbers_cells_gen cimport DateObject, KIND_DATE
from jsengine.heap.temporal_cells_gen cimport (
    DurationObject, KIND_DURATION, KIND_INSTANT, KIND_PLAIN_DATE, KIND_PLAIN_DATE_TIME, KIND_PLAIN_MONTH_DAY,
    KIND_PLAIN_TIME, KIND_PLAIN_YEAR_MONTH, TemporalObject,
)
from jsengine.heap.value cimport (
    HOLE, MAX_SAFE_INTEGER, TRUE, UNDEFINED, as_double, is_bigint, is_boolean, is_cell, is_index_key, is_number,
    is_object, is_string, is_symbol, key_index,
)
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport string_key
from jsengine.objects.intrinsics_gen cimport ERROR_PROTOTYPE
from jsengine.objects.isolate cimport Isolate, STOP_MEMORY, check_recursion, intrinsic, poll_isolate
from jsengine.objects.names_gen cimport NAME___esModule, NAME_constructor, NAME_get, NAME_ownKeys, NAME_toJSON
from jsengine.objects.object cimport identity_hash, is_callable, slot_address
from jsengine.objects.shape cimport SHAPE_DICTIONARY, SHAPE_IMMUTABLE_PROTOTYPE
from jsengine.objects.string cimport STRING_HAS_ATOM, flatten, new_ascii_string, text_of
from jsengine.runtime.behaviours.internal_methods cimport has_property
from jsengine.runtime.data.ordered_table cimport TableCursor, TableEntry, advance_cursor, start_cursor
from jsengine.runtime.errors cimport stop_script
from jsengine.runtime.operations.chains cimport count_chain_step
from jsengine.runtime.operations.enumeration cimport enumerable_own_keys, has_simple_properties
from jsengine.runtime.operations.properties cimport get_index, get_property, is_array, length_of_array_like

cimport cython

from jsengine.api.errors import JSError, Unconvertible

cdef enum:
    LITTLE_ENDIAN_ORDER = -1
    KEY_CACHE_SIZE = 1024
    LONGEST_CACHED_KEY = 64
    FIRST_TABLE_SIZE = 16
    BYTES_PER_ELEMENT = 24
    BYTES_PER_CONTAINER = 128
    BYTES_PER_ERROR = 4096

# Python strings for recent keys, by hash. A hit is checked against the text, so all isolates can share them.
cdef list key_cache = [""] * KEY_CACHE_SIZE
cdef object times_module = None


cdef str python_text(Text text):
    cdef int byte_order = LITTLE_ENDIAN_ORDER
    if text.wide:
        return PyUnicode_DecodeUTF16(<const char*>text.data, 2 * <Py_ssize_t>text.length, "surrogatepass", &byte_order)
    return PyUnicode_FromKindAndData(1, text.data, text.length)


cdef str python_string(Isolate* vm, String* string):
    if string.flags & STRING_HAS_ATOM:
        return python_key(vm, <Key>string.owner)
    return python_text(text_of(flatten(vm, string)))


cdef str python_key(Isolate* vm, Key key):
    if is_index_key(key):
        return str(key_index(key))
    cdef String* atom = <String*>key
    if atom.wide or atom.length > LONGEST_CACHED_KEY:
        return python_text(text_of(atom))
    cdef size_t slot = atom.hash % KEY_CACHE_SIZE
    with cython.critical_section(key_cache):
        name = key_cache[slot]
    if PyUnicode_GET_LENGTH(name) != atom.length or memcmp(PyUnicode_DATA(name), atom.data, atom.length):
        name = key_cache[slot] = python_text(text_of(atom))
    return <str>name


cdef object python_number(double number):
    if fabs(number) <= MAX_SAFE_INTEGER and double_bits(<double><int64_t>number) == double_bits(number):
        return <int64_t>number
    return number


cdef object python_bigint(BigInt* number):
    digits = PyBytes_FromStringAndSize(<const char*>number.digits, number.length * sizeof(uint64_t))
    magnitude = int.from_bytes(digits, "little")
    return -magnitude if number.negative else magnitude


cdef object python_date(Value date):
    from jsengine.api.values.adapters import datetime_at
    return datetime_at((<DateObject*>date).time)


cdef object times():
    global times_module
    if times_module is None:
        from jsengine.api.values import times as times_module
    return times_module


cdef object python_duration(InternalDuration duration):
    if duration.date.years or duration.date.months:
        return None
    cdef int64_t days = <int64_t>divide_time(duration.time, NS_PER_DAY)
    cdef int64_t microseconds = <int64_t>divide_time(duration.time - join_wall_time(days, 0), NS_PER_MICROSECOND)
    return times().timedelta_of(duration.date.weeks * 7 + duration.date.days + days, microseconds)


cdef object python_temporal(Isolate* vm, TemporalObject* source):
    """None if no class of `datetime` can hold it."""
    if source.kind == KIND_DURATION:
        return python_duration(internal_duration(<DurationObject*>source))
    if source.kind == KIND_PLAIN_YEAR_MONTH or source.kind == KIND_PLAIN_MONTH_DAY:
        return None
    wall_clock = times().naive_datetime(source.days, source.time // NS_PER_MICROSECOND)
    if wall_clock is None or source.kind == KIND_PLAIN_DATE_TIME:
        return wall_clock
    if source.kind == KIND_PLAIN_DATE:
        return wall_clock.date()
    if source.kind == KIND_PLAIN_TIME:
        return wall_clock.time()
    zone = "UTC" if source.kind == KIND_INSTANT else python_string(vm, source.zone.identifier)
    return times().in_zone(wall_clock, source.offset, zone)


cdef object python_non_integer(ContextState context, Isolate* vm, Value value):
    if not is_cell(value):
        if is_number(value):
            return python_number(as_double(value))
        return value == TRUE if is_boolean(value) else None
    cdef int kind = (<Cell*>value).kind
    if kind == KIND_STRING:
        return python_string(vm, <String*>value)
    if kind == KIND_BIGINT:
        return python_bigint(<BigInt*>value)
    if kind == KIND_SYMBOL:
        return symbol_handle(context, vm, value)
    if kind == KIND_DATE:
        return python_date(value)
    if kind != KIND_OBJECT and kind != KIND_ARRAY:
        if is_temporal_object(value):
            original = python_temporal(vm, <TemporalObject*>value)
        else:
            original = python_original(context, <Object*>value)
        if original is not None:
            return original
    return object_handle(context, vm, <Object*>value)


cdef bint is_error(Isolate* vm, Object* source) except -1:
    """Old libraries make their errors of plain objects."""
    cdef Object* link = source.shape.prototype if source.kind == KIND_OBJECT else NULL
    cdef size_t steps = 0
    while link != NULL and link != intrinsic(vm, ERROR_PROTOTYPE):
        count_chain_step(vm, &steps)
        link = link.shape.prototype
    return source.kind == KIND_ERROR or link != NULL


cdef bint has_hidden_content(Isolate* vm, Object* source, Vector* names) except -1:
    """Whether a dict of these, its enumerable keys, would fail to stand for it."""
    cdef Object* handler = NULL
    cdef size_t steps = 0
    while source.kind == KIND_PROXY and (<Proxy*>source).target != NULL:
        count_chain_step(vm, &steps)
        handler, source = (<Proxy*>source).handler, (<Proxy*>source).target
        if names.capacity == 0 and has_property(vm, handler, NAME_get) and not has_property(vm, handler, NAME_ownKeys):
            return True
    if source.kind in (KIND_ARGUMENTS, KIND_MAPPED_ARGUMENTS, KIND_MODULE_NAMESPACE, KIND_HOST_RECORD):
        return False
    if source.kind != KIND_OBJECT or names.capacity:
        return source.kind != KIND_OBJECT and not (source.kind == KIND_HOST_INSTANCE and names.capacity)
    if has_own_state(source, NULL):
        return True
    # Accessors and methods may lead to a WeakMap or a closure.
    source = source.shape.prototype
    while source != NULL and not source.shape.flags & SHAPE_IMMUTABLE_PROTOTYPE:
        count_chain_step(vm, &steps)
        if source.kind != KIND_OBJECT or has_own_state(source, NAME_constructor):
            return True
        source = source.shape.prototype
    return False


cdef bint has_own_state(Object* source, Key ignored) noexcept:
    """Any property at all, private fields too."""
    cdef uint32_t slot
    cdef Key key
    for slot in range(source.shape.count):
        key = source.shape.table.keys[slot]
        if (is_string(<Value>key) or is_symbol(<Value>key)) and key != ignored and key != NAME___esModule:
            if <int32_t>slot != source.shape.elements_slot:
                return True
    return False


@cython.final
@cython.freelist(4)
@cython.no_gc
cdef class Exporter:
    """One deep copy. Object n of `sources` has the copy `copies[n]`, and `table` finds n + 1 by identity hash."""

    cdef ContextState context
    cdef Isolate* vm
    cdef Array** sources
    cdef list copies
    cdef uint32_t* table
    cdef size_t table_size
    cdef size_t size
    cdef bint makes_tree
    # Whether it has just called the `toJSON` of the last of `sources`, whose copy is the next one to be made.
    cdef bint has_stand_in

    def __dealloc__(self):
        free(self.table)

    cdef inline int charge(self, size_t size) except -1:
        self.size += size
        if unlikely(self.size > self.context.core.memory_limit):
            stop_script(self.vm, STOP_MEMORY)
        return poll_isolate(self.vm, 1 + min(size >> 6, <size_t>POLL_INTERVAL))

    cdef uint32_t* find(self, Object* source) noexcept:
        cdef size_t slot = identity_hash(self.vm, source) * 0x9E3779B97F4A7C15ULL >> 32 & (self.table_size - 1)
        while self.table[slot] and self.sources[0].items[self.table[slot] - 1] != <Value>source:
            slot = (slot + 1) & (self.table_size - 1)
        return &self.table[slot]

    cdef int grow_table(self) except -1:
        cdef uint32_t index
        free(self.table)
        self.table_size = max(self.table_size * 4, <size_t>FIRST_TABLE_SIZE)
        self.table = <uint32_t*>calloc(self.table_size, sizeof(uint32_t))
        if self.table == NULL:
            raise MemoryError
        for index in range(self.sources[0].count):
            self.find(<Object*>self.sources[0].items[index])[0] = index + 1
        return 0

    cdef object note_copy(self, Object* source, object copy):
        self.charge(BYTES_PER_CONTAINER)
        if unlikely(self.makes_tree):
            return copy
        if unlikely(self.has_stand_in):
            self.has_stand_in = False
            self.copies[len(self.copies) - 1] = copy
        if self.sources[0].count * <size_t>2 >= self.table_size:
            self.grow_table()
        array_push(self.vm, self.sources[0], <Value>source)
        self.copies.append(copy)
        self.find(source)[0] = self.sources[0].count
        return copy

    cdef inline object copy(self, Value value):
        if is_object(value):
            return self.copy_object(<Object*>value)
        if is_string(value):
            self.charge((<String*>value).length)
        elif is_bigint(value):
            self.charge((<BigInt*>value).length * sizeof(uint64_t))
        return python_value(self.context, self.vm, value)

    cdef object copy_object(self, Object* source):
        cdef uint32_t known = self.find(source)[0] if self.table != NULL else 0
        if known:
            return self.copies[known - 1]
        check_recursion(self.vm)
        if source.kind == KIND_OBJECT and source.shape.prototype == self.vm.realm.object_prototype:
            return self.copy_by_properties(source, True)
        return self.copy_by_kind(source, True)

    cdef object copy_by_kind(self, Object* source, bint asks_to_json):
        if source.kind == KIND_ARRAY:
            return self.copy_array(source)
        original = python_original(self.context, source)
        if original is not None:
            return original
        if is_array(self.vm, <Value>source):
            return self.copy_array(source)
        if source.kind == KIND_MAP or source.kind == KIND_SET:
            return self.copy_entries(<Collection*>source)
        if source.kind == KIND_DATE:
            return None if isnan((<DateObject*>source).time) else python_date(<Value>source)
        if is_temporal_object(<Value>source):
            result = python_temporal(self.vm, <TemporalObject*>source)
            if result is not None:
                self.charge(BYTES_PER_CONTAINER)
                return result
        if is_callable(<Value>source):
            return object_handle(self.context, self.vm, source)
        if KIND_STRING_OBJECT <= source.kind <= KIND_BIGINT_OBJECT:
            return self.copy((<Wrapper*>source).primitive)
        if is_buffer_kind(source.kind):
            self.charge(buffer_extent(source).size)
            return self.note_copy(source, copy_buffer(source))
        if is_error(self.vm, source):
            error = exception_for(self.context, self.vm, <Value>source)
            self.charge(BYTES_PER_ERROR + (len(error.message) + len(error.stack) if isinstance(error, JSError) else 0))
            return self.note_copy(source, error)
        result = self.copy_by_properties(source, asks_to_json)
        return set(result) if source.kind == KIND_HOST_SET else result

    cdef inline object copy_by_properties(self, Object* source, bint asks_to_json):
        cdef Value method = get_property(self.vm, source, NAME_toJSON) if asks_to_json else UNDEFINED
        if unlikely(is_callable(method)):
            return self.copy_stand_in(source, method)
        cdef Vector* names = enumerable_own_keys(self.vm, source)
        if unlikely(source.kind != KIND_OBJECT or names.capacity == 0) and has_hidden_content(self.vm, source, names):
            return self.note_copy(source, object_handle(self.context, self.vm, source))
        return self.copy_record(source, names)

    cdef object copy_stand_in(self, Object* source, Value to_json):
        cdef Value key = <Value>new_ascii_string(self.vm, "")
        cdef Value result = run_function(self.vm, to_json, <Value>source, &key, 1)
        cdef Py_ssize_t position = len(self.copies)
        if not is_object(result):
            return self.copy(result)
        if result == <Value>source:
            return self.copy_by_kind(source, False)
        cdef uint32_t known = self.find(<Object*>result)[0] if self.table != NULL else 0
        if known:
            return self.copies[known - 1]
        self.note_copy(source, None)
        self.has_stand_in = not self.makes_tree
        # As in JSON, the result's own toJSON is not asked.
        copy = self.copy_by_kind(<Object*>result, False)
        self.has_stand_in = False
        if not self.makes_tree:
            self.copies[position] = copy
        return copy

    cdef list copy_array(self, Object* source):
        cdef list result = self.note_copy(source, [])
        cdef int64_t length = length_of_array_like(self.vm, source)
        cdef int64_t index = 0
        cdef Value item
        self.charge(length * BYTES_PER_ELEMENT)
        try:
            for index in range(length):
                poll_isolate(self.vm, 1)
                item = HOLE
                if source.kind == KIND_ARRAY and index < (<Array*>source).count:
                    item = (<Array*>source).items[index]
                result.append(self.copy(get_index(self.vm, source, index) if item == HOLE else item))
        except Unconvertible as error:
            error.path.append(index)
            raise
        return result

    cdef dict copy_record(self, Object* source, Vector* names):
        cdef dict result = self.note_copy(source, {})
        cdef Shape* shape = source.shape
        cdef bint in_slots = (
            not shape.flags & SHAPE_DICTIONARY and shape.count == names.capacity and has_simple_properties(source)
        )
        cdef uint32_t index
        cdef Value value
        cdef Key key
        self.charge(names.capacity * <size_t>BYTES_PER_ELEMENT)
        name = None
        try:
            for index in range(names.capacity):
                if in_slots and source.shape == shape:
                    key = shape.table.keys[index]
                    value = slot_address(source, index)[0]
                else:
                    key = string_key(self.vm, <String*>names.items[index])
                    value = get_property(self.vm, source, key)
                if unlikely(self.makes_tree) and value == UNDEFINED:
                    continue
                name = python_key(self.vm, key)
                result[name] = self.copy(value)
        except Unconvertible as error:
            error.path.append(name)
            raise
        return result

    cdef object copy_entries(self, Collection* source):
        result = self.note_copy(<Object*>source, {} if source.kind == KIND_MAP else set())
        cdef TableCursor cursor = start_cursor(source)
        cdef TableEntry* entry
        cdef Value value
        while advance_cursor(&cursor, &entry):
            value = entry.value if source.kind == KIND_MAP else UNDEFINED
            key = self.copy(entry.key)
            self.charge(BYTES_PER_ELEMENT)
            if type(key).__hash__ is None:
                raise Unconvertible(
                    f"a key that becomes a {type(key).__name__}, which cannot be hashed; spread it into an Array"
                )
            if key in result:
                raise Unconvertible(f"two keys that both become {key!r}; spread it into an Array")
            if source.kind == KIND_SET:
                result.add(key)
                continue
            try:
                result[key] = self.copy(value)
            except Unconvertible as error:
                error.path.append(key)
                raise
        return result


cdef object python_copy(ContextState context, Isolate* vm, Value value, str place, size_t number):
    return export(context, vm, value, place, number, False)


cdef object python_tree(ContextState context, Isolate* vm, Value value, str place):
    return export(context, vm, value, place, 0, True)


cdef inline object export(ContextState context, Isolate* vm, Value value, str place, size_t number, bint makes_tree):
    if not is_object(value):
        return python_value(context, vm, value)
    cdef Array* sources = new_array(vm)
    cdef Exporter exporter = Exporter.__new__(Exporter)
    exporter.context = context
    exporter.vm = vm
    exporter.sources = &sources
    exporter.copies = []
    exporter.makes_tree = makes_tree
    try:
        return exporter.copy_object(<Object*>value)
    except Unconvertible as error:
        raise error.at(f"{place} {number}" if number else place) from None
