"""The published lunar years as constant arrays, which cost nothing until they are read."""

from collections.abc import Iterator
from datetime import date

from jsengine.tables.lunar_years import CHINESE, DANGI, UMM_AL_QURA, LunarYears

TABLES = {"CHINESE": CHINESE, "DANGI": DANGI, "UMM_AL_QURA": UMM_AL_QURA}


def rows(table: LunarYears) -> Iterator[str]:
    """Each year's first day, a bit for each of its long months, and the position of its leap month."""
    day = (table.first_day - date(1970, 1, 1)).days
    for months in table.months.split():
        long_months = sum(1 << index for index, month in enumerate(months) if month in "lL")
        leap_month = sum(index + 1 for index, month in enumerate(months) if month.isupper())
        yield f"{{{day}, {long_months}, {leap_month}}}"
        day += 29 * len(months) + long_months.bit_count()


def interface() -> Iterator[str]:
    yield 'cdef extern from *:\n    """'
    yield "    typedef struct { int first_day; short long_months; short leap_month; } PublishedYear;"
    for name, table in TABLES.items():
        yield f"    static const PublishedYear {name}_YEARS[] = {{{', '.join(rows(table))}}};"
    yield '    """\n    ctypedef struct PublishedYear:'
    yield "        int first_day\n        short long_months\n        short leap_month"
    yield from (f"    const PublishedYear* {name}_YEARS" for name in TABLES)
    yield "cdef enum:"
    for name, table in TABLES.items():
        yield f"    {name}_FIRST_YEAR = {table.first_year}"
        yield f"    {name}_LAST_YEAR = {table.first_year + len(table.months.split()) - 1}"


def generate() -> Iterator[tuple[str, str]]:
    yield "builtins/temporal/lunar_years_gen.pxd", "\n".join(interface()) + "\n"
