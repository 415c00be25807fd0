"""ES modules and CommonJS meet as they do in Node."""

import pytest

from jsengine import JSError, to_python
from tests.host.test_modules import project


def default_of(folder, files, **options):
    return to_python(project(folder, files, **options).import_module("./main.mjs").default)


def test_commonjs_runs_in_source_order(tmp_path):
    files = {
        "main.mjs": "import './setup.mjs'; import lib, { seen } from 'lib'; import './after.mjs'; export default log",
        "setup.mjs": "globalThis.log = ['setup']",
        "after.mjs": "log.push('after')",
        "node_modules/lib/index.js": "exports.seen = log.push('lib')",
    }
    assert default_of(tmp_path, files) == ["setup", "lib", "after"]


def test_a_getter_runs_only_when_named(tmp_path):
    files = {
        "main.mjs": """import all, { one } from './lazy.cjs'; import * as space from './lazy.cjs';
            const before = [...all.ran]; export default [one, before, space.two, space.two, all.ran]""",
        "lazy.cjs": """const ran = exports.ran = [];
            for (const name of ['one', 'two', 'three'])
              Object.defineProperty(exports, name, { enumerable: true, get: () => ran.push(name) })""",
    }
    assert default_of(tmp_path, files) == [1, ["one"], 2, 2, ["one", "two"]]


def test_commonjs_names_pass_through_reexports(tmp_path):
    files = {
        "main.mjs": """import { a, b, c, renamed } from './all.mjs'; import * as all from './all.mjs';
            export default [a, b, c, renamed, Object.keys(all)]""",
        "all.mjs": "export * from './a.cjs'; export * from './b.cjs'; export * from './c.mjs'; export * from './d.mjs'",
        "a.cjs": "exports.a = 1",
        "b.cjs": "exports.b = 2",
        "c.mjs": "export const c = 3; export { a as renamed } from './a.cjs'",
        "d.mjs": "export { a as renamed } from './a.cjs'",
    }
    assert default_of(tmp_path, files) == [1, 2, 3, 1, ["a", "b", "c", "renamed"]]


def test_a_hoisted_function_in_a_cycle_sees_commonjs(tmp_path):
    files = {
        "main.mjs": """import { a } from './a.cjs'; export { got as default } from './b.mjs';
            export function f() { return a }""",
        "a.cjs": "exports.a = 1",
        "b.mjs": "import { f } from './main.mjs'; export const got = f()",
    }
    assert default_of(tmp_path, files) == 1


def test_a_missing_name_fails_only_its_importer(tmp_path):
    files = {
        "a.cjs": "exports.a = 1",
        "typo.mjs": "import { b } from './a.cjs'; globalThis.ran = true",
        "right.mjs": "export { a } from './a.cjs'",
    }
    js = project(tmp_path, files)
    with pytest.raises(JSError, match="'./a.cjs' does not provide an export named 'b'"):
        js.import_module("./typo.mjs")
    assert "ran" not in js and js.import_module("./right.mjs").a == 1


def test_a_name_that_only_another_build_assigns_is_undefined(tmp_path):
    files = {
        "main.mjs": "import { always, debugging } from './lib.cjs'; export default [always, typeof debugging]",
        "lib.cjs": "if (true) module.exports = require('./fast.cjs'); else module.exports = require('./debug.cjs')",
        "fast.cjs": "exports.always = 1",
        "debug.cjs": "exports.always = exports.debugging = 1",
    }
    assert default_of(tmp_path, files) == [1, "undefined"]


def test_the_namespace_of_commonjs(tmp_path):
    files = {
        "main.mjs": "import * as all from './a.cjs'; export default [Object.keys(all), all['module.exports'].z]",
        "a.cjs": "Object.defineProperty(exports, '__esModule', { value: true }); exports.z = exports.default = 1",
    }
    assert default_of(tmp_path, files) == [["__esModule", "default", "module.exports", "z"], 1]


def test_values_that_are_not_enumerable_are_exported(tmp_path):
    files = {
        "main.mjs": "import * as a from './a.cjs'; import * as b from './b.cjs'; export default [a.x, 'name' in b]",
        "a.cjs": "Object.defineProperty(exports, 'x', { value: 1 })",
        "b.cjs": "module.exports = function named() {}",
    }
    assert default_of(tmp_path, files) == [1, False]


