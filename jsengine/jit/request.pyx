"""A walk from a function through its feedback, breadth first, into the small functions that it may inline.

Nothing here can collect, so addresses hold still until the table has every cell that was copied. The compiler then
uses them only as names.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from jsengine.base.platform cimport allow_collection, forbid_collection
from jsengine.base.reserve cimport vital_resize
from jsengine.base.text cimport Text
from jsengine.bytecode.format cimport Bytecode, FunctionTemplate, Handler, template_display_name
from jsengine.bytecode.instructions_gen cimport OPCODE_UNFUSED, OPCODE_UNITS
from jsengine.bytecode.opcodes_gen cimport Instruction, OP_GET_PROPERTY, OP_LOAD_FIXED_SLOT
from jsengine.heap.compiled_cells_gen cimport CompiledUnit
from jsengine.heap.core_cells_gen cimport (
    Accessor, BigInt, BoundFunction, Box, Cell, Code, Function, KIND_ACCESSOR, KIND_BIGINT, KIND_BOUND_FUNCTION,
    KIND_BOX, KIND_CODE, KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_OBJECT, KIND_SCOPE, KIND_SHAPE, KIND_STRING,
    KIND_TYPED_ARRAY, KIND_VECTOR, Key, Object, Realm, Scope, Shape, String, TypedArray, Value, Vector,
)
from jsengine.heap.pointer_maps_gen cimport POINTER_MAPS
from jsengine.heap.spaces cimport CellList, push_cell
from jsengine.heap.value cimport HOLE, TRUE, UNDEFINED, is_cell, is_object, is_symbol
from jsengine.objects.box cimport BOX_VARIES, box_constancy
from jsengine.objects.constancy cimport watch_slot
from jsengine.objects.function cimport PROTOTYPE_SLOT
from jsengine.objects.intrinsics_gen cimport (
    ARRAY_ITERATOR_SHAPE, ARRAY_SPECIES_WATCHPOINT, ARRAY_VALUES, FUNCTION_HAS_INSTANCE, MAP_ITERATOR_SHAPE,
    SET_ITERATOR_SHAPE, SLOPPY_ARGUMENTS_SHAPE, STRICT_ARGUMENTS_SHAPE, STRICT_CALLEE_ACCESSOR, STRING_ITERATOR_SHAPE,
)
from jsengine.objects.isolate cimport Isolate, store
from jsengine.objects.lookup cimport (
    ACCESS_CONSTANT, CACHE_ENTRY_WORDS, CacheEntry, MAX_POLYMORPHISM, PropertySite, describe_load, reads_own_slot,
    slot_of_entry,
)
from jsengine.objects.names_gen cimport NAME_done, NAME_prototype, NAME_value, SYMBOL_hasInstance
from jsengine.objects.object cimport OBJECT_CONSTRUCTOR, slot_address
from jsengine.objects.property_table cimport CONFIGURABLE, IS_ACCESSOR, WRITABLE, find_slot, table_attributes
from jsengine.objects.shape cimport SHAPE_DICTIONARY, SHAPE_SPECIAL_PROPERTIES
from jsengine.objects.tracer cimport tracer_allows_optimizing
from jsengine.objects.vector cimport EMPTY_VECTOR, new_old_vector

cdef enum:
    LONGEST_INLINED = 700  # units of bytecode
    DEEPEST_INLINED = 5
    # What a constant property holds counts as being this deep.
    CONSTANT_DEPTH = 3
    # Once this many cells are known, no more functions are opened.
    ENOUGH_CELLS = 2000
    POLYMORPHIC_WORDS = (MAX_POLYMORPHISM - 1) * CACHE_ENTRY_WORDS
    FIRST_CAPACITY = 256
    MOST_SYMBOL_ENTRIES = 16
    MOST_CONSTANT_OBJECTS = 128

cdef struct Visit:
    Cell* cell
    size_t depth

cdef struct Walk:
    Isolate* vm
    char* bytes
    size_t size
    size_t room
    Visit* visits
    size_t count
    # The monomorphic sites that load own properties, and the objects that are constants. Each has been matched with
    # the first so many of the others.
    CellList loads
    CellList objects
    size_t matched_loads
    size_t matched_objects
    Cell** seen  # an open hash set, twice as large as `visits`
    size_t capacity


cdef void append_bytes(Walk* walk, const void* data, size_t size) noexcept nogil:
    cdef size_t padded = (size + 7) & ~<size_t>7
    if walk.size + padded > walk.room:
        walk.room = (walk.size + padded) * 2
        walk.bytes = <char*>vital_resize(walk.bytes, walk.room)
    memcpy(walk.bytes + walk.size, data, size)
    memset(walk.bytes + walk.size + size, 0, padded - size)
    walk.size += padded


cdef void add_record(Walk* walk, const void* address, int64_t index, const void* data, size_t size) noexcept nogil:
    cdef int64_t[3] head = [<int64_t>address, index, size]
    if size:
        append_bytes(walk, head, sizeof(head))
        append_bytes(walk, data, size)


cdef bint add_to_seen(Walk* walk, Cell* cell) noexcept nogil:
    cdef size_t mask = walk.capacity * 2 - 1
    cdef size_t place = <size_t>cell * 0x9E3779B97F4A7C15ULL >> 32 & mask
    while walk.seen[place] != NULL:
        if walk.seen[place] == cell:
            return False
        place = (place + 1) & mask
    walk.seen[place] = cell
    return True


cdef void reach(Walk* walk, void* value, size_t depth) noexcept nogil:
    cdef size_t index
    if value == NULL or not is_cell(<Value>value):
        return
    if walk.count == walk.capacity:
        walk.capacity = max(walk.capacity * 2, <size_t>FIRST_CAPACITY)
        walk.visits = <Visit*>vital_resize(walk.visits, walk.capacity * sizeof(Visit))
        walk.seen = <Cell**>vital_resize(walk.seen, walk.capacity * 2 * sizeof(Cell*))
        memset(walk.seen, 0, walk.capacity * 2 * sizeof(Cell*))
        for index in range(walk.count):
            add_to_seen(walk, walk.visits[index].cell)
    if add_to_seen(walk, <Cell*>value):
        walk.visits[walk.count] = Visit(<Cell*>value, depth)
        walk.count += 1


cdef void add_entries(Walk* walk, const void* address, CacheEntry* entries, size_t count, size_t depth) noexcept nogil:
    cdef size_t index
    for index in range(count):
        reach(walk, entries[index].shape, depth)
        reach(walk, entries[index].target, depth)
        reach(walk, entries[index].guard, depth)
    add_record(walk, address, NOT_A_CELL, entries, count * sizeof(CacheEntry))


cdef void copy_from_cache(Walk* walk, Vector* cache, Value symbol, int annex, size_t depth) noexcept nogil:
    cdef CacheEntry[<int>MOST_SYMBOL_ENTRIES] found
    cdef CacheEntry* entries = <CacheEntry*>cache.items
    cdef size_t index, count = 0
    for index in range(cache.capacity // CACHE_ENTRY_WORDS):
        if entries[index].key == <Key>symbol and count < MOST_SYMBOL_ENTRIES:
            found[count] = entries[index]
            count += 1
    add_entries(walk, <char*>symbol + annex, found, count, depth)


cdef bint is_listed(CellList* cells, Value value) noexcept nogil:
    cdef size_t index
    for index in range(cells.count):
        if <Value>cells.items[index] == value:
            return True
    return False


cdef void reach_variable(Walk* walk, Value value, size_t depth) noexcept nogil:
    """An access with a computed key has no cache of its own. But few shapes have any one symbol."""
    cdef size_t known = walk.count
    reach(walk, value, depth)
    if is_object(value) and walk.objects.count < MOST_CONSTANT_OBJECTS and not is_listed(&walk.objects, value):
        push_cell(&walk.objects, value)
    elif walk.count > known and is_symbol(value):
        copy_from_cache(walk, walk.vm.load_cache, value, ANNEX, depth)
        copy_from_cache(walk, walk.vm.store_cache, value, STORES_ANNEX, depth)


cdef Bytecode* bytecode_of(Code* code) noexcept nogil:
    return (<FunctionTemplate*>code.template).bytecode


cdef bint may_open(Walk* walk, Code* code, size_t depth) noexcept nogil:
    if code.feedback == NULL or depth > DEEPEST_INLINED or (depth and not tracer_allows_optimizing(walk.vm, code)):
        return False
    return depth == 0 or (bytecode_of(code).length <= LONGEST_INLINED and walk.count < ENOUGH_CELLS)


cdef void list_own_loads(Walk* walk, Code* code) noexcept nogil:
    cdef uint16_t* unit = code.units
    cdef PropertySite* site
    while unit < code.units + code.hints.size:
        if OPCODE_UNFUSED[unit[0]] == OP_GET_PROPERTY:
            site = <PropertySite*>&code.feedback.items[(<Instruction*>unit).GetProperty.site]
            if site.more == NULL and site.first.shape != NULL and reads_own_slot(&site.first):
                push_cell(&walk.loads, site)
        unit += OPCODE_UNITS[unit[0]]


cdef void describe_slot(Walk* walk, Object* owner, uint32_t slot) noexcept nogil:
    cdef ConstantSlot constant = ConstantSlot(slot_address(owner, slot)[0], watch_slot(walk.vm, owner.shape, slot))
    if constant.guard != NULL and constant.value != UNDEFINED:
        add_record(walk, slot_address(owner, slot), NOT_A_CELL, &constant, sizeof(constant))
        reach(walk, constant.guard, 0)
        reach_variable(walk, constant.value, CONSTANT_DEPTH)


cdef bint match_loads(Walk* walk) noexcept nogil:
    """True if that has found more objects."""
    cdef size_t number, index, count = walk.objects.count
    cdef Object* owner
    cdef CacheEntry* entry
    for number in range(count):
        owner = <Object*>walk.objects.items[number]
        for index in range(walk.matched_loads if number < walk.matched_objects else 0, walk.loads.count):
            entry = <CacheEntry*>walk.loads.items[index]
            if entry.shape == owner.shape:
                describe_slot(walk, owner, slot_of_entry(entry, owner.shape.inline_capacity))
    walk.matched_objects, walk.matched_loads = count, walk.loads.count
    return walk.objects.count > count


cdef void open_code(Walk* walk, Code* code, size_t depth) noexcept nogil:
    cdef Bytecode* bytecode = bytecode_of(code)
    cdef FunctionTemplate* template = <FunctionTemplate*>code.template
    cdef Text name = template_display_name(template)
    cdef CodeAnnex annex = CodeAnnex(
        bytecode.length, bytecode.needs_argument_list, bytecode.handlers, template.start, name.wide,
        <char*>code + 2 * ANNEX,
    )
    cdef uint8_t* hints = code.hint_base + <size_t>code.units // 2
    cdef size_t index, words = code.feedback.capacity
    add_record(walk, <char*>code + ANNEX, NOT_A_CELL, &annex, sizeof(annex))
    add_record(walk, annex.name, NOT_A_CELL, name.data, <size_t>name.length << name.wide)
    add_record(walk, code.units, NOT_A_CELL, code.units, bytecode.length * sizeof(uint16_t))
    add_record(walk, hints, NOT_A_CELL, hints, bytecode.length)
    add_record(walk, bytecode.handlers, NOT_A_CELL, bytecode.handlers, bytecode.handler_count * sizeof(Handler))
    add_record(walk, code.feedback.items, NOT_A_CELL, code.feedback.items, words * sizeof(Value))
    list_own_loads(walk, code)
    for index in range(words):
        reach(walk, code.feedback.items[index], depth + 1)


cdef void reach_fixed_slots(Walk* walk, Function* function, size_t depth) noexcept nogil:
    """An instruction counts its depth from a scope that is not known here, so each scope that it may mean is tried."""
    cdef uint16_t* unit = function.code.units
    cdef uint16_t* end = unit + bytecode_of(function.code).length
    cdef Instruction* instruction
    cdef Scope* scope
    while unit < end:
        instruction = <Instruction*>unit
        unit += OPCODE_UNITS[instruction.opcode]
        if OPCODE_UNFUSED[instruction.opcode] != OP_LOAD_FIXED_SLOT:
            continue
        scope = function.scope
        for _ in range(instruction.LoadFixedSlot.depth + 1):
            if scope == NULL:
                break
            if <uint32_t>instruction.LoadFixedSlot.index < scope.size:
                reach_variable(walk, scope.slots[instruction.LoadFixedSlot.index], depth + 1)
            scope = scope.parent


cdef void look_up_for_instances(Walk* walk, Function* function, size_t depth) noexcept nogil:
    """Constructors that share their code make its sites megamorphic, though each has instances of one shape."""
    cdef uint16_t* unit = function.code.units
    cdef uint16_t* end = unit + bytecode_of(function.code).length
    cdef CacheEntry[MAX_POLYMORPHISM] entries
    cdef PropertySite* site
    cdef size_t count = 0
    while unit < end and count < MAX_POLYMORPHISM:
        if OPCODE_UNFUSED[unit[0]] == OP_GET_PROPERTY:
            site = <PropertySite*>&function.code.feedback.items[(<Instruction*>unit).GetProperty.site]
            if site.more == TRUE and describe_load(walk.vm, function.instance_shape, site.first.key, &entries[count]):
                count += 1
        unit += OPCODE_UNITS[unit[0]]
    add_entries(walk, <char*>function.instance_shape + ANNEX, entries, count, depth)


cdef Value known_prototype(Object* function) noexcept nogil:
    """That of a script's function is where compiled code checks it. That of a native one must be unable to change."""
    cdef int32_t slot = find_slot(function.shape, NAME_prototype) if function.flags & OBJECT_CONSTRUCTOR else -1
    if function.kind == KIND_FUNCTION:
        return function.overflow.items[slot] if slot == PROTOTYPE_SLOT else UNDEFINED
    if slot < 0 or table_attributes(function.shape.table)[slot] & (WRITABLE | CONFIGURABLE | IS_ACCESSOR):
        return UNDEFINED
    return slot_address(function, slot)[0]


