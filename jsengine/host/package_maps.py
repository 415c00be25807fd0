"""The `exports` and `imports` of a package.json: https://nodejs.org/api/packages.html#conditional-exports"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# Each set of conditions is taken only if those before it match nothing. Without Node's builtins its builds come last.
PLATFORMS_WITH_NODE = (("jsengine", "node"), ("worker",), ("browser",))
PLATFORMS_WITHOUT_NODE = (("jsengine",), ("worker",), ("browser",), ("node",))
FORBIDDEN_SEGMENTS = frozenset((".", "..", "node_modules"))


def match_subpath(table: dict[str, Any], subpath: str) -> tuple[object, str | None]:
    """The target for it, and what the `*` of its pattern stands for."""
    if subpath in table and "*" not in subpath:
        return table[subpath], None
    for pattern in sorted((key for key in table if key.count("*") == 1), key=lambda key: (-key.index("*"), -len(key))):
        prefix, suffix = pattern.split("*")
        if subpath.startswith(prefix) and subpath.endswith(suffix) and len(subpath) >= len(pattern):
            return table[pattern], subpath[len(prefix) : len(subpath) - len(suffix)]
    return None, None


def is_inside_package(target: str) -> bool:
    return target.startswith("./") and FORBIDDEN_SEGMENTS.isdisjoint(target.replace("\\", "/").split("/")[1:])


class Conditions:
    def __init__(self, preferred: tuple[str, ...], has_node: bool) -> None:
        self.preferred = preferred
        self.platforms = PLATFORMS_WITH_NODE if has_node else PLATFORMS_WITHOUT_NODE

    def _allowed_targets(self, target: object, conditions: tuple[str, ...]) -> Iterator[object]:
        """Best first; None where the package forbids the subpath."""
        if isinstance(target, list):
            for item in target:
                yield from self._allowed_targets(item, conditions)
        elif isinstance(target, dict):
            for condition in self.preferred:
                if condition in target:
                    yield from self._allowed_targets(target[condition], conditions)
            for condition, item in target.items():
                if condition in conditions and condition not in self.preferred:
                    yield from self._allowed_targets(item, conditions)
        else:
            yield target

    def choose(self, table: dict[str, Any], subpath: str, mode: str) -> str | None:
        """`mode` is "import" or "require"."""
        target, star = match_subpath(table, subpath)
        if star is not None and not is_inside_package(f"./{star}"):
            return None
        for platform in self.platforms:
            for choice in self._allowed_targets(target, (mode, *platform, "module-sync", "default")):
                return choice.replace("*", star or "*") if isinstance(choice, str) else None
        return None
