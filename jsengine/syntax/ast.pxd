"""The syntax tree and its scopes: what the parser hands to the bytecode generator.

Everything here lives in the arena of one parse, except ScopeInfo and FunctionSummary, which the Source owns.
Positions count code units. Lists are linked through `next`, in source order. Chains such as a + b + c, a.b().c()
and else-if can be far deeper than the native stack.
"""

from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t

from jsengine.base.text cimport Text
from jsengine.syntax.summary cimport FunctionSummary, ScopeInfo

# An identifier or a string value, interned: within a parse, equal text means equal address.
cdef struct Name:
    Text text  # wide only if it has to be; a private name includes its #
    uint32_t hash  # the scanner's own, not text_hash
    uint8_t token  # the keyword it spells, or TOKEN_IDENTIFIER
    uint8_t word  # what it means to TypeScript: a Word
    uint8_t is_erased  # the parser's: it names a type, or something that is only described
    Variable* binding  # the parser's: the innermost declaration in an open scope
    const void* stored  # the parser's
    void* namespaces  # the parser's
    void* user  # these two are zero, and free for the generator
    uint32_t user_index
    uint32_t mark  # the parser's


cdef enum Operator:
    OPERATOR_NONE  # plain assignment
    OPERATOR_ADD, OPERATOR_SUBTRACT, OPERATOR_MULTIPLY, OPERATOR_DIVIDE, OPERATOR_REMAINDER, OPERATOR_EXPONENT
    OPERATOR_BIT_AND, OPERATOR_BIT_OR, OPERATOR_BIT_XOR
    OPERATOR_SHIFT_LEFT, OPERATOR_SHIFT_RIGHT, OPERATOR_SHIFT_RIGHT_UNSIGNED
    OPERATOR_AND, OPERATOR_OR, OPERATOR_COALESCE
    OPERATOR_EQUAL, OPERATOR_NOT_EQUAL, OPERATOR_STRICT_EQUAL, OPERATOR_STRICT_NOT_EQUAL
    OPERATOR_LESS, OPERATOR_GREATER, OPERATOR_LESS_EQUAL, OPERATOR_GREATER_EQUAL, OPERATOR_INSTANCEOF, OPERATOR_IN
    OPERATOR_PLUS, OPERATOR_NEGATE, OPERATOR_NOT, OPERATOR_BIT_NOT, OPERATOR_TYPEOF, OPERATOR_VOID, OPERATOR_DELETE
    OPERATOR_INCREMENT, OPERATOR_DECREMENT


cdef enum MemberKind:
    MEMBER_VALUE  # key: value, a shorthand, or a property of a pattern
    MEMBER_PROTOTYPE  # __proto__: value
    MEMBER_METHOD, MEMBER_GETTER, MEMBER_SETTER
    MEMBER_CONSTRUCTOR, MEMBER_FIELD, MEMBER_STATIC_BLOCK


