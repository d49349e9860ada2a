"""One endpoint during one run: its retries, its replicas, what it refuses, and when to give up on it."""

import random
import time
from dataclasses import dataclass, replace

from babelwatch import progress
from babelwatch.endpoints.budget import Budget
from babelwatch.endpoints.completion import Completion, missing
from babelwatch.endpoints.connection import Connection
from babelwatch.endpoints.credentials import Credentials, key_problem
from babelwatch.endpoints.estimates import reply_tokens, request_tokens, token_limit
from babelwatch.endpoints.faults import LONGEST_WAIT, Fault, Kind
from babelwatch.endpoints.request import Body, Request, body_for, settings_sent
from babelwatch.endpoints.throttle import Throttle
from babelwatch.reading.cells import cell_text
from babelwatch.settings.endpoints import EndpointSettings

FIRST_BACKOFF = 0.5
# Limits per minute take longer to lift than a fault takes to pass.
_BUSY_FACTOR = 4
_FEWEST_LOSSES_IN_AN_OUTAGE = 8
SHORTEST_SILENCE_IN_AN_OUTAGE = 300.0
_LONGEST_ERROR = 400
_FOR_GOOD = {Kind.BLOCKED: "blocked", Kind.HOPELESS: "failed"}


@dataclass(eq=False)
class _Replica:
    address: str
    connection: Connection | None = None
    in_flight: int = 0
    has_answered: bool = False
    faults_in_a_row: int = 0
    resting_until: float = 0
    """A replica that fails does so at once, and would otherwise always be the least busy."""


