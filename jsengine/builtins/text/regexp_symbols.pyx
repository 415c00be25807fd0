"""Symbol.match, Symbol.search and Symbol.split. Each has a path for untouched RegExps that makes no result objects."""

from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.platform cimport keep_alive
from jsengine.builtins.text.regexp_exec cimport (
    advance_string_index, capture_value, find_match, has_builtin_species, index_after_match, is_untouched_regexp,
    last_index_of, regexp_builtin_exec, regexp_exec, registers_of, scan_flag_letters, step_past_match, this_regexp_like,
)
from jsengine.builtins.text.string_support cimport string_argument, to_split_limit
from jsengine.heap.core_cells_gen cimport Array, Object, String, Value
from jsengine.heap.text_cells_gen cimport RegExpObject
from jsengine.heap.value cimport NULL_VALUE, from_int, from_int64, is_object
from jsengine.objects.array cimport array_push, new_array
from jsengine.objects.intrinsics_gen cimport REGEXP_CONSTRUCTOR
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, poll_isolate
from jsengine.objects.names_gen cimport NAME_flags, NAME_index, NAME_lastIndex
from jsengine.objects.string cimport concatenate, substring, unit_string
from jsengine.regexp.flags cimport REGEXP_GLOBAL, REGEXP_STICKY
from jsengine.regexp.program cimport RegExpProgram
from jsengine.runtime.language.regexp_object cimport program_of
from jsengine.runtime.operations.calls cimport construct
from jsengine.runtime.operations.conversions cimport to_length, to_string
from jsengine.runtime.operations.operators cimport same_value
from jsengine.runtime.operations.properties cimport (
    get_index, get_property, length_of_array_like, set_property, species_constructor,
)


cdef Value match_every_untouched(Isolate* vm, RegExpObject* regexp, String* subject) except NULL nogil:
    cdef RegExpProgram* program = program_of(vm, regexp.data)
    cdef Array* matches = NULL
    cdef int64_t index = 0
    last_index_of(regexp)[0] = from_int(0)
    while find_match(vm, regexp.home, program, subject, index, program.flags & REGEXP_STICKY):
        if matches == NULL:
            matches = new_array(vm)
        array_push(vm, matches, capture_value(vm, subject, program.registers))
        index = index_after_match(subject, program.registers, program.flags)
        poll_isolate(vm, 1)
    keep_alive(regexp)
    return NULL_VALUE if matches == NULL else <Value>matches


