"""Modules resolve as in Node, and only below module_paths."""

import json
from pathlib import Path

import pytest

from jsengine import Context, JSError, JSSyntaxError, to_python


@pytest.fixture
def root(tmp_path: Path) -> Path:
    (tmp_path / "secret.js").write_text("module.exports = 'secret'")
    (tmp_path / "app-private").mkdir()
    (tmp_path / "app-private" / "secret.js").write_text("module.exports = 'secret'")
    (tmp_path / "app").mkdir()
    return tmp_path.resolve() / "app"


def project(root: Path, files: dict[str, object], **options: object) -> Context:
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Context(module_paths=[root], **options)


def test_es_modules(root: Path) -> None:
    js = project(
        root,
        {
            "main.js": """import { count, add } from "./lib/counter.js";
                import data from "./data.json" with {type: "json"};
                await new Promise(done => setTimeout(done)); add();
                export { count, add }; export default [data, (await import("./lib/late.js")).url];""",
            "lib/counter.js": "import '../main.js'; export let count = 0; export function add() { count++ }",
            "lib/late.js": "export const url = import.meta.resolve('./counter.js')",
            "data.json": {"a": 1},
        },
    )
    main = js.import_module("./main.js")
    assert to_python(main.default) == [{"a": 1}, (root / "lib/counter.js").as_uri()]
    main.add()
    assert main.count == 2 and js.import_module(root / "main.js") == js.import_module("main.js") == main
    assert js.call("eval", "import('./main.js').then(main => main.count)") == 2


def test_commonjs(root: Path) -> None:
    js = project(
        root,
        {
            "main.js": "#!/bin/x\nexports.early = 1; exports.all = [require('./dir'), require('./data'), __filename]",
            "dir/index.js": "module.exports = [require('..').early, this === exports]; return // no newline",
            "package.json": {"main": "main"},
            "data.json": [1],
        },
    )
    assert to_python(js.require("./main").all) == [[1, True], [1], str(root / "main.js")]
    assert js.eval("require('./main.js')") == js.require(".")


def test_each_kind_loads_the_other(root: Path) -> None:
    js = project(
        root,
        {
            "a.mjs": "import all, { two } from './b.js'; export default [all.two, two]",
            "b.js": "exports.two = require('./c.js').one + 1",
            "c.js": "export const one = 1",
            "slow.mjs": "await new Promise(done => setTimeout(done))",
            "nothing.cjs": "module.exports = undefined",
        },
    )
    assert list(js.import_module("./a.mjs").default) == [2, 2]
    assert js.eval("ns => ns.default === undefined")(js.import_module("./nothing.cjs")) is True
    with pytest.raises(JSError, match="top-level await"):
        js.require("./slow.mjs")


PACKAGES = {
    "node_modules/dual/package.json": {
        "name": "dual",
        "exports": {
            ".": {"types": "./x.d.ts", "import": "./m.mjs", "require": ["./c.cjs"]},
            "./features/*": "./src/*.cjs",
            "./features/private/*": None,
            "./self": "./self.cjs",
            "./escape": "./../../../secret.js",
            "./platform": {"node": "./m.mjs", "default": "./c.cjs"},
            "./only-node": {"node": "./c.cjs"},
        },
        "imports": {"#inner": "./src/a.cjs", "#other": "@scope/plain"},
    },
    "node_modules/dual/m.mjs": "export default 'esm'",
    "node_modules/dual/c.cjs": "module.exports = 'cjs'",
    "node_modules/dual/self.cjs": "module.exports = ['dual', '#inner', '#other'].map(require).join()",
    "node_modules/dual/src/a.cjs": "module.exports = 'a'",
    "node_modules/dual/src/private/b.cjs": "",
    "node_modules/dual/node_modules/@scope/plain/index.js": "module.exports = 'nested'",
    "node_modules/@scope/plain/package.json": {"main": "./lib"},
    "node_modules/@scope/plain/lib/index.js": "module.exports = 'plain'",
    "node_modules/typed/package.json": {"type": "module", "exports": "./i.js"},
    "node_modules/typed/i.js": "export default typeof module",
}


@pytest.mark.parametrize(
    ("specifier", "imported", "required"),
    [
        ("dual", "esm", "cjs"),
        ("dual/features/a", "a", "a"),
        ("dual/self", "cjs,a,nested", "cjs,a,nested"),
        ("dual/platform", "esm", {"__esModule": True, "default": "esm"}),
        ("dual/only-node", "cjs", "cjs"),
        ("@scope/plain", "plain", "plain"),
        ("@scope/plain/lib/index", "plain", "plain"),
        ("typed", "undefined", {"__esModule": True, "default": "undefined"}),
    ],
)
def test_packages(root: Path, specifier: str, imported: str, required: object) -> None:
    js = project(root, PACKAGES)
    assert (js.import_module(specifier).default, to_python(js.require(specifier))) == (imported, required)


