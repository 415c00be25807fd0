"""Intl.PluralRules."""

from jsengine.objects.isolate cimport Isolate

cdef void install_plural_rules(Isolate* vm) noexcept nogil
