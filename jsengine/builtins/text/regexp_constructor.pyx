"""The RegExp constructor, RegExp.escape and the legacy statics.

The statics follow https://github.com/tc39/proposal-regexp-legacy-features, but subclasses update them too.
"""

from libc.stdint cimport uint32_t
from libc.stdio cimport snprintf
from libc.string cimport strchr

from jsengine.base.number_text cimport NOT_A_DIGIT, digit_value
from jsengine.base.text cimport Text, text_code_point_at
from jsengine.base.unicode cimport is_space_or_line_terminator
from jsengine.builtins.define cimport (
    define_accessor, define_constructor, define_intrinsic_object, define_method, define_species, variant_of,
)
from jsengine.builtins.text.regexp_exec cimport (
    LEGACY_CAPTURE_COUNT, LEGACY_LAST_PAREN, capture_value, create_regexp_state, is_regexp,
)
from jsengine.builtins.text.regexp_prototype cimport define_regexp_methods
from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.heap.text_cells_gen cimport KIND_REGEXP, RegExpData, RegExpObject, RegExpState
from jsengine.heap.value cimport UNDEFINED, from_int, has_kind, is_string
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.intrinsics_gen cimport REGEXP_CONSTRUCTOR, REGEXP_PROTOTYPE, REGEXP_STATE
from jsengine.objects.isolate cimport Arguments, Entry, Isolate, argument, intrinsic, poll_isolate, store
from jsengine.objects.names_gen cimport NAME_constructor, NAME_flags, NAME_lastIndex, NAME_source
from jsengine.objects.object cimport add_property, new_object
from jsengine.objects.property_table cimport WRITABLE
from jsengine.objects.string cimport substring, text_of
from jsengine.objects.string_builder cimport StringBuilder, append_ascii, append_code_point, finish_string, start_string
from jsengine.regexp.flags cimport parse_regexp_flags
from jsengine.regexp.program cimport UNSET_REGISTER
from jsengine.regexp.reader cimport is_syntax_character
from jsengine.runtime.errors cimport throw_syntax_error, throw_type_error
from jsengine.runtime.language.regexp_object cimport new_regexp, regexp_data_for
from jsengine.runtime.operations.calls cimport prototype_from_constructor
from jsengine.runtime.operations.conversions cimport to_string
from jsengine.runtime.operations.properties cimport get_property

# The variants of the legacy getters that are not captures.
cdef enum:
    LEGACY_LEFT_CONTEXT = LEGACY_CAPTURE_COUNT
    LEGACY_RIGHT_CONTEXT
    LEGACY_INPUT


cdef RegExpData* to_regexp_data(Isolate* vm, Value pattern, Value flags) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexpinitialize
    cdef String* source = EMPTY_STRING if pattern == UNDEFINED else to_string(vm, pattern)
    cdef String* letters = EMPTY_STRING if flags == UNDEFINED else to_string(vm, flags)
    cdef int bits = parse_regexp_flags(text_of(letters))
    if bits < 0:
        throw_syntax_error(vm, "Invalid flags supplied to RegExp constructor '%t'", letters)
    return regexp_data_for(vm, source, bits)