# Beside each kind are the fields it uses; [x] is a list and x? may be NULL.
cdef enum NodeKind:
    NODE_NUMBER  # data.number
    NODE_STRING  # name
    NODE_BIGINT  # name: the digits, without prefix, separators or n; op: the radix
    NODE_REGEXP  # name: the pattern; data.second_name: the flags
    NODE_NULL, NODE_TRUE, NODE_FALSE

    # References. All have name and data.variable, and may have NODE_CHECKS_HOLE.
    NODE_IDENTIFIER  # may have NODE_DYNAMIC or NODE_INITIALIZES
    NODE_THIS  # at the top of a script the variable is LOCATION_GLOBAL: the global this
    NODE_NEW_TARGET
    NODE_PRIVATE_NAME  # only as a key, or in NODE_PRIVATE_MEMBER and NODE_PRIVATE_IN
    NODE_HIDDEN  # the active function, a home object, or a field initializer (whose variable is NULL if none exists)

    NODE_TEMPLATE  # left [NODE_TEMPLATE_STRING], right [substitutions], one fewer
    NODE_TEMPLATE_STRING  # name? cooked; data.second_name: raw, in tagged templates only
    NODE_TAGGED_TEMPLATE  # left: the tag; right: NODE_TEMPLATE
    NODE_ARRAY  # left [expression, NODE_SPREAD or NODE_ELISION]; data.count; NODE_HAS_SPREAD
    NODE_OBJECT  # left [NODE_PROPERTY or NODE_SPREAD]; data.count; NODE_HAS_SPREAD
    # op: MemberKind. left: the key; unless NODE_COMPUTED, a NODE_STRING (for identifiers too), NODE_NUMBER, NODE_BIGINT
    # or NODE_PRIVATE_NAME. right: the value, the NODE_FUNCTION, a field's initializer? or a static block's NODE_BLOCK.
    # data.variable: for a computed field, the slot that keeps its key. NODE_STATIC, NODE_SHORTHAND.
    NODE_PROPERTY
    NODE_SPREAD  # left
    NODE_ELISION
    NODE_FUNCTION  # data.function
    NODE_CLASS  # data.definition
    NODE_MEMBER  # left.name; NODE_OPTIONAL
    NODE_INDEX  # left[right]; NODE_OPTIONAL
    NODE_PRIVATE_MEMBER  # left.right; NODE_OPTIONAL
    NODE_SUPER_MEMBER  # name, or NULL and the key in right; left: NODE_THIS; test: NODE_HIDDEN, the home object
    NODE_CALL  # left(right [arguments]); data.count; NODE_HAS_SPREAD, NODE_OPTIONAL, NODE_DIRECT_EVAL
    NODE_NEW  # as NODE_CALL
    NODE_SUPER_CALL  # right, data.count as NODE_CALL; left [this, new.target, the active function, field initializer]
    NODE_OPTIONAL_CHAIN  # left: a whole chain, whose NODE_OPTIONAL links skip to here
    NODE_IMPORT_CALL  # left: the specifier; right?: the options
    NODE_IMPORT_META
    NODE_UNARY  # op left
    NODE_UPDATE  # op, left; NODE_PREFIX. In sloppy code the target may be a NODE_CALL: call it, then ReferenceError
    NODE_BINARY  # left op right
    NODE_LOGICAL  # left op right
    NODE_PRIVATE_IN  # left in right
    NODE_CONDITIONAL  # test ? left : right
    NODE_ASSIGN  # left op= right; left may be a pattern, or a NODE_CALL as in NODE_UPDATE
    NODE_SEQUENCE  # left [expressions]
    NODE_YIELD  # left?; NODE_DELEGATES
    NODE_AWAIT  # left

    # Patterns, for binding and assignment alike. A target is a pattern, a NODE_IDENTIFIER or any kind of member.
    NODE_ARRAY_PATTERN  # left [target, NODE_DEFAULT, NODE_ELISION or NODE_REST]
    NODE_OBJECT_PATTERN  # left [NODE_PROPERTY whose right is a target or NODE_DEFAULT, or NODE_REST]; NODE_HAS_SPREAD
    NODE_DEFAULT  # left: target; right: the default
    NODE_REST  # left: target

    NODE_EXPRESSION_STATEMENT  # left; NODE_DIRECTIVE
    NODE_DECLARATION  # op: VARIABLE_VAR, _LET, _CONST, _USING or _AWAIT_USING; left [NODE_DECLARATOR]
    NODE_DECLARATOR  # left: target; right?
    # data.function; left: the binding, initialized when its scope is entered (see Scope.functions, linked through
    # `test`). right?: a NODE_IDENTIFIER for the var that Annex B copies the binding to when the statement is reached.
    NODE_FUNCTION_DECLARATION
    NODE_CLASS_DECLARATION  # data.definition; left: the binding
    NODE_BLOCK  # body [statements]; data.scope
    NODE_EMPTY, NODE_DEBUGGER
    NODE_IF  # test, left, right?
    NODE_WHILE, NODE_DO_WHILE  # test, body
    # left?: NODE_DECLARATION or expression; test?; right?: the update; body. data.scope? holds lexical declarations;
    # if those are `let` and it has slots, each iteration gets a copy.
    NODE_FOR
    # left: NODE_DECLARATION or target (or NODE_CALL); right: the subject; body; NODE_AWAITS. data.scope? is entered
    # once around the subject and afresh for each iteration. In sloppy for-in, a var may have an initializer.
    NODE_FOR_IN, NODE_FOR_OF
    NODE_SWITCH  # test, outside data.scope; body [NODE_CASE], inside it
    NODE_CASE  # test?, body [statements]
    NODE_LABELLED  # name, body
    NODE_BREAK  # name?; data.target: the loop, NODE_SWITCH or NODE_LABELLED
    NODE_CONTINUE  # name?; data.target: the loop
    NODE_RETURN  # left?
    NODE_THROW  # left
    NODE_TRY  # body; left?: NODE_CATCH; right?: the finally block
    NODE_CATCH  # left?: target; body; data.scope
    NODE_WITH  # left, outside data.scope; body. The object goes in the scope's `object` variable
    NODE_INITIALIZE_MEMBER  # data.target: the NODE_PROPERTY of a field or static block. Only in class initializers

    # Linking is described by ModuleSyntax; these remain for their statements and for tools.
    NODE_IMPORT  # only a cell runs it; left [NODE_SPECIFIER]; right: the module; test [NODE_PROPERTY], its attributes
    NODE_EXPORT  # body?: a statement to run; otherwise as NODE_IMPORT. NODE_STAR, NODE_IS_DEFAULT
    NODE_EXPORT_VALUE  # the body of `export default`: initializes the binding left with right, named "default"
    NODE_SPECIFIER  # left? as right; NODE_STAR, NODE_IS_DEFAULT

    # TypeScript's own.
    NODE_ERASED  # does nothing
    NODE_ALIAS  # `import left = right`; does nothing unless the variable is used
    # Also an enum. right: gives the object; left?: the binding, if this declares it; data.scope; body [statements and
    # the next two]. `test` is the parser's.
    NODE_NAMESPACE
    NODE_NAMESPACE_MEMBER  # name, right
    NODE_ENUM_MEMBER  # name, right?


