"""Lets a language model answer a question by writing TypeScript against typed tools.

The model is told of the tools by `declarations()`. Each reply of its runs as a cell, in a sandbox, and it is shown the
outcome, errors included, until it answers in words. `scripted_model` stands in for a call of a real one.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

import jsengine

Model = Callable[[list[dict[str, str]]], Awaitable[str]]
CODE = re.compile(r"```(?:ts|typescript)\n(.*?)```", re.S)
MOST_TURNS = 8


@dataclass
class Order:
    customer: str
    cents: int
    status: Literal["open", "paid"]


async def orders(*, status: Literal["open", "paid"] | None = None) -> list[Order]:
    """This year's orders, the oldest first."""
    rows = [Order("ada", 1200, "paid"), Order("bo", 800, "open"), Order("bo", 2500, "paid"), Order("ada", 300, "paid")]
    return [order for order in rows if status in (None, order.status)]


def email(customer: str) -> str:
    """A customer's address."""
    return {"ada": "ada@example.com", "bo": "bo@example.com"}[customer]


async def answer(question: str, model: Model) -> str:
    async with jsengine.Sandbox(time_limit=10, memory_limit=64 << 20) as sandbox:
        sandbox.expose(orders)
        sandbox.expose(email)
        instructions = (
            f"Reply with a block of TypeScript to run, or with the answer. You have:\n{sandbox.declarations()}"
        )
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": question}]
        for _ in range(MOST_TURNS):
            reply = await model(messages)
            if not (code := CODE.search(reply)):
                return reply
            cell = await sandbox.run_cell_async(code[1], typescript=True)
            print(cell)
            messages += [{"role": "assistant", "content": reply}, {"role": "user", "content": str(cell)}]
    return "The model found no answer."


async def scripted_model(messages: list[dict[str, str]]) -> str:
    replies = [
        """```ts
const paid: Order[] = await orders({ status: "paid" });
const totals = Map.groupBy(paid, (order) => order.customer.name.trim());
```""",
        """```ts
const totals = Object.entries(Object.groupBy(paid, (order) => order.customer))
  .map(([name, list]) => ({ name, cents: list!.reduce((sum, order) => sum + order.cents, 0) }));
console.log(totals);
email(totals.sort((a, b) => b.cents - a.cents)[0].name)
```""",
        f"Write to {messages[-1]['content'].splitlines()[-1]}.",
    ]
    return replies[len(messages) // 2 - 1]


if __name__ == "__main__":
    print(asyncio.run(answer("Who has paid the most, and how do I reach them?", scripted_model)))
