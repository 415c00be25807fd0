"""RegExpExec and its results, and the watch on RegExp.prototype that lets the other methods skip their lookups."""

from libc.stdint cimport int32_t, int64_t, uint32_t

from jsengine.base.platform cimport keep_alive, unlikely
from jsengine.base.text cimport text_slice
from jsengine.builtins.define cimport require_this, return_this
from jsengine.heap.core_cells_gen cimport (
    Array, Callable, KIND_NATIVE_FUNCTION, KIND_OBJECT, KIND_VECTOR, Key, Object, Shape, String, Value, Vector,
)
from jsengine.heap.heap cimport MAX_SMALL_CELL, allocate, allocate_old
from jsengine.heap.text_cells_gen cimport KIND_REGEXP, KIND_REGEXP_STATE, RegExpData, RegExpObject, RegExpState
from jsengine.heap.value cimport NULL_VALUE, UNDEFINED, from_int, from_int64, has_kind, is_object
from jsengine.objects.array cimport array_push, new_array, new_array_from_values, new_array_with_capacity
from jsengine.objects.atoms cimport EMPTY_STRING
from jsengine.objects.intrinsics_gen cimport REGEXP_CONSTRUCTOR, REGEXP_STATE
from jsengine.objects.isolate cimport Arguments, Isolate, intrinsic, poll_isolate, set_intrinsic, store
from jsengine.objects.lookup cimport watch_getter, watch_property
from jsengine.objects.names_gen cimport (
    NAME_constructor, NAME_dotAll, NAME_exec, NAME_flags, NAME_global, NAME_groups, NAME_hasIndices, NAME_ignoreCase,
    NAME_index, NAME_indices, NAME_input, NAME_lastIndex, NAME_multiline, NAME_sticky, NAME_unicode, NAME_unicodeSets,
    SYMBOL_match, SYMBOL_matchAll, SYMBOL_replace, SYMBOL_search, SYMBOL_species, SYMBOL_split,
)
from jsengine.objects.object cimport (
    ELEMENTS_OTHERS, add_property, is_callable, new_object, new_object_from_values, write_property,
)
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES, WRITABLE, find_slot
from jsengine.objects.shape cimport MAX_INLINE_CAPACITY, root_shape, shape_with
from jsengine.objects.string cimport text_of
from jsengine.objects.vector cimport new_vector
from jsengine.objects.watchpoint cimport new_watchpoint
from jsengine.regexp.flags cimport REGEXP_FLAG_COUNT, REGEXP_HAS_INDICES, parse_regexp_flags
from jsengine.regexp.program cimport RegExpProgram, UNSET_REGISTER
from jsengine.runtime.behaviours.internal_methods cimport Descriptor, ordinary_get_own_property
from jsengine.runtime.errors cimport throw_type_error
from jsengine.runtime.operations.calls cimport call1
from jsengine.runtime.operations.conversions cimport to_boolean, to_length, to_string
from jsengine.runtime.operations.properties cimport create_data_property, get_index, get_property, set_property

cdef enum:
    GETTER_COUNT = 1 + REGEXP_FLAG_COUNT
    WATCHED_COUNT = GETTER_COUNT + 7

# The named properties of a result, in the order of their slots.
cdef enum:
    RESULT_INDEX
    RESULT_INPUT
    RESULT_GROUPS
    RESULT_SLOT_COUNT


cdef Value watched_value(Isolate* vm, RegExpState* state, int index) noexcept nogil:
    """The method or getter, or NULL if it cannot be watched."""
    cdef Key* keys = [
        NAME_flags, NAME_hasIndices, NAME_global, NAME_ignoreCase, NAME_multiline, NAME_dotAll, NAME_unicode,
        NAME_unicodeSets, NAME_sticky,
        NAME_constructor, NAME_exec, SYMBOL_match, SYMBOL_matchAll, SYMBOL_replace, SYMBOL_search, SYMBOL_split,
    ]
    if index < GETTER_COUNT:
        return watch_getter(vm, state.instance_shape.prototype, keys[index], state.watchpoint)
    return watch_property(vm, state.instance_shape.prototype, keys[index], state.watchpoint)


