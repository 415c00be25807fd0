"""Calls a replacer function, or expands a template: https://tc39.es/ecma262/#sec-getsubstitution"""

from libc.stdint cimport int32_t, uint16_t, uint32_t

from jsengine.base.number_text cimport NOT_A_DIGIT, digit_value
from jsengine.base.text cimport Text, text_at, text_slice
from jsengine.base.text_search cimport NOT_FOUND, poll_text, text_find_unit
from jsengine.builtins.text.regexp_exec cimport capture_value
from jsengine.builtins.text.string_support cimport append_part, to_flat_string
from jsengine.heap.core_cells_gen cimport Key, Object, String, Value, Vector
from jsengine.heap.value cimport UNDEFINED, from_int
from jsengine.objects.atoms cimport text_key
from jsengine.objects.isolate cimport Isolate, poll_isolate
from jsengine.objects.object cimport is_callable
from jsengine.objects.string cimport concatenate, substring, text_of
from jsengine.objects.string_builder cimport StringBuilder, append_string, append_unit, finish_string, start_string
from jsengine.objects.vector cimport copy_values, new_checked_vector
from jsengine.regexp.program cimport UNSET_REGISTER
from jsengine.runtime.operations.calls cimport call_function
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.properties cimport get_property

cdef enum:
    # A replacer gets the position, the subject and perhaps the groups after the captures.
    EXTRA_ARGUMENTS = 3
    LOCAL_ARGUMENTS = 16
    # From this length on a subject with one match is not copied: the result is a rope of its slices.
    SHORTEST_SHARED_SUBJECT = 256


cdef int prepare_replacer(Isolate* vm, Value replacement, Replacer* replacer) except -1 nogil:
    replacer[0] = Replacer(replacement, NULL, False)
    if not is_callable(replacement):
        replacer.function = NULL
        replacer.template = to_flat_string(vm, replacement)
        replacer.is_literal = text_find_unit(&vm.heap.limits, text_of(replacer.template), c'$', 0) == NOT_FOUND
    return 0


cdef inline Value capture_of(Isolate* vm, FoundMatch* match, size_t index) noexcept nogil:
    return match.values[index] if match.bounds == NULL else capture_value(vm, match.subject, match.bounds + 2 * index)


cdef String* call_replacer(Isolate* vm, Value function, FoundMatch* match) except NULL nogil:
    cdef Value[LOCAL_ARGUMENTS] local
    cdef Value* values = local
    cdef Vector* spilled = NULL
    cdef size_t count = match.capture_count
    cdef size_t index
    if count + EXTRA_ARGUMENTS > LOCAL_ARGUMENTS:
        spilled = new_checked_vector(vm, count + EXTRA_ARGUMENTS, UNDEFINED)
        values = spilled.items
    for index in range(count):
        values[index] = capture_of(vm, match, index)
    values[count] = from_int(match.position)
    values[count + 1] = <Value>match.subject
    values[count + 2] = match.groups
    if spilled != NULL:
        copy_values(vm, spilled, values, values, spilled.capacity)
    return to_flat_string(vm, call_function(vm, function, UNDEFINED, values, count + 2 + (match.groups != UNDEFINED)))


cdef int append_capture(StringBuilder* builder, FoundMatch* match, size_t index) except -1 nogil:
    cdef const int32_t* bounds = match.bounds + 2 * index
    if match.bounds == NULL:
        if match.values[index] != UNDEFINED:
            append_string(builder, <String*>match.values[index])
    elif bounds[0] != UNSET_REGISTER:
        append_part(builder, match.subject, bounds[0], bounds[1])
    return 0


cdef int expand_numbered(StringBuilder* builder, Text reference, FoundMatch* match) except -1 nogil:
    cdef size_t index = digit_value(text_at(reference, 0))
    cdef uint32_t second = digit_value(text_at(reference, 1)) if reference.length > 1 else <uint32_t>NOT_A_DIGIT
    cdef int length = 1
    if second < 10 and index * 10 + second < match.capture_count:
        index = index * 10 + second
        length = 2
    if not 0 < index < match.capture_count:
        return 0
    append_capture(builder, match, index)
    return length


cdef int expand_named(StringBuilder* builder, Text reference, int32_t end, FoundMatch* match) except -1 nogil:
    cdef Key name = text_key(builder.vm, text_slice(reference, 1, end))
    cdef Value capture = get_property(builder.vm, <Object*>match.groups, name)
    if capture != UNDEFINED:
        append_string(builder, to_string(builder.vm, capture))
    return end + 1


cdef int expand_reference(StringBuilder* builder, Text reference, FoundMatch* match) except -1 nogil:
    """Expands what follows a `$` and returns its length; zero if the `$` stands for itself."""
    cdef String* subject = match.subject
    cdef uint16_t unit = text_at(reference, 0)
    cdef int32_t end
    if unit == c'$':
        append_unit(builder, c'$')
    elif unit == c'&':
        append_capture(builder, match, 0)
    elif unit == c'`':
        append_part(builder, subject, 0, match.position)
    elif unit == c"'":
        append_part(builder, subject, min(match.position + match.length, subject.length), subject.length)
    elif c'0' <= unit <= c'9':
        return expand_numbered(builder, reference, match)
    elif unit == c'<' and match.groups != UNDEFINED:
        end = text_find_unit(&builder.vm.heap.limits, reference, c'>', 0)
        poll_text(&builder.vm.heap.limits, reference.length)
        return 0 if end < 0 else expand_named(builder, reference, end, match)
    else:
        return 0
    return 1


cdef int expand_template(StringBuilder* builder, String* template, FoundMatch* match) except -1 nogil:
    cdef Text text = text_of(template)
    cdef uint32_t index = 0
    cdef uint16_t unit
    cdef int length
    poll_isolate(builder.vm, text.length)
    while index < text.length:
        unit = text_at(text, index)
        index += 1
        length = 0
        if unit == c'$' and index < text.length:
            length = expand_reference(builder, text_slice(text, index, text.length), match)
        if length == 0:
            append_unit(builder, unit)
        index += length
    return 0


cdef int append_replacement(
    StringBuilder* builder, Replacer* replacer, FoundMatch* match, uint32_t copied
) except -1 nogil:
    append_part(builder, match.subject, copied, match.position)
    cdef String* replacement = replacer.template
    if replacer.function != NULL:
        replacement = call_replacer(builder.vm, replacer.function, match)
    elif not replacer.is_literal:
        return expand_template(builder, replacer.template, match)
    append_part(builder, replacement, 0, replacement.length)
    return poll_isolate(builder.vm, 1)


cdef String* finish_replacing(StringBuilder* builder, String* subject, uint32_t copied) except NULL nogil:
    append_part(builder, subject, copied, subject.length)
    return finish_string(builder)


cdef String* replace_one_match(Isolate* vm, Replacer* replacer, FoundMatch* match) except NULL nogil:
    cdef String* subject = match.subject
    cdef uint32_t end = match.position + match.length
    cdef StringBuilder builder
    start_string(&builder, vm)
    if subject.length < SHORTEST_SHARED_SUBJECT:
        append_replacement(&builder, replacer, match, 0)
        return finish_replacing(&builder, subject, end)
    append_replacement(&builder, replacer, match, match.position)
    cdef String* head = concatenate(vm, substring(vm, subject, 0, match.position), finish_string(&builder))
    return concatenate(vm, head, substring(vm, subject, end, subject.length))
