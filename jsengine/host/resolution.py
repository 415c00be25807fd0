"""From a specifier to a file, as Node resolves it: https://nodejs.org/api/esm.html#resolution-algorithm

No file is read, and no file's existence revealed, unless it lies below a root once symlinks and `..` are resolved.
"""

import json
import os
from collections.abc import Iterator
from typing import Any

from jsengine.api.errors import JSError
from jsengine.api.files import read_source

EXTENSIONS = ("", ".js", ".json", ".mjs", ".cjs")
# Builds for Node want its builtins and builds for browsers want a DOM, so each is taken only where there is no other.
PLATFORM_CONDITIONS = ("jsengine", "worker", "browser", "node")
FORBIDDEN_SEGMENTS = frozenset((".", "..", "node_modules"))

Manifest = dict[str, Any]


class Unresolved(Exception):
    """The message, if there is one, says why."""


def is_path(specifier: str) -> bool:
    return specifier.startswith(("./", "../", "/")) or specifier in (".", "..") or os.path.isabs(specifier)


def drive_of(path: str) -> str:
    """On Windows, the drive letter or the network share."""
    return os.path.normcase(os.path.splitdrive(path)[0])


def ancestors(folder: str) -> Iterator[str]:
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def match_subpath(table: Manifest, subpath: str) -> tuple[object, str | None]:
    """The target for it in `exports` or `imports`, and what the `*` of its pattern stands for."""
    if subpath in table and "*" not in subpath:
        return table[subpath], None
    for pattern in sorted((key for key in table if key.count("*") == 1), key=lambda key: (-key.index("*"), -len(key))):
        prefix, suffix = pattern.split("*")
        if subpath.startswith(prefix) and subpath.endswith(suffix) and len(subpath) >= len(pattern):
            return table[pattern], subpath[len(prefix) : len(subpath) - len(suffix)]
    return None, None


def choose_targets(target: object, conditions: tuple[str, ...]) -> Iterator[object]:
    """The strings that the conditions allow, best first; None where the package forbids the subpath."""
    if isinstance(target, list):
        for item in target:
            yield from choose_targets(item, conditions)
    elif isinstance(target, dict):
        for condition, item in target.items():
            if condition in conditions:
                yield from choose_targets(item, conditions)
    else:
        yield target


def choose_target(table: Manifest, subpath: str, mode: str) -> str | None:
    target, star = match_subpath(table, subpath)
    if star is not None and FORBIDDEN_SEGMENTS.intersection(star.split("/")):
        return None
    for platform in PLATFORM_CONDITIONS:
        for choice in choose_targets(target, (mode, platform, "module-sync", "default")):
            return choice.replace("*", star or "*") if isinstance(choice, str) else None
    return None