cdef enum NodeFlag:
    NODE_PARENTHESIZED = 1 << 0
    NODE_CHECKS_HOLE = 1 << 1  # the variable may be uninitialized here
    # Before using the variable, probe the `object` of each scope from here out to the variable's scope. That scope is
    # left out, unless the variable is a VARIABLE_FUNCTION_NAME; for a global, go through all of them.
    NODE_DYNAMIC = 1 << 2
    NODE_INITIALIZES = 1 << 3  # a declaration's own binding: store without any check. Not set for `var`
    NODE_ASSIGNED = 1 << 4  # a reference or member that is written or deleted
    NODE_OPTIONAL = 1 << 5
    NODE_HAS_SPREAD = 1 << 6
    NODE_DIRECT_EVAL = 1 << 7  # eval(...); `test` is a NODE_EMPTY whose data.count is the ParseRequest's context
    NODE_COMPUTED = 1 << 8
    NODE_STATIC = 1 << 9
    NODE_SHORTHAND = 1 << 10
    NODE_PREFIX = 1 << 11
    NODE_DELEGATES = 1 << 12
    NODE_AWAITS = 1 << 13
    NODE_DIRECTIVE = 1 << 14
    NODE_ONLY_READ = 1 << 15  # the parser's: an identifier that only has a property read from it
    # These share bits with flags of other kinds.
    NODE_TRAILING_COMMA = 1 << 11
    NODE_STAR = 1 << 12
    NODE_IS_DEFAULT = 1 << 13


cdef union NodeData:
    double number
    uint32_t count
    Name* second_name
    Variable* variable
    Scope* scope
    Node* target
    FunctionNode* function
    ClassNode* definition


cdef struct Node:
    uint8_t kind  # NodeKind
    uint8_t op
    uint16_t flags  # NodeFlag
    uint32_t start
    uint32_t end
    uint32_t position  # where an error points: the operator, the property or the called name; otherwise the start
    Node* next
    Node* left
    Node* right
    Node* test
    Node* body
    Name* name
    NodeData data


