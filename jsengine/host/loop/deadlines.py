"""The deadlines of the calls at one home, earliest first."""

from __future__ import annotations

from _heapq import heapify, heappop, heappush

TYPE_CHECKING = False
if TYPE_CHECKING:
    from jsengine.api.calls import Call

NEVER = float("inf")
SPARE_ENTRIES = 64


def forget_deadline(call: Call) -> None:
    """Any thread may call this."""
    entry, call.expiry = call.expiry, None
    if entry is not None:
        entry[2] = None


class Deadlines:
    """A call's `expiry` is its entry in the heap. Most calls end in time, and leave theirs empty."""

    def __init__(self) -> None:
        self.entries: list[list] = []
        self.token = object()
        self.count = 0
        self.most_entries = SPARE_ENTRIES

    def add(self, call: Call) -> None:
        """In place of any entry that it has at another home."""
        if call.deadline == NEVER or (call.expiry is not None and call.expiry[3] is self.token):
            return
        if len(self.entries) > self.most_entries:
            self.entries = [entry for entry in self.entries if entry[2] is not None]
            heapify(self.entries)
            self.most_entries = 2 * len(self.entries) + SPARE_ENTRIES
        forget_deadline(call)
        self.count += 1
        call.expiry = [call.deadline, self.count, call, self.token]
        heappush(self.entries, call.expiry)

    def first(self) -> float:
        while self.entries and self.entries[0][2] is None:
            heappop(self.entries)
        return self.entries[0][0] if self.entries else NEVER

    def take_passed(self, now: float) -> Call | None:
        """A call whose deadline has been put off meanwhile keeps a place."""
        while self.first() <= now:
            call = heappop(self.entries)[2]
            if call is not None:
                call.expiry = None
                if call.deadline <= now:
                    return call
                self.add(call)
        return None
