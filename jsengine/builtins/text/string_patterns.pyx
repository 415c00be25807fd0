"""match, matchAll, replace, replaceAll, search and split. Each hands over to its pattern's method if there is one."""

from libc.stdint cimport int32_t, uint32_t, uint8_t

from jsengine.base.text cimport Text, text_at, text_slice
from jsengine.base.text_search cimport poll_text
from jsengine.builtins.define cimport define_method
from jsengine.builtins.text.regexp_constructor cimport to_regexp_data
from jsengine.builtins.text.regexp_exec cimport is_regexp, is_untouched_regexp, scan_flag_letters
from jsengine.builtins.text.regexp_iterator cimport regexp_match_all
from jsengine.builtins.text.regexp_replace cimport regexp_replace
from jsengine.builtins.text.regexp_symbols cimport regexp_match, regexp_search, regexp_split
from jsengine.builtins.text.string_support cimport (
    find_part, string_argument, this_coercible, this_string, to_split_limit,
)
from jsengine.builtins.text.substitution cimport (
    FoundMatch, Replacer, append_replacement, finish_replacing, prepare_replacer, replace_one_match,
)
from jsengine.heap.core_cells_gen cimport Array, Key, NativeFunction, Object, String, Value
from jsengine.heap.text_cells_gen cimport RegExpObject
from jsengine.heap.value cimport HOLE, UNDEFINED, is_nullish, is_object
from jsengine.objects.array cimport array_push, new_array, new_array_with_capacity
from jsengine.objects.atoms cimport LATIN1_STRINGS
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, poll_isolate
from jsengine.objects.names_gen cimport (
    NAME_flags, SYMBOL_match, SYMBOL_matchAll, SYMBOL_replace, SYMBOL_search, SYMBOL_split,
)
from jsengine.objects.object cimport ELEMENTS_OTHERS
from jsengine.objects.string cimport substring, text_of, unit_string
from jsengine.objects.string_builder cimport StringBuilder, start_string
from jsengine.regexp.flags cimport REGEXP_GLOBAL
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.language.regexp_object cimport new_regexp
from jsengine.runtime.operations.calls cimport call_function, invoke_method
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.properties cimport get_method, get_property


cdef Value delegate(Isolate* vm, Arguments* args, Key symbol, Entry builtin, size_t count) except NULL nogil:
    """The result of the pattern's own method, which takes `count` arguments; or the hole if it has none."""
    cdef Value[2] values = [this_coercible(vm, args), argument(args, 1)]
    cdef Value pattern = argument(args, 0)
    if not is_object(pattern):
        return HOLE
    cdef Arguments forwarded = Arguments(args.callee, pattern, UNDEFINED, &values[0], count)
    if is_untouched_regexp(vm, pattern):
        return builtin(vm, &forwarded)
    cdef Value method = get_method(vm, pattern, symbol)
    return HOLE if method == UNDEFINED else call_function(vm, method, pattern, values, count)


cdef int require_global_pattern(Isolate* vm, Arguments* args) except -1 nogil:
    this_coercible(vm, args)
    cdef Value pattern = argument(args, 0)
    cdef Value flags
    if not is_regexp(vm, pattern):
        return 0
    flags = get_property(vm, <Object*>pattern, NAME_flags)
    if is_nullish(flags) or not scan_flag_letters(to_string(vm, flags)) & REGEXP_GLOBAL:
        throw_type_error(
            vm, "String.prototype.%k called with a non-global RegExp argument", (<NativeFunction*>args.callee).name
        )
    return 0


cdef Value apply_as_regexp(Isolate* vm, Arguments* args, Key symbol, Entry builtin, Value flags) except NULL nogil:
    cdef Value result = delegate(vm, args, symbol, builtin, 1)
    if result != HOLE:
        return result
    cdef Value subject = <Value>this_string(vm, args)
    cdef RegExpObject* regexp = new_regexp(vm, to_regexp_data(vm, argument(args, 0), flags))
    return invoke_method(vm, <Value>regexp, symbol, &subject, 1)


