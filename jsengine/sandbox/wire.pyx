# jsengine: python
"""The bytes that pass between a Sandbox and its child.

A message is its length in eight bytes, and then one list. Each value is a tag and what that calls for. Only plain data
has a tag; the rest is a `Form`, which each side makes and reads in Python.

The decoder must be safe with any bytes at all. It checks each length against what is left, bounds nesting, and charges
what it makes to a budget. The encoder charges the same, so that an honest sender finds out first.
"""

from libc.stdint cimport INT64_MAX, int64_t, uint64_t, uint8_t
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memcpy

from jsengine.api.cpython cimport (
    PyBytes_FromStringAndSize, PyDict_Next, PyErr_CheckSignals, PyFloat_AS_DOUBLE, PyLong_AsLongLongAndOverflow,
    PyObject, PySequence_Fast_GET_SIZE, PySequence_Fast_ITEMS, PyUnicode_DATA, PyUnicode_FromKindAndData,
    PyUnicode_GET_LENGTH, PyUnicode_KIND, PyUnicode_READY, may_recur,
)
from jsengine.api.values.buffers cimport element_type_of
from jsengine.base.platform cimport unlikely

cimport cython

from time import thread_time

from jsengine.api.errors import MemoryLimitError, Unconvertible
from jsengine.api.markers import Verbatim, undefined

cdef enum Tag:
    TAG_NULL
    TAG_UNDEFINED
    TAG_FALSE
    TAG_TRUE
    TAG_INTEGER  # zigzag
    TAG_LONG_INTEGER  # size, two's complement
    TAG_FLOAT
    TAG_LATIN1  # size, text
    TAG_UTF8  # size, text in which surrogates may stand alone
    TAG_BYTES  # size, bytes
    TAG_LIST  # count, values
    TAG_SET  # count, values
    TAG_DICT  # count, keys and values
    TAG_FORM  # kind, count, values
    TAG_NEW_NAME  # slot, a string
    TAG_NAME  # slot
    TAG_SHARED  # a value, which gets the next number
    TAG_AGAIN  # number

cdef enum:
    LENGTH_SIZE = 8
    FIRST_CAPACITY = 256
    LONGEST_NUMBER = 10
    DEEPEST = 1000
    NAME_SLOTS = 64
    COST_OF_ITEM = 16
    COST_OF_CONTAINER = 96
    COST_OF_FORM = 192
    KEYS_BETWEEN_CHECKS = 1024

# Python's hashes of numbers have no seed, so keys can be chosen that take quadratic time to put into a dict.
cdef double FREE_KEY_SECONDS = 1
cdef double SECONDS_PER_KEY = 2e-5
cdef object UNDEFINED_MARKER = undefined
cdef object UNFINISHED = object()


class Damage(ValueError):
    """The bytes are no message, or the message is none that an honest sender makes."""


@cython.final
cdef class Form:
    """A value that is not plain data: what kind it is, and its parts. No converter applies to them."""

    cdef readonly uint8_t kind
    cdef readonly tuple parts

    def __init__(self, uint8_t kind, *parts):
        self.kind = kind
        self.parts = parts


@cython.final
cdef class Numbers:
    """A one-dimensional buffer of any format, which a memoryview could not be cast to."""

    cdef bytes format
    cdef bytes data
    cdef Py_ssize_t item_size
    cdef Py_ssize_t count

    def __init__(self, str format not None, Py_ssize_t item_size, bytes data not None):
        self.format, self.item_size, self.data, self.count = format.encode(), item_size, data, len(data) // item_size

    def __getbuffer__(self, Py_buffer* view, int flags):
        view.obj = self
        view.suboffsets, view.internal = NULL, NULL
        view.buf, view.len, view.readonly = <char*>self.data, len(self.data), True
        view.format, view.itemsize = self.format, self.item_size
        view.ndim, view.shape, view.strides = 1, &self.count, &self.item_size


def parts_of_numbers(source):
    """The arguments of `Numbers`, for a buffer that a typed array can stand for."""
    try:
        view = memoryview(source)
    except ValueError as error:
        raise Unconvertible(f"{type(source).__name__} ({error}); convert it with tolist() or astype()") from None
    element_type_of(source, view)
    return view.format, view.itemsize, view.tobytes()


