# cython: infer_types=True
"""There is a way for each group of entries that lead to the same place."""

from libc.stdint cimport uint32_t, uint64_t

from jsengine.backend.low.ir cimport IS_AT_LEAST
from jsengine.backend.workspace cimport PointerList, append_to, position_in, take_zeroed
from jsengine.bytecode.constants_gen cimport RECEIVER_ARRAY, RECEIVER_OTHER, RECEIVER_STRING
from jsengine.bytecode.opcodes_gen cimport OP_GET_SUPER_PROPERTY
from jsengine.heap.core_cells_gen cimport (
    KIND_ARRAY, KIND_FILLER, KIND_FUNCTION, KIND_NATIVE_FUNCTION, KIND_STRING, Key, Object, Shape, Value,
)
from jsengine.heap.value cimport TRUE
from jsengine.jit.building.assembler cimport (
    are_same, assume, close_choice, common_shapes, compare_with, differ, end_way, enters_way, find_shapes, give_up,
    kind_of_shape, load_field, no_values, one_shape, open_choice, open_fast_path, or_else_constant, require,
    require_kind_of, require_shapes, store_traced, vector_word, with_shapes,
)
from jsengine.jit.building.builder cimport (
    Choice, KnownShapes, accumulator, builder_of, current_code, current_opcode, feedback_at, hints_at, is_cautious,
)
from jsengine.jit.building.calls cimport build_call, build_setter_call
from jsengine.jit.building.walker cimport call_runtime, or_else_runtime, runtime2, slot_address_node, strictness
from jsengine.jit.graph.evidence cimport further_entries, further_entry_count
from jsengine.jit.graph.image cimport annex_of, copied_kind, copy_of, is_copied, is_intact, record_of
from jsengine.jit.graph.nodes cimport (
    Graph, Node, NodeList, emit1, emit2, int32_node, is_constant_cell, nodes_of, type_of_kind, value_node, word_field,
    word_node,
)
from jsengine.jit.graph.numbers_gen cimport (
    DO_IS_CELL, DO_IS_NUMBER, DO_LOAD_SLOT, DO_PROBE_CACHE, TYPE_DEFINED, TYPE_OBJECT,
)
from jsengine.jit.graph.rows cimport Field, RuntimeFunction
from jsengine.jit.graph.tables_gen cimport (
    FIELD_GETTER, FIELD_LENGTH, FIELD_OVERFLOW, FIELD_SHAPE, FIELD_STRING_LENGTH, RUN_ENSURE_SLOT, RUN_LOAD_KEYED,
    RUN_LOAD_LENGTH, RUN_LOAD_NAMED, RUN_LOAD_PRIVATE, RUN_LOAD_SUPER, RUN_READ_SLOT, RUN_STORE_KEYED,
)
from jsengine.jit.request cimport ANNEX, ConstantSlot, ConstructorAnnex, STORES_ANNEX
from jsengine.objects.function cimport PROTOTYPE_SLOT
from jsengine.objects.lookup cimport (
    ACCESS_ACCESSOR, ACCESS_ADD_INLINE, ACCESS_ADD_OVERFLOW, ACCESS_CONSTANT, ACCESS_HOLDER, ACCESS_INLINE,
    ACCESS_OVERFLOW, ACCESS_OWN_ACCESSOR, CacheEntry, GUARDED_ACCESSES, MAX_POLYMORPHISM, PropertySite, adds_property,
    reads_own_slot, slot_of_entry,
)
from jsengine.objects.names_gen cimport NAME_prototype

cdef enum:
    # A site's own, and those that were looked up for a constructor's instances.
    MOST_ENTRIES = MAX_POLYMORPHISM * 2
    OWN_ACCESSES = 1 << ACCESS_INLINE | 1 << ACCESS_OVERFLOW | 1 << ACCESS_ACCESSOR
    LOADS = OWN_ACCESSES | 1 << ACCESS_CONSTANT | 1 << ACCESS_HOLDER | 1 << ACCESS_OWN_ACCESSOR
    STORES = OWN_ACCESSES | 1 << ACCESS_ADD_INLINE | 1 << ACCESS_ADD_OVERFLOW