cdef Value string_match(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.match
    return apply_as_regexp(vm, args, SYMBOL_match, regexp_match, UNDEFINED)


cdef Value string_match_all(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.matchall
    require_global_pattern(vm, args)
    return apply_as_regexp(vm, args, SYMBOL_matchAll, regexp_match_all, <Value>unit_string(vm, c'g'))


cdef Value string_search(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.search
    return apply_as_regexp(vm, args, SYMBOL_search, regexp_search, UNDEFINED)


cdef Value replace_part(Isolate* vm, Arguments* args, bint replaces_all) except NULL nogil:
    cdef Value result = delegate(vm, args, SYMBOL_replace, regexp_replace, 2)
    if result != HOLE:
        return result
    cdef String* subject = this_string(vm, args)
    cdef String* part = string_argument(vm, args, 0)
    cdef Replacer replacer
    prepare_replacer(vm, argument(args, 1), &replacer)
    cdef int32_t position = find_part(vm, subject, part, 0)
    if position < 0:
        return <Value>subject
    cdef FoundMatch match = FoundMatch(subject, position, part.length, 1, NULL, <Value*>&part, UNDEFINED)
    if not replaces_all:
        return <Value>replace_one_match(vm, &replacer, &match)
    cdef uint32_t copied = 0
    cdef StringBuilder builder
    start_string(&builder, vm)
    while position >= 0:
        match.position = position
        append_replacement(&builder, &replacer, &match, copied)
        copied = position + part.length
        position = find_part(vm, subject, part, copied + (part.length == 0)) if copied < subject.length else -1
    return <Value>finish_replacing(&builder, subject, copied)


cdef Value string_replace(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.replace
    return replace_part(vm, args, False)


cdef Value string_replace_all(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.replaceall
    require_global_pattern(vm, args)
    return replace_part(vm, args, True)


cdef Array* split_into_units(Isolate* vm, Text text) except NULL nogil:
    cdef Array* units = new_array_with_capacity(vm, text.length)
    cdef uint32_t index
    if not text.wide:
        # These strings are permanent, and so need no barrier.
        for index in range(text.length):
            units.items[index] = <Value>LATIN1_STRINGS[(<const uint8_t*>text.data)[index]]
        units.count = units.length = text.length
        units.flags |= ELEMENTS_OTHERS
        poll_text(&vm.heap.limits, text.length)
        return units
    for index in range(text.length):
        poll_isolate(vm, 1)
        array_push(vm, units, <Value>unit_string(vm, text_at(text, index)))
    return units


cdef Value string_split(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-string.prototype.split
    cdef Value result = delegate(vm, args, SYMBOL_split, regexp_split, 2)
    if result != HOLE:
        return result
    cdef String* subject = this_string(vm, args)
    cdef uint32_t limit = to_split_limit(vm, argument(args, 1))
    cdef String* separator = string_argument(vm, args, 0)
    if separator.length == 0:
        return <Value>split_into_units(vm, text_slice(text_of(subject), 0, min(limit, subject.length)))
    cdef Array* parts = new_array(vm)
    cdef uint32_t start = 0
    cdef int32_t end = 0
    while parts.count < limit and end >= 0:
        poll_isolate(vm, 1)
        end = -1 if argument(args, 0) == UNDEFINED else find_part(vm, subject, separator, start)
        array_push(vm, parts, <Value>substring(vm, subject, start, subject.length if end < 0 else <uint32_t>end))
        start = end + separator.length
    return <Value>parts


cdef void define_string_pattern_methods(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "match", string_match, 1)
    define_method(vm, prototype, "matchAll", string_match_all, 1)
    define_method(vm, prototype, "replace", string_replace, 2)
    define_method(vm, prototype, "replaceAll", string_replace_all, 2)
    define_method(vm, prototype, "search", string_search, 1)
    define_method(vm, prototype, "split", string_split, 2)
