"""Temporal.PlainMonthDay: a day that comes every year."""

from jsengine.objects.isolate cimport Isolate

cdef void install_plain_month_day(Isolate* vm) noexcept nogil