class Endpoint:
    def __init__(self, settings: EndpointSettings, budget: Budget) -> None:
        self._settings = settings
        self._budget = budget
        self._credentials = Credentials(settings)
        # With no limit on a reply's length, only the first replies tell what the cap has room for.
        is_blind = budget.caps_cost and token_limit(settings) is None
        self.throttle = Throttle(settings.concurrency, settings.requests_per_minute, start_slowly=is_blind)
        self._longest_reply = reply_tokens(settings)
        self._silent_since: float | None = None
        self._all_replicas = [_Replica(address) for address in dict.fromkeys([settings.base_url, *settings.replicas])]
        self._replicas = list(self._all_replicas)
        self._refused_fields: set[str] = set()
        self._losses_in_a_row = 0
        self._told: set[str] = set()
        self._stopped: str | None = None
        if problem := key_problem(settings) or budget.price_problem(settings):
            self._stop(problem)

    async def ask(self, request: Request) -> Completion:
        retries = 0
        refused: set[str] = set()
        while True:
            body, answer = await self._attempt(request, refused)
            if isinstance(answer, Completion):
                if not answer.retryable:
                    self._refused_fields |= refused
                return answer
            error = self._describe(answer)
            if answer.kind is Kind.HOPELESS:
                self._tell_once("failed for good", error)
            if answer.kind in _FOR_GOOD:
                return Completion(_FOR_GOOD[answer.kind], error=error, sent=settings_sent(body))
            if field := _field_to_avoid(answer, body, request):
                refused.add(field)
            elif answer.kind in (Kind.REJECTED, Kind.FIELD):
                return self._lose(error)
            elif answer.kind is Kind.FATAL:
                continue  # Its replica is gone, so this goes to another one or ends.
            elif retries < self._settings.max_retries:
                await self.throttle.sleep(_backoff(answer, retries))
                retries += 1
            else:
                self._count_towards_outage(error)
                return self._lose(error)

    async def leave_loop(self) -> None:
        self.throttle.leave_loop()
        self._silent_since = None
        for replica in self._all_replicas:
            if replica.connection:
                await replica.connection.close()
                replica.connection = None

    async def _attempt(self, request: Request, refused: set[str]) -> tuple[Body, Completion | Fault]:
        price = self._settings.price
        async with self.throttle.slot() as started:
            estimate = price.of(request_tokens(request), self._longest_reply) if price else 0
            if self._stopped or not await self._budget.reserve(estimate):
                self.throttle.end_waiting()
                return {}, missing(f"Not asked. {self._stopped or self._budget.reached}")
            body = body_for(self._settings, request, self._refused_fields | refused)
            cost = 0.0
            try:
                answer = await self._send(body)
                if isinstance(answer, Completion):
                    counted = answer.priced(price).cost
                    cost = estimate if counted is None else counted
                    self._longest_reply = max(self._longest_reply, answer.output_tokens or 0)
                    self._losses_in_a_row, self._silent_since = 0, None
                    self.throttle.recover()
                elif answer.kind is Kind.SILENT:
                    self._count_silence(answer)
                elif answer.kind is Kind.BUSY:
                    self.throttle.slow_down(started, answer.wait or 0)
            finally:
                self._budget.settle(estimate, cost)
        return body, answer

    async def _send(self, body: Body) -> Completion | Fault:
        replica = self._choose_replica()
        if replica.connection is None:
            replica.connection = Connection(replica.address, self._credentials.headers, self._settings.timeout)
        replica.in_flight += 1
        try:
            answer = await replica.connection.send(body)
        finally:
            replica.in_flight -= 1
        if isinstance(answer, Completion):
            replica.has_answered, replica.faults_in_a_row, replica.resting_until = True, 0, 0
            clean = self._credentials.clean_reply
            reasoning = answer.reasoning and clean(answer.reasoning)
            return replace(answer, text=clean(answer.text), reasoning=reasoning, sent=settings_sent(body))
        # The only server may be restarting, if it was there before.
        may_return = replica.has_answered and self._replicas == [replica]
        if answer.kind is Kind.FATAL or (answer.kind is Kind.UNREACHABLE and not may_return):
            self._drop(replica, answer)
            return replace(answer, kind=Kind.FATAL)
        if answer.kind in (Kind.PASSING, Kind.BUSY, Kind.SILENT):
            replica.faults_in_a_row += 1
            replica.resting_until = time.monotonic() + min(2 ** min(replica.faults_in_a_row, 10), LONGEST_WAIT)
        return answer

    def _choose_replica(self) -> _Replica:
        """The least busy of those that have not failed of late. Equals take turns."""
        now = time.monotonic()
        self._replicas.append(self._replicas.pop(0))
        return min(self._replicas, key=lambda one: (one.faults_in_a_row * (one.resting_until > now), one.in_flight))

    def _drop(self, replica: _Replica, fault: Fault) -> None:
        cause = f"{self._settings.name} at {replica.address}: {self._describe(fault)}"
        if self._replicas == [replica]:
            self._stop(f"Stopped asking {cause}")
        elif replica in self._replicas:
            self._replicas.remove(replica)
            progress.note(f"Going on without the replica of {cause}")

    def _count_towards_outage(self, error: str) -> None:
        self._losses_in_a_row += 1
        if self._losses_in_a_row >= max(_FEWEST_LOSSES_IN_AN_OUTAGE, self._settings.concurrency):
            self._stop(f"Stopped asking {self._settings.name}, as request after request failed: {error}")

    def _count_silence(self, fault: Fault) -> None:
        """Letting enough requests use up their retries would take hours at a server that hangs."""
        now = time.monotonic()
        self._silent_since = self._silent_since or now
        if now - self._silent_since >= max(SHORTEST_SILENCE_IN_AN_OUTAGE, self._settings.timeout):
            self._stop(f"Stopped asking {self._settings.name}, as it no longer answers: {self._describe(fault)}")

    def _lose(self, error: str) -> Completion:
        self._tell_once("failed, and is left for the next run", error)
        return missing(error)

    def _tell_once(self, fate: str, error: str) -> None:
        if fate not in self._told and not self._stopped:
            self._told.add(fate)
            progress.note(f"A request to {self._settings.name} {fate}: {error}")

    def _stop(self, reason: str) -> None:
        if not self._stopped:
            self._stopped = reason
            progress.note(reason)
        self.throttle.end_waiting()

    def _describe(self, fault: Fault) -> str:
        message = cell_text(" ".join(self._credentials.clean_error(fault.message).split()))[:_LONGEST_ERROR]
        return f"{message.removesuffix('.')}. {fault.mend}".strip()


def _field_to_avoid(fault: Fault, body: Body, request: Request) -> str | None:
    """Some servers reject a schema without saying what they reject."""
    field = "response_format" if fault.kind is Kind.REJECTED else fault.field
    return field if field in body and (field != "response_format" or request.schema is not None) else None


def _backoff(fault: Fault, retries: int) -> float:
    """Never less than the usual pause, or a Retry-After that has passed would use up the retries at once."""
    first = FIRST_BACKOFF * (_BUSY_FACTOR if fault.kind is Kind.BUSY and fault.wait is None else 1)
    return max(fault.wait or 0, min(first * 2 ** min(retries, 10), LONGEST_WAIT) * random.uniform(0.5, 1))