cdef void describe_constructor(Walk* walk, Object* function, size_t depth) noexcept nogil:
    cdef Isolate* vm = walk.vm
    cdef CacheEntry entry
    cdef ConstructorAnnex annex = ConstructorAnnex(<Object*>known_prototype(function), NULL)
    if not is_object(<Value>annex.prototype):
        return
    if describe_load(vm, function.shape, SYMBOL_hasInstance, &entry) and entry.access == ACCESS_CONSTANT:
        if entry.target == vm.realm.intrinsics[FUNCTION_HAS_INSTANCE]:
            annex.guard = entry.guard
    add_record(walk, <char*>function + ANNEX, NOT_A_CELL, &annex, sizeof(annex))
    reach(walk, annex.prototype, depth)
    reach(walk, annex.guard, depth)
    reach(walk, function.shape, depth)
    if function.kind == KIND_FUNCTION:
        reach(walk, (<Function*>function).instance_shape, depth)


cdef void describe_result(Walk* walk, Shape* shape) noexcept nogil:
    if shape.count > 2 or shape.count > shape.inline_capacity or shape.object_kind != KIND_OBJECT:
        return
    cdef ResultAnnex annex = ResultAnnex(find_slot(shape, NAME_done), find_slot(shape, NAME_value))
    if annex.done_slot >= 0 and not shape.flags & (SHAPE_SPECIAL_PROPERTIES | SHAPE_DICTIONARY):
        add_record(walk, <char*>shape + <int>RESULT_ANNEX, NOT_A_CELL, &annex, sizeof(annex))


