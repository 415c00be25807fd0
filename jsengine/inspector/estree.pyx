# jsengine: python
"""The parser's tree as ESTree (https://github.com/estree/estree), with the positions that acorn gives.

Trees can be deeper than Python's stack, so a child starts as an empty dict and is filled in later from a work list.
"""

from libc.math cimport floor, ldexp
from libc.stdint cimport uint32_t, uintptr_t

from jsengine.inspector.parsed cimport ParsedSource, spelling_of
from jsengine.syntax.ast cimport (
    ClassNode, FunctionNode, MEMBER_CONSTRUCTOR, MEMBER_FIELD, MEMBER_GETTER, MEMBER_METHOD, MEMBER_SETTER,
    MEMBER_STATIC_BLOCK, NODE_ARRAY, NODE_ARRAY_PATTERN, NODE_ASSIGN, NODE_AWAIT, NODE_AWAITS, NODE_BIGINT, NODE_BINARY,
    NODE_BLOCK, NODE_BREAK, NODE_CALL, NODE_CASE, NODE_CATCH, NODE_CLASS, NODE_CLASS_DECLARATION, NODE_COMPUTED,
    NODE_CONDITIONAL, NODE_CONTINUE, NODE_DEBUGGER, NODE_DECLARATION, NODE_DECLARATOR, NODE_DEFAULT, NODE_DELEGATES,
    NODE_DIRECTIVE, NODE_DO_WHILE, NODE_ELISION, NODE_EMPTY, NODE_EXPORT_VALUE, NODE_EXPRESSION_STATEMENT, NODE_FALSE,
    NODE_FOR, NODE_FOR_IN, NODE_FOR_OF, NODE_FUNCTION, NODE_FUNCTION_DECLARATION, NODE_IDENTIFIER, NODE_IF, NODE_IMPORT,
    NODE_IMPORT_CALL, NODE_IMPORT_META, NODE_INDEX, NODE_IS_DEFAULT, NODE_LABELLED, NODE_LOGICAL, NODE_MEMBER, NODE_NEW,
    NODE_NEW_TARGET, NODE_NULL, NODE_NUMBER, NODE_OBJECT, NODE_OBJECT_PATTERN, NODE_OPTIONAL, NODE_OPTIONAL_CHAIN,
    NODE_PREFIX, NODE_PRIVATE_IN, NODE_PRIVATE_MEMBER, NODE_PRIVATE_NAME, NODE_PROPERTY, NODE_REGEXP, NODE_REST,
    NODE_RETURN, NODE_SEQUENCE, NODE_SHORTHAND, NODE_SPREAD, NODE_STAR, NODE_STATIC, NODE_STRING, NODE_SUPER_CALL,
    NODE_SUPER_MEMBER, NODE_SWITCH, NODE_TAGGED_TEMPLATE, NODE_TEMPLATE, NODE_TEMPLATE_STRING, NODE_THIS, NODE_THROW,
    NODE_TRUE, NODE_TRY, NODE_UNARY, NODE_UPDATE, NODE_WHILE, NODE_WITH, NODE_YIELD, Name, Node, SYNTAX_ARROW,
    SYNTAX_ASYNC, SYNTAX_EXPRESSION_BODY, SYNTAX_GENERATOR, VARIABLE_AWAIT_USING, VARIABLE_CONST, VARIABLE_LET,
    VARIABLE_USING, VARIABLE_VAR,
)
from jsengine.syntax.parser cimport TokenRecord

# In the order of Operator.
OPERATORS = [
    "", *"+ - * / % ** & | ^ << >> >>> && || ?? == != === !== < > <= >= instanceof in".split(),
    *"+ - ! ~ typeof void delete ++ --".split(),
]
DECLARATION_KINDS = {
    VARIABLE_VAR: "var", VARIABLE_LET: "let", VARIABLE_CONST: "const", VARIABLE_USING: "using",
    VARIABLE_AWAIT_USING: "await using",
}
METHOD_KINDS = {MEMBER_METHOD: "method", MEMBER_GETTER: "get", MEMBER_SETTER: "set", MEMBER_CONSTRUCTOR: "constructor"}
WORD_LITERALS = {NODE_NULL: None, NODE_TRUE: True, NODE_FALSE: False}

