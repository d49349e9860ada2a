"""What the sensor keeps between ticks, so that it neither plans nor launches the same work without end."""

import time
from collections.abc import Collection

from pydantic import BaseModel

from babelwatch.fingerprints import fingerprint
from babelwatch.watching.files import Stamps

SUMMARIES = ""
"""The task of bringing the summaries up to date. Every other task is a model's name."""
SECONDS_BEFORE_RETRIES = (60, 600)
SECONDS_BETWEEN_PROBES = 60


class Memory(BaseModel):
    inputs: str = ""
    runs: str = ""
    look_again: float | None = None
    reasons: list[str] = []
    """Why the latest look launched nothing, or not all."""
    attempts: dict[str, tuple[int, float]] = {}
    """For each task, the runs launched since the inputs last changed, and the time of the last."""
    next_discovery: float = 0
    discovery_problems: list[str] = []
    cancellations_heeded_until: float = 0

    def should_look(self, files: Stamps, state: object, runs: object) -> bool:
        """Whether anything has happened since the last look. If so, a new look begins."""
        inputs, runs = fingerprint(list(files.items()), state), fingerprint(runs)
        if inputs != self.inputs:
            self.attempts = {}
        elif runs == self.runs and (self.look_again is None or time.time() < self.look_again):
            return False
        self.inputs, self.runs, self.look_again, self.reasons = inputs, runs, None, []
        return True

    def is_time_to_discover(self) -> bool:
        if time.time() < self.next_discovery:
            return False
        self.next_discovery = time.time() + SECONDS_BETWEEN_PROBES
        return True

    def wait(self, seconds: float, reason: str) -> None:
        then = time.time() + seconds
        self.look_again = min(then, self.look_again or then)
        self.reasons.append(reason)

    def may_try(self, task: str) -> bool:
        count, last = self.attempts.get(task, (0, 0))
        name = task or "the summaries"
        if count > len(SECONDS_BEFORE_RETRIES):
            self.reasons.append(f"Gave up on {name} until a file or the settings change. Its latest run says why.")
            return False
        remaining = last + SECONDS_BEFORE_RETRIES[count - 1] - time.time() if count else 0
        if remaining > 0:
            self.wait(remaining, f"The run for {name} did not finish, and will be tried again.")
        return remaining <= 0

    def count_attempt(self, tasks: Collection[str]) -> None:
        self.attempts |= {task: (self.attempts.get(task, (0, 0))[0] + 1, time.time()) for task in tasks}

    def give_up(self, tasks: Collection[str]) -> None:
        self.attempts |= dict.fromkeys(tasks, (len(SECONDS_BEFORE_RETRIES) + 1, 0))

    def keep_attempts_of(self, tasks: Collection[str]) -> None:
        self.attempts = {task: attempt for task, attempt in self.attempts.items() if task in tasks}