cdef void visit_cell(Walk* walk, size_t index) noexcept nogil:
    cdef Cell* cell = walk.visits[index].cell
    cdef size_t item, depth = walk.visits[index].depth, size = POINTER_MAPS[cell.kind].size * sizeof(Value)
    cdef Function* function = <Function*>cell
    cdef Box* box = <Box*>cell
    if cell.kind == KIND_CODE and may_open(walk, <Code*>cell, depth):
        open_code(walk, <Code*>cell, depth)
    elif cell.kind == KIND_FUNCTION:
        reach(walk, function.code, depth)
        describe_constructor(walk, <Object*>cell, depth)
        if may_open(walk, function.code, depth):
            reach(walk, function.scope, depth)
            reach_fixed_slots(walk, function, depth)
            if function.instance_shape != NULL:
                look_up_for_instances(walk, function, depth)
    elif cell.kind == KIND_NATIVE_FUNCTION:
        describe_constructor(walk, <Object*>cell, depth)
    elif cell.kind == KIND_BOUND_FUNCTION:
        reach(walk, (<BoundFunction*>cell).target, depth)
        reach(walk, (<BoundFunction*>cell).this, depth)
        reach(walk, (<BoundFunction*>cell).arguments, depth)
    elif cell.kind == KIND_ACCESSOR:
        reach(walk, (<Accessor*>cell).getter, depth)
    elif cell.kind == KIND_SCOPE:
        size += (<Scope*>cell).size * sizeof(Value)
        reach(walk, (<Scope*>cell).parent, depth)
    elif cell.kind == KIND_VECTOR and (<Vector*>cell).capacity <= POLYMORPHIC_WORDS:
        size += (<Vector*>cell).capacity * sizeof(Value)
        for item in range((<Vector*>cell).capacity):
            reach(walk, (<Vector*>cell).items[item], depth)
    elif cell.kind == KIND_BOX and box.value != HOLE and box.value != UNDEFINED and not box.flags & BOX_VARIES:
        reach(walk, box_constancy(walk.vm, box), depth)
        reach_variable(walk, box.value, depth)
    elif cell.kind == KIND_SHAPE:
        reach(walk, (<Shape*>cell).prototype, DEEPEST_INLINED + 1)
        describe_result(walk, <Shape*>cell)
    elif cell.kind == KIND_TYPED_ARRAY:
        reach(walk, (<TypedArray*>cell).buffer, depth)
    elif cell.kind == KIND_STRING:
        size = sizeof(String)
    elif cell.kind == KIND_BIGINT:
        size += sizeof(uint64_t) if (<BigInt*>cell).length else 0
    add_record(walk, cell, index, cell, size)


