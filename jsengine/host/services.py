"""The services of one context."""

import sys
from typing import Any

CONSOLE = "write => ({log: (...values) => write(values.map(value => typeof value === 'symbol' ? value.toString() : '' + value).join(' '))})"


class Services:
    def create_global(self, context: Any, name: str) -> object:
        return context.eval(CONSOLE)(print)

    def report(self, context: Any, error: BaseException, where: str = "") -> None:
        print(f"Uncaught{where}", getattr(error, "stack", error), file=sys.stderr)

    def inspect(self, context: Any, value: object) -> str:
        return str(context.call("String", value))

    def discard(self, call: int) -> None:
        """There are no timers to discard."""

    wake = close = lambda self: None
