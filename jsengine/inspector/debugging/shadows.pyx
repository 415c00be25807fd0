# jsengine: python
# cython: wraparound=True
"""The copy is parsed as the original was, lazily too, so its variables get the same slots and registers."""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint16_t, uint32_t, uint8_t

from jsengine.api.values.outbound cimport python_text
from jsengine.base.buffer cimport Buffer, buffer_free, buffer_init
from jsengine.base.limits cimport Limits, init_standalone_limits
from jsengine.bytecode.compile cimport new_request, request_for_function
from jsengine.bytecode.format cimport (
    Bytecode, CONSTANT_FUNCTION, FUNCTION_ARROW, FUNCTION_STRICT, FUNCTION_TOP_LEVEL, FunctionTemplate,
    template_display_name, template_position_at,
)
from jsengine.bytecode.instructions_gen cimport OPCODE_TARGET_UNIT, OPCODE_UNFUSED, OPCODE_UNITS
from jsengine.bytecode.notes cimport (
    NOTE_CAUGHT, NOTE_CLAUSE, NOTE_END, NOTE_EXPRESSION, NOTE_FOLDED_JUMP, NOTE_FUNCTION, NOTE_RETURN, NOTE_STATEMENT,
    Note,
)
from jsengine.bytecode.opcodes_gen cimport OP_CALL0, OP_CONSTRUCT_WITH_ARRAY
from jsengine.bytecode.peephole cimport jump_distance
from jsengine.bytecode.unit cimport generate_unit, parse_unit
from jsengine.syntax.ast cimport (
    FunctionNode, LOCATION_MODULE, LOCATION_REGISTER, LOCATION_SLOT, MEMBER_STATIC_BLOCK, NODE_BLOCK, NODE_CONDITIONAL,
    NODE_DEBUGGER, NODE_DECLARATION, NODE_DECLARATOR, NODE_DIRECTIVE, NODE_DO_WHILE, NODE_EXPORT,
    NODE_EXPRESSION_STATEMENT, NODE_FOR, NODE_FOR_IN, NODE_FOR_OF, NODE_FUNCTION_DECLARATION, NODE_IF,
    NODE_INITIALIZE_MEMBER, NODE_LABELLED, NODE_LOGICAL, NODE_PROPERTY, NODE_RETURN, NODE_THROW, NODE_TRY, NODE_WHILE,
    Node, SCOPE_BODY, SCOPE_CATCH, SCOPE_EVAL, SCOPE_FUNCTION, SCOPE_IS_OUTER, SCOPE_MODULE, SCOPE_SCRIPT, SCOPE_WITH,
    Scope, VARIABLE_CONST, VARIABLE_HIDDEN, VARIABLE_MEMBER, VARIABLE_NEEDS_HOLE, Variable,
)
from jsengine.syntax.parser cimport GOAL_MODULE, ParseGoal, ParseRequest, ParseResult, free_parse_result
from jsengine.syntax.source cimport Source, source_new, source_release, source_retain
from jsengine.syntax.summary cimport ScopeInfo, StoredVariable

from jsengine.inspector.debugging import model
from jsengine.tables.opcodes import OPCODES

OPCODE_NAMES = [opcode.name for opcode in OPCODES]
SCOPE_TYPES = {
    SCOPE_SCRIPT: "", SCOPE_MODULE: "module", SCOPE_EVAL: "eval", SCOPE_FUNCTION: "local", SCOPE_BODY: "local",
    SCOPE_CATCH: "catch", SCOPE_WITH: "with",
}
LOCATIONS = {LOCATION_REGISTER: "register", LOCATION_SLOT: "slot", LOCATION_MODULE: "box"}
THIS = ".this"


cdef list list_instructions(FunctionTemplate* template):
    cdef uint16_t* units = template.bytecode.units
    cdef uint32_t offset = 0
    cdef uint16_t opcode
    cdef list instructions = []
    while offset < template.bytecode.length:
        opcode = OPCODE_UNFUSED[units[offset]]
        target = <int64_t>offset + jump_distance(units + offset) if OPCODE_TARGET_UNIT[opcode] else None
        instructions.append(model.Instruction(offset, OPCODE_NAMES[opcode], target))
        offset += OPCODE_UNITS[opcode]
    return instructions


# Scopes

cdef int add_variable(object scope, str name, int kind, int location, int32_t index, uint32_t ready_at) except -1:
    if location in LOCATIONS:
        variable = model.Variable(name, LOCATIONS[location], index, kind >= VARIABLE_CONST, ready_at)
        if name == THIS:
            scope.this = variable._replace(ready_at=0)
        elif kind < VARIABLE_HIDDEN and kind != VARIABLE_MEMBER and name.replace("$", "_").isidentifier():
            scope.variables.append(variable)
    return 0


