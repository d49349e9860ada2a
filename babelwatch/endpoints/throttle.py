"""How fast one endpoint is asked."""

import asyncio
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

_RECOVERY_PER_REPLY = 0.25


class Throttle:
    """Halves the requests in flight when the server is busy, and lets them grow back with each reply."""

    def __init__(self, concurrency: int, requests_per_minute: float | None, *, start_slowly: bool = False) -> None:
        self._most = concurrency
        self._limit = 1.0 if start_slowly else float(concurrency)
        self._spacing = 60 / requests_per_minute if requests_per_minute else 0
        self._in_flight = 0
        self._waiting: deque[asyncio.Future[None]] = deque()
        self._next_start = 0.0
        self._slowed_at = 0.0
        self._ended = asyncio.Event()
        self._starting = asyncio.Lock()
        self._turnstile = asyncio.Lock()
        self._working = asyncio.Lock()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[float]:
        """Wait for a request's turn, and yield the time at which it starts."""
        turn = asyncio.get_running_loop().create_future()
        self._waiting.append(turn)
        self._admit()
        await turn
        try:
            await self._take_turn()
            async with self._starting:
                while (early := self._next_start - time.monotonic()) > 0 and not self._ended.is_set():
                    await self.sleep(early)
                started = time.monotonic()
                self._next_start = started + self._spacing
            yield started
        finally:
            self._in_flight -= 1
            self._admit()

    async def make_way(self) -> None:
        """Call it before working on a reply. Requests that can be sent go first, so that no connection idles."""
        async with self._working:
            await self._take_turn()

    async def sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._ended.wait()

    def slow_down(self, started: float, pause: float) -> None:
        now = time.monotonic()
        self._next_start = max(self._next_start, now + pause)
        # Requests that were in flight together tell of one overload, not of many.
        if started > self._slowed_at:
            self._limit, self._slowed_at = max(1, self._limit / 2), now

    def recover(self) -> None:
        self._limit = min(self._most, self._limit + _RECOVERY_PER_REPLY)

    def end_waiting(self) -> None:
        """Nothing more will be sent, so nobody need wait."""
        self._ended.set()

    def leave_loop(self) -> None:
        """Drop what belongs to the event loop that is ending, and keep the pace for the next."""
        self._in_flight, self._waiting, self._ended = 0, deque(), asyncio.Event()
        self._starting, self._turnstile, self._working = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()

    async def _take_turn(self) -> None:
        # One task a round of the loop. Otherwise all requests are built before any leaves, and come back as a batch.
        async with self._turnstile:
            await asyncio.sleep(0)

    def _admit(self) -> None:
        while self._waiting and self._in_flight < int(self._limit):
            if not (turn := self._waiting.popleft()).cancelled():
                self._in_flight += 1
                turn.set_result(None)
