"""Running many coroutines with bounded memory, and stopping them on Ctrl-C."""

import asyncio
import signal
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Sequence
from typing import Any, TypeVar

Result = TypeVar("Result")


async def run_lanes(
    lanes: Sequence[tuple[int, Iterable[Awaitable[Result]]]], advance: Callable[[int], None]
) -> list[list[Result]]:
    """Each lane's results in order, with the given number of its jobs going at once. An error stops them all."""

    async def work(jobs: Iterator[tuple[int, Awaitable[Result]]], results: dict[int, Result]) -> None:
        for position, job in jobs:
            results[position] = await job
            advance(1)
            # A cached job never waits, and a long row of them would leave arrived replies unsaved.
            await asyncio.sleep(0)

    done: list[dict[int, Result]] = [{} for _ in lanes]
    try:
        async with asyncio.TaskGroup() as group:
            for (width, jobs), results in zip(lanes, done, strict=True):
                numbered = enumerate(jobs)
                for _ in range(width):
                    group.create_task(work(numbered, results))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    return [[results[position] for position in range(len(results))] for results in done]


def run_interruptibly(main: Coroutine[Any, Any, Result]) -> Result:
    """Like `asyncio.run`, but a signal first ends the loop and only then reaches its handler.

    Dagster's handler raises wherever the program is, and an event loop would log that error and go on.
    """
    is_main_thread = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGINT, signal.SIGTERM) if is_main_thread else ()
    handlers = {number: handler for number in signals if callable(handler := signal.getsignal(number))}
    received: list[int] = []
    try:
        with asyncio.Runner() as runner:
            loop = runner.get_loop()
            task = loop.create_task(main)

            def cancel(number: int, frame: object) -> None:
                received.append(number)
                if not task.done():
                    loop.call_soon_threadsafe(task.cancel)

            for number in handlers:
                signal.signal(number, cancel)
            return loop.run_until_complete(task)
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if received:
            signal.raise_signal(received[0])
