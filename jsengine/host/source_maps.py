"""Finds a script's source map.

The script chooses the map and the map names its sources, while Python prints lines of whatever file a traceback names.
So a file is read or named only if scripts may read it anyway, or it plainly belongs with a file that the host has run.
"""

from __future__ import annotations

import json
import os
import re
from base64 import b64decode
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from jsengine.api.source_maps import OriginalSource, SourceMap
from jsengine.host.file_grants import FileGrants
from jsengine.host.module_files import ModuleFiles

if TYPE_CHECKING:
    from jsengine.api.options import Options

COMMENT = re.compile(r"(?://|/\*)[#@] *sourceMappingURL=([^\s'\"*]+)")
SOURCE_EXTENSIONS = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx", ".vue", ".svelte", ".coffee")
LARGEST_FILE = 256 << 20
MOST_KEPT = 32


def path_from(url: str, base: str) -> str | None:
    """None unless it names a file."""
    parts = urlsplit(url)
    if parts.scheme == "file" and not parts.netloc:
        from urllib.request import url2pathname

        return url2pathname(parts.path)
    return None if parts.scheme or parts.netloc else os.path.normpath(os.path.join(os.path.dirname(base), unquote(url)))


class SourceMaps:
    def __init__(self, options: Options) -> None:
        self._grants = FileGrants(options)
        self._modules = ModuleFiles(options.module_paths, options.outside)
        self._kept: dict[int, SourceMap | None] = {}

    def has(self, serial: int) -> bool:
        return serial in self._kept

    def get(self, serial: int, filename: str, text: str) -> SourceMap | None:
        """None if the map is missing or invalid. The last two are not needed if it `has` that source's."""
        if serial not in self._kept:
            if len(self._kept) >= MOST_KEPT:
                del self._kept[next(iter(self._kept))]
            try:
                self._kept[serial] = self._load(filename, text)
            except (OSError, ValueError, RecursionError):
                self._kept[serial] = None
        return self._kept[serial]

    def _may_read(self, path: str, filename: str) -> bool:
        real = os.path.realpath(path)
        if self._grants.may_read(real):
            return True
        is_run_by_host = os.path.isfile(filename) and not self._modules.is_granted(os.path.realpath(filename))
        if real.endswith(".map"):
            return self._modules.is_granted(real) or (is_run_by_host and real.startswith(os.path.realpath(filename)))
        return real.endswith(SOURCE_EXTENSIONS) and (is_run_by_host or self._modules.is_granted(real))

    def _read(self, path: str | None, filename: str) -> bytes:
        if path is None or not self._may_read(path, filename) or not os.path.isfile(path):
            raise FileNotFoundError(path)
        if os.path.getsize(path) > LARGEST_FILE:
            raise ValueError("too large")
        with open(path, "rb") as file:
            return file.read()

    def _load(self, filename: str, text: str) -> SourceMap | None:
        start = max(text.rfind("sourceMappingURL=") - len("//# "), 0)
        if (match := COMMENT.search(text, start)) is None:
            return None
        url, base = match[1], filename
        if url.startswith("data:"):
            header, _, payload = url.partition(",")
            data = b64decode(payload + "==") if header.endswith(";base64") else unquote_to_bytes(payload)
        else:
            base = path_from(url, filename) or ""
            data = self._read(base, filename)
        found = SourceMap(json.loads(data.removeprefix(b")]}'")))
        for source in found.sources:
            self._settle(source, base, filename)
        return found

    def _settle(self, source: OriginalSource, base: str, filename: str) -> None:
        """Gives it a name that is safe in a traceback."""
        name = (source.name or "<unknown>").replace("\0", "")
        path = path_from(name, base)
        source.name = path or name
        if os.path.lexists(source.name):
            if not self._may_read(source.name, filename):
                source.name = f"<{source.name}>"
            elif source.text is None and os.path.isfile(source.name):
                source.text = self._read(source.name, filename).decode("utf-8-sig", "replace")
