# jsengine: python
"""The hash or HMAC of a short message, from hashlib, where a call through Python would cost more than the hashing.

Bytes come and go as Latin-1 strings, which cross faster than buffers do.
"""

from jsengine.api.cpython cimport PyBytes_FromStringAndSize

import hashlib

cimport cython
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize

cdef enum:
    INNER_PAD = 0x36
    OUTER_PAD = 0x5C

cdef dict ALGORITHMS = {}


@cython.final
@cython.internal
cdef class Algorithm:
    """Copying a state that has had no input is quicker than making one, and a method is quicker once found."""

    cdef object copy, update, digest, hexdigest
    cdef Py_ssize_t block_size

    def __init__(self, unused):
        self.copy, self.block_size = unused.copy, unused.block_size
        self.update, self.digest, self.hexdigest = type(unused).update, type(unused).digest, type(unused).hexdigest


cdef object state_after(Algorithm algorithm, bytes data):
    state = algorithm.copy()
    algorithm.update(state, data)
    return state


cdef bytes padded(bytes key, Py_ssize_t size, char pad):
    cdef bytes block = PyBytes_FromStringAndSize(NULL, size)
    cdef Py_ssize_t index
    for index in range(size):
        PyBytes_AS_STRING(block)[index] = PyBytes_AS_STRING(key)[index] ^ pad if index < len(key) else pad
    return block


cdef object authenticated(Algorithm algorithm, bytes key, bytes data):
    # https://www.rfc-editor.org/rfc/rfc2104#section-2
    if len(key) > algorithm.block_size:
        key = algorithm.digest(state_after(algorithm, key))
    inner = algorithm.digest(state_after(algorithm, padded(key, algorithm.block_size, INNER_PAD) + data))
    return state_after(algorithm, padded(key, algorithm.block_size, OUTER_PAD) + inner)


def digest(str name not None, str key, str message not None, bint is_hex):
    cdef Algorithm algorithm = ALGORITHMS.get(name)
    if algorithm is None:
        algorithm = ALGORITHMS[name] = Algorithm(hashlib.new(name))
    data = message.encode("latin-1")
    state = state_after(algorithm, data) if key is None else authenticated(algorithm, key.encode("latin-1"), data)
    return algorithm.hexdigest(state) if is_hex else (<bytes>algorithm.digest(state)).decode("latin-1")