def test_requiring_an_es_module(tmp_path):
    files = {
        "live.mjs": "export let n = 0; export default () => n++",
        "named.mjs": "export const a = 1",
        "whole.mjs": "const f = () => 7; export { f as 'module.exports' }; export default 1",
    }
    js = project(tmp_path, files)
    source = (
        "const live = require('./live.mjs'); live.default(); [live.__esModule, live.n, live === require('./live.mjs')]"
    )
    assert to_python(js.eval(source)) == [True, 1, True]
    assert to_python(js.eval("[Object.keys(require('./named.mjs')), require('./whole.mjs')()]")) == [["a"], 7]
    assert "__esModule" not in js.import_module("./live.mjs")


def test_the_module_object(tmp_path):
    files = {
        "a.js": "exports.b = require('./b'); exports.children = module.children.map(child => child.filename)",
        "b.js": "module.exports = [module.parent.filename, module.loaded, module.paths[0], require.main]",
    }
    a = to_python(project(tmp_path, files).require("./a"))
    assert a == {
        "b": [str(tmp_path / "a.js"), False, str(tmp_path / "node_modules"), None],
        "children": [str(tmp_path / "b.js")],
    }


def test_specifiers_of_imports_are_urls(tmp_path):
    files = {
        "main.mjs": """import a from './a%20b.mjs'; import one from './n.mjs?v=1'; import two from './n.mjs?v=2#x';
            import again from './n.mjs?v=1'; import scoped from '@scope/x';
            import data from 'data:text/javascript,export default 5';
            export default [a, one, two, again, scoped,
                import.meta.resolve('./assets/'), import.meta.resolve('fs'), data]""",
        "a b.mjs": "export default import.meta.filename",
        "n.mjs": "import './a b.mjs'; export default [globalThis.n = (globalThis.n ?? 0) + 1, import.meta.url]",
        "node_modules/@scope/x/index.mjs": "export default import.meta.url",
        "c#/100%.mjs": "export default 1",
    }
    url = tmp_path.as_uri()
    first = [1, f"{url}/n.mjs?v=1"]
    assert default_of(tmp_path, files) == [
        *(str(tmp_path / "a b.mjs"), first, [2, f"{url}/n.mjs?v=2#x"], first),
        *(f"{url}/node_modules/@scope/x/index.mjs", f"{url}/assets/", "node:fs", 5),
    ]
    assert project(tmp_path, {}).import_module(tmp_path / "c#/100%.mjs").default == 1


@pytest.mark.parametrize(
    ("specifier", "imported", "required"),
    [
        ("./absent.js", "ERR_MODULE_NOT_FOUND", "MODULE_NOT_FOUND"),
        ("absent", "ERR_MODULE_NOT_FOUND", "MODULE_NOT_FOUND"),
        ("node:absent", "ERR_UNKNOWN_BUILTIN_MODULE", "ERR_UNKNOWN_BUILTIN_MODULE"),
        ("closed/inner.js", "ERR_PACKAGE_PATH_NOT_EXPORTED", "ERR_PACKAGE_PATH_NOT_EXPORTED"),
        ("#absent", "ERR_PACKAGE_IMPORT_NOT_DEFINED", "ERR_PACKAGE_IMPORT_NOT_DEFINED"),
    ],
)
def test_failures_have_codes(tmp_path, specifier, imported, required):
    js = project(tmp_path, {"node_modules/closed/package.json": {"exports": "./index.js"}})
    assert js.eval("name => import(name).catch(error => error.code)")(specifier).result() == imported
    assert js.eval("name => { try { require(name) } catch (error) { return error.code } }")(specifier) == required


def test_columns_on_the_first_line_of_commonjs(tmp_path):
    js = project(tmp_path, {"a.cjs": "module.exports = new Error().stack"})
    assert f"{tmp_path / 'a.cjs'}:1:18" in js.require("./a.cjs")


def test_commonjs_cannot_close_its_function(tmp_path):
    with pytest.raises(JSError, match="Unexpected"):
        project(tmp_path, {"a.cjs": "}); (function () {"}).require("./a.cjs")


def test_importing_webassembly(tmp_path):
    # (import "./one.mjs" "one" (func (result i32))) (func (export "two") (result i32) call 0 call 0 i32.add)
    binary = bytes.fromhex(
        "0061736d01000000 0105016000017f 021101092e2f6f6e652e6d6a73036f6e650000 03020100 0707010374776f0001"
        "0a09010700100010006a0b"
    )
    files = {
        "main.mjs": "import { two } from './a.wasm'; export default two()",
        "one.mjs": "export const one = () => 1",
    }
    assert default_of(tmp_path, {**files, "a.wasm": binary}) == 2
