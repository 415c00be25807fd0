"""https://tc39.es/ecma402/#sec-transform-case"""

from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.string cimport strstr

from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.icu_gen cimport u_strToLower, u_strToUpper
from jsengine.base.language_tags cimport LOCALE_SIZE
from jsengine.base.text cimport Text, is_trail_surrogate, text_at, text_copy, text_slice
from jsengine.builtins.intl.environment cimport check_icu, context_locale, require_icu
from jsengine.builtins.intl.negotiation cimport canonical_locale_list
from jsengine.builtins.intl.words cimport spell
from jsengine.heap.core_cells_gen cimport Array, String, Value
from jsengine.heap.value cimport UNDEFINED
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.string cimport allocate_string, text_of
from jsengine.objects.string_builder cimport StringBuilder, append_text, finish_string, start_string

cdef enum:
    # ICU gets a long text in pieces, which end after a space where there is one: no rule looks across it.
    PIECE_LENGTH = 1 << 16
    MOST_UNITS_FOR_ONE = 3


cdef uint32_t end_of_piece(Text text, uint32_t start) noexcept nogil:
    cdef uint32_t limit = start + PIECE_LENGTH, end = limit
    if text.length <= limit:
        return text.length
    while end > start and text_at(text, end - 1) > c' ':
        end -= 1
    if end > start:
        return end
    # Failing that, between two letters that are neither marks nor Greek.
    end = limit
    while end > start and max(text_at(text, end - 1), text_at(text, end)) >= 0x300:
        end -= 1
    return end if end > start else limit - is_trail_surrogate(text_at(text, limit))


cdef Value convert_case_in_locale(Isolate* vm, String* flat, Value locales, bint to_upper) except NULL nogil:
    cdef char[LOCALE_SIZE] language
    cdef Array* tags = canonical_locale_list(vm, locales) if locales != UNDEFINED else NULL
    spell(tags.items[0] if tags != NULL and tags.count else <Value>context_locale(vm), language)
    if language[2] not in (0, c'-'):
        return UNDEFINED
    language[2] = 0
    if not strstr("az el lt tr", language):
        return UNDEFINED
    require_icu(vm)
    cdef size_t most = min(flat.length, <uint32_t>PIECE_LENGTH)
    cdef uint16_t* source = <uint16_t*>allocate_string(vm, most * (1 + MOST_UNITS_FOR_ONE) + 2, True).data
    cdef uint16_t* converted = source + most
    cdef uint32_t start = 0, end
    cdef int status = U_ZERO_ERROR
    cdef int32_t length
    cdef StringBuilder builder
    start_string(&builder, vm)
    while start < flat.length:
        end = end_of_piece(text_of(flat), start)
        poll_isolate(vm, end - start)
        text_copy(source, True, text_slice(text_of(flat), start, end))
        length = (u_strToUpper if to_upper else u_strToLower)(
            converted, most * MOST_UNITS_FOR_ONE, source, end - start, language, &status
        )
        check_icu(vm, status)
        append_text(&builder, Text(converted, length, True))
        start = end
    return <Value>finish_string(&builder)
