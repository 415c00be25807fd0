"""https://tc39.es/ecma402/#listformat-objects

ICU is asked only what stands around and between the items of a list of at most four, whose second separator serves for
the middle of any longer one. The list is put together here, where the limits hold. The service's `derived` remembers
the answers, except where "and" may depend on the word that follows, as in Spanish and Hebrew.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t
from libc.string cimport strchr, strncmp

from jsengine.base.icu cimport Address, U_ZERO_ERROR
from jsengine.base.icu_gen cimport (
    ulistfmt_close, ulistfmt_closeResult, ulistfmt_formatStringsToResult, ulistfmt_openForType, ulistfmt_openResult,
    ulistfmt_resultAsValue,
)
from jsengine.base.language_tags cimport LOCALE_SIZE
from jsengine.base.text cimport Text, ascii_text, text_at, text_copy, text_slice
from jsengine.builtins.define cimport define_method
from jsengine.builtins.indexed.array_copiers cimport append_elements
from jsengine.builtins.intl.instances cimport construct_service, define_service, describe_service, this_service
from jsengine.builtins.intl.negotiation cimport choose_locale, read_locale_matcher, resolve_plain_locale
from jsengine.builtins.intl.parts cimport MOST_SPANS, Parts, formatted_string, mark_fields, push_part, start_parts
from jsengine.builtins.intl.service cimport handle_of, keep_handle, obtain_service, recalled_by, remember_in
from jsengine.builtins.intl.words cimport read_word, require_options, spell, word_index
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value, Vector
from jsengine.heap.intl_cells_gen cimport IntlService, KIND_LIST_FORMAT
from jsengine.heap.value cimport UNDEFINED, is_string
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.intrinsics_gen cimport INTL_LIST_FORMAT_CONSTRUCTOR, INTL_LIST_FORMAT_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_conjunction, NAME_element, NAME_literal, NAME_long, NAME_style, NAME_type
from jsengine.objects.string cimport flatten, substring, text_of
from jsengine.objects.string_builder cimport StringBuilder, append_string, finish_string, start_string
from jsengine.objects.vector cimport new_vector
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.iteration cimport Iteration, close_iteration, open_iteration, step_iteration

cdef enum:
    FORMATTER
    RESULT

cdef enum:
    FORMATTER_BYTES = 1024
    # Of the last item, which is enough to choose the word before it.
    SAMPLE_LENGTH = 4

cdef struct ListSettings:
    Value locale
    Value type
    Value style
    Value icu_locale

# In the orders of UListFormatterType and UListFormatterWidth.
cdef const char* TYPES = "conjunction disjunction unit"
cdef const char* STYLES = "long short narrow"


cdef int resolve_list_settings(Isolate* vm, void* asked) except -1 nogil:
    resolve_plain_locale(vm, &(<ListSettings*>asked).locale, &(<ListSettings*>asked).icu_locale)
    return 0


cdef IntlService* list_service(Isolate* vm, Value locale, Value type, Value style) except NULL nogil:
    cdef ListSettings settings = ListSettings(locale, type, style, UNDEFINED)
    return obtain_service(vm, KIND_LIST_FORMAT, &settings, sizeof(settings), resolve_list_settings)


cdef IntlService* make_list_service(Isolate* vm, Value locales, Value options, Value detail) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.ListFormat
    cdef Value locale = choose_locale(vm, locales)
    read_locale_matcher(vm, require_options(vm, options))
    cdef Value type = read_word(vm, options, NAME_type, TYPES, NAME_conjunction)
    return list_service(vm, locale, type, read_word(vm, options, NAME_style, STYLES, NAME_long))


cdef int open_formatter(Isolate* vm, IntlService* service) except -1 nogil:
    cdef ListSettings* settings = <ListSettings*>service.settings
    cdef char[LOCALE_SIZE] locale
    cdef int status = U_ZERO_ERROR, type = word_index(settings.type, TYPES), width = word_index(settings.style, STYLES)
    cdef void* formatter = ulistfmt_openForType(spell(settings.icu_locale, locale), type, width, &status)
    keep_handle(vm, service, FORMATTER, formatter, &status, ulistfmt_close, FORMATTER_BYTES)
    keep_handle(vm, service, RESULT, ulistfmt_openResult(&status), &status, ulistfmt_closeResult, FORMATTER_BYTES)
    return 0


cdef Vector* read_literals(Isolate* vm, IntlService* service, int count, Text last) except NULL nogil:
    """What stands before each item, and after the last."""
    cdef uint16_t[SAMPLE_LENGTH] sample
    cdef uint16_t other = c'x'
    cdef Address[MOST_SPANS] items
    cdef int32_t[MOST_SPANS] lengths
    cdef int status = U_ZERO_ERROR, index, start = 0, end
    cdef Parts parts
    if handle_of(service, RESULT) == NULL:
        open_formatter(vm, service)
    for index in range(count):
        items[index], lengths[index] = &other, 1
    if last.length:
        items[count - 1], lengths[count - 1] = &sample[0], min(last.length, <uint32_t>SAMPLE_LENGTH)
        text_copy(sample, True, text_slice(last, 0, lengths[count - 1]))
    cdef void* result = handle_of(service, RESULT)
    ulistfmt_formatStringsToResult(
        handle_of(service, FORMATTER), <const uint16_t**>&items[0], lengths, count, result, &status
    )
    cdef void* formatted = ulistfmt_resultAsValue(result, &status)
    start_parts(vm, &parts, formatted_string(vm, formatted, &status))
    mark_fields(vm, &parts, formatted, 0)
    cdef Vector* literals = new_vector(vm, count + 1, UNDEFINED)
    for index in range(count + 1):
        end = max(parts.spans[index].start, start) if index < count else parts.text.length
        store(vm, literals, &literals.items[index], substring(vm, parts.text, start, end))
        start = parts.spans[min(index, count - 1)].end
    return literals


cdef Vector* literals_for(Isolate* vm, IntlService* service, Array* items) except NULL nogil:
    cdef int count = min(items.count, <uint32_t>MOST_SPANS)
    cdef const char* locale = <const char*>(<String*>(<ListSettings*>service.settings).locale).data
    cdef Text last = text_of(<String*>items.items[items.count - 1])
    cdef uint16_t initial = text_at(last, 0) if last.length else 0
    if strncmp(locale, "he", 2) == 0 or (strncmp(locale, "es", 2) == 0 and strchr("hHiIoO18", min(initial, 0x7F))):
        return read_literals(vm, service, count, last)
    if recalled_by(service, count) == NULL:
        remember_in(vm, service, count, MOST_SPANS + 1, read_literals(vm, service, count, ascii_text("")))
    return <Vector*>recalled_by(service, count)


cdef inline String* literal_before(Vector* literals, uint32_t index, uint32_t count) noexcept nogil:
    if count > MOST_SPANS and index > 1:
        index = MOST_SPANS - min(count - index, <uint32_t>2)
    return <String*>literals.items[index]


cdef String* join_list(Isolate* vm, IntlService* service, Array* items) except NULL nogil:
    cdef StringBuilder builder
    cdef uint32_t index
    if items.count == 0:
        return EMPTY_STRING
    cdef Vector* literals = literals_for(vm, service, items)
    start_string(&builder, vm)
    for index in range(items.count):
        poll_isolate(vm, 1)
        append_string(&builder, literal_before(literals, index, items.count))
        append_string(&builder, <String*>items.items[index])
    append_string(&builder, literal_before(literals, items.count, items.count))
    return finish_string(&builder)


cdef Array* list_parts(Isolate* vm, IntlService* service, Array* items, Array* replacements) except NULL nogil:
    # https://tc39.es/ecma402/#sec-createpartsfromlist
    cdef Array* parts = new_array(vm)
    cdef uint32_t index
    cdef String* literal
    if items.count == 0:
        return parts
    cdef Vector* literals = literals_for(vm, service, items)
    for index in range(items.count + 1):
        literal = literal_before(literals, index, items.count)
        if literal.length:
            push_part(vm, parts, <Value>NAME_literal, <Value>literal)
        if index < items.count and replacements == NULL:
            push_part(vm, parts, <Value>NAME_element, items.items[index])
        elif index < items.count:
            append_elements(vm, parts, <Object*>replacements.items[index], 0, (<Array*>replacements.items[index]).count)
    return parts


cdef Array* string_list(Isolate* vm, Value iterable) except NULL nogil:
    # https://tc39.es/ecma402/#sec-createstringlistfromiterable
    cdef Array* items = new_array(vm)
    cdef Iteration iteration
    cdef Value item
    if iterable == UNDEFINED:
        return items
    open_iteration(vm, iterable, &iteration)
    try:
        while step_iteration(vm, &iteration, &item):
            if not is_string(item):
                throw_type_error(vm, "Iterable yielded %v which is not a string", item)
            array_push(vm, items, <Value>flatten(vm, <String*>item))
    finally:
        close_iteration(vm, &iteration)
    return items


cdef Value list_format_constructor(Isolate* vm, Arguments* args) except NULL nogil:
    return construct_service(vm, args, KIND_LIST_FORMAT, INTL_LIST_FORMAT_PROTOTYPE, make_list_service)


cdef Value resolved_options(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.ListFormat.prototype.resolvedoptions
    return <Value>describe_service(vm, this_service(vm, args, KIND_LIST_FORMAT), "locale type style")


cdef Value format_list(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.ListFormat.prototype.format
    cdef IntlService* service = this_service(vm, args, KIND_LIST_FORMAT)
    return <Value>join_list(vm, service, string_list(vm, argument(args, 0)))


cdef Value format_to_parts(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma402/#sec-Intl.ListFormat.prototype.formatToParts
    cdef IntlService* service = this_service(vm, args, KIND_LIST_FORMAT)
    return <Value>list_parts(vm, service, string_list(vm, argument(args, 0)), NULL)


cdef void install_list_format(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_service(
        vm, INTL_LIST_FORMAT_CONSTRUCTOR, "ListFormat", list_format_constructor, resolved_options
    )
    define_method(vm, prototype, "format", format_list, 1)
    define_method(vm, prototype, "formatToParts", format_to_parts, 1)