class Resolver:
    def __init__(self, roots: tuple[str, ...]) -> None:
        self.roots = roots
        self.prefixes = tuple(os.path.join(root, "") for root in roots)
        self.drives = {drive_of(root) for root in roots}
        self.manifests: dict[str, Manifest] = {}

    def permitted(self, path: str) -> str | None:
        """The real path, if it is below a root."""
        # Resolving a path on a share would connect to its server.
        if drive_of(os.path.abspath(path)) not in self.drives:
            return None
        try:
            real = os.path.realpath(path)
        except ValueError:
            return None
        return real if os.path.join(real, "").startswith(self.prefixes) else None

    def file(self, path: str) -> str | None:
        real = self.permitted(path)
        return real if real and os.path.isfile(real) else None

    def manifest(self, folder: str) -> Manifest | None:
        if folder not in self.manifests:
            path = self.file(os.path.join(folder, "package.json"))
            if path is None:
                return None
            try:
                manifest = json.loads(read_source(path))
            except ValueError as error:
                raise JSError(f"{path} is not valid JSON: {error}", "SyntaxError") from None
            self.manifests[folder] = manifest if isinstance(manifest, dict) else {}
        return self.manifests[folder]

    def package_scope(self, start: str) -> tuple[str, Manifest]:
        """The nearest folder that has a package.json, and its contents."""
        for folder in ancestors(start):
            if os.path.basename(folder) == "node_modules":
                break
            if (manifest := self.manifest(folder)) is not None:
                return folder, manifest
        return start, {}

    def resolve(self, specifier: str, folder: str | None, mode: str) -> str:
        """`folder` is the importer's, or None to try each root. `mode` is "import" or "require"."""
        if specifier.startswith("file:"):
            from urllib.parse import unquote, urlsplit

            specifier = unquote(urlsplit(specifier).path)
            if drive_of(specifier[1:]).endswith(":"):
                specifier = specifier[1:]
        folders = self.roots if folder is None else (folder,)
        for start in folders:
            if found := self._resolve_from(specifier, start, mode):
                return found
        if is_path(specifier):
            if not any(self.permitted(os.path.join(start, specifier)) for start in folders):
                raise Unresolved("it is outside module_paths")
            raise Unresolved
        for root in self.roots:
            found = self._resolve_from(specifier, root, mode) if folder else self._as_path(root, specifier)
            if found:
                return found
        raise Unresolved

    def _resolve_from(self, specifier: str, folder: str, mode: str) -> str | None:
        if is_path(specifier):
            return self._as_path(folder, specifier)
        if specifier.startswith("#"):
            return self._as_private_import(specifier, folder, mode)
        return self._as_package(specifier, folder, mode)

    def _as_file(self, path: str) -> str | None:
        return next(filter(None, (self.file(path + extension) for extension in EXTENSIONS)), None)

    def _as_path(self, folder: str, relative: str) -> str | None:
        path = os.path.normpath(os.path.join(folder, relative))
        names_folder = relative.rpartition("/")[2] in ("", ".", "..")
        return (None if names_folder else self._as_file(path)) or self._as_folder(path)

    def _as_folder(self, folder: str) -> str | None:
        main = (self.manifest(folder) or {}).get("main")
        candidates = [main, os.path.join(main, "index")] if main and isinstance(main, str) else []
        paths = (os.path.normpath(os.path.join(folder, name)) for name in [*candidates, "index"])
        return next(filter(None, map(self._as_file, paths)), None)

    def _as_package(self, specifier: str, start: str, mode: str) -> str | None:
        parts = specifier.split("/")
        length = 2 if specifier.startswith("@") else 1
        name, subpath = "/".join(parts[:length]), "/".join([".", *parts[length:]])
        if not name:
            return None
        scope, manifest = self.package_scope(start)
        if manifest.get("name") == name and manifest.get("exports") is not None:
            return self._as_export(scope, manifest, subpath, mode)
        for folder in ancestors(start):
            package = os.path.join(folder, "node_modules", name)
            manifest = self.manifest(package) or {}
            if manifest.get("exports") is not None:
                return self._as_export(package, manifest, subpath, mode)
            if found := self._as_path(os.path.join(folder, "node_modules"), specifier):
                return found
        return None

    def _as_export(self, package: str, manifest: Manifest, subpath: str, mode: str) -> str:
        exports = manifest["exports"]
        if not isinstance(exports, dict) or not any(key.startswith(".") for key in exports):
            exports = {".": exports}
        target = choose_target(exports, subpath, mode)
        # A package that has only the other kind of module can still be loaded.
        target = target or choose_target(exports, subpath, "import" if mode == "require" else "require")
        if target is None:
            raise Unresolved(f'{subpath!r} is not among the "exports" of {os.path.join(package, "package.json")}')
        return self._as_target(package, target)

    def _as_private_import(self, specifier: str, folder: str, mode: str) -> str | None:
        package, manifest = self.package_scope(folder)
        imports = manifest.get("imports")
        target = choose_target(imports, specifier, mode) if isinstance(imports, dict) else None
        if target is None:
            return None
        return self._as_target(package, target) if is_path(target) else self._as_package(target, package, mode)

    def _as_target(self, package: str, target: str) -> str:
        manifest = os.path.join(package, "package.json")
        if not target.startswith("./") or FORBIDDEN_SEGMENTS.intersection(target.split("/")[1:]):
            raise Unresolved(f"{manifest} names {target!r}, which is not a path inside the package")
        if found := self.file(os.path.join(package, target)):
            return found
        raise Unresolved(f"{manifest} names {target!r}, which is missing or outside module_paths")