cdef void watch_regexp_prototype(Isolate* vm, RegExpState* state) noexcept nogil:
    cdef int index
    store(vm, state, &state.watchpoint, new_watchpoint(vm))
    state.is_untouched = True
    for index in range(WATCHED_COUNT):
        state.is_untouched &= watched_value(vm, state, index) == state.originals.items[index]


cdef void create_regexp_state(Isolate* vm, Object* prototype) noexcept nogil:
    cdef size_t size = sizeof(RegExpState) + LEGACY_CAPTURE_COUNT * 2 * sizeof(int32_t)
    cdef RegExpState* state = <RegExpState*>allocate_old(&vm.heap, KIND_REGEXP_STATE, size)
    cdef Shape* shape = shape_with(vm, root_shape(vm, prototype, KIND_REGEXP, 0), NAME_lastIndex, WRITABLE)
    cdef int index
    store(vm, state, &state.instance_shape, shape)
    shape = shape_with(vm, vm.realm.array_shape, NAME_index, DEFAULT_ATTRIBUTES)
    shape = shape_with(vm, shape, NAME_input, DEFAULT_ATTRIBUTES)
    store(vm, state, &state.result_shape, shape_with(vm, shape, NAME_groups, DEFAULT_ATTRIBUTES))
    store(vm, state, &state.realm, vm.realm)
    store(vm, state, &state.watchpoint, new_watchpoint(vm))
    store(vm, state, &state.originals, new_vector(vm, WATCHED_COUNT, UNDEFINED))
    for index in range(WATCHED_COUNT):
        store(vm, state.originals, &state.originals.items[index], watched_value(vm, state, index))
    state.is_untouched = True
    state.input = state.subject = EMPTY_STRING
    set_intrinsic(vm, REGEXP_STATE, state)


cdef bint has_builtin_species(Isolate* vm) noexcept nogil:
    cdef Descriptor species
    return (
        ordinary_get_own_property(vm, intrinsic(vm, REGEXP_CONSTRUCTOR), SYMBOL_species, &species)
        and species.getter != NULL
        and has_kind(species.getter, KIND_NATIVE_FUNCTION)
        and (<Callable*>species.getter).entry == <void*>return_this
    )


cdef Value gather_groups(Isolate* vm, Vector* names, const Value* values) noexcept nogil:
    """An object with the named ones of the values. Of the groups that share a name, at most one has matched."""
    if names == NULL:
        return UNDEFINED
    cdef Value[<int>MAX_INLINE_CAPACITY] named
    cdef uint32_t group
    cdef int32_t slot = 0
    if names.items[0] != NULL:
        for group in range(1, names.capacity):
            if names.items[group] != NULL:
                named[slot] = values[group]
                slot += 1
        return <Value>new_object_from_values(vm, <Shape*>names.items[0], named)
    cdef Object* groups = new_object(vm, KIND_OBJECT, NULL)
    for group in range(names.capacity):
        if names.items[group] != NULL:
            slot = find_slot(groups.shape, <Key>names.items[group])
            if slot < 0:
                add_property(vm, groups, <Key>names.items[group], values[group], DEFAULT_ATTRIBUTES)
            elif values[group] != UNDEFINED:
                write_property(vm, groups, slot, values[group])
    return <Value>groups


cdef inline Vector* unfilled_vector(Isolate* vm, size_t capacity) noexcept nogil:
    cdef size_t size = sizeof(Vector) + capacity * sizeof(Value)
    if unlikely(size > MAX_SMALL_CELL):
        return new_vector(vm, capacity, UNDEFINED)
    cdef Vector* vector = <Vector*>allocate(&vm.heap, KIND_VECTOR, size)
    vector.capacity = capacity
    return vector


cdef inline Array* capture_array(Isolate* vm, RegExpProgram* program, String* subject) noexcept nogil:
    cdef Vector* values = unfilled_vector(vm, program.group_count)
    cdef uint32_t group
    for group in range(program.group_count):
        store(vm, values, &values.items[group], capture_value(vm, subject, program.registers + 2 * group))
    cdef Array* array = new_array(vm)
    array.flags |= ELEMENTS_OTHERS
    array.vector = values
    array.items = values.items
    array.count = array.length = program.group_count
    return array


cdef Value named_captures(Isolate* vm, RegExpData* data, String* subject) noexcept nogil:
    if data.names == NULL:
        return UNDEFINED
    return gather_groups(vm, data.names, capture_array(vm, <RegExpProgram*>data.program.data, subject).items)


