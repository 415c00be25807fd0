"""Slots, and the records that lazy functions and direct eval resume from.

Records are written once, by the parse that makes them, before any other thread can see them.
"""

from libc.stdint cimport int32_t, uint32_t, uintptr_t
from libc.string cimport memcpy

from jsengine.base.arena cimport arena_allocate
from jsengine.base.limits cimport charge_memory, poll
from jsengine.base.text cimport Text
from jsengine.syntax.ast cimport (
    FunctionNode, LOCATION_GLOBAL, LOCATION_HOISTED, LOCATION_MODULE, LOCATION_SLOT, NODE_CHECKS_HOLE, NODE_DYNAMIC,
    NODE_IDENTIFIER, Name, SCOPE_IS_OUTER, SCOPE_MODULE, SCOPE_OF_CONSTRUCTOR, SCOPE_SCRIPT, SCOPE_SEEN_BY_EVAL,
    SYNTAX_CONTAINS_EVAL, Scope, VARIABLE_CAPTURED, VARIABLE_EXPORTED, VARIABLE_FUNCTION_NAME, VARIABLE_IMPORT,
    VARIABLE_NEEDS_HOLE, VARIABLE_PRIVATE_ACCESSOR, Variable, VariableKind,
)
from jsengine.syntax.names cimport intern_hashed_name, name_spells
from jsengine.syntax.scanner cimport seek_token
from jsengine.syntax.scopes cimport (
    PendingReference, REFERENCE_ASSIGNS, add_hidden_slot, add_reference, add_variable, reference_assigns, reference_at,
    reference_count,
)
from jsengine.syntax.source cimport source_allocate
from jsengine.syntax.state cimport Parser, reject_name
from jsengine.syntax.summary cimport FunctionSummary, ScopeInfo, StoredName, StoredVariable
from jsengine.syntax.tokens cimport TOKEN_HIDDEN_FIELDS, TOKEN_HIDDEN_OTHER, TOKEN_PRIVATE_NAME

cdef enum:
    # A frame has 16-bit register numbers, so the further variables of a huge scope go in its slots.
    MAX_REGISTER_VARIABLES = 16384


cdef void* store(Parser* parser, size_t size) except NULL nogil:
    # The source belongs to no isolate, so this counts against the memory limit only until the parse ends.
    charge_memory(parser.limits, size)
    parser.stored_size += size
    return source_allocate(parser.source, parser.limits, size)


cdef const StoredName* store_name(Parser* parser, Name* name) except NULL nogil:
    cdef size_t size = <size_t>name.text.length << name.text.wide
    cdef StoredName* stored
    if name.stored == NULL:
        stored = <StoredName*>store(parser, sizeof(StoredName) + size)
        stored.text = Text(memcpy(stored + 1, name.text.data, size), name.text.length, name.text.wide)
        stored.hash = name.hash
        name.stored = stored
    return <const StoredName*>name.stored


cdef inline bint is_found_by_name(const Variable* variable) noexcept nogil:
    return variable.location in (LOCATION_SLOT, LOCATION_MODULE) and variable.name.token != TOKEN_HIDDEN_OTHER


cdef inline int32_t slot_of(const Variable* variable) noexcept nogil:
    return variable.index if variable != NULL else -1


cdef const ScopeInfo* store_scope(Parser* parser, const Scope* scope) except NULL nogil:
    cdef size_t size = 1
    cdef uint32_t index
    while size <= scope.slot_count + scope.slot_count // 2:
        size *= 2
    cdef ScopeInfo* info = <ScopeInfo*>store(parser, sizeof(ScopeInfo) + size * sizeof(StoredVariable))
    info[0] = ScopeInfo(
        scope.info, parser.source, scope.kind, scope.flags, scope.slot_count, scope.depth, slot_of(scope.object),
        slot_of(scope.brand), slot_of(scope.static_brand), size - 1, <StoredVariable*>(info + 1),
    )
    cdef Variable* variable = scope.variables
    cdef const StoredName* name
    while variable != NULL:
        if is_found_by_name(variable):
            name = store_name(parser, variable.name)
            index = name.hash & info.mask
            while info.table[index].name != NULL:
                poll(parser.limits, 1)
                index = (index + 1) & info.mask
            info.table[index] = StoredVariable(name, variable.kind, variable.location, variable.flags, variable.index)
        variable = variable.next
    return info