cdef struct Plan:
    int group_count
    PointerList[<int>MOST_ENTRIES] groups
    bint needs_runtime
    bint is_megamorphic


cdef void gather_entries(
    Graph* g, PointerList* found, CacheEntry* entries, size_t count, KnownShapes* known, Key key
) noexcept nogil:
    """Those that are filled, still hold, and can be met."""
    for index in range(count):
        entry = &entries[index]
        if entry.shape == NULL or not is_intact(g.image, entry.guard) or (key != NULL and entry.key != key):
            continue
        for other in (<CacheEntry**>found.items)[:found.count]:
            if other.shape == entry.shape and other.key == entry.key:
                break
        else:
            if known == NULL or position_in(&known.shapes, entry.shape) >= 0:
                append_to(g.space, found, entry)


cdef bint are_alike(Graph* g, CacheEntry* one, CacheEntry* other) noexcept nogil:
    if one.key != other.key or one.access != other.access or one.offset != other.offset or one.target != other.target:
        return False
    return type_of_kind(kind_of_shape(g, one.shape)) == type_of_kind(kind_of_shape(g, other.shape))


cdef Plan* group_entries(Graph* g, Plan* plan, PointerList entries, int accesses) noexcept nogil:
    for entry in (<CacheEntry**>entries.items)[:entries.count]:
        if not accesses >> entry.access & 1:
            plan.needs_runtime = True
            continue
        group = 0
        while group < plan.group_count and not are_alike(g, entry, <CacheEntry*>plan.groups[group].items[0]):
            group += 1
        plan.group_count = max(plan.group_count, group + 1)
        append_to(g.space, &plan.groups[group], entry)
    return plan


