"""What a Sandbox and its child say to each other.

Each call has a *line*, a socket to one thread of the child, on which the two take turns. A host function that calls
back in uses the line that called it. The *control* socket is for what must get through while scripts run.

The parent *lends* what cannot be copied (functions, exceptions, and each call's contextvars) under a number. Each of
the child's messages lists the numbers that it has let go of.
"""

from __future__ import annotations

import struct

# From the parent, on a line. A request is followed by the call's number and its time limit.
EVAL, LOAD, CALL, RUN_CELL, READ, WRITE, DELETE, HAS, COLLECT, FINISH, RETURN, RAISE = range(12)
# From the child, on a line.
RESULT, FAILURE, INVOKE, ARRANGE, PREPARE = range(5)
HOST_CALLS = (INVOKE, ARRANGE, PREPARE)
# From the parent, on the control socket.
START, OPEN_LINE, STOP, SETTLE, USAGE = range(5)
# The kinds of Form: those that go to the child, and those that go to the parent.
BIGINT, INSTANT, TEMPORAL, NUMBERS, ROWS, COLUMN, FUNCTION, PROMISE, HOST_ERROR = range(9)
DATE, TIME, DATETIME, DURATION, ARRAY, LENT, UNCOPIED, CELL, ERROR = range(16, 25)

# In place of a time limit.
CONTEXTS_LIMIT = -1.0
UNLIMITED = 1 << 62
# What passes on a lifeline: to the server a ceiling on memory, and from it a process number and then an exit status.
NUMBER = struct.Struct("q")
TOO_MUCH_MEMORY = 1 << 32


def message_budget(memory_limit: int) -> int:
    """The most that a message may cost, in about the bytes that its values take."""
    return min(2 * memory_limit, UNLIMITED)
