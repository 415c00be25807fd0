"""The way into the parser: source text in, a tree with every reference resolved out."""

from libc.stdint cimport uint32_t

from jsengine.base.arena cimport Arena
from jsengine.base.buffer cimport Buffer
from jsengine.base.limits cimport Limits
from jsengine.base.text cimport Text
from jsengine.syntax.ast cimport FunctionNode, ModuleSyntax
from jsengine.syntax.source cimport Source
from jsengine.syntax.summary cimport FunctionSummary, ScopeInfo

cdef enum ParseGoal:
    GOAL_SCRIPT
    GOAL_MODULE
    GOAL_EVAL  # direct, with `outer` and `context`; indirect, with neither
    GOAL_FUNCTION  # the lazy function `summary`, inside `outer`; the result is that function itself
    # The source is exactly "function anonymous(PARAMETERS\n) {\nBODY\n}", perhaps async or a generator. The result is
    # a script whose one expression statement is the function, which does not bind its name.
    GOAL_DYNAMIC_FUNCTION
    # Likewise, but the source is only the body, of a function with the five parameters that CommonJS has.
    GOAL_COMMONJS
    GOAL_AWAITING_SCRIPT  # a script with `await` as an operator; it is SYNTAX_ASYNC if it uses that at its top level
    # Likewise, with SYNTAX_CELL. It may `return` and `import`, and `export` means nothing. Its imports come first.
    GOAL_CELL
    GOAL_EXPRESSION_CELL  # one that is a single expression, even if it starts with a brace

# What the code around a direct eval or a function allows. Callers only pass it on.
cdef enum ParseContext:
    CONTEXT_STRICT = 1 << 0
    CONTEXT_NEW_TARGET = 1 << 1
    CONTEXT_SUPER_PROPERTY = 1 << 2
    CONTEXT_SUPER_CALL = 1 << 3
    CONTEXT_NO_ARGUMENTS = 1 << 4
    CONTEXT_MODULE = 1 << 5
    CONTEXT_NO_IN = 1 << 6  # an arrow function in the head of a `for`

# Sets the message, a string that stays valid, if the literal is malformed. Fails only if a limit is exceeded.
ctypedef int (*RegExpValidator)(Limits* limits, Text pattern, Text flags, const char** message) except -1 nogil

# Zero it, then set what the goal needs.
cdef struct ParseRequest:
    ParseGoal goal
    Source* source
    const ScopeInfo* outer  # Scope.info at the eval or closure; the source of a direct eval retains its owner
    uint32_t context  # CONTEXT_STRICT also makes a script strict
    const FunctionSummary* summary
    uint32_t parameters_end  # GOAL_DYNAMIC_FUNCTION: the position of the `)`
    bint eager  # keep the tree of every function
    RegExpValidator validate_regexp  # or NULL
    Buffer* tokens  # if set, with `eager`: receives a TokenRecord for each token

cdef struct TokenRecord:
    uint32_t token
    uint32_t start
    uint32_t end

cdef struct ParseResult:
    FunctionNode* function  # NULL after a syntax error
    ModuleSyntax module
    Text error_message
    uint32_t error_position
    Arena tree
    Arena names

# A syntax error is a result; this fails only if a limit is exceeded. Either way, free the result afterwards.
cdef int parse_source(Limits* limits, const ParseRequest* request, ParseResult* result) except -1 nogil
cdef void free_parse_result(ParseResult* result) noexcept nogil
