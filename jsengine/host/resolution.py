"""From a specifier to a file, as Node resolves it: https://nodejs.org/api/esm.html#resolution-algorithm

Every path here is absolute and normalized, and every file comes from ModuleFiles, which knows what is granted.
"""

from __future__ import annotations

from os.path import basename, dirname, isabs, normpath, splitext

from jsengine.api import primitives
from jsengine.api.errors import JSError, JSSyntaxError
from jsengine.api.files import decode_source
from jsengine.api.modules import parse_json_members
from jsengine.host.builtins import builtin_name
from jsengine.host.module_files import (
    DEEPEST_PATH,
    IN_PACKAGES,
    LONGEST_CACHED,
    MODULE_EXTENSIONS,
    MOST_CACHED,
    PACKAGES,
    SEPARATOR,
    ModuleFiles,
    with_separator,
)
from jsengine.host.package_maps import Conditions, is_inside_package

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from jsengine.api.options import Options

    Manifest = dict[str, Any]

EXTENSIONS = ("", ".js", ".json", ".mjs", ".cjs", ".ts")
# TypeScript names a module by the file that it would be compiled to.
SOURCE_EXTENSIONS = {"js": "ts", "mjs": "mts", "cjs": "cts"}
MANIFEST_MEMBERS = ("name", "type", "main", "exports", "imports", "browser")
LONGEST_SPECIFIER = 4096
# What `false` stands for in the `browser` field.
EMPTY_MODULE = "jsengine:empty.cjs"
HIDDEN_FILE = (
    "outside node_modules, only scripts, JSON and WebAssembly load, and no path with a part that starts with a dot"
)


class Unresolved(Exception):
    """Where there is more to say than that nothing was found, `reason` says it, and `code` is Node's for that."""

    def __init__(self, reason: str = "", code: str | None = None) -> None:
        self.reason = reason
        self.code = code


def is_path(specifier: str) -> bool:
    return specifier.startswith(("./", "../", "/", ".\\", "..\\")) or specifier in (".", "..") or isabs(specifier)


def joined(folder: str, relative: str) -> str:
    return normpath(relative if not relative.startswith(".") and isabs(relative) else with_separator(folder) + relative)


def split_package(specifier: str) -> tuple[str, str]:
    """The package's name, and the subpath as `exports` spells it."""
    parts = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    return "/".join(parts[:length]), "/".join([".", *parts[length:]])