cdef object outer_scope(Shadow shadow, const ScopeInfo* info):
    if info == NULL or <size_t>info in shadow.outer_scopes:
        return shadow.outer_scopes.get(<size_t>info)
    cdef uint32_t index
    cdef const StoredVariable* stored
    kind = SCOPE_TYPES.get(info.kind, "block").replace("local", "closure")
    scope = model.StaticScope(kind, outer_scope(shadow, info.parent), info.depth, <size_t>info, -1, [], None)
    scope.object_slot = info.object_slot if info.kind == SCOPE_WITH else -1
    for index in range(info.mask + 1):
        stored = &info.table[index]
        if stored.name != NULL:
            add_variable(scope, python_text(stored.name.text), stored.kind, stored.location, stored.index, 0)
    scope.variables.sort(key=slot_number)
    shadow.outer_scopes[<size_t>info] = scope
    return scope


def slot_number(variable):
    return variable.number


cdef class NoteReader:
    """Reads the notes of one function, while its tree is still there."""

    cdef Shadow shadow
    cdef FunctionNode* function
    cdef object listing
    cdef dict scopes
    cdef list open_spans
    # By the address of its node, the `choice` and `is_only_choice` of each alternative.
    cdef dict choices

    cdef object scope(self, Scope* scope):
        if scope == NULL or scope.flags & SCOPE_IS_OUTER or scope.function != self.function:
            return outer_scope(self.shadow, scope.info if scope != NULL else NULL)
        if <size_t>scope in self.scopes:
            return self.scopes[<size_t>scope]
        cdef Variable* variable = scope.variables
        cdef int32_t object_slot = scope.object.index if scope.kind == SCOPE_WITH and scope.object != NULL else -1
        made = self.scopes[<size_t>scope] = model.StaticScope(
            SCOPE_TYPES.get(scope.kind, "block"), self.scope(scope.parent), scope.depth, <size_t>scope.info,
            object_slot, [], None,
        )
        while variable != NULL:
            ready_at = 0 if variable.flags & VARIABLE_NEEDS_HOLE else variable.initialized_at
            if ready_at == UINT32_MAX:
                ready_at = variable.position + 1
            name = python_text(variable.name.text)
            add_variable(made, name, variable.kind, variable.location, variable.index, ready_at)
            variable = variable.next
        return made

    cdef object add_span(self, Note* note, str role, uint32_t start, uint32_t end, object stop):
        scope = self.scope(<Scope*>note.scope)
        span = model.Span(role, start, end, stop, note.offset, note.offset, note.register, scope)
        span.choice, span.is_only_choice = self.choices.pop(<size_t>note.subject, (None, False))
        self.listing.spans.append(span)
        return span

    cdef object add_statement(self, Note* note, Node* node):
        cdef uint8_t kind = node.kind
        if kind == NODE_INITIALIZE_MEMBER:
            node = node.data.target
        is_static_block = node.kind == NODE_PROPERTY and node.op == MEMBER_STATIC_BLOCK
        if kind == NODE_BLOCK or kind == NODE_FUNCTION_DECLARATION or is_static_block:
            return self.add_span(note, "block", node.start, node.end, None)
        if kind == NODE_DEBUGGER or kind == NODE_THROW or kind == NODE_RETURN:
            role = "debugger" if kind == NODE_DEBUGGER else "throw" if kind == NODE_THROW else "returning"
            return self.add_span(note, role, node.start, node.end, node.start)
        has_parts = kind in (
            NODE_DECLARATION, NODE_IF, NODE_WHILE, NODE_DO_WHILE, NODE_FOR, NODE_FOR_IN, NODE_FOR_OF, NODE_TRY,
            NODE_LABELLED, NODE_EXPORT,
        )
        is_directive = kind == NODE_EXPRESSION_STATEMENT and node.flags & NODE_DIRECTIVE
        return self.add_span(note, "statement", node.start, node.end, None if has_parts or is_directive else node.start)

    cdef object add_clause(self, Note* note, Node* node):
        if node.kind == NODE_IF:
            self.choices[<size_t>node.left] = node.start, node.right == NULL
            span = self.add_span(note, "statement", node.start, node.test.end, node.start)
            if node.right != NULL:
                self.choices[<size_t>node.right] = node.start, False
            return span
        if node.kind == NODE_DECLARATION:
            node = node.left.left
        cdef Node* first = node.right if node.kind == NODE_DECLARATOR and node.right != NULL else node
        return self.add_span(note, "clause", node.start, node.end, first.start)

    cdef int add_expression(self, Note* note, Node* node) except -1:
        if <size_t>node in self.choices:
            self.add_span(note, "arm", node.start, node.end, None).end_offset += 1
        cdef uint32_t start = node.start
        while node.kind == NODE_CONDITIONAL:
            self.choices[<size_t>node.left] = self.choices[<size_t>node.right] = start, False
            node = node.right
            if node.kind != NODE_CONDITIONAL:
                return 0
        while node.kind == NODE_LOGICAL:
            self.choices[<size_t>node.right] = start, False
            node = node.left
        return 0

    cdef int read(self, Note* note) except -1:
        cdef Node* node = <Node*>note.subject
        scope = self.scope(<Scope*>note.scope)
        if not self.listing.scopes or self.listing.scopes[-1][1] is not scope:
            self.listing.scopes.append((note.offset, scope))
        if note.kind == NOTE_STATEMENT:
            self.open_spans.append(self.add_statement(note, node))
        elif note.kind == NOTE_CLAUSE:
            self.open_spans.append(self.add_clause(note, node))
        elif note.kind == NOTE_FOLDED_JUMP:
            stop = node.body.start if node.kind == NODE_BLOCK else node.start
            self.open_spans.append(self.add_span(note, "folded", node.start, node.end, stop))
        elif note.kind == NOTE_CAUGHT:
            self.open_spans.append(self.add_span(note, "caught", node.start, node.end, None))
        elif note.kind == NOTE_END:
            self.open_spans.pop().end_offset = note.offset
        elif note.kind == NOTE_EXPRESSION:
            self.add_expression(note, node)
        elif note.kind == NOTE_RETURN:
            ends = [span.end for span in self.open_spans if span.role == "returning"]
            end = ends[-1] if ends else max(self.function.end, 1u) - 1
            self.add_span(note, "return", end, end, end).end_offset += 1
        return 0


