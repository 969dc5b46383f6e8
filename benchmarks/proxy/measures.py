"""Each measure takes a server and gives seconds. No server sees a text twice."""

import asyncio
import time
from collections.abc import Callable
from statistics import median

from benchmarks.proxy.client import connected, said
from benchmarks.proxy.texts import Texts
from benchmarks.servers import Server

TURNS = 16
AT_ONCE = 16
STREAMS = 200
HUGE_KILOBYTES = 1024


async def single(
    server: Server, texts: Texts, kilobytes: int, count: int, make: Callable[..., str] = Texts.new
) -> list[float]:
    async with connected(server) as client:
        return [(await client.chat([said(make(texts, kilobytes))])).seconds for _ in range(count)]


async def last_turn(server: Server, texts: Texts, chats: int) -> list[float]:
    times = []
    async with connected(server) as client:
        for _ in range(chats):
            history = []
            for _ in range(TURNS):
                history.append(said(texts.new(1)))
                reply = await client.chat(history)
                history.append(reply.message)
            times.append(reply.seconds)
    return times


async def together(server: Server, texts: Texts, count: int) -> list[float]:
    """The time of the whole run, divided by its requests."""
    waiting = [texts.new(1) for _ in range(count)]

    async def work() -> None:
        async with connected(server) as client:
            while waiting:
                await client.chat([said(waiting.pop())])

    began = time.perf_counter()
    await asyncio.gather(*(work() for _ in range(AT_ONCE)))
    return [(time.perf_counter() - began) / count]


async def slow_streams(server: Server, texts: Texts) -> tuple[float, float, float]:
    """All start together: the median and the longest wait for a first chunk, and the whole run."""

    async def stream(text: str) -> float:
        async with connected(server) as client:
            reply = await client.chat([said(text)], stream=True)
        if not reply.body.endswith(b"[DONE]\n\n"):
            raise ConnectionError("A stream broke off.")
        return reply.seconds_to_first_chunk

    streams, began = [stream(texts.new(1)) for _ in range(STREAMS)], time.perf_counter()
    waits = await asyncio.gather(*streams)
    return median(waits), max(waits), time.perf_counter() - began


async def beside_a_huge_request(server: Server, texts: Texts) -> tuple[float, float, float]:
    """The median and the longest time of small requests meanwhile, and the huge one's own."""
    times = []
    async with connected(server) as one, connected(server) as other:
        huge = asyncio.create_task(one.chat([said(texts.new(HUGE_KILOBYTES))]))
        while not huge.done():
            times.append((await other.chat([said(texts.new(1))])).seconds)
    return median(times), max(times), huge.result().seconds
