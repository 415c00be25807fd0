"""The getters and named methods of RegExp.prototype.

https://tc39.es/ecma262/#sec-properties-of-the-regexp-prototype-object
"""

from libc.stdint cimport uint16_t, uint32_t

from jsengine.base.text cimport Text, text_at
from jsengine.base.text_search cimport poll_text
from jsengine.base.unicode cimport is_line_terminator
from jsengine.builtins.define cimport define_accessor, define_method, require_this, variant_of
from jsengine.builtins.text.regexp_constructor cimport to_regexp_data
from jsengine.builtins.text.regexp_exec cimport (
    is_untouched_regexp, match_at_last_index, regexp_builtin_exec, regexp_exec, this_regexp_like,
)
from jsengine.builtins.text.regexp_iterator cimport regexp_match_all
from jsengine.builtins.text.regexp_replace cimport regexp_replace
from jsengine.builtins.text.regexp_symbols cimport regexp_match, regexp_search, regexp_split
from jsengine.builtins.text.string_support cimport string_argument
from jsengine.heap.core_cells_gen cimport Key, Object, String, Value
from jsengine.heap.text_cells_gen cimport KIND_REGEXP, RegExpData, RegExpObject
from jsengine.heap.value cimport NULL_VALUE, UNDEFINED, from_bool, from_int, has_kind, is_object
from jsengine.objects.intrinsics_gen cimport REGEXP_PROTOTYPE
from jsengine.objects.isolate cimport Arguments, Isolate, argument, intrinsic, store
from jsengine.objects.names_gen cimport (
    NAME_dotAll, NAME_flags, NAME_global, NAME_hasIndices, NAME_ignoreCase, NAME_lastIndex, NAME_multiline, NAME_source,
    NAME_sticky, NAME_unicode, NAME_unicodeSets,
)
from jsengine.objects.string cimport new_ascii_string, new_string, text_of
from jsengine.objects.string_builder cimport StringBuilder, append_ascii, append_unit, finish_string, start_string
from jsengine.regexp.flags cimport (
    REGEXP_DOT_ALL, REGEXP_FLAG_COUNT, REGEXP_GLOBAL, REGEXP_HAS_INDICES, REGEXP_IGNORE_CASE, REGEXP_MULTILINE,
    REGEXP_STICKY, REGEXP_UNICODE, REGEXP_UNICODE_SETS, format_regexp_flags,
)
from jsengine.runtime.errors cimport format_message, throw_type_error
from jsengine.runtime.operations.conversions cimport to_boolean, to_string
from jsengine.runtime.operations.properties cimport get_property, set_property


cdef Key flag_key(int bit) noexcept nogil:
    cdef Key* keys = [
        NAME_hasIndices, NAME_global, NAME_ignoreCase, NAME_multiline, NAME_dotAll, NAME_unicode, NAME_unicodeSets,
        NAME_sticky,
    ]
    return keys[bit]


cdef inline RegExpObject* this_regexp(Isolate* vm, Arguments* args) except NULL nogil:
    return <RegExpObject*>(args.this if has_kind(args.this, KIND_REGEXP) else require_this(vm, args, KIND_REGEXP))