cdef int describe_template(object listing, FunctionTemplate* template) except -1:
    cdef Bytecode* bytecode = template.bytecode
    cdef FunctionTemplate* inner
    cdef uint32_t index
    listing.name = python_text(template_display_name(template))
    listing.start, listing.end, listing.length = template.start, template.end, bytecode.length
    listing.is_top_level = template.flags & FUNCTION_TOP_LEVEL != 0
    listing.is_strict = template.flags & FUNCTION_STRICT != 0
    listing.is_arrow = template.flags & FUNCTION_ARROW != 0
    listing.instructions = list_instructions(template)
    for offset, _, _ in listing.instructions:
        if OP_CALL0 <= bytecode.units[<uint32_t>offset] <= OP_CONSTRUCT_WITH_ARRAY:
            listing.calls[offset] = template_position_at(template, offset)
    for index in range(bytecode.constant_count):
        inner = bytecode.constants[index].payload.function
        if bytecode.constants[index].kind == CONSTANT_FUNCTION and inner.bytecode == NULL:
            listing.inner.append((inner.start, inner.end, <size_t>inner))
    return 0


cdef object read_function(Shadow shadow, Note* note, Note* last):
    cdef NoteReader reader = NoteReader()
    reader.shadow, reader.function = shadow, <FunctionNode*>last.subject
    reader.listing, reader.scopes, reader.open_spans, reader.choices = model.Listing(), {}, [], {}
    reader.listing.coroutine_register = last.register
    describe_template(reader.listing, <FunctionTemplate*>last.scope)
    while note < last:
        reader.read(note)
        note += 1
    return reader.listing


cdef bint try_compiling(
    Limits* limits, ParseRequest* request, FunctionTemplate* template, ParseResult* parsed, Buffer* notes
) noexcept nogil:
    cdef bint has_compiled = False
    try:
        parse_unit(limits, request, parsed)
        if parsed.function != NULL:
            generate_unit(limits, request.source, parsed, template, notes)
            has_compiled = True
    finally:
        return has_compiled


cdef bint try_copying(Limits* limits, Source* original, Source** copy) noexcept nogil:
    try:
        copy[0] = source_new(limits, original.text, original.filename)
        copy[0].is_typescript = original.is_typescript
    finally:
        return copy[0] != NULL


cdef class Shadow:
    """It keeps the original alive."""

    def __dealloc__(self):
        source_release(self.original)
        if self.copy != NULL:
            source_release(self.copy)

    @property
    def filename(self):
        return python_text(self.original.filename)

    @property
    def text(self):
        return python_text(self.original.text)

    @property
    def is_module(self):
        return self.original.goal == GOAL_MODULE

    def compile(self, size_t address):
        """The Listings of a template of the copy, or with 0 of its top level, and of all that is compiled with it."""
        cdef FunctionTemplate* template = <FunctionTemplate*>address
        cdef ParseRequest request
        cdef ParseResult parsed
        cdef Buffer notes
        cdef size_t index, first = 0
        init_standalone_limits(&self.limits)
        if self.copy == NULL and not try_copying(&self.limits, self.original, &self.copy):
            return []
        if template != NULL:
            request = request_for_function(template)
        else:
            request = new_request(self.copy, <ParseGoal>self.original.goal)
            request.parameters_end = self.original.parameters_end
        buffer_init(&notes, &self.limits)
        listings = []
        try:
            if try_compiling(&self.limits, &request, template, &parsed, &notes):
                for index in range(notes.size // sizeof(Note)):
                    if (<Note*>notes.data)[index].kind == NOTE_FUNCTION:
                        listings.append(read_function(self, <Note*>notes.data + first, <Note*>notes.data + index))
                        first = index + 1
            return listings
        finally:
            buffer_free(&notes)
            free_parse_result(&parsed)


cdef Shadow new_shadow(Source* original):
    cdef Shadow shadow = Shadow.__new__(Shadow)
    source_retain(original)
    shadow.original, shadow.outer_scopes = original, {}
    return shadow
