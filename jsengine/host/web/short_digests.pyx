# jsengine: python
"""The hash or HMAC of a short message, from hashlib, where a call through Python would cost more than the hashing.

Bytes come and go as Latin-1 strings, which cross faster than buffers do.
"""

import hashlib

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize

cdef enum:
    INNER_PAD = 0x36
    OUTER_PAD = 0x5C

# Copying a state that has had no input is quicker than making one.
cdef dict UNUSED = {}


cdef object state_after(object unused, bytes data):
    state = unused.copy()
    state.update(data)
    return state


cdef bytes padded(bytes key, Py_ssize_t size, char pad):
    cdef bytes block = PyBytes_FromStringAndSize(NULL, size)
    cdef Py_ssize_t index
    for index in range(size):
        PyBytes_AS_STRING(block)[index] = PyBytes_AS_STRING(key)[index] ^ pad if index < len(key) else pad
    return block


cdef object authenticated(object unused, bytes key, bytes data):
    # https://www.rfc-editor.org/rfc/rfc2104#section-2
    cdef Py_ssize_t size = unused.block_size
    if len(key) > size:
        key = state_after(unused, key).digest()
    inner = state_after(unused, padded(key, size, INNER_PAD) + data).digest()
    return state_after(unused, padded(key, size, OUTER_PAD) + inner)


def digest(str algorithm not None, str key, str message not None, bint is_hex):
    unused = UNUSED.get(algorithm)
    if unused is None:
        unused = UNUSED[algorithm] = hashlib.new(algorithm)
    data = message.encode("latin-1")
    state = state_after(unused, data) if key is None else authenticated(unused, key.encode("latin-1"), data)
    return state.hexdigest() if is_hex else (<bytes>state.digest()).decode("latin-1")
