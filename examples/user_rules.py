"""Runs pricing rules that users wrote, each in a context of its own, with a host function and limits."""

from dataclasses import dataclass

import jsengine

RULES = {
    "loyalty": "function discount(order) { return pastOrders(order.customer) > 10 ? order.cents / 10 : 0 }",
    "typo": "function discount(order) { return ordr.cents }",
    "endless": "function discount() { while (true) {} }",
    "greedy": "function discount() { return new ArrayBuffer(1e9).byteLength }",
    "nosy": "function discount(order) { return order._card ? order.cents : 0 }",
}


@dataclass
class Order:
    customer: str
    cents: int
    _card: str


def past_orders(customer: str) -> int:
    return {"ada": 12}.get(customer, 0)


def apply_rule(name: str, source: str, order: Order) -> object:
    with jsengine.Context(time_limit=0.5, memory_limit=16 << 20) as js:
        js.expose(past_orders, "pastOrders")
        js.eval(source, filename=f"{name}.js")
        return js.call("discount", order)


def main() -> None:
    for name, source in RULES.items():
        try:
            print(f"{name}: {apply_rule(name, source, Order('ada', 5000, '4111'))} cents off")
        except jsengine.Error as error:
            print(f"{name}: {type(error).__name__}: {error}")


if __name__ == "__main__":
    main()
