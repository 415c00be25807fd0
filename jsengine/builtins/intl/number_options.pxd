"""The options of NumberFormat, of which PluralRules shares some, and the skeleton that tells them to ICU."""

from libc.stdint cimport int32_t, uint16_t

from jsengine.heap.core_cells_gen cimport String, Value
from jsengine.objects.isolate cimport Isolate

cdef enum:
    SKELETON_SIZE = 512

# Up to `icu_locale`, in the order of resolvedOptions.
cdef struct NumberSettings:
    Value locale
    Value numbering_system
    Value style
    Value currency
    Value currency_display
    Value currency_sign
    Value unit
    Value unit_display
    Value minimum_integer_digits
    Value minimum_fraction_digits
    Value maximum_fraction_digits
    Value minimum_significant_digits
    Value maximum_significant_digits
    Value use_grouping
    Value notation
    Value compact_display
    Value sign_display
    Value rounding_increment
    Value rounding_mode
    Value rounding_priority
    Value trailing_zero_display
    Value icu_locale
    # Only for PluralRules.
    Value plural_type

cdef const char* SANCTIONED_UNITS

# Those of a NumberFormat that was given no options.
cdef void start_number_settings(NumberSettings* settings, Value locale) noexcept nogil
cdef int read_number_options(Isolate* vm, NumberSettings* settings, Value options) except -1 nogil
cdef Value read_notation(Isolate* vm, Value options) except NULL nogil
cdef Value read_compact_display(Isolate* vm, Value options, Value notation) except NULL nogil
# SetNumberFormatDigitOptions. The notation must have been set.
cdef int read_digit_options(Isolate* vm, NumberSettings* settings, Value options, int least, int most) except -1 nogil
# Three letters in upper case, as a word.
cdef Value to_currency_code(Isolate* vm, String* code) except NULL nogil
# Fills SKELETON_SIZE units, and returns the length.
cdef int32_t write_number_skeleton(const NumberSettings* settings, uint16_t* out) noexcept nogil
