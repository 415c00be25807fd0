"""The state of one parse, and its errors.

Every parsing function starts at the current token and leaves the first token that it did not use as the current one.
The first error ends the parse, so nothing is restored on the way out. Only TypeScript's types are read on a guess.
"""

from libc.stdint cimport uint32_t, uint8_t

from jsengine.base.arena cimport Arena, arena_allocate
from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport Limits
from jsengine.syntax.ast cimport FunctionNode, Name, Node, NodeKind, Scope
from jsengine.syntax.parser cimport CONTEXT_STRICT, ParseRequest, ParseResult
from jsengine.syntax.source cimport Source
from jsengine.syntax.summary cimport FunctionSummary
from jsengine.syntax.tokens cimport Token

cdef enum CodeFlag:
    # These extend ParseContext.
    CODE_YIELDS = 1 << 8  # `yield` is an operator
    CODE_AWAITS = 1 << 9  # `await` is an operator
    CODE_RESERVES_AWAIT = 1 << 10  # in a static block it is neither that nor an identifier
    CODE_IN_PARAMETERS = 1 << 11
    CODE_RETURNS = 1 << 12
    CODE_ONLY_CHECKED = 1 << 13  # the tree will be thrown away, so literals need no value
    CODE_CONTEXT_MASK = 0xFF

cdef enum:
    HIDDEN_NAME_COUNT = 6

# A statement that `break` or `continue` may name.
cdef struct JumpTarget:
    JumpTarget* outer
    Node* statement
    uint32_t body_start

# What each function has to itself.
cdef struct CodeState:
    FunctionNode* function
    Scope* variable_scope
    JumpTarget* targets
    const FunctionSummary* summary  # what an earlier parse learned about this function, or NULL
    uint32_t flags  # ParseContext and CodeFlag
    uint32_t loop_depth
    uint32_t duplicate_parameter  # a position, or zero

# All the blocks of one TypeScript namespace or enum.
cdef struct Namespace:
    const void* owner  # the Namespace that exports it, or else the Scope that declares it
    Namespace* namesake  # the next in Name.namespaces
    Namespace* earlier
    Node* blocks  # NODE_NAMESPACEs, linked through `test`
    Node* exports  # [NODE_IDENTIFIER]

cdef struct Parser:
    Token token
    bint typescript
    uint32_t previous_end
    uint32_t length
    const uint8_t* bytes
    Limits* limits
    Buffer* token_log

    Arena tree
    CodeState code
    Scope* scope
    Scope* last_scope  # every scope that is kept, latest first
    Buffer references  # of PendingReference: those not resolved yet, outermost scope first
    Buffer block_functions  # of Node*: declarations that Annex B may still hoist
    Buffer summaries  # of FunctionSummary*: those that the enclosing functions have yet to adopt
    Node* initializer_uses  # the latest constructor's references to its field initializer, linked through `body`

    # The latest syntax that is an error unless the literal around it becomes a pattern, or zero.
    uint32_t pattern_only_position
    const char* pattern_only_message
    uint32_t eager_position  # a function that starts here looks as if it is called at once
    uint32_t arrow_count
    Buffer known_arrows  # a bit for each position from `start`: where reading an expression first would be wasted

    # For TypeScript.
    bint is_guessing  # an error then only sets `guessed_wrong`
    bint guessed_wrong
    uint32_t type_argument_depth
    uint32_t consequent_start  # an expression that starts here ends at the colon of a conditional
    Buffer plain_colons  # like known_arrows: those that turned out to start no return type
    uint32_t possible_tag  # just after the latest `<` that came before an operand, or zero
    Namespace* open_namespace
    Namespace* last_namespace
    Node* export_assignment  # the statement for `export =`, which runs last

    Name** names  # an open-addressed table
    uint32_t name_mask
    uint32_t name_count
    Name* hidden_names[HIDDEN_NAME_COUNT]
    Buffer scratch

    uint32_t start
    size_t stored_size
    Source* source
    const ParseRequest* request
    ParseResult* result


cdef inline bint in_strict_code(const Parser* parser) noexcept nogil:
    return parser.code.flags & CONTEXT_STRICT


cdef inline Node* new_node(Parser* parser, NodeKind kind, uint32_t start) except NULL nogil:
    cdef Node* node = <Node*>arena_allocate(&parser.tree, sizeof(Node))
    node.kind = kind
    node.start = node.position = start
    return node


cdef inline Node* finish_node(const Parser* parser, Node* node) noexcept nogil:
    node.end = parser.previous_end
    return node


cdef inline Node** append_node(Node** tail, Node* node) noexcept nogil:
    """Puts a node at the end of a list, and returns the new end."""
    tail[0] = node
    return &node.next


cdef inline bint is_remembered(const Parser* parser, const Buffer* bits, uint32_t position) noexcept nogil:
    cdef size_t offset = position - parser.start
    return offset // 8 < bits.size and bits.data[offset // 8] >> offset % 8 & 1


cdef int remember_position(Parser* parser, Buffer* bits, uint32_t position) except -1 nogil

# These record a syntax error and fail. A % in the message stands for the name.
cdef int reject_at(Parser* parser, uint32_t position, const char* message) except -1 nogil
cdef int reject_name(Parser* parser, uint32_t position, const char* message, const Name* name) except -1 nogil
cdef int reject_token(Parser* parser) except -1 nogil
cdef int reject_regexp(Parser* parser, const Node* literal, const char* reason) except -1 nogil