cdef int lay_out_scope(Parser* parser, Scope* scope) except -1 nogil:
    cdef Variable* variable = scope.variables
    cdef uint32_t count = 0
    while variable != NULL:
        count += 1
        if count > MAX_REGISTER_VARIABLES:
            variable.flags |= VARIABLE_CAPTURED
        if scope.kind == SCOPE_SCRIPT:
            variable.location = LOCATION_GLOBAL
        elif scope.kind == SCOPE_MODULE or (
            variable.flags & VARIABLE_CAPTURED and variable.location != LOCATION_HOISTED
        ):
            variable.location = LOCATION_SLOT
            if variable.kind == VARIABLE_IMPORT or variable.flags & VARIABLE_EXPORTED:
                variable.location = LOCATION_MODULE
            variable.index = scope.slot_count
            scope.slot_count += 2 if variable.kind == VARIABLE_PRIVATE_ACCESSOR else 1
        variable = variable.next
    scope.depth = scope.slot_count != 0
    if scope.parent != NULL:
        scope.depth += scope.parent.depth
        scope.info = scope.parent.info
    # Even an empty home must be seen by its constructor, which would otherwise find an outer class's fields.
    if scope.slot_count or scope.flags & SCOPE_OF_CONSTRUCTOR:
        scope.info = store_scope(parser, scope)
    return 0


cdef const StoredVariable* find_stored_variable(const ScopeInfo* info, const Name* name) noexcept nogil:
    cdef uint32_t index = name.hash & info.mask
    cdef const StoredName* stored = info.table[index].name
    while stored != NULL:
        if stored == name.stored or (stored.hash == name.hash and name_spells(name, stored.text)):
            return &info.table[index]
        index = (index + 1) & info.mask
        stored = info.table[index].name
    return NULL


cdef Variable* restore_variable(
    Parser* parser, Scope* scope, Name* name, const StoredVariable* stored
) except NULL nogil:
    cdef Variable* variable = add_variable(parser, scope, name, <VariableKind>stored.kind)
    variable.location = stored.location
    variable.flags = stored.flags
    variable.index = stored.index
    return variable


cdef int restore_hidden_slot(Parser* parser, Scope* scope, int32_t slot, Variable** place) except -1 nogil:
    if slot >= 0:
        place[0] = add_hidden_slot(parser, scope, TOKEN_HIDDEN_OTHER)
        place[0].location = LOCATION_SLOT
        place[0].index = slot
    return 0


cdef int restore_scopes(Parser* parser, const ScopeInfo* info) except -1 nogil:
    cdef Scope** link = &parser.scope
    cdef Scope* scope
    while info != NULL:
        scope = link[0] = <Scope*>arena_allocate(&parser.tree, sizeof(Scope))
        scope.kind = info.kind
        scope.flags = info.flags | SCOPE_IS_OUTER
        scope.slot_count = info.slot_count
        scope.depth = info.depth
        scope.info = info
        restore_hidden_slot(parser, scope, info.object_slot, &scope.object)
        restore_hidden_slot(parser, scope, info.brand_slot, &scope.brand)
        restore_hidden_slot(parser, scope, info.static_brand_slot, &scope.static_brand)
        link = &scope.parent
        info = info.parent
    return 0


cdef int bind_outer_name(Parser* parser, const PendingReference* reference) except -1 nogil:
    cdef Name* name = reference.name
    cdef Scope* scope = parser.scope
    cdef const StoredVariable* stored
    while scope != NULL:
        stored = find_stored_variable(scope.info, name)
        if stored != NULL:
            name.binding = restore_variable(parser, scope, name, stored)
            return 0
        if name.token == TOKEN_HIDDEN_FIELDS and scope.flags & SCOPE_OF_CONSTRUCTOR:
            return 0
        scope = scope.parent
        poll(parser.limits, 1)
    if name.token == TOKEN_PRIVATE_NAME:
        reject_name(parser, reference.position, "Private field '%' must be declared in an enclosing class", name)
    name.binding = <Variable*>arena_allocate(&parser.tree, sizeof(Variable))
    name.binding.name = name
    name.binding.location = LOCATION_GLOBAL
    return 0