# The kinds whose translation is only a renaming: the type, then the field that `left`, `right`, `test` and `body`
# become. A name in brackets is a list.
RENAMINGS = {
    NODE_THIS: ("ThisExpression",),
    NODE_TEMPLATE: ("TemplateLiteral", "[quasis]", "[expressions]"),
    NODE_TAGGED_TEMPLATE: ("TaggedTemplateExpression", "tag", "quasi"),
    NODE_ARRAY: ("ArrayExpression", "[elements]"),
    NODE_OBJECT: ("ObjectExpression", "[properties]"),
    NODE_SPREAD: ("SpreadElement", "argument"),
    NODE_INDEX: ("MemberExpression", "object", "property"),
    NODE_PRIVATE_MEMBER: ("MemberExpression", "object", "property"),
    NODE_MEMBER: ("MemberExpression", "object"),
    NODE_SUPER_MEMBER: ("MemberExpression", None, "property"),
    NODE_CALL: ("CallExpression", "callee", "[arguments]"),
    NODE_SUPER_CALL: ("CallExpression", None, "[arguments]"),
    NODE_NEW: ("NewExpression", "callee", "[arguments]"),
    NODE_OPTIONAL_CHAIN: ("ChainExpression", "expression"),
    NODE_IMPORT_CALL: ("ImportExpression", "source", "options"),
    NODE_UNARY: ("UnaryExpression", "argument"),
    NODE_UPDATE: ("UpdateExpression", "argument"),
    NODE_BINARY: ("BinaryExpression", "left", "right"),
    NODE_PRIVATE_IN: ("BinaryExpression", "left", "right"),
    NODE_LOGICAL: ("LogicalExpression", "left", "right"),
    NODE_CONDITIONAL: ("ConditionalExpression", "consequent", "alternate", "test"),
    NODE_ASSIGN: ("AssignmentExpression", "left", "right"),
    NODE_SEQUENCE: ("SequenceExpression", "[expressions]"),
    NODE_YIELD: ("YieldExpression", "argument"),
    NODE_AWAIT: ("AwaitExpression", "argument"),
    NODE_ARRAY_PATTERN: ("ArrayPattern", "[elements]"),
    NODE_OBJECT_PATTERN: ("ObjectPattern", "[properties]"),
    NODE_DEFAULT: ("AssignmentPattern", "left", "right"),
    NODE_REST: ("RestElement", "argument"),
    NODE_EXPRESSION_STATEMENT: ("ExpressionStatement", "expression"),
    NODE_DECLARATION: ("VariableDeclaration", "[declarations]"),
    NODE_DECLARATOR: ("VariableDeclarator", "id", "init"),
    NODE_BLOCK: ("BlockStatement", None, None, None, "[body]"),
    NODE_EMPTY: ("EmptyStatement",),
    NODE_DEBUGGER: ("DebuggerStatement",),
    NODE_IF: ("IfStatement", "consequent", "alternate", "test"),
    NODE_WHILE: ("WhileStatement", None, None, "test", "body"),
    NODE_DO_WHILE: ("DoWhileStatement", None, None, "test", "body"),
    NODE_FOR: ("ForStatement", "init", "update", "test", "body"),
    NODE_FOR_IN: ("ForInStatement", "left", "right", None, "body"),
    NODE_FOR_OF: ("ForOfStatement", "left", "right", None, "body"),
    NODE_SWITCH: ("SwitchStatement", None, None, "discriminant", "[cases]"),
    NODE_CASE: ("SwitchCase", None, None, "test", "[consequent]"),
    NODE_LABELLED: ("LabeledStatement", None, None, None, "body"),
    NODE_BREAK: ("BreakStatement",),
    NODE_CONTINUE: ("ContinueStatement",),
    NODE_RETURN: ("ReturnStatement", "argument"),
    NODE_THROW: ("ThrowStatement", "argument"),
    NODE_TRY: ("TryStatement", "handler", "finalizer", None, "block"),
    NODE_CATCH: ("CatchClause", "param", None, None, "body"),
    NODE_WITH: ("WithStatement", "object", None, None, "body"),
}


