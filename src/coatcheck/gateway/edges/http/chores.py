"""Housekeeping in the background, for as long as the server runs."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import anyio
from anyio.to_thread import run_sync

from coatcheck.errors import CoatcheckError
from coatcheck.gateway.edges.crashes import describe_crash
from coatcheck.gateway.flows.housekeeping import keep_house
from coatcheck.gateway.flows.runtime import Runtime

_SECONDS_BETWEEN = 3600

_log = logging.getLogger("coatcheck")


@asynccontextmanager
async def doing_chores(runtime: Runtime) -> AsyncIterator[None]:
    async with anyio.create_task_group() as tasks:
        tasks.start_soon(_keep_house_hourly, runtime)
        yield
        tasks.cancel_scope.cancel()


async def _keep_house_hourly(runtime: Runtime) -> None:
    while True:
        try:
            await run_sync(keep_house, runtime)
        except Exception as error:
            cause = str(error) if isinstance(error, CoatcheckError) else describe_crash(error)
            _log.error("Housekeeping failed, and will be tried again: %s", cause)
        await anyio.sleep(_SECONDS_BETWEEN)