cdef int resolve_outer_references(Parser* parser) except -1 nogil:
    cdef Scope* probed = parser.scope
    cdef PendingReference* reference
    cdef Variable* variable
    cdef uint32_t index, reach
    while probed != NULL and probed.object == NULL:
        probed = probed.parent
    for index in range(reference_count(parser)):
        reference = reference_at(parser, index)
        if reference.name.binding == NULL and (reference.node != NULL or reference.name.token == TOKEN_PRIVATE_NAME):
            bind_outer_name(parser, reference)
        variable = reference.name.binding
        if reference.node == NULL or variable == NULL:
            continue
        reference.node.data.variable = variable
        if variable.flags & VARIABLE_NEEDS_HOLE:
            reference.node.flags |= NODE_CHECKS_HOLE
        if probed != NULL and reference.node.kind == NODE_IDENTIFIER:
            # An eval's var hides the name of the very function that it is added to.
            reach = probed.depth + (variable.kind == VARIABLE_FUNCTION_NAME)
            if variable.scope == NULL or variable.scope.depth < reach:
                reference.node.flags |= NODE_DYNAMIC
    return 0


cdef int finish_scopes(Parser* parser) except -1 nogil:
    cdef Scope* scope = NULL
    cdef Scope* earlier
    resolve_outer_references(parser)
    # Reversed, the list has parents before their children.
    while parser.last_scope != NULL:
        earlier = parser.last_scope.next
        parser.last_scope.next = scope
        scope = parser.last_scope
        parser.last_scope = earlier
    while scope != NULL:
        lay_out_scope(parser, scope)
        scope = scope.next
    return 0


cdef uint32_t merge_references(Parser* parser, uint32_t first) noexcept nogil:
    """Leaves one reference without a node for each name from `first` on, and returns how many."""
    cdef PendingReference* references = reference_at(parser, first)
    cdef uint32_t index, count = 0, flags
    cdef Name* name
    for index in range(reference_count(parser) - first):
        name = references[index].name
        flags = REFERENCE_ASSIGNS if reference_assigns(&references[index]) else 0
        # A mark is where the name was last kept, which holds only if that entry still has the name.
        if name.mark < count and references[name.mark].name == name:
            references[name.mark].flags |= flags
        else:
            name.mark = count
            references[count] = PendingReference(name, NULL, references[index].position, flags)
            count += 1
    parser.references.size = (<size_t>first + count) * sizeof(PendingReference)
    return count


cdef const FunctionSummary* summarize_function(
    Parser* parser, const FunctionNode* function, uint32_t context, uint32_t name_start, uint32_t first_reference,
    size_t first_summary,
) except NULL nogil:
    cdef uint32_t index, free_count = merge_references(parser, first_reference)
    cdef size_t inner_size = parser.summaries.size - first_summary
    cdef FunctionSummary* summary = <FunctionSummary*>store(
        parser, sizeof(FunctionSummary) + inner_size + free_count * sizeof(uintptr_t)
    )
    cdef char* lists = <char*>(summary + 1)
    cdef PendingReference* reference
    summary[0] = FunctionSummary(
        function.kind, context, function.flags, function.start, function.end, name_start, function.parameters_start,
        function.parameter_count, function.length, function.property_count, inner_size // sizeof(void*), free_count,
        <const FunctionSummary**>lists, <uintptr_t*>(lists + inner_size),
    )
    if inner_size:
        memcpy(lists, parser.summaries.data + first_summary, inner_size)
    for index in range(free_count):
        reference = reference_at(parser, first_reference + index)
        summary.free_names[index] = <uintptr_t>store_name(parser, reference.name) + reference_assigns(reference)
    return summary


cdef const FunctionSummary* find_inner_summary(const Parser* parser, uint32_t start) noexcept nogil:
    cdef const FunctionSummary* outer = parser.code.summary
    cdef uint32_t low = 0, high = outer.inner_count if outer != NULL else 0, middle
    while low < high:
        middle = (low + high) // 2
        if outer.inner[middle].start == start:
            return outer.inner[middle]
        if outer.inner[middle].start < start:
            low = middle + 1
        else:
            high = middle
    return NULL


cdef int replay_summary(Parser* parser, FunctionNode* function, const FunctionSummary* summary) except -1 nogil:
    cdef uint32_t index
    cdef const StoredName* stored
    cdef Name* name
    for index in range(summary.free_count):
        stored = <const StoredName*>(summary.free_names[index] & ~<uintptr_t>1)
        name = intern_hashed_name(parser, stored.text, stored.hash)
        name.stored = stored
        add_reference(parser, name, NULL, summary.start, REFERENCE_ASSIGNS if summary.free_names[index] & 1 else 0)
    if summary.flags & SYNTAX_CONTAINS_EVAL:
        parser.scope.flags |= SCOPE_SEEN_BY_EVAL
    function.flags = summary.flags
    function.end = summary.end
    function.parameter_count = summary.parameter_count
    function.length = summary.length
    function.property_count = summary.property_count
    return seek_token(parser, summary.end)
