"""Intl.Segmenter, with its Segments and their iterators."""

from jsengine.objects.isolate cimport Isolate

cdef void install_segmenter(Isolate* vm) noexcept nogil