cdef enum VariableKind:
    VARIABLE_UNDECLARED  # a global that this code does not declare
    VARIABLE_VAR  # starts as undefined
    VARIABLE_FUNCTION  # declared by a function at the top of a function, script or eval; perhaps by `var` too
    VARIABLE_PARAMETER
    VARIABLE_ARGUMENTS
    VARIABLE_FUNCTION_NAME  # a function expression's own name: assignment is ignored, or throws in strict code
    VARIABLE_CATCH  # a catch parameter that is a plain identifier
    VARIABLE_BLOCK_FUNCTION  # declared by a function in a block or module
    VARIABLE_LET  # classes and catch patterns too
    VARIABLE_MEMBER  # of an enum or namespace: the slot holds the object, whose property of that name it is
    VARIABLE_CONST, VARIABLE_USING, VARIABLE_AWAIT_USING, VARIABLE_IMPORT  # assignment throws
    VARIABLE_HIDDEN  # this, new.target and the other variables that FunctionNode, Scope and NODE_PROPERTY point to
    VARIABLE_PRIVATE_FIELD  # the slot holds a private symbol
    VARIABLE_PRIVATE_METHOD  # the slot holds the closure; objects are checked for the scope's brand
    VARIABLE_PRIVATE_ACCESSOR  # likewise, with the getter in the slot and the setter in the next


cdef enum VariableLocation:
    LOCATION_REGISTER  # the generator picks it, and may keep it in `index`
    LOCATION_SLOT  # slot `index` of its scope
    LOCATION_MODULE  # slot `index` of the module's scope holds a Box
    LOCATION_GLOBAL  # by name; the top-level declarations of scripts too
    # A var or function of a sloppy eval, which belongs to FunctionNode.variable_scope: it is `outer` if that is set,
    # else a property of that scope's `object`, or of the global object if there is no such scope. Only
    # NODE_FUNCTION_DECLARATION refers to it.
    LOCATION_HOISTED


cdef enum VariableFlag:
    VARIABLE_CAPTURED = 1 << 0
    # Without this, each instance is written once at most; before that it is the hole or undefined.
    VARIABLE_ASSIGNED = 1 << 1
    VARIABLE_NEEDS_HOLE = 1 << 2  # some use checks it, so it must be the hole when its scope is entered
    VARIABLE_USED = 1 << 3
    VARIABLE_ONLY_ANNEX_B = 1 << 4  # only functions in blocks declare it, so a global lexical of that name cancels it
    VARIABLE_STATIC = 1 << 5  # these three are for private names
    VARIABLE_HAS_GETTER = 1 << 6
    VARIABLE_HAS_SETTER = 1 << 7
    VARIABLE_EXPORTED = 1 << 8
    VARIABLE_WRITTEN = 1 << 9  # the parser's: it already has its one write
    VARIABLE_ESCAPES = 1 << 10  # the parser's: it is used other than to read a property
    VARIABLE_REDECLARABLE = 1 << 11  # the parser's: a plain function in a sloppy block


cdef struct Variable:
    Name* name
    Scope* scope  # NULL if undeclared
    Variable* next
    Variable* outer  # for a var in a SCOPE_BODY, the parameter (or `arguments`) it starts as; see LOCATION_HOISTED
    Variable* shadowed  # the parser's
    uint8_t kind  # VariableKind
    uint8_t location  # VariableLocation
    uint16_t flags  # VariableFlag
    int32_t index
    uint32_t position  # of the latest declaration
    uint32_t initialized_at  # the parser's: uses before this position check for the hole


cdef enum ScopeKind:
    SCOPE_SCRIPT, SCOPE_MODULE, SCOPE_EVAL
    SCOPE_FUNCTION  # the parameters, and the body too unless the parameters contain expressions
    SCOPE_BODY  # the body of such a function, a static block or a namespace
    SCOPE_BLOCK, SCOPE_SWITCH, SCOPE_CATCH, SCOPE_WITH
    SCOPE_CLASS  # private names, brands and computed field keys
    SCOPE_HOME  # wraps one method: see FunctionNode.home_scope


