"""Housekeeping in the background, for as long as the server runs."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial

import anyio
from anyio.to_thread import run_sync

from coatcheck.errors import CoatcheckError
from coatcheck.gateway.edges.crashes import describe_crash
from coatcheck.gateway.flows.erasure.memory import ErasureWatch
from coatcheck.gateway.flows.housekeeping import keep_house
from coatcheck.gateway.flows.runtime import Runtime

SECONDS_BETWEEN_LOOKS = 10

_HOUR = 3600

_log = logging.getLogger("coatcheck")


@asynccontextmanager
async def doing_chores(runtime: Runtime) -> AsyncIterator[None]:
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(_repeat, partial(keep_house, runtime), _HOUR)
        tasks.start_soon(_repeat, ErasureWatch(runtime).look, SECONDS_BETWEEN_LOOKS)
        yield
        tasks.cancel_scope.cancel()


async def _repeat(chore: Callable[[], None], seconds_between: float) -> None:
    while True:
        try:
            await run_sync(chore)
        except Exception as error:
            cause = str(error) if isinstance(error, CoatcheckError) else describe_crash(error)
            _log.error("Housekeeping failed, and will be tried again: %s", cause)
        await anyio.sleep(seconds_between)