cdef Value construct_regexp(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp-pattern-flags
    cdef Value pattern = argument(args, 0)
    cdef Value flags = argument(args, 1)
    cdef Value source = pattern
    cdef RegExpData* data = NULL
    cdef bint pattern_is_regexp = is_regexp(vm, pattern)
    if args.new_target == UNDEFINED and pattern_is_regexp and flags == UNDEFINED:
        if get_property(vm, <Object*>pattern, NAME_constructor) == <Value>args.callee:
            return pattern
    if has_kind(pattern, KIND_REGEXP):
        source = <Value>(<RegExpObject*>pattern).data.source
        if flags == UNDEFINED:
            data = (<RegExpObject*>pattern).data
    elif pattern_is_regexp:
        source = get_property(vm, <Object*>pattern, NAME_source)
        if flags == UNDEFINED:
            flags = get_property(vm, <Object*>pattern, NAME_flags)
    cdef Object* prototype = NULL
    if args.new_target != UNDEFINED and args.new_target != <Value>args.callee:
        prototype = prototype_from_constructor(vm, args.new_target, REGEXP_PROTOTYPE)
    if data == NULL:
        data = to_regexp_data(vm, source, flags)
    if prototype == NULL:
        return <Value>new_regexp(vm, data)
    cdef Object* derived = new_object(vm, KIND_REGEXP, prototype)
    store(vm, derived, &(<RegExpObject*>derived).data, data)
    add_property(vm, derived, NAME_lastIndex, from_int(0), WRITABLE)
    return <Value>derived


cdef int append_escaped(StringBuilder* builder, uint32_t code_point, bint is_first) except -1 nogil:
    # https://tc39.es/ecma262/#sec-encodeforregexpescape
    cdef char[8] escape
    if is_syntax_character(code_point) or code_point == c'/':
        snprintf(escape, sizeof(escape), "\\%c", code_point)
    elif c'\t' <= code_point <= c'\r':
        snprintf(escape, sizeof(escape), "\\%c", (<const char*>"tnvfr")[code_point - c'\t'])
    elif (
        (is_first and digit_value(code_point) != NOT_A_DIGIT)
        or (0 < code_point < 0x80 and strchr(",-=<>#&!%:;@~'`\"", code_point) != NULL)
        or is_space_or_line_terminator(code_point)
        or 0xD800 <= code_point <= 0xDFFF
    ):
        if code_point <= 0xFF:
            snprintf(escape, sizeof(escape), "\\x%02x", code_point)
        else:
            snprintf(escape, sizeof(escape), "\\u%04x", code_point)
    else:
        return append_code_point(builder, code_point)
    return append_ascii(builder, escape)


cdef Value regexp_escape(Isolate* vm, Arguments* args) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexp.escape
    if not is_string(argument(args, 0)):
        return throw_type_error(vm, "input argument must be a string")
    cdef Text text = text_of(to_string(vm, args.values[0]))
    cdef uint32_t index = 0
    cdef uint32_t code_point
    cdef StringBuilder builder
    start_string(&builder, vm)
    while index < text.length:
        poll_isolate(vm, 1)
        code_point = text_code_point_at(text, index)
        append_escaped(&builder, code_point, index == 0)
        index += 1 + (code_point > 0xFFFF)
    return <Value>finish_string(&builder)


cdef RegExpState* this_legacy_state(Isolate* vm, Arguments* args) except NULL nogil:
    if args.this != <Value>intrinsic(vm, REGEXP_CONSTRUCTOR):
        throw_type_error(vm, "RegExp's static properties cannot be used on %v", args.this)
    return <RegExpState*>intrinsic(vm, REGEXP_STATE)


cdef Value get_legacy_property(Isolate* vm, Arguments* args) except NULL nogil:
    cdef RegExpState* state = this_legacy_state(vm, args)
    cdef size_t variant = variant_of(args)
    if variant == LEGACY_INPUT:
        return <Value>state.input
    if variant == LEGACY_LEFT_CONTEXT:
        return <Value>substring(vm, state.subject, 0, state.captures[0])
    if variant == LEGACY_RIGHT_CONTEXT:
        return <Value>substring(vm, state.subject, state.captures[1], state.subject.length)
    cdef size_t group = 1 if variant == LEGACY_LAST_PAREN else variant
    if group >= state.group_count or state.captures[2 * variant] == UNSET_REGISTER:
        return <Value>EMPTY_STRING
    return capture_value(vm, state.subject, &state.captures[2 * variant])


cdef Value set_legacy_input(Isolate* vm, Arguments* args) except NULL nogil:
    cdef RegExpState* state = this_legacy_state(vm, args)
    store(vm, state, &state.input, to_string(vm, argument(args, 0)))
    return UNDEFINED


cdef void define_legacy_pair(
    Isolate* vm, Object* holder, const char* name, const char* alias, int variant
) noexcept nogil:
    cdef Entry setter = NULL
    if variant == LEGACY_INPUT:
        setter = set_legacy_input
    define_accessor(vm, holder, name, get_legacy_property, setter).variant = variant
    define_accessor(vm, holder, alias, get_legacy_property, setter).variant = variant


cdef void install_regexp_constructor(Isolate* vm) noexcept nogil:
    cdef Object* prototype = define_intrinsic_object(vm, REGEXP_PROTOTYPE, NULL)
    cdef Object* constructor = define_constructor(vm, REGEXP_CONSTRUCTOR, "RegExp", construct_regexp, 2, prototype)
    cdef char[3] name = [c'$', 0, 0]
    cdef int group
    define_legacy_pair(vm, constructor, "input", "$_", LEGACY_INPUT)
    define_legacy_pair(vm, constructor, "lastMatch", "$&", 0)
    define_legacy_pair(vm, constructor, "lastParen", "$+", LEGACY_LAST_PAREN)
    define_legacy_pair(vm, constructor, "leftContext", "$`", LEGACY_LEFT_CONTEXT)
    define_legacy_pair(vm, constructor, "rightContext", "$'", LEGACY_RIGHT_CONTEXT)
    for group in range(1, LEGACY_LAST_PAREN):
        name[1] = c'0' + group
        define_accessor(vm, constructor, name, get_legacy_property, NULL).variant = group
    define_method(vm, constructor, "escape", regexp_escape, 1)
    define_species(vm, constructor)
    define_regexp_methods(vm, prototype)
    create_regexp_state(vm, prototype)