cdef enum ScopeFlag:
    SCOPE_SEEN_BY_EVAL = 1 << 0  # a direct eval is somewhere inside
    SCOPE_HAS_USING = 1 << 1
    SCOPE_HAS_AWAIT_USING = 1 << 2  # implies SCOPE_HAS_USING
    SCOPE_IS_OUTER = 1 << 3  # restored from a ScopeInfo: it exists already, and `variables` is incomplete
    SCOPE_EXTENDED_BY_EVAL = 1 << 4  # a sloppy direct eval may add vars
    SCOPE_ONLY_PARAMETERS = 1 << 5  # a SCOPE_FUNCTION that has a SCOPE_BODY
    SCOPE_OF_CONSTRUCTOR = 1 << 6  # the SCOPE_HOME of a constructor


# A scope exists at run time only if it has slots.
cdef struct Scope:
    Scope* parent
    FunctionNode* function  # whose code enters it
    Variable* variables  # hidden ones included
    Node* functions  # the NODE_FUNCTION_DECLARATIONs to instantiate on entry, linked through `test`
    uint8_t kind  # ScopeKind
    uint8_t flags  # ScopeFlag
    uint32_t start
    uint32_t slot_count
    # How many scopes with slots lead here, this one included. A slot is current.depth - variable.scope.depth links up.
    uint32_t depth
    # The nearest persistent description, for lazy functions and direct evals in this scope. NULL if nothing encloses.
    const ScopeInfo* info

    # Hidden variables, always in slots; each is NULL unless needed.
    Variable* object  # the `with` object, or for SCOPE_EXTENDED_BY_EVAL a new object without a prototype
    Variable* brand  # SCOPE_CLASS: a private symbol, which the field initializer first adds to each instance
    Variable* static_brand  # SCOPE_CLASS: the constructor, which alone has the static private methods
    Variable* home_object  # SCOPE_HOME
    Variable* field_initializer  # SCOPE_HOME of a constructor: the closure of ClassNode.instance_initializer

    # The parser's.
    Variable* last_variable
    Node* last_function
    Scope* next  # links all the scopes of a parse: latest first until it ends, then in the order they were opened
    uint32_t first_reference
    uint32_t first_block_function


cdef enum SyntaxKind:
    SYNTAX_SCRIPT, SYNTAX_MODULE, SYNTAX_EVAL
    SYNTAX_FUNCTION, SYNTAX_ARROW
    SYNTAX_METHOD, SYNTAX_GETTER, SYNTAX_SETTER, SYNTAX_BASE_CONSTRUCTOR, SYNTAX_DERIVED_CONSTRUCTOR
    SYNTAX_INITIALIZER  # the synthetic method that runs a class's instance fields, or its static fields and blocks


cdef enum SyntaxFlag:
    SYNTAX_STRICT = 1 << 0
    SYNTAX_ASYNC = 1 << 1  # for a module: it has top-level await
    SYNTAX_GENERATOR = 1 << 2
    SYNTAX_SIMPLE_PARAMETERS = 1 << 3
    SYNTAX_HAS_REST = 1 << 4
    SYNTAX_PARAMETER_EXPRESSIONS = 1 << 5
    SYNTAX_EXPRESSION_BODY = 1 << 6  # the body is one NODE_RETURN
    SYNTAX_BINDS_OWN_NAME = 1 << 7  # a named function expression
    SYNTAX_DEFAULT_CONSTRUCTOR = 1 << 8  # has no body; if derived, it forwards its arguments
    SYNTAX_CONTAINS_EVAL = 1 << 9  # here or in an inner function
    # The arguments object aliases the parameters, which are then all in slots. A sloppy function with simple parameters
    # lacks this when aliasing could not be observed; its object still has an ordinary `callee`.
    SYNTAX_MAPS_ARGUMENTS = 1 << 10
    SYNTAX_CELL = 1 << 11  # a script whose declarations replace any of the same name
    SYNTAX_CALLS_SUPER = 1 << 12  # in its own code, not in an arrow function
    SYNTAX_SIGNATURE = 1 << 13  # the parser's: it may be a TypeScript overload; once parsed, it had no body


