"""An asyncio application with a plugin: an ES module that awaits the application's own coroutines."""

import asyncio
from collections.abc import AsyncIterator

import jsengine

PLUGIN = """
export async function summarize(store) {
  const names = await Array.fromAsync(store.names());
  const counts = await Promise.all(names.map(name => store.count(name).catch(error => error.name)));
  return names.map((name, index) => `${name}: ${counts[index]}`).join(", ");
}
"""


class Store:
    def __init__(self) -> None:
        self._stock = {"tea": 3, "milk": 1}

    async def names(self) -> AsyncIterator[str]:
        for name in [*self._stock, "jam"]:
            yield name

    async def count(self, name: str) -> int:
        await asyncio.sleep(0.01)
        return self._stock[name]


async def main() -> None:
    with jsengine.Context(time_limit=30, module_loader=lambda name, _: {"plugin": PLUGIN}.get(name)) as js:
        js.expose(Store)
        plugin = await js.eval_async("import('plugin')")
        print(await plugin.summarize(Store()))


if __name__ == "__main__":
    asyncio.run(main())
