"""RegExp string iterators: https://tc39.es/ecma262/#sec-regexp-string-iterator-objects"""

from jsengine.builtins.control.iterator_prototype cimport define_iterator_prototype
from jsengine.builtins.text.regexp_exec cimport (
    has_builtin_species, is_untouched_regexp, last_index_of, regexp_exec, scan_flag_letters, step_past_match,
    this_regexp_like,
)
from jsengine.builtins.text.string_support cimport string_argument
from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.heap.text_cells_gen cimport KIND_REGEXP_ITERATOR, RegExpIterator, RegExpObject
from jsengine.heap.value cimport HOLE, NULL_VALUE, from_int64, has_kind
from jsengine.objects.intrinsics_gen cimport REGEXP_CONSTRUCTOR, REGEXP_ITERATOR_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic
from jsengine.objects.names_gen cimport NAME_flags, NAME_lastIndex
from jsengine.objects.object cimport new_object
from jsengine.regexp.flags cimport REGEXP_GLOBAL
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.language.regexp_object cimport new_regexp
from jsengine.runtime.operations.calls cimport construct
from jsengine.runtime.operations.conversions cimport to_length, to_string
from jsengine.runtime.operations.properties cimport get_property, set_property, species_constructor


cdef Value new_regexp_iterator(Isolate* vm, Object* matcher, String* subject, int flags) noexcept nogil:
    cdef Object* prototype = intrinsic(vm, REGEXP_ITERATOR_PROTOTYPE)
    cdef RegExpIterator* iterator = <RegExpIterator*>new_object(vm, KIND_REGEXP_ITERATOR, prototype)
    iterator.subject = subject
    iterator.matcher = matcher
    iterator.match_flags = flags
    return <Value>iterator


cdef Value regexp_match_all(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp-prototype-%symbol.matchall%
    cdef Object* regexp = this_regexp_like(vm, args)
    cdef String* subject = string_argument(vm, args, 0)
    cdef RegExpObject* copy
    if is_untouched_regexp(vm, args.this) and has_builtin_species(vm):
        copy = new_regexp(vm, (<RegExpObject*>regexp).data)
        last_index_of(copy)[0] = last_index_of(<RegExpObject*>regexp)[0]
        return new_regexp_iterator(vm, <Object*>copy, subject, copy.data.flags)
    cdef Value constructor = species_constructor(vm, regexp, intrinsic(vm, REGEXP_CONSTRUCTOR))
    cdef String* letters = to_string(vm, get_property(vm, regexp, NAME_flags))
    cdef Value[2] values = [args.this, <Value>letters]
    cdef Object* matcher = construct(vm, constructor, constructor, values, 2)
    set_property(vm, matcher, NAME_lastIndex, from_int64(to_length(vm, get_property(vm, regexp, NAME_lastIndex))))
    return new_regexp_iterator(vm, matcher, subject, scan_flag_letters(letters))


cdef Value step_regexp_iterator(Isolate* vm, Value receiver) except NULL nogil:
    # https://tc39.es/ecma262/#sec-%regexpstringiteratorprototype%.next
    if not has_kind(receiver, KIND_REGEXP_ITERATOR):
        return throw_type_error(vm, "Method next called on incompatible receiver %v", receiver)
    cdef RegExpIterator* iterator = <RegExpIterator*>receiver
    cdef String* subject = iterator.subject
    if subject == NULL:
        return HOLE
    cdef Value result = regexp_exec(vm, iterator.matcher, subject)
    if result != NULL_VALUE and iterator.match_flags & REGEXP_GLOBAL:
        step_past_match(vm, iterator.matcher, result, subject, iterator.match_flags)
    else:
        iterator.subject = NULL
    return HOLE if result == NULL_VALUE else result


cdef void install_regexp_iterator(Isolate* vm) noexcept nogil:
    define_iterator_prototype(vm, REGEXP_ITERATOR_PROTOTYPE, "RegExp String Iterator", step_regexp_iterator)
