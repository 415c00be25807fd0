"""The classes of `datetime` and their counterparts in Temporal.

Days count from 1970, and what is finer than a microsecond is dropped on the way to Python. A Temporal object that
`datetime` cannot hold gives None, and then crosses as any other object does.
"""

from __future__ import annotations

from datetime import date, datetime, time, timedelta, timezone

from jsengine.api.errors import Unconvertible

NAIVE_EPOCH = datetime(1970, 1, 1)
EPOCH_ORDINAL = NAIVE_EPOCH.toordinal()
MICROSECOND = timedelta(microseconds=1)
NANOSECONDS_PER_DAY = 86400 * 10**9


class TemporalValue:
    """A PlainDate, PlainTime or Duration to be. The nanoseconds are less than a day's, with the sign of the days."""

    __slots__ = ("days", "kind", "nanoseconds")

    def __init__(self, kind: str, days: int, nanoseconds: int) -> None:
        self.kind = kind
        self.days = days
        self.nanoseconds = nanoseconds


def plain_date(value: date, converters: object) -> TemporalValue:
    return TemporalValue("date", value.toordinal() - EPOCH_ORDINAL, 0)


def plain_time(value: time, converters: object) -> TemporalValue:
    if value.tzinfo is not None:
        raise Unconvertible("a time with a tzinfo, which a Temporal.PlainTime would lose; replace(tzinfo=None)")
    seconds = (value.hour * 60 + value.minute) * 60 + value.second
    return TemporalValue("time", 0, seconds * 10**9 + value.microsecond * 1000)


def duration(value: timedelta, converters: object) -> TemporalValue:
    # Those of pandas have nanoseconds too.
    total = timedelta.__floordiv__(value, MICROSECOND) * 1000 + getattr(value, "nanoseconds", 0)
    days, nanoseconds = divmod(abs(total), NANOSECONDS_PER_DAY)
    return TemporalValue("duration", -days, -nanoseconds) if total < 0 else TemporalValue("duration", days, nanoseconds)


def timedelta_of(days: int, microseconds: int) -> timedelta | None:
    try:
        return timedelta(days, 0, microseconds)
    except OverflowError:
        return None


def naive_datetime(days: int, microseconds: int) -> datetime | None:
    try:
        return NAIVE_EPOCH + timedelta(days, 0, microseconds)
    except OverflowError:
        return None


def in_zone(wall_clock: datetime, offset_seconds: int, name: str) -> datetime:
    """With a ZoneInfo, if Python has one by that name that agrees on the offset. Otherwise with the offset alone."""
    offset = timedelta(0, offset_seconds)
    if name != "UTC" and name[0] not in "+-":
        import zoneinfo

        try:
            zone = zoneinfo.ZoneInfo(name)
        except zoneinfo.ZoneInfoNotFoundError:
            return wall_clock.replace(tzinfo=timezone(offset, name))
        for fold in (0, 1):
            zoned = wall_clock.replace(tzinfo=zone, fold=fold)
            if zoned.utcoffset() == offset:
                return zoned
    return wall_clock.replace(tzinfo=timezone(offset))
