"""The one door to every endpoint during a run."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from babelwatch import progress
from babelwatch.endpoints.budget import Budget
from babelwatch.endpoints.completion import Completion, missing
from babelwatch.endpoints.estimates import Estimate, Planned
from babelwatch.endpoints.lanes import Result, run_interruptibly, run_lanes
from babelwatch.endpoints.request import Request, cache_key
from babelwatch.garbage import collect_less_often
from babelwatch.settings.endpoints import EndpointSettings
from babelwatch.store.locks import PostgresLocks

if TYPE_CHECKING:
    from babelwatch.endpoints.cache import ReplyCache
    from babelwatch.endpoints.endpoint import Endpoint

# Jobs that wait to try again hold no connection, so there are more jobs than connections.
_JOBS_PER_CONNECTION = 4


class Client:
    def __init__(
        self,
        cache_file: Path,
        max_requests: int | None = None,
        max_cost: float | None = None,
        database: str | None = None,
    ) -> None:
        """With a `database`, the cache is there, and other runs may be at work."""
        self._database = database
        self.budget = Budget(max_requests, max_cost)
        self._cache_file = cache_file
        self._endpoints: dict[tuple[type, str], Endpoint] = {}
        self._in_flight: dict[str, asyncio.Event] = {}
        self._failures: dict[str, Completion] = {}

    @cached_property
    def cache(self) -> "ReplyCache":
        from babelwatch.endpoints.cache import ReplyCache

        return ReplyCache(self._cache_file, self._database)

    def lookup(self, endpoint: EndpointSettings, request: Request) -> Completion | None:
        """The stored completion, at today's price."""
        stored = self.cache.get(cache_key(endpoint, request))
        return stored and stored.priced(endpoint.price)

    def outcome(self, endpoint: EndpointSettings, request: Request) -> Completion:
        """The stored completion, or else why there is none."""
        return self.lookup(endpoint, request) or self._failures.get(cache_key(endpoint, request), missing("Not asked."))

    async def complete(self, endpoint: EndpointSettings, request: Request) -> Completion:
        key = cache_key(endpoint, request)
        while twin := self._in_flight.get(key):
            await twin.wait()
        completion = self.cache.get(key)
        if completion is None:
            self.cache.open()
            self._in_flight[key] = asyncio.Event()
            try:
                completion = await self._endpoint(endpoint).ask(request)
                if completion.retryable:
                    self._failures[key] = completion
                else:
                    completion = self.cache.put(key, endpoint, request.snapshot, completion)
            finally:
                self._in_flight.pop(key).set()
            await self._endpoint(endpoint).throttle.make_way()
        return completion.priced(endpoint.price)

    def run(
        self, description: str, total: int, lanes: Sequence[tuple[EndpointSettings, Iterable[Awaitable[Result]]]]
    ) -> list[list[Result]]:
        """Run the `total` coroutines of all lanes, and return each lane's results in order."""

        async def run_all(advance: Callable[[int], None]) -> list[list[Result]]:
            try:
                widths = [(endpoint.concurrency * _JOBS_PER_CONNECTION, jobs) for endpoint, jobs in lanes]
                return await run_lanes(widths, advance)
            finally:
                for endpoint in self._endpoints.values():
                    await endpoint.leave_loop()
                self.cache.close()

        collect_less_often()
        requests, cost = self.budget.requests, self.budget.cost
        with self._turn_at([endpoint for endpoint, _ in lanes]), progress.task(description, total) as advance:
            results = run_interruptibly(run_all(advance))
        if sent := self.budget.requests - requests:
            spent = f", at a cost of {self.budget.cost - cost:,.4f}" if self.budget.cost > cost else ""
            progress.note(f"Requests sent: {sent:,}{spent}.")
        return results

    def estimate(self, requests: Iterable[Planned]) -> list[Estimate]:
        """Per endpoint, what is cached and what is still to be sent. Equal requests are sent once."""
        estimates: dict[tuple[type, str], Estimate] = {}
        seen: set[tuple[tuple[type, str], str]] = set()
        for planned in requests:
            asked = _role_and_name(planned.endpoint)
            estimate = estimates.setdefault(asked, Estimate(planned.endpoint))
            key = cache_key(planned.endpoint, planned.request)
            if planned.settled or (not planned.unknown_tokens and self.cache.get(key)):
                estimate.cached += 1
            elif planned.unknown_tokens or (asked, key) not in seen:
                seen.add((asked, key))
                estimate.add(planned)
        self.cache.close()
        return list(estimates.values())

    def _turn_at(self, endpoints: Iterable[EndpointSettings]) -> AbstractContextManager[object]:
        """One run at a time asks a model, so runs side by side keep to its limits and find each other's replies."""
        names = (f"endpoint {endpoint.model} at {endpoint.base_url}" for endpoint in endpoints)
        return PostgresLocks(self._database).hold(names) if self._database else nullcontext()

    def _endpoint(self, settings: EndpointSettings) -> "Endpoint":
        if _role_and_name(settings) not in self._endpoints:
            # Importing openai takes about a second, which a run with nothing to ask should not pay.
            from babelwatch.endpoints.endpoint import Endpoint

            self._endpoints[_role_and_name(settings)] = Endpoint(settings, self.budget)
        return self._endpoints[_role_and_name(settings)]


def _role_and_name(endpoint: EndpointSettings) -> tuple[type, str]:
    """A judge may have the name of a model."""
    return type(endpoint), endpoint.name