@pytest.mark.parametrize("subpath", ["c.cjs", "features/private/b", "features/../c", "escape"])
def test_exports_hide_the_rest_of_a_package(root: Path, subpath: str) -> None:
    with pytest.raises(JSError, match=r"dual[/\\]package\.json"):
        project(root, PACKAGES).require(f"dual/{subpath}")


def test_several_module_paths(root: Path) -> None:
    project(root, {"one/a.js": "module.exports = require('b')", "two/node_modules/b.js": "module.exports = 'b'"})
    assert Context(module_paths=[root / "two", root / "one"]).require("./a") == "b"
    assert Context(module_paths=root / "two/node_modules").require("b") == "b"


def test_nothing_outside_is_read_or_revealed(root: Path) -> None:
    js = project(root, {"node_modules/sly/package.json": {"main": "../../../secret.js"}})
    (root / "link.js").symlink_to(root.parent / "secret.js")
    (root / "linked").symlink_to(root.parent)
    secret = root.parent / "secret.js"
    for specifier in ("../secret.js", "../app-private/secret.js", "./link.js", "./linked/secret.js", str(secret)):
        for load in (js.require, js.import_module):
            with pytest.raises(JSError, match="outside module_paths"):
                load(specifier)
    for specifier in ("sly", "sly/../../../secret", secret.as_uri(), "./a\0b"):
        with pytest.raises(JSError, match="Cannot find module"):
            js.require(specifier)
    with pytest.raises(JSError, match="outside module_paths"):
        js.require("../absent.js")


@pytest.mark.parametrize("statement", ["import '{}'", "require('{}')"])
@pytest.mark.parametrize(("specifier", "reason"), [("fs", "builtin of Node"), ("node:x", "builtin"), ("absent", "")])
def test_a_missing_module_is_explained(root: Path, statement: str, specifier: str, reason: str) -> None:
    with pytest.raises(JSError, match=f"'{specifier}' imported from .*main.js.*{reason}.*module_loader"):
        project(root, {"main.js": statement.format(specifier)}, node=False).import_module("./main.js")


def test_scripts_can_catch_a_missing_module(root: Path) -> None:
    assert project(root, {}).eval("try { require('absent') } catch (error) { error.code }") == "MODULE_NOT_FOUND"


def test_the_loader_is_asked_first(root: Path) -> None:
    sources = {"fs": "exports.read = () => 'shim'", "virtual/a": "export * from './b'", "./b": "export const b = 2"}
    asked = []

    def loader(specifier: str, referrer: str | None) -> str | None:
        asked.append((specifier, referrer))
        return sources.get(specifier)

    files = {"main.mjs": "import { read } from 'fs'; export default read()", "node_modules/fs.js": "throw 1"}
    js = project(root, files, module_loader=loader)
    assert js.import_module("./main.mjs").default == js.require("fs").read() == "shim"
    assert js.import_module("virtual/a").b == js.require("virtual/a").b == 2
    assert asked == [("./main.mjs", None), ("fs", str(root / "main.mjs")), ("virtual/a", None), ("./b", "virtual/a")]


def test_a_loaders_exception_reaches_the_caller() -> None:
    with pytest.raises(KeyError):
        Context(module_loader=lambda specifier, referrer: {}[specifier]).import_module("x")


def test_untidy_files(root: Path) -> None:
    def saved_on_windows(text: str) -> bytes:
        return b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()

    folder = "mes données/café"
    js = project(
        root,
        {
            f"{folder}/package.json": saved_on_windows('{\n"main": "é é.js", "type": "module"\n}'),
            f"{folder}/é é.js": saved_on_windows("#!x\nimport a from './a.cjs'\nexport default a"),
            f"{folder}/a.cjs": saved_on_windows("#!x\nmodule.exports = require('./b.json')\n"),
            f"{folder}/b.json": saved_on_windows('"é"\n'),
        },
    )
    assert js.import_module(f"./{folder}").default == "é"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.mjs", b"'\xe9'"),
        ("a.cjs", b"'\xe9'"),
        ("a.json", b"{"),
        ("a/package.json", b"{"),
        ("a/package.json", b"\xff"),
    ],
)
def test_a_damaged_file_is_named(root: Path, name: str, content: bytes) -> None:
    with pytest.raises(JSError, match=name.replace("/", r"[/\\]+")):
        project(root, {name: content}).import_module(f"./{name.partition('/')[0]}")


@pytest.mark.parametrize(("name", "source"), [("a.cjs", "let = = 1"), ("a.js", "import '';let = 1"), ("a.mjs", "\n)")])
def test_syntax_errors_are_located(root: Path, name: str, source: str) -> None:
    with pytest.raises(JSSyntaxError) as caught:
        project(root, {name: source}).require(f"./{name}")
    error = caught.value
    assert (error.filename, error.text) == (str(root / name), source.splitlines()[error.line - 1])
    assert error.text[error.column - 1] in "=l)"
