"""A run's caps on requests and cost, over all endpoints."""

import asyncio

from babelwatch import progress
from babelwatch.settings.endpoints import EndpointSettings


class Budget:
    def __init__(self, max_requests: int | None = None, max_cost: float | None = None) -> None:
        self._max_requests = max_requests
        self._max_cost = max_cost
        self.requests = 0
        self.cost = 0.0
        self.reached: str | None = None
        """Says which cap, once one has stopped the run's requests."""
        self._reserved: list[float] = []
        self._settled = asyncio.Event()

    @property
    def caps_cost(self) -> bool:
        return self._max_cost is not None

    def price_problem(self, endpoint: EndpointSettings) -> str | None:
        if self._max_cost is None or endpoint.price:
            return None
        return (
            f"--max-cost needs the price of {endpoint.name}. "
            "Set it per million tokens, as in `price: {input: 0.5, output: 1.5}`; a free endpoint has zeros."
        )

    async def reserve(self, estimate: float) -> bool:
        """Whether one more request fits. If so, its estimated cost is set aside until `settle`."""
        while self._reserved and self._exceeds(estimate):
            # Those in flight mostly cost less than was set aside.
            await self._settled.wait()
        if not self.reached and self._max_requests is not None and self.requests >= self._max_requests:
            self._reach(f"--max-requests {self._max_requests}")
        if not self.reached and self._exceeds(estimate):
            self._reach(f"--max-cost {self._max_cost:g}")
        if self.reached:
            return False
        self.requests += 1
        self._reserved.append(estimate)
        return True

    def settle(self, estimate: float, cost: float) -> None:
        self._reserved.remove(estimate)
        self.cost += cost
        self._settled.set()
        self._settled = asyncio.Event()

    def _exceeds(self, estimate: float) -> bool:
        return self._max_cost is not None and self.cost + sum(self._reserved) + estimate > self._max_cost

    def _reach(self, cap: str) -> None:
        self.reached = f"The run reached {cap}."
        progress.note(f"{self.reached} No more requests are sent.")
