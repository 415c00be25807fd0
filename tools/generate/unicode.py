"""Lays the Unicode data out as one constant array of words, which costs nothing until a page of it is read.

A *list* is a count followed by that many words; the rest refer to lists by their offset.

- A mapping is a list of pages, and a page a list of the values, also lists, of 64 code points. Zero stands for no
  page or no value.
- The property directory is a list of (bounds list, strings list) pairs, in the order of the fixed-width names.
"""

import gzip
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Any

from tools.build.sources import PACKAGE

NAME_SIZE = 32
PAGE_SIZE = 64
IDENTIFIER_AND_CASE_PROPERTIES = ("ID_Start", "ID_Continue", "Cased", "Case_Ignorable")


class Words:
    def __init__(self) -> None:
        self.words: list[int] = []
        self.offsets: dict[tuple[int, ...], int] = {}
        self.add([])

    def add(self, items: Iterable[int]) -> int:
        """The offset of a list of these items. Equal lists are stored once."""
        key = tuple(items)
        if key not in self.offsets:
            self.offsets[key] = len(self.words)
            self.words += [len(key), *key]
        return self.offsets[key]

    def add_mapping(self, values: dict[int, list[int]]) -> int:
        pages: dict[int, list[int]] = defaultdict(lambda: [0] * PAGE_SIZE)
        for code_point, value in values.items():
            pages[code_point // PAGE_SIZE][code_point % PAGE_SIZE] = self.add(value)
        return self.add(self.add(pages.get(number, [])) for number in range(max(pages) + 1))


def lay_out(data: dict[str, Any]) -> tuple[list[int], list[str], dict[str, int]]:
    words = Words()
    directory = {}
    for entry in data["properties"]:
        lists = words.add(accumulate(entry["gaps"])), words.add(map(words.add, entry["strings"]))
        directory.update(dict.fromkeys(entry["names"], lists))
    names = sorted(directory)
    constants = {name: directory[name][0] for name in IDENTIFIER_AND_CASE_PROPERTIES}
    constants["property_directory"] = words.add(offset for name in names for offset in directory[name])
    for name, pairs in data["mappings"].items():
        constants[name] = words.add_mapping(dict(pairs))
    return words.words, names, constants | {"name_size": NAME_SIZE, "page_size": PAGE_SIZE}


def generate() -> Iterator[tuple[str, str]]:
    data = json.loads(gzip.decompress((PACKAGE / "tables" / "unicode.json.gz").read_bytes()))
    words, names, constants = lay_out(data)
    enumerators = "".join(f"    UNICODE_{name.upper()} = {value}\n" for name, value in constants.items())
    yield (
        "base/unicode_tables_gen.pxd",
        f"""from libc.stdint cimport uint32_t

cdef enum:
{enumerators}
cdef const uint32_t* unicode_words
cdef const char* unicode_property_names
""",
    )
    yield (
        "base/unicode_tables_gen.pyx",
        f'''# {data["credit"]}

cdef extern from *:
    """
    static const uint32_t WORDS[] = {{{str(words)[1:-1]}}};
    static const char NAMES[][{NAME_SIZE}] = {{{json.dumps(names)[1:-1]}}};
    """
    const uint32_t* WORDS
    const void* NAMES

unicode_words = WORDS
unicode_property_names = <const char*>NAMES
''',
    )
