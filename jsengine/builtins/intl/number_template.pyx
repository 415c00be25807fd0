"""A service's `derived` is its template, or false if it can have none."""

from libc.math cimport fabs, signbit
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memchr

from jsengine.base.icu cimport U_ZERO_ERROR
from jsengine.base.number_text cimport exact_power_of_ten, format_rounded
from jsengine.base.platform cimport unlikely
from jsengine.builtins.intl.number_format cimport Quantity, UNUM_INTEGER_FIELD, format_quantity
from jsengine.builtins.intl.number_options cimport NumberSettings
from jsengine.builtins.intl.parts cimport (
    Parts, Span, UFIELD_CATEGORY_NUMBER, append_piece, formatted_string, mark_fields, start_parts,
)
from jsengine.builtins.intl.words cimport is_word
from jsengine.heap.core_cells_gen cimport Value, Vector
from jsengine.heap.intl_cells_gen cimport IntlService
from jsengine.heap.value cimport FALSE, UNDEFINED, as_int, from_int
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.names_gen cimport NAME_auto, NAME_halfExpand, NAME_name, NAME_percent, NAME_standard
from jsengine.objects.string cimport substring
from jsengine.objects.string_builder cimport StringBuilder, append_unit, finish_string, start_string
from jsengine.objects.vector cimport copy_values, new_vector

cdef enum:
    PROBE = 1234567890
    # Digits that are certain to be grouped, if any are.
    LONGEST_UNGROUPED = 6
    DIGITS_SIZE = 160
    UNUM_FRACTION_FIELD = 1
    UNUM_DECIMAL_SEPARATOR_FIELD = 2
    UNUM_GROUPING_SEPARATOR_FIELD = 6

# The items of a Vector. The affixes are for positive numbers, and then for negative ones.
cdef struct NumberTemplate:
    Value[2] prefixes
    Value[2] suffixes
    Value point
    Value separator
    # The digits in the last group, in each of the others, and in the shortest number that has groups.
    Value last_group
    Value other_groups
    Value fewest_grouped


cdef bint suits_template(NumberSettings* settings) noexcept nogil:
    """Whether what stands around the digits is the same for all numbers of one sign, and rounding is plain."""
    return (
        settings.unit == settings.minimum_significant_digits == UNDEFINED
        and settings.notation == <Value>NAME_standard
        and settings.rounding_mode == <Value>NAME_halfExpand
        and settings.minimum_integer_digits == settings.rounding_increment == from_int(1)
        and settings.sign_display == settings.trailing_zero_display == <Value>NAME_auto
        and settings.currency_display != <Value>NAME_name
        and is_word(settings.numbering_system, "latn")
    )


cdef int probe(Isolate* vm, IntlService* service, double shown, Parts* parts) except -1 nogil:
    cdef int status = U_ZERO_ERROR
    cdef bint is_percent = (<NumberSettings*>service.settings).style == <Value>NAME_percent
    cdef void* formatted = format_quantity(vm, service, Quantity(shown / 100 if is_percent else shown, NULL))
    start_parts(vm, parts, formatted_string(vm, formatted, &status))
    return mark_fields(vm, parts, formatted, UFIELD_CATEGORY_NUMBER)


cdef Span find_field(Parts* parts, int field, int32_t end) noexcept nogil:
    """The last one before `end`, which is empty if there is none."""
    while end and parts.fields.data[end - 1] != field + 1:
        end -= 1
    cdef Span span = Span(end, end)
    while span.start and parts.fields.data[span.start - 1] == field + 1:
        span.start -= 1
    return span


cdef inline Value piece_of(Isolate* vm, Parts* parts, Span span) noexcept nogil:
    return <Value>substring(vm, parts.text, span.start, span.end)


cdef void learn_affixes(Isolate* vm, NumberTemplate* template, Parts* parts, bint is_negative) noexcept nogil:
    cdef int32_t length = parts.text.length
    cdef int32_t end = find_field(parts, UNUM_INTEGER_FIELD, length).end
    end = max(end, find_field(parts, UNUM_FRACTION_FIELD, length).end)
    cdef int32_t start = <uint8_t*>memchr(parts.fields.data, UNUM_INTEGER_FIELD + 1, length) - &parts.fields.data[0]
    template.prefixes[is_negative] = piece_of(vm, parts, Span(0, start))
    template.suffixes[is_negative] = piece_of(vm, parts, Span(end, length))


cdef Value learn_template(Isolate* vm, IntlService* service) except NULL nogil:
    cdef NumberTemplate template
    cdef Parts parts
    cdef int digits
    probe(vm, service, -PROBE - 0.5, &parts)
    learn_affixes(vm, &template, &parts, True)
    probe(vm, service, PROBE + 0.5, &parts)
    learn_affixes(vm, &template, &parts, False)
    cdef Span last = find_field(&parts, UNUM_INTEGER_FIELD, parts.text.length)
    cdef Span other = find_field(&parts, UNUM_INTEGER_FIELD, last.start)
    template.last_group, template.other_groups = from_int(last.end - last.start), from_int(other.end - other.start)
    template.separator = piece_of(vm, &parts, find_field(&parts, UNUM_GROUPING_SEPARATOR_FIELD, last.start))
    template.point = piece_of(vm, &parts, find_field(&parts, UNUM_DECIMAL_SEPARATOR_FIELD, parts.text.length))
    template.fewest_grouped = from_int(DIGITS_SIZE)
    for digits in range(last.end - last.start + 1, LONGEST_UNGROUPED + 1):
        probe(vm, service, exact_power_of_ten(digits - 1), &parts)
        if find_field(&parts, UNUM_GROUPING_SEPARATOR_FIELD, parts.text.length).end:
            template.fewest_grouped = from_int(digits)
            break
    cdef Vector* kept = new_vector(vm, sizeof(template) // sizeof(Value), UNDEFINED)
    copy_values(vm, kept, kept.items, <Value*>&template, kept.capacity)
    return <Value>kept


cdef Value format_by_number_template(Isolate* vm, IntlService* service, double number) except NULL nogil:
    cdef NumberSettings* settings = <NumberSettings*>service.settings
    if unlikely(service.derived == NULL):
        store(vm, service, &service.derived, learn_template(vm, service) if suits_template(settings) else FALSE)
    if service.derived == FALSE or not fabs(number) < 1e21:
        return UNDEFINED
    cdef NumberTemplate* template = <NumberTemplate*>(<Vector*>service.derived).items
    cdef char[DIGITS_SIZE] digits
    cdef StringBuilder builder
    cdef int index, beyond_last_group, whole = 0, length = format_rounded(
        fabs(number), 2 if settings.style == <Value>NAME_percent else 0, as_int(settings.minimum_fraction_digits),
        as_int(settings.maximum_fraction_digits), digits,
    )
    while whole < length and digits[whole] != c'.':
        whole += 1
    start_string(&builder, vm)
    append_piece(&builder, template.prefixes[signbit(number) != 0])
    for index in range(length):
        beyond_last_group = whole - index - as_int(template.last_group)
        if index and beyond_last_group >= 0 and whole >= as_int(template.fewest_grouped):
            if beyond_last_group % as_int(template.other_groups) == 0:
                append_piece(&builder, template.separator)
        if index == whole:
            append_piece(&builder, template.point)
        else:
            append_unit(&builder, digits[index])
    append_piece(&builder, template.suffixes[signbit(number) != 0])
    return <Value>finish_string(&builder)
