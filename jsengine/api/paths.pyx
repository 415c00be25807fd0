# jsengine: python
"""Resolving symlinks, which every call of `fs` does. In Python that takes several times as long as the call itself."""

from libc.stdlib cimport free

import os


cdef extern from "Python.h":
    bytes PyUnicode_EncodeFSDefault(object text)
    str PyUnicode_DecodeFSDefault(const char* characters)


cdef extern from "paths.h" nogil:
    char* js_real_path(const char* path) noexcept


cdef object resolve_existing(str path):
    cdef bytes encoded = PyUnicode_EncodeFSDefault(path)
    cdef const char* characters = encoded
    cdef char* real
    if "\0" in path:
        return None
    with nogil:
        real = js_real_path(characters)
    try:
        return None if real == NULL else PyUnicode_DecodeFSDefault(real)
    finally:
        free(real)


def real_path(str path):
    """What `os.path.realpath` gives."""
    if real := resolve_existing(path):
        return real
    folder, _, name = path.rpartition("/")
    if name not in ("", ".", "..") and "\0" not in name and (real := resolve_existing(folder)):
        if not os.path.islink(path):
            return f"{real.removesuffix('/')}/{name}"
    return os.path.realpath(path)
