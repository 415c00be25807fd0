"""Runs the pricing rules that customers wrote in TypeScript, each customer's in a process of its own.

A rule is checked when it is saved. One that fails later costs its customer a discount, and nobody else anything.
"""

from dataclasses import dataclass
from decimal import Decimal

import jsengine

RULES = {
    "teahouse": """function discount(order: Order): number {
  return pastOrders(order.buyer) > 10 ? order.total * 0.1 : 0;
}""",
    "bakery": "function discount(order: Order) { return order.totl.toFixed(2) }",
    "dairy": "function discount(): number { while (true) {} }",
    "grocer": "function discount(order: Order) { return order.total * 2 }",
    "florist": "function discount(order: Order { return 0 }",
}


@dataclass
class Order:
    buyer: str
    total: Decimal
    _card: str


def past_orders(buyer: str) -> int:
    """How many orders this buyer has placed before."""
    return {"ada": 12}.get(buyer, 0)


class Rule:
    """One customer's. Making it raises JSSyntaxError if the source does not parse."""

    def __init__(self, customer: str, source: str) -> None:
        self.customer, self.source = customer, source
        self.start()

    def start(self) -> None:
        self.sandbox = jsengine.Sandbox(time_limit=5, cpu_limit=0.1, memory_limit=16 << 20)
        self.sandbox.expose(past_orders, "pastOrders")
        self.sandbox.eval(self.source, filename=f"{self.customer}.ts")

    def discount(self, order: Order) -> Decimal:
        try:
            amount = self.sandbox.call("discount", order)
        except jsengine.CrashError:
            self.start()
            raise
        # What a script returns is input like any other.
        if type(amount) not in (int, float) or not 0 <= amount <= order.total:
            raise ValueError(f"A discount must be a number from 0 to {order.total}")
        return round(Decimal(amount), 2)


def main() -> None:
    for customer, source in RULES.items():
        try:
            print(f"{customer}: {Rule(customer, source).discount(Order('ada', Decimal('49.90'), '4111'))} off")
        except (jsengine.Error, ValueError) as error:
            print(f"{customer}: {type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