cdef Plan* plan_access(Graph* g, Node* owner, int slot, bint is_named, int accesses) noexcept nogil:
    site, known = <PropertySite*>(current_code(g).feedback + slot), find_shapes(builder_of(g).shapes, owner)
    plan, entries = <Plan*>take_zeroed(g.space, sizeof(Plan)), PointerList(NULL, 0, 0)
    gather_entries(g, &entries, &site.first, 1, known, NULL)
    gather_entries(g, &entries, further_entries(g.image, site), further_entry_count(g.image, site), known, NULL)
    annex = annex_of(g.image, known.shapes.items[0]) if known != NULL and known.shapes.count == 1 else NULL
    if annex != NULL and accesses == LOADS and is_named:
        gather_entries(g, &entries, <CacheEntry*>annex.words, annex.size // sizeof(CacheEntry), known, site.first.key)
    plan.is_megamorphic = site.more == TRUE and (known == NULL or entries.count < known.shapes.count)
    plan.needs_runtime = plan.is_megamorphic or is_cautious(g)
    return plan if plan.is_megamorphic else group_entries(g, plan, entries, accesses)


cdef Plan* plan_by_symbol(Graph* g, Node* owner, Node* symbol, int accesses) noexcept nogil:
    record = record_of(g.image, <char*>symbol.data + (<int>ANNEX if accesses == LOADS else <int>STORES_ANNEX))
    plan, entries = <Plan*>take_zeroed(g.space, sizeof(Plan)), PointerList(NULL, 0, 0)
    if record != NULL:
        known = find_shapes(builder_of(g).shapes, owner)
        gather_entries(g, &entries, <CacheEntry*>record.words, record.size // sizeof(CacheEntry), known, NULL)
    plan.needs_runtime, plan.is_megamorphic = True, not 0 < entries.count <= MAX_POLYMORPHISM
    return plan if plan.is_megamorphic else group_entries(g, plan, entries, accesses)


cdef CacheEntry* require_group(Graph* g, Node* owner, Node* key, PointerList group) noexcept nogil:
    """Primitives are cached under stand-in shapes."""
    first, shapes = <CacheEntry*>group.items[0], PointerList(NULL, 0, 0)
    if key != NULL:
        require(g, are_same(g, key, value_node(g, first.key)))
    for entry in (<CacheEntry**>group.items)[:group.count]:
        append_to(g.space, &shapes, entry.shape)
    if kind_of_shape(g, first.shape) == KIND_STRING:
        require_kind_of(g, owner, KIND_STRING)
    elif kind_of_shape(g, first.shape) == KIND_FILLER:
        require(g, emit1(g, DO_IS_NUMBER, owner))
    else:
        require_shapes(g, owner, shapes)
    for entry in (<CacheEntry**>group.items)[:group.count]:
        if GUARDED_ACCESSES >> entry.access & 1:
            assume(g, entry.guard)
    return first


cdef Field* own_slot(Graph* g, CacheEntry* entry) noexcept nogil:
    if entry.access in (ACCESS_INLINE, ACCESS_ADD_INLINE):
        return word_field(g, "slot", entry.offset * sizeof(Value), <uint64_t>entry.key, TYPE_DEFINED)
    return vector_word(g, "slot", entry.offset, <uint64_t>entry.key, TYPE_DEFINED)


cdef Node* slot_owner(Graph* g, Node* owner, CacheEntry* entry) noexcept nogil:
    return owner if entry.access in (ACCESS_INLINE, ACCESS_ADD_INLINE) else load_field(g, FIELD_OVERFLOW, owner)


cdef ConstructorAnnex* constructor_annex(Graph* g, void* function) noexcept nogil:
    kind = copied_kind(g.image, function)
    annex = annex_of(g.image, function) if kind in (KIND_FUNCTION, KIND_NATIVE_FUNCTION) else NULL
    return <ConstructorAnnex*>annex.words if annex != NULL else NULL


cdef Node* constructor_prototype(Graph* g, Node* constructor) noexcept nogil:
    slot = vector_word(g, "slot", PROTOTYPE_SLOT, <uint64_t>NAME_prototype, TYPE_DEFINED)
    return load_field(g, slot, load_field(g, FIELD_OVERFLOW, constructor))


cdef Node* call_own_getter(Graph* g, Node* accessor, Node* receiver) noexcept nogil:
    getter = load_field(g, FIELD_GETTER, accessor)
    choice = open_fast_path(g)
    if enters_way(g, choice):
        require(g, differ(g, getter, g.undefined))
        builder_of(g).fallback = NULL
        end_way(g, choice, build_call(g, getter, receiver, no_values(), True))
    return or_else_constant(g, choice, g.undefined)


cdef Node* constant_property(Graph* g, Node* owner, Node* receiver, CacheEntry* entry) noexcept nogil:
    """NULL unless the owner is a constant whose property the request has."""
    if not is_constant_cell(owner) or owner.type != TYPE_OBJECT or entry.shape == NULL or not reads_own_slot(entry):
        return NULL
    copy = <Object*>copy_of(g.image, <void*>owner.data)
    if copy.shape != entry.shape or is_cautious(g):
        return NULL
    cdef uint32_t capacity = (<Shape*>copy_of(g.image, entry.shape)).inline_capacity
    cdef uint32_t slot = slot_of_entry(entry, capacity)
    place = <Value*>(<Object*>owner.data + 1) + slot
    if slot >= capacity:
        place = <Value*>(copy.overflow + 1) + (slot - capacity)
    if not is_copied(g.image, place):
        return NULL
    constant = <ConstantSlot*>copy_of(g.image, place)
    assume(g, constant.guard)
    value = value_node(g, constant.value)
    return call_own_getter(g, value, receiver) if entry.access == ACCESS_OWN_ACCESSOR else value


cdef Node* load_as_cached(Graph* g, Node* owner, Node* receiver, CacheEntry* entry) noexcept nogil:
    if entry.access == ACCESS_CONSTANT:
        return value_node(g, entry.target)
    if entry.access == ACCESS_ACCESSOR:
        return build_call(g, value_node(g, entry.target), receiver, no_values(), True)
    if entry.access == ACCESS_OWN_ACCESSOR:
        return call_own_getter(g, emit2(g, DO_LOAD_SLOT, owner, int32_node(g, entry.offset)), receiver)
    if entry.access == ACCESS_HOLDER:
        return runtime2(g, RUN_READ_SLOT, value_node(g, entry.target), word_node(g, entry.offset))
    return load_field(g, own_slot(g, entry), slot_owner(g, owner, entry))


cdef CacheEntry* only_constant_entry(Graph* g, int slot) noexcept nogil:
    site = <PropertySite*>(current_code(g).feedback + slot)
    if site.more != NULL or site.first.shape == NULL or site.first.access != ACCESS_CONSTANT:
        return NULL
    return &site.first if is_intact(g.image, site.first.guard) else NULL


cdef Node* load_constant(Graph* g, Node* owner, CacheEntry* entry) noexcept nogil:
    group = PointerList(NULL, 0, 0)
    append_to(g.space, &group, entry)
    return value_node(g, require_group(g, owner, NULL, group).target)


cdef void store_as_cached(Graph* g, Node* owner, Node* value, CacheEntry* entry) noexcept nogil:
    b = builder_of(g)
    if entry.access == ACCESS_ACCESSOR:
        build_setter_call(g, value_node(g, entry.target), owner, value)
        return
    if entry.access == ACCESS_ADD_OVERFLOW:
        runtime2(g, RUN_ENSURE_SLOT, owner, word_node(g, (<Shape*>copy_of(g.image, entry.shape)).count))
    store_traced(g, own_slot(g, entry), slot_owner(g, owner, entry), value)
    if adds_property(entry):
        store_traced(g, FIELD_SHAPE, owner, value_node(g, entry.target))
        # Any other object with the old shape may be this one.
        others = common_shapes(g, b.shapes, b.shapes, entry.shape)
        b.shapes = with_shapes(g, others, owner, one_shape(g, entry.target), g.pinned)


cdef bint has_only_cells(Graph* g, Plan* plan) noexcept nogil:
    for group in range(plan.group_count):
        if kind_of_shape(g, (<CacheEntry*>plan.groups[group].items[0]).shape) == KIND_FILLER:
            return False
    return not plan.needs_runtime


cdef Choice* open_plan(Graph* g, Node* owner, Plan* plan, int other_ways) noexcept nogil:
    ways = other_ways + plan.group_count + plan.needs_runtime
    if ways == 0:
        give_up(g)
    elif ways > 1 and has_only_cells(g, plan):
        # Once for all the ways.
        require(g, emit1(g, DO_IS_CELL, owner))
    return open_choice(g, ways)


cdef Node* finish_load(
    Graph* g, Choice* choice, Plan* plan, Node* owner, Node* receiver, Node* key, RuntimeFunction* function,
    NodeList inputs,
) noexcept nogil:
    for group in range(plan.group_count):
        if enters_way(g, choice):
            end_way(g, choice, load_as_cached(g, owner, receiver, require_group(g, owner, key, plan.groups[group])))
    return or_else_runtime(g, choice, function, inputs) if plan.needs_runtime else close_choice(g, choice)


cdef Node* probe_cache(Graph* g, Node* owner, Node* key) noexcept nogil:
    require(g, emit1(g, DO_IS_CELL, owner))
    value = emit2(g, DO_PROBE_CACHE, owner, key)
    require(g, differ(g, value, g.hole))
    return value


cdef Choice* open_load(Graph* g, Node* owner, Plan* plan, Node* key) noexcept nogil:
    choice = open_fast_path(g) if plan.is_megamorphic else open_plan(g, owner, plan, 0)
    if plan.is_megamorphic and enters_way(g, choice):
        end_way(g, choice, probe_cache(g, owner, key))
    return choice


cdef Node* translate_named_get(Graph* g, Node* owner, Node* receiver, int slot) noexcept nogil:
    cdef bint is_super = current_opcode(g) == OP_GET_SUPER_PROPERTY
    constant = constant_property(g, owner, receiver, <CacheEntry*>(current_code(g).feedback + slot))
    if constant != NULL:
        return constant
    plan = plan_access(g, owner, slot, True, LOADS)
    choice = open_load(g, owner, plan, value_node(g, feedback_at(g, slot)) if plan.is_megamorphic else NULL)
    inputs = nodes_of(g, 2 + is_super, slot_address_node(g, slot), owner, receiver)
    return finish_load(g, choice, plan, owner, receiver, NULL, RUN_LOAD_SUPER if is_super else RUN_LOAD_NAMED, inputs)


cdef Node* translate_private_get(Graph* g, Node* owner, Node* key, int slot) noexcept nogil:
    plan, inputs = plan_access(g, owner, slot, False, LOADS), nodes_of(g, 3, slot_address_node(g, slot), owner, key)
    return finish_load(g, open_plan(g, owner, plan, 0), plan, owner, owner, key, RUN_LOAD_PRIVATE, inputs)


cdef Node* translate_length(Graph* g, Node* owner, int slot) noexcept nogil:
    receivers, plan = hints_at(g, 1), plan_access(g, owner, slot, True, LOADS)
    if not receivers & RECEIVER_OTHER:
        plan.group_count, plan.needs_runtime = 0, is_cautious(g)
    choice = open_plan(g, owner, plan, (receivers & RECEIVER_ARRAY != 0) + (receivers & RECEIVER_STRING != 0))
    if receivers & RECEIVER_ARRAY and enters_way(g, choice):
        require_kind_of(g, owner, KIND_ARRAY)
        length = load_field(g, FIELD_LENGTH, owner)
        require(g, compare_with(g, length, IS_AT_LEAST, 0))
        end_way(g, choice, length)
    if receivers & RECEIVER_STRING and enters_way(g, choice):
        require_kind_of(g, owner, KIND_STRING)
        end_way(g, choice, load_field(g, FIELD_STRING_LENGTH, owner))
    inputs = nodes_of(g, 2, slot_address_node(g, slot), owner)
    return finish_load(g, choice, plan, owner, owner, NULL, RUN_LOAD_LENGTH, inputs)


cdef Choice* open_store(Graph* g, Node* owner, Plan* plan, Node* key, Node* value) noexcept nogil:
    choice = open_plan(g, owner, plan, 0)
    for group in range(plan.group_count):
        if enters_way(g, choice):
            store_as_cached(g, owner, value, require_group(g, owner, key, plan.groups[group]))
            end_way(g, choice, value)
    return choice


cdef Node* access_by_symbol(Graph* g, Node* owner, Node* symbol, Node* value, NodeList inputs) noexcept nogil:
    plan = plan_by_symbol(g, owner, symbol, LOADS if value == NULL else STORES)
    if value == NULL:
        return finish_load(g, open_load(g, owner, plan, symbol), plan, owner, owner, NULL, RUN_LOAD_KEYED, inputs)
    choice = open_store(g, owner, plan, NULL, value)
    if enters_way(g, choice):
        call_runtime(g, RUN_STORE_KEYED, inputs)
        end_way(g, choice, value)
    return close_choice(g, choice)


cdef void translate_set(Graph* g, Node* owner, Node* key, int slot, RuntimeFunction* function) noexcept nogil:
    plan, value = plan_access(g, owner, slot, key == NULL, STORES), accumulator(g)
    choice = open_store(g, owner, plan, key, value)
    if plan.needs_runtime and enters_way(g, choice):
        site = slot_address_node(g, slot)
        if key != NULL:
            call_runtime(g, function, nodes_of(g, 4, site, owner, key, value))
        else:
            call_runtime(g, function, nodes_of(g, function.parameters, site, owner, value, strictness(g)))
        end_way(g, choice, value)
    close_choice(g, choice)
