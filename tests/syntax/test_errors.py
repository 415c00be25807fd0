"""Syntax errors: their wording, their place, and that functions which are only checked report them too."""

import pytest

import jsengine
from jsengine import inspector

# The error is where the ^ is.
SCRIPT_ERRORS = [
    ("let a = ^;", "Unexpected token ';'"),
    ("a ^b", "Unexpected identifier 'b'"),
    ("a = ^'open", "Invalid or unexpected token"),
    ("a = '^\\xg0'", "Invalid hexadecimal escape sequence"),
    ("a = ^3in b", "Invalid or unexpected token"),
    ("a = 1_^_0", "Only one underscore is allowed as numeric separator"),
    ("a = ^/(/", "Invalid regular expression: /(/: Unterminated group"),
    ("^v\\u0061r a", "Keyword must not contain escaped characters"),
    ("let a; { var ^a }", "Identifier 'a' has already been declared"),
    ("{ { var a } let ^a }", "Identifier 'a' has already been declared"),
    ("try {} catch (a) { let ^a }", "Identifier 'a' has already been declared"),
    ("const ^a;", "Missing initializer in const declaration"),
    ("^1 = a", "Invalid left-hand side in assignment"),
    ("[^a + 1] = b", "Invalid destructuring assignment target"),
    ("f({a ^= 1})", "Invalid shorthand property initializer"),
    ("(a, ^a) => 1", "Duplicate parameter name not allowed in this context"),
    ("(a, ^...b)", "Unexpected token '...'"),
    ("^a + b => c", "Malformed arrow function parameter list"),
    ("a ?? b ^|| c", "Unexpected token '||'"),
    ("function f(^eval) { 'use strict' }", "Unexpected eval or arguments in strict mode"),
    ("function f() { ^'\\1'; 'use strict' }", "Octal escape sequences are not allowed in strict mode."),
    ("function f() { ^await g() }", "await is only valid in async functions and the top level bodies of modules"),
    ("function* f(a = ^yield) {}", "Yield expression not allowed in formal parameter"),
    ("a: { continue ^a }", "Illegal continue statement: 'a' does not denote an iteration statement"),
    ("while (a) { () => { ^break } }", "Illegal break statement"),
    ("class A { m() { this.^#b } }", "Private field '#b' must be declared in an enclosing class"),
    ("class A { constructor() { ^super() } }", "'super' keyword unexpected here"),
    ("class A { get #a() {} static set ^#a(b) {} }", "Identifier '#a' has already been declared"),
    ("^import a from 'a'", "Cannot use import statement outside a module"),
]
MODULE_ERRORS = [
    ("export { ^a }", "Export 'a' is not defined in module"),
    ("export let a; export { ^a }", "Duplicate export of 'a'"),
    ("import a from 'a' with { type: 'json', ^type: 'css' }", "Import attribute has duplicated key 'type'"),
    ("function a() {} function ^a() {}", "Identifier 'a' has already been declared"),
]


@pytest.mark.parametrize("frame", ["{}", "function unused() {{ return () => {{ {} }} }}"], ids=["top", "lazy"])
@pytest.mark.parametrize(("marked", "message"), SCRIPT_ERRORS)
def test_script_error(js: jsengine.Context, frame: str, marked: str, message: str) -> None:
    source = frame.format(marked)
    with pytest.raises(jsengine.JSSyntaxError) as caught:
        js.eval(source.replace("^", ""))
    assert (caught.value.message, caught.value.column) == (message, source.index("^") + 1)


@pytest.mark.parametrize(("marked", "message"), MODULE_ERRORS)
def test_module_error(marked: str, message: str) -> None:
    with pytest.raises(jsengine.JSSyntaxError) as caught:
        inspector.parse(marked.replace("^", ""), module=True)
    assert (caught.value.message, caught.value.column) == (message, marked.index("^") + 1)


@pytest.mark.parametrize("terminator", ["\n", "\r", "\r\n", "\u2028", "\u2029"])
def test_each_terminator_starts_one_line(js: jsengine.Context, terminator: str) -> None:
    with pytest.raises(jsengine.JSSyntaxError) as caught:
        js.eval(terminator.join(["// one", "/* two", "three */", "  )"]))
    assert (caught.value.line, caught.value.column) == (4, 3)