cdef char* make_request(
    Isolate* vm, CompiledUnit* unit, Function* function, bint thorough, size_t* size
) noexcept nogil:
    cdef Walk walk
    memset(&walk, 0, sizeof(walk))
    walk.vm = vm
    cdef Realm* realm = function.realm
    cdef RequestHeader header = RequestHeader(
        function, unit.spot.offset, unit.spot.attempts, vm.eager_jit, vm.forces_exits, thorough, False,
        vm.has_resizable_views, unit, unit.watchpoint, NULL, vm.no_inherited_elements,
        realm.intrinsics[SLOPPY_ARGUMENTS_SHAPE], realm.intrinsics[STRICT_ARGUMENTS_SHAPE],
        realm.intrinsics[STRICT_CALLEE_ACCESSOR], realm.intrinsics[ARRAY_VALUES],
        realm.intrinsics[ARRAY_SPECIES_WATCHPOINT], realm.intrinsics[ARRAY_ITERATOR_SHAPE],
        realm.intrinsics[STRING_ITERATOR_SHAPE], realm.intrinsics[MAP_ITERATOR_SHAPE],
        realm.intrinsics[SET_ITERATOR_SHAPE],
    )
    cdef (void*)[18] starts = [
        function, realm, realm.global_object, realm.array_shape, realm.function_shape, realm.array_iteration,
        vm.no_inherited_elements, EMPTY_VECTOR, header.sloppy_arguments_shape, header.strict_arguments_shape,
        header.strict_callee, header.array_values, header.array_species, realm.result_shape,
        header.array_iterator_shape, header.string_iterator_shape, header.map_iterator_shape, header.set_iterator_shape,
    ]
    cdef size_t index
    forbid_collection()
    append_bytes(&walk, &header, sizeof(header))
    for index in range(sizeof(starts) // sizeof(starts[0])):
        reach(&walk, starts[index], 0)
    index = 0
    while index < walk.count:
        visit_cell(&walk, index)
        index += 1
        while index == walk.count and match_loads(&walk):
            pass
    store(vm, unit, &unit.table, new_old_vector(vm, walk.count))
    for index in range(walk.count):
        store(vm, unit.table, &unit.table.items[index], walk.visits[index].cell)
    (<RequestHeader*>walk.bytes).table = unit.table
    allow_collection()
    free(walk.visits)
    free(walk.seen)
    free(walk.loads.items)
    free(walk.objects.items)
    size[0] = walk.size
    return walk.bytes
