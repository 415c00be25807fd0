"""Replacing by a regular expression: https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.replace%

The specification finds all matches before it calls a replacer. For an untouched RegExp the two are interleaved, which
a script can tell only by the legacy statics: they describe the match being replaced.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.platform cimport keep_alive
from jsengine.builtins.text.regexp_exec cimport (
    find_match, index_after_match, is_untouched_regexp, last_index_of, match_at_last_index, named_captures, regexp_exec,
    scan_flag_letters, step_past_match, this_regexp_like,
)
from jsengine.builtins.text.string_support cimport string_argument, to_string_position
from jsengine.builtins.text.substitution cimport (
    FoundMatch, Replacer, append_replacement, finish_replacing, prepare_replacer, replace_one_match,
)
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value
from jsengine.heap.text_cells_gen cimport RegExpData, RegExpObject, RegExpState
from jsengine.heap.value cimport NULL_VALUE, UNDEFINED, from_int
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.isolate cimport Arguments, Isolate, argument, poll_isolate
from jsengine.objects.names_gen cimport NAME_flags, NAME_groups, NAME_index, NAME_lastIndex
from jsengine.objects.string_builder cimport StringBuilder, start_string
from jsengine.regexp.flags cimport REGEXP_GLOBAL, REGEXP_STICKY
from jsengine.regexp.program cimport RegExpProgram
from jsengine.runtime.language.regexp_object cimport program_of
from jsengine.runtime.operations.conversions cimport to_object, to_string
from jsengine.runtime.operations.properties cimport get_index, get_property, length_of_array_like, set_property


cdef inline FoundMatch latest_match(Isolate* vm, RegExpData* data, String* subject, Replacer* replacer) noexcept nogil:
    cdef RegExpProgram* program = <RegExpProgram*>data.program.data
    cdef int32_t* bounds = program.registers
    cdef Value groups = UNDEFINED
    if data.names != NULL and not replacer.is_literal:
        groups = named_captures(vm, data, subject)
    return FoundMatch(subject, bounds[0], bounds[1] - bounds[0], program.group_count, bounds, NULL, groups)


cdef String* replace_untouched(
    Isolate* vm, RegExpObject* regexp, String* subject, Replacer* replacer
) except NULL nogil:
    cdef RegExpData* data = regexp.data
    cdef FoundMatch match
    cdef String* result = subject
    if data.flags & REGEXP_GLOBAL:
        last_index_of(regexp)[0] = from_int(0)
        result = replace_every_match(vm, regexp.home, data, subject, replacer)
    elif match_at_last_index(vm, regexp, subject):
        match = latest_match(vm, data, subject, replacer)
        result = replace_one_match(vm, replacer, &match)
    keep_alive(data)
    return result


cdef String* replace_every_match(
    Isolate* vm, RegExpState* state, RegExpData* data, String* subject, Replacer* replacer
) except NULL nogil:
    cdef RegExpProgram* program = program_of(vm, data)
    cdef bint is_sticky = data.flags & REGEXP_STICKY
    if not find_match(vm, state, program, subject, 0, is_sticky):
        return subject
    cdef uint32_t copied = 0
    cdef int64_t index
    cdef FoundMatch match
    cdef StringBuilder builder
    start_string(&builder, vm)
    while True:
        match = latest_match(vm, data, subject, replacer)
        index = index_after_match(subject, match.bounds, data.flags)
        append_replacement(&builder, replacer, &match, copied)
        copied = match.position + match.length
        if not find_match(vm, state, program, subject, index, is_sticky):
            return finish_replacing(&builder, subject, copied)


cdef Array* collect_results(Isolate* vm, Object* regexp, String* subject) except NULL nogil:
    cdef int flags = scan_flag_letters(to_string(vm, get_property(vm, regexp, NAME_flags)))
    if flags & REGEXP_GLOBAL:
        set_property(vm, regexp, NAME_lastIndex, from_int(0))
    cdef Array* results = new_array(vm)
    cdef Value result = regexp_exec(vm, regexp, subject)
    while result != NULL_VALUE:
        array_push(vm, results, result)
        if not flags & REGEXP_GLOBAL:
            break
        step_past_match(vm, regexp, result, subject, flags)
        result = regexp_exec(vm, regexp, subject)
    return results


cdef FoundMatch* read_result(Isolate* vm, Object* result, String* subject, FoundMatch* match) except NULL nogil:
    cdef int64_t count = length_of_array_like(vm, result)
    cdef String* matched = to_string(vm, get_index(vm, result, 0))
    cdef uint32_t position = to_string_position(vm, get_property(vm, result, NAME_index), subject, 0)
    cdef Array* captures = new_array(vm)
    cdef Value capture
    cdef int64_t index
    array_push(vm, captures, <Value>matched)
    for index in range(1, count):
        poll_isolate(vm, 1)
        capture = get_index(vm, result, index)
        array_push(vm, captures, capture if capture == UNDEFINED else <Value>to_string(vm, capture))
    cdef Value groups = get_property(vm, result, NAME_groups)
    match[0] = FoundMatch(subject, position, matched.length, captures.count, NULL, captures.items, groups)
    return match


cdef String* replace_by_exec(Isolate* vm, Object* regexp, String* subject, Replacer* replacer) except NULL nogil:
    cdef Array* results = collect_results(vm, regexp, subject)
    cdef uint32_t copied = 0
    cdef uint32_t index
    cdef FoundMatch match
    cdef StringBuilder builder, discarded
    start_string(&builder, vm)
    for index in range(results.count):
        read_result(vm, <Object*>results.items[index], subject, &match)
        if replacer.template != NULL and match.groups != UNDEFINED:
            match.groups = <Value>to_object(vm, match.groups)
        if match.position >= copied:
            append_replacement(&builder, replacer, &match, copied)
            copied = match.position + match.length
        else:
            start_string(&discarded, vm)
            append_replacement(&discarded, replacer, &match, match.position)
    return finish_replacing(&builder, subject, min(copied, subject.length))


cdef Value regexp_replace(Isolate* vm, Arguments* args) except NULL nogil:
    cdef Object* regexp = this_regexp_like(vm, args)
    cdef String* subject = string_argument(vm, args, 0)
    cdef Replacer replacer
    prepare_replacer(vm, argument(args, 1), &replacer)
    if is_untouched_regexp(vm, args.this):
        return <Value>replace_untouched(vm, <RegExpObject*>regexp, subject, &replacer)
    return <Value>replace_by_exec(vm, regexp, subject, &replacer)
