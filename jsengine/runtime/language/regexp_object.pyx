"""Makes RegExp objects. Patterns are found through a small cache in the isolate, and literals compile on first use."""

from libc.stdint cimport uint32_t

from jsengine.base.platform cimport unlikely
from jsengine.base.text cimport text_equals
from jsengine.heap.core_cells_gen cimport External, KIND_OBJECT, Key, Shape, String, Value, Vector, WeakVector
from jsengine.heap.heap cimport allocate, new_external
from jsengine.heap.text_cells_gen cimport KIND_REGEXP, KIND_REGEXP_DATA, RegExpData, RegExpObject, RegExpState
from jsengine.heap.value cimport HOLE, UNDEFINED, from_int
from jsengine.objects.atoms cimport text_key
from jsengine.objects.intrinsics_gen cimport REGEXP_STATE, ROOT_REGEXP_CACHE
from jsengine.objects.isolate cimport Isolate, get_root, intrinsic, set_root, store
from jsengine.objects.property_table cimport DEFAULT_ATTRIBUTES
from jsengine.objects.shape cimport MAX_INLINE_CAPACITY, root_shape, shape_with
from jsengine.objects.string cimport string_hash, text_of
from jsengine.objects.vector cimport new_checked_vector, new_old_vector, new_vector, new_weak_vector
from jsengine.regexp.compiler cimport compile_regexp, free_regexp_program
from jsengine.regexp.flags cimport REGEXP_FLAG_COUNT, format_regexp_flags, parse_regexp_flags
from jsengine.regexp.program cimport RegExpProgram
from jsengine.regexp.search cimport allow_machine_code
from jsengine.runtime.errors cimport format_message, throw_syntax_error

cdef enum:
    CACHE_SIZE = 256
    # The cache keeps what it holds alive. Longer patterns, and those that it drops, go in a weak one, which is its
    # last item. That counts them in `used`, and is replaced by a larger one when it fills.
    LONGEST_KEPT_SOURCE = 4096
    WEAK_WAYS = 4
    LARGEST_WEAK_CACHE = 4096

# The items of a literal's constant.
cdef enum:
    LITERAL_SOURCE
    LITERAL_FLAGS
    LITERAL_DATA


cdef void release_program(void* program) noexcept nogil:
    free_regexp_program(<RegExpProgram*>program)


cdef Shape* shape_of_groups(Isolate* vm, RegExpProgram* program, Vector* names) noexcept nogil:
    """NULL if groups share a name, or very many have one."""
    cdef uint32_t group, count = 0
    for group in range(program.group_count):
        if program.groups[group].namesake:
            return NULL
        count += names.items[group] != NULL
    if count > MAX_INLINE_CAPACITY:
        return NULL
    cdef Shape* shape = root_shape(vm, NULL, KIND_OBJECT, count)
    for group in range(program.group_count):
        if names.items[group] != NULL:
            shape = shape_with(vm, shape, <Key>names.items[group], DEFAULT_ATTRIBUTES)
    return shape


cdef int intern_group_names(Isolate* vm, RegExpData* data, RegExpProgram* program) except -1 nogil:
    cdef Vector* names = new_checked_vector(vm, program.group_count, NULL)
    cdef uint32_t group
    for group in range(program.group_count):
        if program.groups[group].name.length:
            store(vm, names, &names.items[group], text_key(vm, program.groups[group].name))
    store(vm, names, &names.items[0], shape_of_groups(vm, program, names))
    store(vm, data, &data.names, names)
    return 0


cdef size_t pattern_code_bytes(const External* storage) noexcept nogil:
    if storage.release != <void*>release_program:
        return 0
    cdef RegExpProgram* program = <RegExpProgram*>storage.data
    return program.forms[0].code.size + program.forms[1].code.size


cdef int compile_regexp_data(Isolate* vm, RegExpData* data) except -1 nogil:
    cdef RegExpProgram* program
    cdef const char* error
    cdef char[REGEXP_FLAG_COUNT + 1] letters
    compile_regexp(&vm.heap.limits, text_of(data.source), data.flags, &program, &error)
    if program == NULL:
        letters[format_regexp_flags(data.flags, letters)] = 0
        throw_syntax_error(
            vm, "Invalid regular expression: %t: %s", format_message(vm, "/%t/%s", data.source, letters), error
        )
    if vm.jit:
        allow_machine_code(program, vm.eager_jit or data.was_hot)
    cdef External* owner = new_external(&vm.heap, program, release_program, program.size)
    if program.groups != NULL:
        intern_group_names(vm, data, program)
    store(vm, data, &data.program, owner)
    return 0


