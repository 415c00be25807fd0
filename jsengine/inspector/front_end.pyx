# jsengine: python
"""Listings of what the scanner and the scope analysis make of a source."""

from libc.stdint cimport uint32_t, uintptr_t

from jsengine.inspector.parsed cimport ParsedSource, parse_either_way, spelling_of
from jsengine.syntax.ast cimport (
    LOCATION_GLOBAL, LOCATION_MODULE, LOCATION_REGISTER, LOCATION_SLOT, SCOPE_BLOCK, SCOPE_BODY, SCOPE_CATCH,
    SCOPE_CLASS, SCOPE_FUNCTION, SCOPE_HOME, SCOPE_MODULE, SCOPE_SCRIPT, SCOPE_SWITCH, SCOPE_WITH, Scope,
    VARIABLE_ARGUMENTS, VARIABLE_ASSIGNED, VARIABLE_AWAIT_USING, VARIABLE_BLOCK_FUNCTION, VARIABLE_CAPTURED,
    VARIABLE_CATCH, VARIABLE_CONST, VARIABLE_FUNCTION, VARIABLE_FUNCTION_NAME, VARIABLE_HIDDEN, VARIABLE_IMPORT,
    VARIABLE_LET, VARIABLE_NEEDS_HOLE, VARIABLE_PARAMETER, VARIABLE_PRIVATE_ACCESSOR, VARIABLE_PRIVATE_FIELD,
    VARIABLE_PRIVATE_METHOD, VARIABLE_USING, VARIABLE_VAR, Variable,
)
from jsengine.syntax.parser cimport TokenRecord
from jsengine.syntax.source cimport source_locate
from jsengine.syntax.tokens cimport (
    TOKEN_BIGINT, TOKEN_ESCAPED_KEYWORD, TOKEN_FALSE, TOKEN_INSTANCEOF, TOKEN_LET, TOKEN_NULL, TOKEN_NUMBER,
    TOKEN_PRIVATE_NAME, TOKEN_REGEXP, TOKEN_STRING, TOKEN_TEMPLATE_END, TOKEN_TEMPLATE_PART, TOKEN_TRUE, TOKEN_YIELD,
)

SCOPE_TITLES = {
    SCOPE_SCRIPT: "script", SCOPE_MODULE: "module", SCOPE_FUNCTION: "function", SCOPE_BODY: "body",
    SCOPE_BLOCK: "block", SCOPE_SWITCH: "switch", SCOPE_CATCH: "catch", SCOPE_WITH: "with", SCOPE_CLASS: "class",
    SCOPE_HOME: "home",
}
VARIABLE_TITLES = {
    VARIABLE_VAR: "var", VARIABLE_FUNCTION: "function", VARIABLE_PARAMETER: "parameter", VARIABLE_ARGUMENTS: "implicit",
    VARIABLE_FUNCTION_NAME: "own name", VARIABLE_CATCH: "catch", VARIABLE_BLOCK_FUNCTION: "function",
    VARIABLE_LET: "let", VARIABLE_CONST: "const", VARIABLE_USING: "using", VARIABLE_AWAIT_USING: "await using",
    VARIABLE_IMPORT: "import", VARIABLE_HIDDEN: "implicit", VARIABLE_PRIVATE_FIELD: "field",
    VARIABLE_PRIVATE_METHOD: "method", VARIABLE_PRIVATE_ACCESSOR: "accessor",
}
LOCATION_TITLES = {
    LOCATION_REGISTER: "register", LOCATION_SLOT: "slot {}", LOCATION_MODULE: "module slot {}",
    LOCATION_GLOBAL: "global",
}
FLAG_TITLES = {VARIABLE_CAPTURED: "captured", VARIABLE_ASSIGNED: "reassigned", VARIABLE_NEEDS_HOLE: "dead zone checked"}
LITERAL_TOKEN_TYPES = {
    TOKEN_NUMBER: "Numeric", TOKEN_BIGINT: "Numeric", TOKEN_STRING: "String", TOKEN_REGEXP: "RegularExpression",
    TOKEN_PRIVATE_NAME: "PrivateIdentifier", TOKEN_TEMPLATE_PART: "Template", TOKEN_TEMPLATE_END: "Template",
    TOKEN_TRUE: "Boolean", TOKEN_FALSE: "Boolean", TOKEN_NULL: "Null", TOKEN_LET: "Keyword", TOKEN_YIELD: "Keyword",
}


cdef str token_type(uint32_t kind):
    if kind in LITERAL_TOKEN_TYPES:
        return LITERAL_TOKEN_TYPES[kind]
    if kind < TOKEN_INSTANCEOF:
        return "Punctuator"
    return "Keyword" if kind < TOKEN_ESCAPED_KEYWORD else "Identifier"


def tokens(str source):
    """The tokens of a script or module, each a dict with its `type` and `value` as Esprima names them."""
    cdef ParsedSource parsed = parse_either_way(source)
    cdef const TokenRecord* records = parsed.token_records()
    cdef size_t index
    return [
        {"type": token_type(records[index].token), "value": parsed.text(records[index].start, records[index].end)}
        for index in range(parsed.token_count())
    ]


cdef str describe_scope(ParsedSource parsed, const Scope* scope):
    cdef uint32_t line, column
    title = SCOPE_TITLES[scope.kind]
    if scope.kind == SCOPE_FUNCTION and scope.function.name != NULL:
        title += " " + spelling_of(scope.function.name)
    source_locate(parsed.source, scope.function.start if scope.kind == SCOPE_FUNCTION else scope.start, &line, &column)
    return f"{title} at {line}:{column}" + (", on the heap" if scope.slot_count else "")


cdef str describe_variable(const Variable* variable):
    notes = [LOCATION_TITLES[variable.location].format(variable.index)]
    if variable.location != LOCATION_GLOBAL:
        notes += [title for flag, title in FLAG_TITLES.items() if variable.flags & flag]
    return f"{VARIABLE_TITLES[variable.kind]} {spelling_of(variable.name).removeprefix('.')}: {', '.join(notes)}"


def scopes(str source):
    """A listing of the nested scopes of a script or module, and of where each variable lives."""
    cdef ParsedSource parsed = parse_either_way(source)
    cdef const Scope* scope = parsed.result.function.scope
    cdef const Variable* variable
    children = {}
    while scope != NULL:
        children.setdefault(<uintptr_t>scope.parent, []).append(<uintptr_t>scope)
        scope = scope.next
    lines = []
    pending = [(children[0][0], "")]
    while pending:
        address, indent = pending.pop()
        scope = <const Scope*><uintptr_t>address
        variable = scope.variables
        if variable != NULL or scope.kind <= SCOPE_FUNCTION:
            lines.append(indent + describe_scope(parsed, scope))
            indent += "  "
        while variable != NULL:
            lines.append(indent + describe_variable(variable))
            variable = variable.next
        pending += [(child, indent) for child in reversed(children.get(address, []))]
    return "\n".join(lines)