cdef dict estree_node(str node_type, uint32_t start, uint32_t end, dict fields):
    return {"type": node_type, "start": start, "end": end, **fields}


cdef dict estree_for(str node_type, const Node* node, dict fields):
    return estree_node(node_type, node.start, node.end, fields)


cdef inline bint has_flag(const Node* node, int flag) noexcept:
    return node.flags & flag != 0


cdef class Translator:
    cdef ParsedSource parsed
    cdef list pending

    cdef dict program(self, bint module):
        cdef const FunctionNode* top = self.parsed.result.function
        cdef dict place
        self.pending = []
        fields = {"body": self.children(top.body), "sourceType": "module" if module else "script"}
        while self.pending:
            address, place = self.pending.pop()
            place.update(self.translate(<const Node*><uintptr_t>address))
        return estree_node("Program", 0, top.end, fields)

    cdef dict child(self, const Node* node):
        if node == NULL or node.kind == NODE_ELISION:
            return None
        cdef dict place = {}
        self.pending.append((<uintptr_t>node, place))
        return place

    cdef list children(self, const Node* node):
        cdef list places = []
        while node != NULL:
            places.append(self.child(node))
            node = node.next
        return places

    cdef dict word(self, size_t token_index, str name):
        cdef const TokenRecord* token = self.parsed.token_records() + token_index
        return estree_node("Identifier", token.start, token.end, {"name": name})

    cdef dict word_at(self, uint32_t position, const Name* name):
        return self.word(self.parsed.token_index(position), spelling_of(name)) if name != NULL else None

    cdef dict translate(self, const Node* node):
        if node.kind == NODE_BLOCK and self.parsed.source.bytes[node.start] != ord("{"):
            # The block that a function gets as the branch of an `if`.
            return self.translate(node.body)
        if node.kind in RENAMINGS:
            return self.renamed(node)
        if node.kind <= NODE_FALSE:
            return self.literal(node)
        if node.kind == NODE_IDENTIFIER:
            return estree_for("Identifier", node, {"name": spelling_of(node.name)})
        if node.kind == NODE_PRIVATE_NAME:
            return estree_for("PrivateIdentifier", node, {"name": spelling_of(node.name)[1:]})
        if node.kind == NODE_NEW_TARGET:
            return self.meta_property(node, "new", "target")
        if node.kind == NODE_IMPORT_META:
            return self.meta_property(node, "import", "meta")
        if node.kind == NODE_TEMPLATE_STRING:
            return self.template_element(node)
        if node.kind == NODE_PROPERTY:
            return self.object_property(node)
        if node.kind in (NODE_FUNCTION, NODE_FUNCTION_DECLARATION):
            return self.function(node)
        if node.kind in (NODE_CLASS, NODE_CLASS_DECLARATION):
            return self.class_definition(node)
        return self.import_declaration(node) if node.kind == NODE_IMPORT else self.export_declaration(node)

    cdef dict renamed(self, const Node* node):
        cdef (const Node*)[4] parts = [node.left, node.right, node.test, node.body]
        cdef dict result = estree_for(RENAMINGS[node.kind][0], node, {})
        cdef int index
        for index, field in enumerate(RENAMINGS[node.kind][1:]):
            if field is not None:
                result[field.strip("[]")] = self.children(parts[index]) if "[" in field else self.child(parts[index])
        if NODE_MEMBER <= node.kind <= NODE_SUPER_CALL and node.kind != NODE_NEW:
            self.add_access(node, result)
        else:
            self.add_details(node, result)
        return result

    cdef add_access(self, const Node* node, dict result):
        is_call = node.kind in (NODE_CALL, NODE_SUPER_CALL)
        if node.kind in (NODE_SUPER_MEMBER, NODE_SUPER_CALL):
            result["callee" if is_call else "object"] = estree_for("Super", node.left, {})
        if node.name != NULL:
            result["property"] = self.word_at(node.position, node.name)
        if not is_call:
            result["computed"] = node.name == NULL and node.kind != NODE_PRIVATE_MEMBER
        result["optional"] = has_flag(node, NODE_OPTIONAL)

    cdef add_details(self, const Node* node, dict result):
        if node.kind in (NODE_UNARY, NODE_UPDATE):
            result.update(operator=OPERATORS[node.op], prefix=node.kind == NODE_UNARY or has_flag(node, NODE_PREFIX))
        elif node.kind in (NODE_BINARY, NODE_LOGICAL, NODE_PRIVATE_IN):
            result["operator"] = OPERATORS[node.op]
        elif node.kind == NODE_ASSIGN:
            result["operator"] = OPERATORS[node.op] + "="
        elif node.kind == NODE_YIELD:
            result["delegate"] = has_flag(node, NODE_DELEGATES)
        elif node.kind == NODE_EXPRESSION_STATEMENT and node.flags & NODE_DIRECTIVE:
            result["directive"] = self.parsed.text(node.left.start + 1, node.left.end - 1)
        elif node.kind == NODE_DECLARATION:
            result["kind"] = DECLARATION_KINDS[node.op]
        elif node.kind == NODE_FOR_OF:
            result["await"] = has_flag(node, NODE_AWAITS)
        elif node.kind in (NODE_LABELLED, NODE_BREAK, NODE_CONTINUE):
            result["label"] = self.word_at(node.position, node.name)

    cdef dict literal(self, const Node* node):
        cdef str raw = self.parsed.text(node.start, node.end)
        cdef dict result = estree_for("Literal", node, {"value": WORD_LITERALS.get(node.kind), "raw": raw})
        if node.kind == NODE_STRING:
            if raw[0] not in "'\"":
                return self.word_at(node.start, node.name)
            result["value"] = spelling_of(node.name)
        elif node.kind == NODE_NUMBER:
            result["value"] = int(node.data.number) if is_safe_integer_literal(node.data.number) else node.data.number
        elif node.kind == NODE_BIGINT:
            result.update(value=int(spelling_of(node.name), node.op), bigint=raw[:-1].replace("_", ""))
        elif node.kind == NODE_REGEXP:
            result["regex"] = {"pattern": spelling_of(node.name), "flags": spelling_of(node.data.second_name)}
        return result

    cdef dict meta_property(self, const Node* node, str keyword, str name):
        cdef size_t first = self.parsed.token_index(node.start)
        fields = {"meta": self.word(first, keyword), "property": self.word(first + 2, name)}
        return estree_for("MetaProperty", node, fields)

    cdef dict template_element(self, const Node* node):
        raw = self.parsed.text(node.start, node.end).replace("\r\n", "\n").replace("\r", "\n")
        cooked = spelling_of(node.name) if node.name != NULL else None
        return estree_for("TemplateElement", node, {"value": {"raw": raw, "cooked": cooked}, "tail": node.next == NULL})

    cdef dict member(self, str node_type, const Node* node, dict fields):
        fields.update(computed=has_flag(node, NODE_COMPUTED), key=self.child(node.left), value=self.child(node.right))
        return estree_for(node_type, node, fields)

    cdef dict object_property(self, const Node* node):
        kind = METHOD_KINDS[node.op] if node.op in (MEMBER_GETTER, MEMBER_SETTER) else "init"
        fields = {"method": node.op == MEMBER_METHOD, "shorthand": has_flag(node, NODE_SHORTHAND), "kind": kind}
        return self.member("Property", node, fields)

    cdef dict function(self, const Node* node):
        cdef const FunctionNode* function = node.data.function
        cdef bint concise = function.flags & SYNTAX_EXPRESSION_BODY != 0
        node_type = "FunctionExpression" if node.kind == NODE_FUNCTION else "FunctionDeclaration"
        name = None
        if function.name != NULL:
            name = self.word(self.parsed.token_index(function.parameters_start) - 1, spelling_of(function.name))
        if concise:
            body = self.child(function.body.left)
        else:
            body = estree_node("BlockStatement", function.body_start, node.end, {"body": self.children(function.body)})
        return estree_for("ArrowFunctionExpression" if function.kind == SYNTAX_ARROW else node_type, node, {
            "id": name,
            "expression": concise,
            "generator": function.flags & SYNTAX_GENERATOR != 0,
            "async": function.flags & SYNTAX_ASYNC != 0,
            "params": self.children(function.parameters),
            "body": body,
        })

    cdef dict class_member(self, const Node* node):
        if node.op == MEMBER_STATIC_BLOCK:
            return estree_for("StaticBlock", node, {"body": self.children(node.right.body)})
        fields = {"static": has_flag(node, NODE_STATIC)}
        if node.op == MEMBER_FIELD:
            return self.member("PropertyDefinition", node, fields)
        return self.member("MethodDefinition", node, {**fields, "kind": METHOD_KINDS[node.op]})

    cdef dict class_definition(self, const Node* node):
        cdef const ClassNode* definition = node.data.definition
        cdef const Node* member = definition.members
        members = []
        while member != NULL:
            members.append(self.class_member(member))
            member = member.next
        return estree_for("ClassExpression" if node.kind == NODE_CLASS else "ClassDeclaration", node, {
            "id": self.child(node.left) if definition.name != NULL else None,
            "superClass": self.child(definition.heritage),
            "body": estree_node("ClassBody", definition.body_start, node.end, {"body": members}),
        })

    cdef dict request(self, const Node* node):
        cdef const Node* attribute = node.test
        if node.right == NULL:
            return {"source": None}
        attributes = []
        while attribute != NULL:
            fields = {"key": self.child(attribute.left), "value": self.child(attribute.right)}
            attributes.append(estree_for("ImportAttribute", attribute, fields))
            attribute = attribute.next
        return {"source": self.child(node.right), "attributes": attributes}

    cdef dict specifier(self, const Node* node, bint imports):
        first, second = self.child(node.left), self.child(node.right)
        if not imports:
            return estree_for("ExportSpecifier", node, {"local": first, "exported": second})
        if first is not None:
            return estree_for("ImportSpecifier", node, {"imported": first, "local": second})
        node_type = "ImportNamespaceSpecifier" if node.flags & NODE_STAR else "ImportDefaultSpecifier"
        return estree_for(node_type, node, {"local": second})

    cdef list specifiers(self, const Node* declaration):
        cdef const Node* node = declaration.left
        cdef list result = []
        while node != NULL:
            result.append(self.specifier(node, declaration.kind == NODE_IMPORT))
            node = node.next
        return result

    cdef dict import_declaration(self, const Node* node):
        return estree_for("ImportDeclaration", node, {"specifiers": self.specifiers(node), **self.request(node)})

    cdef dict export_declaration(self, const Node* node):
        if node.flags & NODE_IS_DEFAULT:
            declaration = self.child(node.body.right if node.body.kind == NODE_EXPORT_VALUE else node.body)
            return estree_for("ExportDefaultDeclaration", node, {"declaration": declaration})
        if node.flags & NODE_STAR:
            exported = self.child(node.left.right) if node.left != NULL else None
            return estree_for("ExportAllDeclaration", node, {"exported": exported, **self.request(node)})
        fields = {"declaration": self.child(node.body), "specifiers": self.specifiers(node), **self.request(node)}
        return estree_for("ExportNamedDeclaration", node, fields)


cdef inline bint is_safe_integer_literal(double number) noexcept:
    return number < ldexp(1, 53) and number == floor(number)


def parse(str source, bint module=False):
    """The ESTree of a script or module, as dicts and lists. `start` and `end` count UTF-16 code units."""
    cdef Translator translator = Translator()
    translator.parsed = ParsedSource(source, module)
    return translator.program(module)