cdef inline bint is_data_for(Value cached, String* source, int flags) noexcept nogil:
    cdef RegExpData* data = <RegExpData*>cached
    if cached == NULL or cached == HOLE or data.flags != <uint32_t>flags:
        return False
    return data.source == source or text_equals(text_of(data.source), text_of(source))


cdef Value* find_weak_place(WeakVector* table, uint32_t hash, String* source, int flags) noexcept nogil:
    """Where the pattern is, or else should go."""
    cdef Value* ways = &table.items[hash * WEAK_WAYS & (table.capacity - 1)]
    cdef Value* place = &ways[table.used % WEAK_WAYS]
    cdef int way
    for way in range(WEAK_WAYS):
        if is_data_for(ways[way], source, flags):
            return &ways[way]
        if ways[way] == HOLE:
            place = &ways[way]
    return place


cdef void remember_weakly(Isolate* vm, Vector* cache, RegExpData* data) noexcept nogil:
    cdef WeakVector* table = <WeakVector*>cache.items[CACHE_SIZE]
    if table == NULL or (table.used > table.capacity // 2 and table.capacity < LARGEST_WEAK_CACHE):
        table = new_weak_vector(vm, CACHE_SIZE if table == NULL else 4 * table.capacity)
        store(vm, cache, &cache.items[CACHE_SIZE], table)
    table.used += 1
    store(vm, table, find_weak_place(table, string_hash(vm, data.source) + data.flags, data.source, data.flags), data)


cdef RegExpData* find_data(Isolate* vm, String* source, int flags, bint is_valid) except NULL nogil:
    cdef Vector* cache = <Vector*>get_root(vm, ROOT_REGEXP_CACHE)
    if cache == NULL:
        cache = new_old_vector(vm, CACHE_SIZE + 1)
        set_root(vm, ROOT_REGEXP_CACHE, cache)
    cdef uint32_t hash = string_hash(vm, source) + flags
    cdef Value* slot = &cache.items[hash % CACHE_SIZE]
    cdef Value cached = slot[0]
    if is_data_for(cached, source, flags):
        return <RegExpData*>cached
    if cache.items[CACHE_SIZE] != NULL:
        cached = find_weak_place(<WeakVector*>cache.items[CACHE_SIZE], hash, source, flags)[0]
        if is_data_for(cached, source, flags):
            return <RegExpData*>cached
    cdef RegExpData* data = <RegExpData*>allocate(&vm.heap, KIND_REGEXP_DATA, sizeof(RegExpData))
    data.flags = flags
    data.source = source
    data.escaped_source = NULL
    data.program = NULL
    data.names = NULL
    data.was_hot = False
    if not is_valid:
        compile_regexp_data(vm, data)
    if source.length > LONGEST_KEPT_SOURCE:
        remember_weakly(vm, cache, data)
        return data
    if slot[0] != NULL:
        remember_weakly(vm, cache, <RegExpData*>slot[0])
    store(vm, cache, slot, data)
    return data


cdef RegExpData* regexp_data_for(Isolate* vm, String* source, int flags) except NULL nogil:
    return find_data(vm, source, flags, False)


cdef RegExpObject* new_regexp(Isolate* vm, RegExpData* data) noexcept nogil:
    cdef RegExpState* state = <RegExpState*>intrinsic(vm, REGEXP_STATE)
    cdef Vector* properties = new_vector(vm, 1, from_int(0))
    cdef RegExpObject* regexp = <RegExpObject*>allocate(&vm.heap, KIND_REGEXP, sizeof(RegExpObject))
    regexp.flags = 0
    regexp.shape = state.instance_shape
    regexp.overflow = properties
    regexp.data = data
    regexp.home = state
    return regexp


cdef Value helper_create_regexp(Isolate* vm, Value literal) except NULL nogil:
    cdef Value* items = (<Vector*>literal).items
    cdef int flags
    if unlikely(items[LITERAL_DATA] == UNDEFINED):
        flags = parse_regexp_flags(text_of(<String*>items[LITERAL_FLAGS]))
        store(vm, literal, &items[LITERAL_DATA], find_data(vm, <String*>items[LITERAL_SOURCE], flags, True))
    return <Value>new_regexp(vm, <RegExpData*>items[LITERAL_DATA])