cdef Value regexp_match(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.match%
    cdef Object* regexp = this_regexp_like(vm, args)
    cdef String* subject = string_argument(vm, args, 0)
    if is_untouched_regexp(vm, args.this):
        if (<RegExpObject*>regexp).data.flags & REGEXP_GLOBAL:
            return match_every_untouched(vm, <RegExpObject*>regexp, subject)
        return regexp_builtin_exec(vm, <RegExpObject*>regexp, subject)
    cdef int flags = scan_flag_letters(to_string(vm, get_property(vm, regexp, NAME_flags)))
    if not flags & REGEXP_GLOBAL:
        return regexp_exec(vm, regexp, subject)
    set_property(vm, regexp, NAME_lastIndex, from_int(0))
    cdef Array* matches = new_array(vm)
    cdef Value result = regexp_exec(vm, regexp, subject)
    while result != NULL_VALUE:
        array_push(vm, matches, <Value>step_past_match(vm, regexp, result, subject, flags))
        result = regexp_exec(vm, regexp, subject)
    return <Value>matches if matches.count else NULL_VALUE


cdef Value search_untouched(Isolate* vm, RegExpObject* regexp, String* subject) except NULL nogil:
    cdef RegExpProgram* program = program_of(vm, regexp.data)
    if not find_match(vm, regexp.home, program, subject, 0, program.flags & REGEXP_STICKY):
        return from_int(-1)
    return from_int(registers_of(regexp.data)[0])


cdef Value regexp_search(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.search%
    cdef Object* regexp = this_regexp_like(vm, args)
    cdef String* subject = string_argument(vm, args, 0)
    if is_untouched_regexp(vm, args.this):
        return search_untouched(vm, <RegExpObject*>regexp, subject)
    cdef Value previous = get_property(vm, regexp, NAME_lastIndex)
    if not same_value(vm, previous, from_int(0)):
        set_property(vm, regexp, NAME_lastIndex, from_int(0))
    cdef Value result = regexp_exec(vm, regexp, subject)
    if not same_value(vm, get_property(vm, regexp, NAME_lastIndex), previous):
        set_property(vm, regexp, NAME_lastIndex, previous)
    return from_int(-1) if result == NULL_VALUE else get_property(vm, <Object*>result, NAME_index)


cdef Value split_untouched(Isolate* vm, RegExpObject* regexp, String* subject, uint32_t limit) except NULL nogil:
    """A search finds the same separators as the sticky attempts at each position that the specification makes."""
    cdef RegExpProgram* program = program_of(vm, regexp.data)
    cdef int32_t* registers = program.registers
    cdef Array* parts = new_array(vm)
    cdef int64_t start = 0, index = 0
    cdef uint32_t group
    if limit == 0 or (subject.length == 0 and find_match(vm, regexp.home, program, subject, 0, True)):
        return <Value>parts
    while parts.count < limit and index < subject.length:
        poll_isolate(vm, 1)
        if not find_match(vm, regexp.home, program, subject, index, False) or registers[0] == <int32_t>subject.length:
            break
        if registers[1] == start:
            index = advance_string_index(subject, index, program.flags)
            continue
        array_push(vm, parts, <Value>substring(vm, subject, start, registers[0]))
        for group in range(1, program.group_count):
            if parts.count < limit:
                array_push(vm, parts, capture_value(vm, subject, registers + 2 * group))
        start = index = registers[1]
    if parts.count < limit:
        array_push(vm, parts, <Value>substring(vm, subject, start, subject.length))
    keep_alive(regexp)
    return <Value>parts


cdef Value split_by_exec(Isolate* vm, Object* splitter, String* subject, uint32_t limit, int flags) except NULL nogil:
    cdef Array* parts = new_array(vm)
    cdef int64_t start = 0, index = 0
    cdef int64_t end, group, group_count
    cdef Value result
    if limit == 0 or (subject.length == 0 and regexp_exec(vm, splitter, subject) != NULL_VALUE):
        return <Value>parts
    while parts.count < limit and index < subject.length:
        poll_isolate(vm, 1)
        set_property(vm, splitter, NAME_lastIndex, from_int64(index))
        result = regexp_exec(vm, splitter, subject)
        end = start
        if result != NULL_VALUE:
            end = min(to_length(vm, get_property(vm, splitter, NAME_lastIndex)), <int64_t>subject.length)
        if end == start:
            index = advance_string_index(subject, index, flags)
            continue
        array_push(vm, parts, <Value>substring(vm, subject, start, index))
        group_count = length_of_array_like(vm, <Object*>result) if parts.count < limit else 0
        for group in range(1, min(group_count, <int64_t>limit - parts.count + 1)):
            poll_isolate(vm, 1)
            array_push(vm, parts, get_index(vm, <Object*>result, group))
        start = index = end
    if parts.count < limit:
        array_push(vm, parts, <Value>substring(vm, subject, start, subject.length))
    return <Value>parts


cdef Value regexp_split(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp.prototype-%symbol.split%
    cdef Object* regexp = this_regexp_like(vm, args)
    cdef String* subject = string_argument(vm, args, 0)
    cdef Value limit = argument(args, 1)
    if not is_object(limit) and is_untouched_regexp(vm, args.this) and has_builtin_species(vm):
        return split_untouched(vm, <RegExpObject*>regexp, subject, to_split_limit(vm, limit))
    cdef Value constructor = species_constructor(vm, regexp, intrinsic(vm, REGEXP_CONSTRUCTOR))
    cdef String* letters = to_string(vm, get_property(vm, regexp, NAME_flags))
    cdef int flags = scan_flag_letters(letters)
    if not flags & REGEXP_STICKY:
        letters = concatenate(vm, letters, unit_string(vm, c'y'))
    cdef Value[2] values = [args.this, <Value>letters]
    cdef Object* splitter = construct(vm, constructor, constructor, values, 2)
    return split_by_exec(vm, splitter, subject, to_split_limit(vm, limit), flags)