cdef Value regexp_prototype_exec(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp.prototype.exec
    cdef RegExpObject* regexp = this_regexp(vm, args)
    return regexp_builtin_exec(vm, regexp, string_argument(vm, args, 0))


cdef Value regexp_test(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp.prototype.test
    cdef Object* regexp = <Object*>args.this if is_object(args.this) else this_regexp_like(vm, args)
    cdef String* subject = string_argument(vm, args, 0)
    if is_untouched_regexp(vm, args.this):
        return from_bool(match_at_last_index(vm, <RegExpObject*>regexp, subject))
    return from_bool(regexp_exec(vm, regexp, subject) != NULL_VALUE)


cdef Value get_flag(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexphasflag
    if args.this == <Value>intrinsic(vm, REGEXP_PROTOTYPE):
        return UNDEFINED
    return from_bool(this_regexp(vm, args).data.flags & variant_of(args))


cdef Value get_flags(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-regexp.prototype.flags
    cdef Object* regexp = this_regexp_like(vm, args)
    cdef char[REGEXP_FLAG_COUNT] letters
    cdef int flags = 0
    cdef int bit
    if is_untouched_regexp(vm, args.this):
        flags = (<RegExpObject*>regexp).data.flags
    else:
        for bit in range(REGEXP_FLAG_COUNT):
            if to_boolean(get_property(vm, regexp, flag_key(bit))):
                flags |= 1 << bit
    return <Value>new_string(vm, Text(&letters[0], format_regexp_flags(flags, letters), False))


cdef const char* line_terminator_escape(uint16_t unit) noexcept nogil:
    if unit == c'\n':
        return "\\n"
    if unit == c'\r':
        return "\\r"
    if unit == 0x2028:
        return "\\u2028"
    return "\\u2029"


cdef String* escaped_source(Isolate* vm, RegExpData* data) except NULL nogil:
    # https://tc39.es/ecma262/#sec-escaperegexppattern
    cdef Text source = text_of(data.source)
    if source.length == 0:
        return new_ascii_string(vm, "(?:)")
    cdef bint is_escaped = False, in_class = False
    cdef uint32_t index
    cdef uint16_t unit
    cdef StringBuilder builder
    start_string(&builder, vm)
    poll_text(&vm.heap.limits, source.length)
    for index in range(source.length):
        unit = text_at(source, index)
        if is_line_terminator(unit):
            append_ascii(&builder, line_terminator_escape(unit) + is_escaped)
        elif unit == c'/' and not is_escaped and not in_class:
            append_ascii(&builder, "\\/")
        else:
            append_unit(&builder, unit)
        if not is_escaped and unit in (c'[', c']'):
            in_class = unit == c'['
        is_escaped = unit == c'\\' and not is_escaped
    return finish_string(&builder) if builder.length != source.length else data.source


cdef Value get_source(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-get-regexp.prototype.source
    if args.this == <Value>intrinsic(vm, REGEXP_PROTOTYPE):
        return <Value>new_ascii_string(vm, "(?:)")
    cdef RegExpData* data = this_regexp(vm, args).data
    if data.escaped_source == NULL:
        store(vm, data, &data.escaped_source, escaped_source(vm, data))
    return <Value>data.escaped_source


cdef Value regexp_to_string(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp.prototype.tostring
    cdef Object* regexp = this_regexp_like(vm, args)
    cdef String* source = to_string(vm, get_property(vm, regexp, NAME_source))
    cdef String* flags = to_string(vm, get_property(vm, regexp, NAME_flags))
    return <Value>format_message(vm, "/%t/%t", source, flags)


cdef Value regexp_compile(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp.prototype.compile
    cdef RegExpObject* regexp = this_regexp(vm, args)
    cdef Value pattern = argument(args, 0)
    cdef RegExpData* data
    if regexp.home == NULL or regexp.home.realm != vm.realm:
        return throw_type_error(vm, "Cannot compile an instance of a subclass of RegExp, or one of another realm")
    if not has_kind(pattern, KIND_REGEXP):
        data = to_regexp_data(vm, pattern, argument(args, 1))
    elif argument(args, 1) == UNDEFINED:
        data = (<RegExpObject*>pattern).data
    else:
        return throw_type_error(vm, "Cannot supply flags when constructing one RegExp from another")
    store(vm, regexp, &regexp.data, data)
    set_property(vm, <Object*>regexp, NAME_lastIndex, from_int(0))
    return args.this


cdef void define_regexp_methods(Isolate* vm, Object* prototype) noexcept nogil:
    define_method(vm, prototype, "exec", regexp_prototype_exec, 1)
    define_accessor(vm, prototype, "dotAll", get_flag, NULL).variant = REGEXP_DOT_ALL
    define_accessor(vm, prototype, "flags", get_flags, NULL)
    define_accessor(vm, prototype, "global", get_flag, NULL).variant = REGEXP_GLOBAL
    define_accessor(vm, prototype, "hasIndices", get_flag, NULL).variant = REGEXP_HAS_INDICES
    define_accessor(vm, prototype, "ignoreCase", get_flag, NULL).variant = REGEXP_IGNORE_CASE
    define_accessor(vm, prototype, "multiline", get_flag, NULL).variant = REGEXP_MULTILINE
    define_accessor(vm, prototype, "source", get_source, NULL)
    define_accessor(vm, prototype, "sticky", get_flag, NULL).variant = REGEXP_STICKY
    define_accessor(vm, prototype, "unicode", get_flag, NULL).variant = REGEXP_UNICODE
    define_accessor(vm, prototype, "unicodeSets", get_flag, NULL).variant = REGEXP_UNICODE_SETS
    define_method(vm, prototype, "compile", regexp_compile, 2)
    define_method(vm, prototype, "toString", regexp_to_string, 0)
    define_method(vm, prototype, "test", regexp_test, 1)
    define_method(vm, prototype, "[match]", regexp_match, 1)
    define_method(vm, prototype, "[matchAll]", regexp_match_all, 1)
    define_method(vm, prototype, "[replace]", regexp_replace, 2)
    define_method(vm, prototype, "[search]", regexp_search, 1)
    define_method(vm, prototype, "[split]", regexp_split, 2)