@cython.final
@cython.freelist(4)
@cython.no_gc
cdef class Encoder:
    cdef char* data
    cdef size_t size
    cdef size_t capacity
    cdef int64_t budget
    cdef int depth
    cdef object reduce
    cdef object rekey
    # None if there are none, or where they do not apply.
    cdef object converters
    cdef bint converts_commonest
    cdef bint is_verbatim
    # By id, each value that may come up again, and its number.
    cdef dict shared
    cdef list names

    def __dealloc__(self):
        free(self.data)

    cdef inline int charge(self, int64_t cost) except -1:
        self.budget -= cost
        if unlikely(self.budget < 0):
            raise MemoryLimitError("The value is too large for the sandbox's memory limit")
        return 0

    cdef int grow(self, size_t more) except -1:
        cdef size_t capacity = max(self.capacity * 2, self.size + more)
        cdef char* data = <char*>realloc(self.data, capacity)
        if data == NULL:
            raise MemoryError
        self.data, self.capacity = data, capacity
        return 0

    cdef inline int write(self, const void* data, size_t size) except -1:
        if unlikely(self.capacity - self.size < size):
            self.grow(size)
        memcpy(self.data + self.size, data, size)
        self.size += size
        return 0

    cdef inline int tag(self, uint8_t tag) except -1:
        return self.write(&tag, 1)

    cdef inline int head(self, uint8_t tag, uint64_t number) except -1:
        self.tag(tag)
        while number >= 0x80:
            self.tag(<uint8_t>number | 0x80)
            number >>= 7
        return self.tag(<uint8_t>number)

    cdef inline int run(self, Tag tag, const void* data, size_t size) except -1:
        self.charge(size)
        self.head(tag, size)
        return self.write(data, size)

    cdef int text(self, object text) except -1:
        PyUnicode_READY(text)
        if PyUnicode_KIND(text) == 1:
            return self.run(TAG_LATIN1, PyUnicode_DATA(text), PyUnicode_GET_LENGTH(text))
        cdef bytes encoded = (<str>text).encode("utf-8", "surrogatepass")
        return self.run(TAG_UTF8, <const char*>encoded, len(encoded))

    cdef int integer(self, object number) except -1:
        cdef int overflow
        cdef int64_t small = PyLong_AsLongLongAndOverflow(number, &overflow)
        if not overflow:
            return self.head(TAG_INTEGER, <uint64_t>small << 1 ^ <uint64_t>(small >> 63))
        cdef bytes digits = number.to_bytes(number.bit_length() // 8 + 1, "little", signed=True)
        return self.run(TAG_LONG_INTEGER, <const char*>digits, len(digits))

    cdef inline bint primitive(self, object value) except -1:
        cdef double number
        if type(value) is int:
            self.integer(value)
        elif type(value) is str:
            self.text(value)
        elif type(value) is float:
            number = PyFloat_AS_DOUBLE(value)
            self.tag(TAG_FLOAT)
            self.write(&number, sizeof(number))
        elif value is None or value is UNDEFINED_MARKER:
            self.tag(TAG_NULL if value is None else TAG_UNDEFINED)
        elif type(value) is bool:
            self.tag(TAG_TRUE if value is True else TAG_FALSE)
        else:
            return False
        return True

    cdef inline int item(self, PyObject* borrowed) except -1:
        cdef bint is_shared = may_recur(borrowed)
        value = <object>borrowed
        if unlikely(self.converts_commonest) or not self.primitive(value):
            self.compound(value, is_shared)
        return 0

    cdef int compound(self, object value, bint is_shared) except -1:
        if is_shared and self.shared is not None and <size_t><void*>value in self.shared:
            number = (<tuple>self.shared[<size_t><void*>value])[0]
            if number is UNFINISHED:
                raise Unconvertible(f"a {type(value).__name__} that contains itself")
            return self.head(TAG_AGAIN, number)
        if type(value) is Verbatim:
            return self.verbatim((value.value,))
        simpler, steps = value, 0
        while True:
            if self.converters is not None and simpler is not UNDEFINED_MARKER and type(simpler) is not Form:
                simpler = self.converters.apply(simpler)
            if self.primitive(simpler):
                return 0
            if type(simpler) in (dict, list, tuple, bytes, set, frozenset, Form):
                break
            steps += 1
            if steps > DEEPEST:
                raise Unconvertible("a value whose conversion has no end")
            simpler = self.reduce(simpler, self.is_verbatim)
        if not is_shared:
            return self.container(simpler)
        if self.shared is None:
            self.shared = {}
        entry = len(self.shared), value
        self.shared[<size_t><void*>value] = entry if type(simpler) in (dict, list, tuple) else (UNFINISHED,)
        self.tag(TAG_SHARED)
        self.container(simpler)
        self.shared[<size_t><void*>value] = entry
        return 0

    cdef int container(self, object value) except -1:
        if type(value) is bytes:
            return self.run(TAG_BYTES, <const char*><bytes>value, len(<bytes>value))
        if self.depth == DEEPEST:
            raise RecursionError(f"A value that is nested more than {<int>DEEPEST} deep cannot cross")
        self.depth += 1
        if type(value) is dict:
            with cython.critical_section(value):
                self.entries(value if self.rekey is None or has_plain_keys(value) else self.rekey(value))
        elif type(value) is Form:
            self.charge(COST_OF_FORM + len((<Form>value).parts) * <int>COST_OF_ITEM)
            self.tag(TAG_FORM)
            self.head((<Form>value).kind, len((<Form>value).parts))
            self.verbatim((<Form>value).parts)
        elif type(value) is list or type(value) is tuple:
            with cython.critical_section(value):
                self.items(TAG_LIST, value)
        else:
            self.items(TAG_SET, list(value))
        self.depth -= 1
        return 0

    cdef int verbatim(self, tuple values) except -1:
        cdef Py_ssize_t index
        converters, converts_commonest, is_verbatim = self.converters, self.converts_commonest, self.is_verbatim
        self.converters, self.converts_commonest, self.is_verbatim = None, False, True
        for index in range(len(values)):
            self.item(PySequence_Fast_ITEMS(values)[index])
        self.converters, self.converts_commonest, self.is_verbatim = converters, converts_commonest, is_verbatim
        return 0

    cdef int items(self, Tag tag, object items) except -1:
        cdef Py_ssize_t index = 0, count = PySequence_Fast_GET_SIZE(items)
        self.charge(COST_OF_CONTAINER + count * <int>COST_OF_ITEM)
        self.head(tag, count)
        try:
            for index in range(count):
                self.item(PySequence_Fast_ITEMS(items)[index])
                if unlikely(PySequence_Fast_GET_SIZE(items) != count):
                    raise RuntimeError("list changed size during conversion")
        except Unconvertible as error:
            if tag == TAG_LIST:
                error.path.append(index)
            raise
        return 0

    cdef int name(self, object name) except -1:
        """Records repeat their keys."""
        cdef size_t slot = <size_t>hash(name) % NAME_SLOTS
        if self.names is None:
            self.names = [None] * NAME_SLOTS
        if self.names[slot] is name:
            return self.head(TAG_NAME, slot)
        self.names[slot] = name
        self.head(TAG_NEW_NAME, slot)
        return self.text(name)

    cdef int entries(self, dict mapping) except -1:
        cdef Py_ssize_t position = 0, written = 0, count = len(mapping)
        cdef PyObject* name
        cdef PyObject* item
        self.charge(COST_OF_CONTAINER + 2 * count * <int>COST_OF_ITEM)
        self.head(TAG_DICT, count)
        while PyDict_Next(mapping, &position, &name, &item):
            key = <object>name
            try:
                if type(key) is str:
                    self.name(key)
                    self.item(item)
                else:
                    self.odd_entry(key, <object>item)
            except Unconvertible as error:
                error.path.append(key)
                raise
            written += 1
        if written != count:
            raise RuntimeError("dictionary changed size during conversion")
        return 0

    cdef int odd_entry(self, object key, object value) except -1:
        if type(key) is int:
            self.integer(key)
        else:
            self.item(<PyObject*>key)
        return self.item(<PyObject*>value)


cdef bint has_plain_keys(dict mapping) noexcept:
    cdef Py_ssize_t position = 0
    cdef PyObject* key
    while PyDict_Next(mapping, &position, &key, NULL):
        if type(<object>key) is not str and type(<object>key) is not int:
            return False
    return True


def encode(tuple head, tuple values=(), reduce=None, rekey=None, converters=None, int64_t budget=INT64_MAX):
    """The message whose list has `head`, and then `values`, to which `converters` apply.

    `reduce(value, is_verbatim)` gives something simpler for whatever has no tag, and `rekey(mapping)` for a dict that
    has other keys than str and int. The path of an Unconvertible ends in the index among `values`.
    """
    cdef Encoder encoder = Encoder.__new__(Encoder)
    cdef Py_ssize_t index = 0, count = len(head) + len(values)
    encoder.data = <char*>malloc(FIRST_CAPACITY)
    if encoder.data == NULL:
        raise MemoryError
    encoder.size, encoder.capacity, encoder.budget = LENGTH_SIZE, FIRST_CAPACITY, budget
    encoder.reduce, encoder.rekey = reduce, rekey
    encoder.charge(COST_OF_CONTAINER + count * <int>COST_OF_ITEM)
    encoder.head(TAG_LIST, count)
    encoder.verbatim(head)
    if converters is not None:
        encoder.converters, encoder.converts_commonest = converters, converters.takes_commonest
    try:
        for index in range(len(values)):
            encoder.item(PySequence_Fast_ITEMS(values)[index])
    except Unconvertible as error:
        error.path.append(index)
        raise
    cdef uint64_t length = encoder.size - LENGTH_SIZE
    memcpy(encoder.data, &length, LENGTH_SIZE)
    return PyBytes_FromStringAndSize(encoder.data, encoder.size)


@cython.final
@cython.freelist(4)
@cython.no_gc
cdef class Decoder:
    cdef const uint8_t* position
    cdef const uint8_t* end
    cdef int64_t budget
    cdef int depth
    cdef object revive
    cdef object make_set
    cdef list shared
    cdef list names
    cdef bint shares_containers
    cdef size_t odd_keys
    cdef double keys_began

    cdef inline int charge(self, int64_t cost) except -1:
        self.budget -= cost
        if unlikely(self.budget < 0):
            raise Damage("it is too large")
        return 0

    cdef inline const char* take(self, uint64_t size) except NULL:
        if unlikely(size > <uint64_t>(self.end - self.position)):
            raise Damage("it ends too early")
        self.position += size
        return <const char*>self.position - size

    cdef inline int byte(self) except -1:
        return <uint8_t>self.take(1)[0]

    cdef inline uint64_t number(self) except? 0xFFFF:
        cdef uint64_t number = 0
        cdef int index, byte
        for index in range(LONGEST_NUMBER):
            byte = self.byte()
            number |= <uint64_t>(byte & 0x7F) << 7 * index
            if byte < 0x80:
                return number
        raise Damage("a number has no end")

    cdef inline Py_ssize_t count(self, int cost_of_each, int cost) except -1:
        """Of things that take at least a byte each."""
        cdef uint64_t count = self.number()
        if unlikely(count > <uint64_t>(self.end - self.position)):
            raise Damage("it ends too early")
        self.charge(cost + <int64_t>count * cost_of_each)
        return count

    cdef object run(self, int tag):
        cdef Py_ssize_t size = self.count(1, 0)
        cdef const char* data = self.take(size)
        if tag == TAG_LATIN1:
            return PyUnicode_FromKindAndData(1, data, size)
        if tag == TAG_UTF8:
            return data[:size].decode("utf-8", "surrogatepass")
        if tag == TAG_BYTES:
            return PyBytes_FromStringAndSize(data, size)
        return int.from_bytes(PyBytes_FromStringAndSize(data, size), "little", signed=True)

    cdef object name(self, int tag):
        cdef uint64_t slot = self.number()
        if self.names is None:
            self.names = [None] * NAME_SLOTS
        if slot >= NAME_SLOTS:
            raise Damage("a name has no slot")
        if tag == TAG_NEW_NAME:
            tag = self.byte()
            if tag != TAG_LATIN1 and tag != TAG_UTF8:
                raise Damage("a name is no text")
            self.names[slot] = self.run(tag)
        return self.names[slot]

    cdef object again(self):
        cdef uint64_t number = self.number()
        if self.shared is None or number >= <uint64_t>len(self.shared) or self.shared[number] is UNFINISHED:
            raise Damage("it refers to a value that it has not had")
        value = self.shared[number]
        self.shares_containers |= type(value) in (list, dict, set)
        return value

    cdef object value(self):
        cdef int tag = self.byte()
        cdef uint64_t number
        cdef double real
        if tag == TAG_INTEGER:
            number = self.number()
            return <int64_t>(number >> 1 ^ -(number & 1))
        if tag <= TAG_TRUE:
            return None if tag == TAG_NULL else UNDEFINED_MARKER if tag == TAG_UNDEFINED else tag == TAG_TRUE
        if tag == TAG_FLOAT:
            memcpy(&real, self.take(sizeof(real)), sizeof(real))
            return real
        if tag <= TAG_BYTES:
            return self.run(tag)
        if tag == TAG_NAME or tag == TAG_NEW_NAME:
            return self.name(tag)
        if tag == TAG_AGAIN:
            return self.again()
        if tag != TAG_SHARED:
            return self.container(tag, -1)
        if self.shared is None:
            self.shared = []
        number = len(self.shared)
        self.shared.append(UNFINISHED)
        tag = self.byte()
        value = self.shared[number] = self.run(tag) if tag == TAG_BYTES else self.container(tag, number)
        return value

    cdef object container(self, int tag, Py_ssize_t number):
        """A list or dict has its number before it is filled, and so may contain itself."""
        if unlikely(self.depth > DEEPEST):
            raise Damage("it is nested too deeply")
        self.depth += 1
        if tag == TAG_LIST or tag == TAG_DICT:
            result = [] if tag == TAG_LIST else {}
            if number >= 0:
                self.shared[number] = result
            if tag == TAG_LIST:
                self.fill_list(result, COST_OF_CONTAINER)
            else:
                self.fill_dict(result)
        elif tag == TAG_SET:
            result = self.set_of(self.fill_list([], COST_OF_CONTAINER))
        elif tag == TAG_FORM:
            kind = self.byte()
            result = self.revive(kind, self.fill_list([], COST_OF_FORM))
        else:
            raise Damage("it has an unknown tag")
        self.depth -= 1
        return result

    cdef list fill_list(self, list items, int cost):
        for _ in range(self.count(COST_OF_ITEM, cost)):
            items.append(self.value())
        return items

    cdef int fill_dict(self, dict entries) except -1:
        cdef Py_ssize_t index
        for index in range(self.count(2 * COST_OF_ITEM, COST_OF_CONTAINER)):
            key = self.value()
            if unlikely(type(key) is not str):
                self.check_key(key)
            entries[key] = self.value()
            if unlikely(len(entries) <= index):
                raise Damage("a dict has a key twice")
        return 0

    cdef object set_of(self, list items):
        if self.make_set is not None:
            return self.make_set(items)
        result = set()
        for item in items:
            self.check_key(item)
            result.add(item)
        return result

    cdef int check_key(self, object key) except -1:
        if type(key).__hash__ is None:
            raise Damage("a key cannot be hashed")
        self.odd_keys += 1
        if self.odd_keys % KEYS_BETWEEN_CHECKS == 0:
            PyErr_CheckSignals()
            if self.odd_keys == KEYS_BETWEEN_CHECKS:
                self.keys_began = thread_time()
            elif thread_time() - self.keys_began > FREE_KEY_SECONDS + self.odd_keys * SECONDS_PER_KEY:
                raise Damage("its keys are chosen to collide")
        return 0


def decode(message, revive=None, make_set=None, int64_t budget=INT64_MAX):
    """A whole message's list, what that costs, and whether any container is in it twice.

    `revive(kind, parts)` gives the value of a Form, and `make_set(items)`, unless it is None, that of a set.
    """
    cdef Decoder decoder = Decoder.__new__(Decoder)
    decoder.position = <const uint8_t*><const char*>message
    decoder.end = decoder.position + len(message)
    decoder.budget, decoder.revive, decoder.make_set = budget, revive, make_set
    decoder.take(LENGTH_SIZE)
    if decoder.byte() != TAG_LIST:
        raise Damage("it is no list")
    items = decoder.container(TAG_LIST, -1)
    if decoder.position != decoder.end:
        raise Damage("it goes on after its end")
    return items, budget - decoder.budget, decoder.shares_containers


def size_of(start):
    """The size of the message that begins with these bytes, or of its length if they are too few to tell."""
    cdef uint64_t length = 0
    if len(start) >= LENGTH_SIZE:
        memcpy(&length, <const char*>start, LENGTH_SIZE)
    return <object>length + <int>LENGTH_SIZE