class Resolver:
    def __init__(self, options: Options) -> None:
        self.roots = options.module_paths
        self.files = ModuleFiles(self.roots, options.outside)
        self.conditions = Conditions(options.conditions, options.node)
        self.has_builtins = options.node
        self.is_browser = "browser" in options.conditions
        self.answers: dict[tuple[str, str | None, str], str] = {}
        self.forget()

    def forget(self) -> None:
        self.files.forget()
        self.answers.clear()
        self.manifests: dict[str, Manifest] = {}
        self._forget_absences()

    def _forget_absences(self) -> None:
        self.files.absent.clear()
        self.scopes: dict[str, tuple[str, Manifest]] = {}
        self.package_folders: dict[str, tuple[str, ...]] = {}

    def file(self, path: str) -> str | None:
        """For a path that a script gave."""
        if self.files.is_stale():
            self.forget()
        if path not in self.files.places:
            if not isabs(path) or len(path) > LONGEST_SPECIFIER:
                return None
            path = normpath(path)
            self.files.absent.discard(path)
        return self.files.file(path)

    # package.json

    def manifest(self, folder: str) -> Manifest | None:
        path = self.files.file(with_separator(folder) + "package.json")
        if path is None:
            return None
        if path not in self.manifests:
            try:
                text = decode_source(self.files.read(path), path)
                self.manifests[path] = parse_json_members(primitives.current_context(), text, MANIFEST_MEMBERS)
            except OSError as error:
                raise JSError(f"Cannot read {path}: {error.strerror}") from None
            except JSSyntaxError:
                raise
            except JSError as error:
                raise JSError(f"{path} is not valid JSON: {error.message}", "SyntaxError") from None
        return self.manifests[path]

    def package_scope(self, folder: str) -> tuple[str, Manifest]:
        """The nearest folder that has a package.json, and its contents."""
        scope = self.scopes.get(folder)
        if scope is None:
            if basename(folder) == PACKAGES:
                scope = folder, {}
            elif (manifest := self.manifest(folder)) is not None:
                scope = folder, manifest
            else:
                scope = (folder, {}) if (parent := dirname(folder)) == folder else self.package_scope(parent)
            if self.files.is_folder(folder):
                self.scopes[folder] = scope
        return scope

    def _package_folders_above(self, folder: str) -> tuple[str, ...]:
        """The node_modules folders in which a module there looks, the nearest first."""
        found = self.package_folders.get(folder)
        if found is None:
            found = () if (parent := dirname(folder)) == folder else self._package_folders_above(parent)
            if basename(folder) != PACKAGES and self.files.is_folder(own := with_separator(folder) + PACKAGES):
                found = (own, *found)
            if self.files.is_folder(folder):
                self.package_folders[folder] = found
        return found

    # Specifiers

    def resolve(self, specifier: str, folder: str | None, mode: str) -> str:
        """`folder` is the importer's, or None to try each root. `mode` is "import" or "require"."""
        if self.files.is_stale() or len(self.answers) > MOST_CACHED:
            self.forget()
        question = specifier, folder, mode
        if name := self.answers.get(question):
            return name
        size = len(specifier) + len(folder or "")
        if size > LONGEST_SPECIFIER or (folder and folder.count(SEPARATOR) > DEEPEST_PATH):
            raise Unresolved("the path is too long")
        had_absences = bool(self.files.absent)
        try:
            name = self._resolve(specifier, folder, mode)
        except Unresolved:
            if not had_absences:
                raise
            # What was absent may have been written since.
            self._forget_absences()
            name = self._resolve(specifier, folder, mode)
        if size <= LONGEST_CACHED:
            self.answers[question] = name
        return name

    def _resolve(self, specifier: str, folder: str | None, mode: str) -> str:
        if not self.is_browser:
            return self._find(specifier, folder, mode)
        if folder and not is_path(specifier):
            package, manifest = self.package_scope(folder)
            if isinstance(manifest.get("browser"), dict) and specifier in manifest["browser"]:
                return self._find_replacement(package, manifest["browser"][specifier], mode)
        name = self._find(specifier, folder, mode)
        package, manifest = self.package_scope(dirname(name)) if isabs(name) else ("", {})
        if isinstance(manifest.get("browser"), dict):
            for original, replacement in manifest["browser"].items():
                if ("/" in original or "." in original) and self._as_file(joined(package, original)) == name:
                    return self._find_replacement(package, replacement, mode)
        return name

    def _find_replacement(self, package: str, replacement: object, mode: str) -> str:
        # https://github.com/defunctzombie/package-browser-field-spec
        if not isinstance(replacement, str):
            return EMPTY_MODULE
        return self._as_file(joined(package, replacement)) or self._find(replacement, package, mode)

    def _find(self, specifier: str, folder: str | None, mode: str) -> str:
        folders = self.roots if folder is None else (folder,)
        if is_path(specifier):
            for start in folders:
                if found := self._as_path(start, specifier):
                    return found
            raise Unresolved(self._explain_path([joined(start, specifier) for start in folders]))
        if self.has_builtins and (found := builtin_name(specifier)):
            return found
        if specifier.startswith("node:"):
            raise Unresolved(code="ERR_UNKNOWN_BUILTIN_MODULE")
        if specifier.startswith("#"):
            return self._as_private_import(specifier, folders, mode)
        for start in folders if folder is None else (*folders, *self.roots):
            if found := self._as_package(specifier, start, mode):
                return found
        for root in self.roots:
            if (folder is None or basename(root) == PACKAGES) and (found := self._as_package_in(root, specifier, mode)):
                return found
        raise Unresolved

    def _explain_path(self, paths: list[str]) -> str:
        """Says the same whether or not a refused file exists."""
        inside = [path for path in paths if not self.files.leads_outside(path)]
        if not inside:
            return "it is outside module_paths"
        is_hidden = splitext(inside[0])[1] not in ("", *MODULE_EXTENSIONS) or not self.files.may_load(inside[0] + ".js")
        return HIDDEN_FILE if is_hidden and IN_PACKAGES not in inside[0] else ""

    def _as_file(self, path: str) -> str | None:
        for extension in EXTENSIONS:
            if found := self.files.file(path + extension):
                return found
        stem, _, extension = path.rpartition(".")
        return self.files.file(f"{stem}.{SOURCE_EXTENSIONS[extension]}") if extension in SOURCE_EXTENSIONS else None

    def _as_path(self, folder: str, relative: str) -> str | None:
        path = joined(folder, relative)
        names_folder = relative.rpartition("/")[2] in ("", ".", "..")
        return (None if names_folder else self._as_file(path)) or self._as_folder(path)

    def _as_folder(self, folder: str) -> str | None:
        if not self.files.is_folder(folder):
            return None
        manifest = self.manifest(folder) or {}
        for main in (manifest.get("browser") if self.is_browser else None, manifest.get("main")):
            if main and isinstance(main, str):
                path = joined(folder, main)
                if found := self._as_file(path) or self._as_file(path + SEPARATOR + "index"):
                    return found
        return self._as_file(with_separator(folder) + "index")

    def _as_package(self, specifier: str, start: str, mode: str) -> str | None:
        name, subpath = split_package(specifier)
        scope, manifest = self.package_scope(start)
        if manifest.get("name") == name and manifest.get("exports") is not None:
            return self._as_export(scope, manifest["exports"], subpath, mode)
        for folder in self._package_folders_above(start):
            if found := self._as_package_in(folder, specifier, mode):
                return found
        return None

    def _as_package_in(self, folder: str, specifier: str, mode: str) -> str | None:
        name, subpath = split_package(specifier)
        if not name:
            return None
        package = joined(folder, name)
        exports = (self.manifest(package) or {}).get("exports")
        return self._as_path(folder, specifier) if exports is None else self._as_export(package, exports, subpath, mode)

    def _as_export(self, package: str, exports: object, subpath: str, mode: str) -> str:
        if not isinstance(exports, dict) or not next(iter(exports), "").startswith("."):
            exports = {".": exports}
        target = self.conditions.choose(exports, subpath, mode)
        # A package that has only the other kind of module can still be loaded.
        target = target or self.conditions.choose(exports, subpath, "import" if mode == "require" else "require")
        if target is None:
            reason = f'{subpath!r} is not among the "exports" of {joined(package, "package.json")}'
            raise Unresolved(reason, "ERR_PACKAGE_PATH_NOT_EXPORTED")
        return self._as_target(package, target)

    def _as_private_import(self, specifier: str, folders: tuple[str, ...], mode: str) -> str:
        for folder in folders:
            package, manifest = self.package_scope(folder)
            imports = manifest.get("imports")
            target = self.conditions.choose(imports, specifier, mode) if isinstance(imports, dict) else None
            if target and not target.startswith("#"):
                return self._as_target(package, target) if is_path(target) else self._find(target, package, mode)
        raise Unresolved('it is not among the "imports" of package.json', "ERR_PACKAGE_IMPORT_NOT_DEFINED")

    def _as_target(self, package: str, target: str) -> str:
        is_valid = is_inside_package(target)
        if is_valid and (found := self.files.file(joined(package, target))):
            return found
        fault = "is missing or outside module_paths" if is_valid else "is not a path inside the package"
        reason = f"{joined(package, 'package.json')} names {target!r}, which {fault}"
        raise Unresolved(reason, None if is_valid else "ERR_INVALID_PACKAGE_TARGET")