cdef Array* match_indices(Isolate* vm, RegExpData* data, uint32_t group_count) except NULL nogil:
    # https://tc39.es/ecma262/#sec-makematchindicesindexpairarray
    cdef Array* indices = new_array_with_capacity(vm, group_count)
    cdef int32_t* registers = registers_of(data)
    cdef Value[2] pair
    cdef uint32_t group
    for group in range(group_count):
        pair[0] = from_int(registers[2 * group])
        pair[1] = from_int(registers[2 * group + 1])
        if registers[2 * group] == UNSET_REGISTER:
            array_push(vm, indices, UNDEFINED)
        else:
            array_push(vm, indices, <Value>new_array_from_values(vm, pair, 2))
    add_property(vm, <Object*>indices, NAME_groups, gather_groups(vm, data.names, indices.items), DEFAULT_ATTRIBUTES)
    return indices


cdef Value regexp_builtin_exec(Isolate* vm, RegExpObject* regexp, String* subject) except NULL nogil:
    if not match_at_last_index(vm, regexp, subject):
        return NULL_VALUE
    cdef RegExpData* data = regexp.data
    cdef RegExpProgram* program = <RegExpProgram*>data.program.data
    cdef Array* result = capture_array(vm, program, subject)
    cdef Vector* properties = unfilled_vector(vm, RESULT_SLOT_COUNT)
    properties.items[RESULT_INDEX] = from_int(program.registers[0])
    properties.items[RESULT_INPUT] = <Value>subject
    properties.items[RESULT_GROUPS] = UNDEFINED if data.names == NULL else gather_groups(vm, data.names, result.items)
    result.shape = current_regexp_state(vm, regexp).result_shape
    result.overflow = properties
    if data.flags & REGEXP_HAS_INDICES:
        create_data_property(vm, <Object*>result, NAME_indices, <Value>match_indices(vm, data, result.count))
    keep_alive(data)
    return <Value>result


cdef Value regexp_exec(Isolate* vm, Object* regexp, String* subject) except NULL nogil:
    # https://tc39.es/ecma262/#sec-regexpexec
    if is_untouched_regexp(vm, <Value>regexp):
        return regexp_builtin_exec(vm, <RegExpObject*>regexp, subject)
    cdef Value method = get_property(vm, regexp, NAME_exec)
    cdef Value result
    if is_callable(method):
        result = call1(vm, method, <Value>regexp, <Value>subject)
        if not is_object(result) and result != NULL_VALUE:
            return throw_type_error(vm, "%v is not an object or null", result)
        return result
    if regexp.kind != KIND_REGEXP:
        return throw_type_error(vm, "Method RegExp.prototype.exec called on incompatible receiver %v", regexp)
    return regexp_builtin_exec(vm, <RegExpObject*>regexp, subject)


cdef String* step_past_match(Isolate* vm, Object* regexp, Value result, String* subject, int flags) except NULL nogil:
    poll_isolate(vm, 1)
    cdef String* matched = to_string(vm, get_index(vm, <Object*>result, 0))
    cdef int64_t index
    if matched.length == 0:
        index = to_length(vm, get_property(vm, regexp, NAME_lastIndex))
        set_property(vm, regexp, NAME_lastIndex, from_int64(advance_string_index(subject, index, flags)))
    return matched


cdef int scan_flag_letters(String* letters) noexcept nogil:
    cdef int flags = 0
    cdef uint32_t index
    for index in range(letters.length):
        flags |= max(parse_regexp_flags(text_slice(text_of(letters), index, index + 1)), 0)
    return flags


cdef bint is_regexp(Isolate* vm, Value value) except -1 nogil:
    # https://tc39.es/ecma262/#sec-isregexp
    if not is_object(value):
        return False
    cdef Value matcher = get_property(vm, <Object*>value, SYMBOL_match)
    return has_kind(value, KIND_REGEXP) if matcher == UNDEFINED else to_boolean(matcher) != 0


cdef Object* this_regexp_like(Isolate* vm, Arguments* args) except NULL nogil:
    return <Object*>(args.this if is_object(args.this) else require_this(vm, args, KIND_REGEXP))