# A function, or the top level of a script, module or eval.
cdef struct FunctionNode:
    uint8_t kind  # SyntaxKind
    uint32_t flags  # SyntaxFlag
    Name* name  # as written after `function`, else NULL. Naming by context is left to the generator
    uint32_t start  # the text that toString gives; for a constructor use the class's
    uint32_t end
    uint32_t parameters_start
    uint32_t body_start
    uint32_t parameter_count  # without a rest parameter
    uint32_t length  # the `length` property
    uint32_t property_count  # how many `this.x = ...` it contains: a hint for the size of instances
    # For methods and initializers that need it, else NULL. Whoever creates the closure does so inside this scope,
    # and fills in its home_object and field_initializer (if it has them) before the closure can run.
    Scope* home_scope
    Scope* outer_scope  # where the closure is created (home_scope, if any); a lazy function keeps its `info`
    # Set if the function was only checked: then nothing below is, and GOAL_FUNCTION parses it when it is first called.
    const FunctionSummary* summary

    Node* parameters  # [target, NODE_DEFAULT or NODE_REST]. Simple ones may repeat a variable: the last wins
    Node* body  # [statements]
    Scope* scope
    Scope* body_scope  # `scope`, unless SYNTAX_PARAMETER_EXPRESSIONS
    Scope* variable_scope  # for a sloppy eval: see LOCATION_HOISTED
    # Variables of `scope` to fill in on entry; each is NULL unless needed.
    Variable* this_variable  # starts as the hole in a derived constructor, which always has it; undefined in a module
    Variable* new_target
    Variable* active_function
    Variable* own_name  # the closure too
    Variable* arguments  # may be a VARIABLE_VAR of that name
    # For a base or default constructor, the NODE_HIDDEN of the field initializer, as in NODE_SUPER_CALL.
    Node* field_initializer
    Node* parameter_properties  # [NODE_IDENTIFIER]: the parameters that a TypeScript constructor makes fields of


cdef struct ClassNode:
    Name* name  # or NULL
    Scope* scope  # entered first: holds `binding`, and the heritage is evaluated in it
    Scope* body_scope  # entered next: create its private symbols and brand, then define the members
    Variable* binding  # the class's name as seen inside it, or NULL
    Node* heritage  # or NULL
    Node* members  # [NODE_PROPERTY]; for fields, only the computed keys are evaluated here
    uint32_t body_start
    uint32_t field_count  # of an instance
    # These are created in body_scope. The initializers are never lazy, and their bodies are [NODE_INITIALIZE_MEMBER].
    FunctionNode* constructor  # never NULL
    FunctionNode* instance_initializer  # NULL unless instances have fields or a brand
    FunctionNode* static_initializer  # NULL unless there are static fields or blocks


cdef struct RequestSyntax:
    RequestSyntax* next
    Name* specifier
    Node* attributes  # [NODE_PROPERTY] of two NODE_STRINGs
    uint32_t index  # in ModuleSyntax.requests, where equal requests may repeat
    uint32_t position
    bint is_needed  # the parser's: TypeScript drops a request that only supplied types


# One import or export entry of the specification.
cdef struct EntrySyntax:
    EntrySyntax* next
    RequestSyntax* request  # NULL in a local export
    Name* import_name  # NULL for the namespace, and in local and star exports
    Name* export_name  # NULL in imports and star exports
    Variable* variable  # LOCATION_MODULE; in imports and local exports
    uint32_t position


cdef struct ModuleSyntax:
    RequestSyntax* requests
    uint32_t request_count
    EntrySyntax* imports
    EntrySyntax* local_exports
    EntrySyntax* indirect_exports  # exports of imported bindings too
    EntrySyntax* star_exports


cdef inline bint is_anonymous_definition(const Node* node) noexcept nogil:
    # https://tc39.es/ecma262/#sec-isanonymousfunctiondefinition
    if node.kind == NODE_FUNCTION:
        return node.data.function.name == NULL
    return node.kind == NODE_CLASS and node.data.definition.name == NULL


cdef inline bint is_constant_variable(const Variable* variable) noexcept nogil:
    return VARIABLE_CONST <= variable.kind <= VARIABLE_IMPORT


cdef inline bint is_lexical_variable(const Variable* variable) noexcept nogil:
    return VARIABLE_BLOCK_FUNCTION <= variable.kind <= VARIABLE_IMPORT
