"""A FastAPI service in which each tenant prices orders with a script of its own: `uvicorn tenant_service:app`.

A tenant's requests share its context and run concurrently. A script that computes holds up that tenant alone.
"""

import asyncio
import contextvars
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated, Any

from fastapi import Body, FastAPI, Header, HTTPException, Request
from fastapi.responses import JSONResponse

import jsengine

CENTS = {"tea": 499, "milk": 250}

tenants: dict[str, jsengine.Context] = {}
audit_log: list[tuple[str, str]] = []
current_user: contextvars.ContextVar[str] = contextvars.ContextVar("current_user")


async def price_of(item: str) -> int:
    await asyncio.sleep(0.005)  # Stands for a database.
    return CENTS[item]


async def audit(text: str) -> None:
    """Scripts need not await this. It is that request's user even so, and after the response has gone."""
    await asyncio.sleep(0.005)
    audit_log.append((current_user.get(), text))


@asynccontextmanager
async def lifespan(app: FastAPI) -> AsyncIterator[None]:
    yield
    while tenants:
        # Leaving it finishes the audits that are under way.
        async with tenants.popitem()[1]:
            pass


app = FastAPI(lifespan=lifespan)


@app.exception_handler(jsengine.Error)
async def blame_script(request: Request, error: jsengine.Error) -> JSONResponse:
    return JSONResponse({"error": type(error).__name__, "detail": str(error)}, status_code=422)


def context_of(tenant: str) -> jsengine.Context:
    if tenant not in tenants:
        raise HTTPException(404, "There is no such tenant")
    return tenants[tenant]


@app.post("/{tenant}/script")
async def install(tenant: str, source: Annotated[str, Body(embed=True)]) -> None:
    """The script defines `quote(order)`."""
    if tenant in tenants:
        raise HTTPException(409, "That tenant has a script already")
    js = jsengine.Context(time_limit=30, cpu_limit=0.5, memory_limit=64 << 20)
    js.expose(price_of, "priceOf")
    js.expose(audit)
    await js.eval_async(source, filename=f"<{tenant}>")
    tenants[tenant] = js


@app.post("/{tenant}/quote")
async def quote(tenant: str, order: dict[str, int], user: Annotated[str, Header()]) -> Any:
    current_user.set(user)
    try:
        return await context_of(tenant).call_async("quote", order)
    except KeyError as error:
        raise HTTPException(404, f"There is no {error}") from None


@app.get("/{tenant}/usage")
async def usage(tenant: str) -> dict[str, float]:
    return context_of(tenant).usage()
