"""Running RegExp objects: the specification's operations, and the parts that their fast paths are made of."""

from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.platform cimport keep_alive, likely, unlikely
from jsengine.base.text cimport text_code_point_at
from jsengine.heap.core_cells_gen cimport Object, String, Value
from jsengine.heap.text_cells_gen cimport KIND_REGEXP, RegExpData, RegExpObject, RegExpState
from jsengine.heap.value cimport UNDEFINED, as_int, from_int, has_kind, is_int
from jsengine.objects.intrinsics_gen cimport REGEXP_STATE
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic, store
from jsengine.objects.names_gen cimport NAME_lastIndex
from jsengine.objects.string cimport substring, text_of
from jsengine.regexp.flags cimport REGEXP_EITHER_UNICODE, REGEXP_GLOBAL, REGEXP_STICKY
from jsengine.regexp.program cimport RegExpProgram, UNSET_REGISTER
from jsengine.regexp.search cimport run_regexp
from jsengine.runtime.language.regexp_object cimport program_of
from jsengine.runtime.operations.conversions cimport to_length
from jsengine.runtime.operations.properties cimport set_property

# The captures that the legacy statics remember. Those below the first are the groups of that number.
cdef enum:
    LEGACY_LAST_PAREN = 10
    LEGACY_CAPTURE_COUNT = 11


cdef inline bint is_untouched_regexp(Isolate* vm, Value value) noexcept nogil:
    """True if the specification's steps on this value would run only this realm's builtins, and nothing would throw.

    Its `lastIndex` is then a writable int32 that `last_index_of` points at.
    """
    if not has_kind(value, KIND_REGEXP):
        return False
    cdef RegExpObject* regexp = <RegExpObject*>value
    cdef RegExpState* state = regexp.home
    if state == NULL or regexp.shape != state.instance_shape or state.realm != vm.realm:
        return False
    if unlikely(not state.watchpoint.intact):
        watch_regexp_prototype(vm, state)
    return state.is_untouched and is_int(regexp.overflow.items[0])


cdef inline Value* last_index_of(RegExpObject* regexp) noexcept nogil:
    return &regexp.overflow.items[0]


cdef inline int32_t* registers_of(RegExpData* data) noexcept nogil:
    return (<RegExpProgram*>data.program.data).registers


cdef inline Value capture_value(Isolate* vm, String* subject, const int32_t* bounds) noexcept nogil:
    return UNDEFINED if bounds[0] == UNSET_REGISTER else <Value>substring(vm, subject, bounds[0], bounds[1])


cdef inline int64_t advance_string_index(String* subject, int64_t index, int flags) noexcept nogil:
    # https://tc39.es/ecma262/#sec-advancestringindex
    if flags & REGEXP_EITHER_UNICODE and index < subject.length:
        return index + 1 + (text_code_point_at(text_of(subject), index) > 0xFFFF)
    return index + 1


cdef inline int64_t index_after_match(String* subject, const int32_t* bounds, int flags) noexcept nogil:
    """Where a global search goes on."""
    return bounds[1] if bounds[1] > bounds[0] else advance_string_index(subject, bounds[1], flags)


cdef inline bint find_match(
    Isolate* vm, RegExpState* state, RegExpProgram* program, String* subject, int64_t start, bint is_sticky
) except -1 nogil:
    """Subjects are flat. After a match the program's registers hold it, until that program runs again."""
    if not run_regexp(program, text_of(subject), start, is_sticky):
        return False
    # Reading more than one at a time would stall on the stores that have just set them.
    cdef volatile int32_t* registers = program.registers
    cdef uint32_t count = program.group_count
    cdef uint32_t index
    state.group_count = count
    for index in range(2 * min(count, <uint32_t>LEGACY_LAST_PAREN)):
        state.captures[index] = registers[index]
    state.captures[2 * LEGACY_LAST_PAREN] = registers[2 * count - 2]
    state.captures[2 * LEGACY_LAST_PAREN + 1] = registers[2 * count - 1]
    if unlikely(state.subject != subject or state.input != subject):
        store(vm, state, &state.subject, subject)
        store(vm, state, &state.input, subject)
    return True


cdef inline RegExpState* current_regexp_state(Isolate* vm, RegExpObject* regexp) noexcept nogil:
    if likely(regexp.home != NULL and regexp.home.realm == vm.realm):
        return regexp.home
    return <RegExpState*>intrinsic(vm, REGEXP_STATE)


cdef inline bint match_at_last_index(Isolate* vm, RegExpObject* regexp, String* subject) except -1 nogil:
    """RegExpBuiltinExec, without making its result."""
    # https://tc39.es/ecma262/#sec-regexpbuiltinexec
    cdef Value last_index = last_index_of(regexp)[0]
    cdef int64_t start = max(as_int(last_index), 0) if is_int(last_index) else to_length(vm, last_index)
    cdef RegExpState* state = current_regexp_state(vm, regexp)
    cdef RegExpProgram* program = program_of(vm, regexp.data)
    cdef int flags = program.flags & (REGEXP_GLOBAL | REGEXP_STICKY)
    cdef bint found = find_match(vm, state, program, subject, start if flags else 0, flags & REGEXP_STICKY)
    if flags:
        last_index = from_int(program.registers[1] if found else 0)
        if likely(regexp.shape == state.instance_shape):
            last_index_of(regexp)[0] = last_index
        else:
            set_property(vm, <Object*>regexp, NAME_lastIndex, last_index)
    keep_alive(regexp)
    return found


# Call when the prototype is complete.
cdef void create_regexp_state(Isolate* vm, Object* prototype) noexcept nogil
cdef void watch_regexp_prototype(Isolate* vm, RegExpState* state) noexcept nogil
# Whether `split` and `matchAll` may skip making their copy through RegExp[Symbol.species].
cdef bint has_builtin_species(Isolate* vm) noexcept nogil

# The `groups` of the latest match, or undefined.
cdef Value named_captures(Isolate* vm, RegExpData* data, String* subject) noexcept nogil

# These give an object or null.
cdef Value regexp_builtin_exec(Isolate* vm, RegExpObject* regexp, String* subject) except NULL nogil
cdef Value regexp_exec(Isolate* vm, Object* regexp, String* subject) except NULL nogil
# Steps over an empty match, whose result `exec` has just given. Returns the matched string.
cdef String* step_past_match(Isolate* vm, Object* regexp, Value result, String* subject, int flags) except NULL nogil
# The known letters in the string, as bits.
cdef int scan_flag_letters(String* letters) noexcept nogil
cdef bint is_regexp(Isolate* vm, Value value) except -1 nogil
# `this`, which must be an object.
cdef Object* this_regexp_like(Isolate* vm, Arguments* args) except NULL nogil
