"""What module_paths grants, the conditions of packages, and how little the resolver asks of the system."""

import collections
import os

import pytest

from jsengine import Context, JSError
from tests.host.test_modules import project

SECRETS = [".env", "settings.py", "key", ".secrets.json", ".git/hooks.js", "config/.private/a.js"]


@pytest.mark.parametrize("name", SECRETS)
def test_an_applications_secrets_do_not_load(tmp_path, name):
    def refusals(js):
        messages = []
        for load in (js.require, js.import_module, js.eval("name => require.extensions['.js']({}, name)")):
            with pytest.raises(JSError, match="Cannot find module") as caught:
                load(str(tmp_path / name))
            messages.append(caught.value.message)
        return messages

    while_absent = refusals(project(tmp_path, {}))
    js = project(tmp_path, {name: "SECRET = 1"})
    assert refusals(js) == while_absent and "SECRET" not in js


def test_a_link_does_not_rename_a_secret(tmp_path):
    js = project(tmp_path, {".env": "SECRET = 1", "node_modules/a/index.js": ""})
    for link in ("a.js", "node_modules/a/b.js"):
        (tmp_path / link).symlink_to(tmp_path / ".env")
        with pytest.raises(JSError, match="Cannot find module"):
            js.require(f"./{link}")


def test_the_refusal_gives_the_rule(tmp_path):
    with pytest.raises(JSError, match="starts with a dot"):
        project(tmp_path, {}).require("./.env")


def test_a_granted_folder_may_itself_be_hidden(tmp_path):
    assert project(tmp_path / ".cache", {"a.js": "module.exports = 1"}).require("./a") == 1


def test_granting_node_modules_itself(tmp_path):
    store = "node_modules/.pnpm/a@1/node_modules"
    files = {
        f"{store}/a/package.json": {"exports": "./bin/run"},
        f"{store}/a/bin/run": b"// caf\xe9\nmodule.exports = require('b')",
        f"{store}/b/index.js": "module.exports = 'b'",
        "app.js": "",
    }
    project(tmp_path, files)
    (tmp_path / "node_modules/a").symlink_to(tmp_path / store / "a")
    js = Context(module_paths=[tmp_path / "node_modules"])
    assert js.require("a") == js.import_module("a").default == "b"
    with pytest.raises(JSError, match="outside module_paths"):
        js.require("../app.js")
    with pytest.raises(JSError, match="npm install @scope/c`"):
        js.import_module("@scope/c/deep.js")


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, "node"),
        ({"node": False}, "default"),
        ({"conditions": ["browser"]}, "browser"),
        ({"conditions": "development"}, "development"),
        ({"conditions": ["absent", "development", "browser"]}, "development"),
    ],
)
def test_conditions(tmp_path, options, expected):
    names = ["node", "browser", "development", "default"]
    exports = {name: f"./{name}.js" for name in names if options != {"node": False} or name != "browser"}
    files = {f"node_modules/a/{name}.js": f"module.exports = '{name}'" for name in names}
    assert (
        project(tmp_path, {**files, "node_modules/a/package.json": {"exports": exports}}, **options).require("a")
        == expected
    )


def test_the_browser_field(tmp_path):
    files = {
        "node_modules/a/package.json": {"main": "node.js", "browser": {"./node.js": "./web.js", "fs": False, "b": "c"}},
        "node_modules/a/node.js": "module.exports = 'node'",
        "node_modules/a/web.js": "module.exports = JSON.stringify([require('fs'), require('b')])",
        "node_modules/c/package.json": {"browser": "web.js"},
        "node_modules/c/web.js": "module.exports = 'c'",
    }
    assert project(tmp_path, files).require("a") == "node"
    assert project(tmp_path, files, conditions=["browser"]).require("a") == '[{},"c"]'


def test_a_file_that_appears_later_is_found(tmp_path):
    js = project(tmp_path, {"a.json": "1"})
    assert js.require("./a") == 1
    with pytest.raises(JSError):
        js.require("late")
    project(tmp_path, {"a.js": "module.exports = 2", "node_modules/late/index.js": "module.exports = 3"})
    assert (js.require("./a.js"), js.require("late")) == (2, 3)


def test_changed_prototypes_do_not_change_a_manifest(tmp_path):
    js = project(
        tmp_path, {"node_modules/a/package.json": {"exports": ["./b.js"]}, "node_modules/a/b.js": "exports.b = 1"}
    )
    js.eval("Object.prototype.toJSON = () => 'x'; Object.prototype.main = 'y'")
    assert js.require("a").b == 1


def test_each_path_is_looked_at_once(tmp_path, monkeypatch):
    files = {f"node_modules/a/lib/{n}.js": "import 'b'; import './0.js'; import '../lib/1.js'" for n in range(30)}
    files["node_modules/a/index.js"] = "".join(f"import './lib/{n}.js';" for n in range(30))
    js = project(tmp_path, {**files, "node_modules/b/index.js": ""})
    counts, stat = collections.Counter(), os.stat

    def counted(path, *, follow_symlinks=True):
        counts[path] += not follow_symlinks
        return stat(path, follow_symlinks=follow_symlinks)

    monkeypatch.setattr(os, "stat", counted)
    js.import_module("a")
    assert max(counts.values()) == 1


@pytest.mark.parametrize(
    "specifier", ["a/" * 100_000, "./" + "a/" * 1500, "./\ud800", "@", "file://host/a.js", "./%00"], ids=range(6)
)
def test_odd_specifiers_are_refused(tmp_path, specifier):
    js = project(tmp_path, {})
    for load in (js.require, js.import_module):
        with pytest.raises(JSError, match="Cannot find module"):
            load(specifier)
