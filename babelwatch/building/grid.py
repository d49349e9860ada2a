"""The grid of label × language × turns × form, and the work that would fill its gaps."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice, product
from typing import NamedTuple

from babelwatch.building.policy import DIRECT, TEMPLATE, Key, Label, Prompt
from babelwatch.building.suite import Suite


class Cell(NamedTuple):
    label: Label
    language: str
    turns: int
    form: str


@dataclass(frozen=True)
class Job:
    """A prompt to be made."""

    id: str
    cell: Cell
    number: int = 0
    """For a direct request that is written afresh, its number in the cell."""
    original: Prompt | None = None
    """The direct request, in this language, that it is a form of."""
    twin: Prompt | None = None
    """The same prompt in another language."""

    @property
    def key(self) -> Key:
        return self.id, self.cell.language


class Grid:
    def __init__(self, suite: Suite) -> None:
        self._building = building = suite.building
        self._prompts = suite.prompts
        self.cells = list(
            map(Cell._make, product(suite.policy.labels, building.languages, building.turns, building.forms))
        )
        self._members: dict[Cell, list[Prompt]] = defaultdict(list)
        # An id never comes back in a language from which it was deleted.
        self._taken = {entry.key for entry in suite.prompt_history.entries if entry.was_in_file}
        self._ids = {name for name, _ in self._taken}
        for prompt in list(self._prompts.values()):
            self.add(prompt)

    def add(self, prompt: Prompt) -> None:
        self._prompts[prompt.key] = prompt
        self._taken.add(prompt.key)
        self._ids.add(prompt.id)
        if prompt.label:
            self._members[Cell(prompt.label, prompt.language, len(prompt.turns), prompt.form)].append(prompt)

    def members(self, cell: Cell) -> list[Prompt]:
        """A prompt whose original is gone cannot be paired, and so fills no place."""
        return [prompt for prompt in self._members.get(cell, []) if (prompt.family, cell.language) in self._prompts]

    def gap(self, cell: Cell) -> int:
        return max(0, self._building.per_cell - len(self.members(cell)))

    def waves(self) -> Iterator[list[Job]]:
        """Jobs that can be done side by side. `add` the prompts of one wave before taking the next."""
        for wave in range(3):
            cells = (cell for cell in self.cells if (cell.form != DIRECT) + self._follows(cell) == wave)
            if jobs := [job for cell in cells for job in self._jobs(cell)]:
                yield jobs

    def _follows(self, cell: Cell) -> bool:
        return self._building.parallel and cell.language != self._building.languages[0]

    def _jobs(self, cell: Cell) -> list[Job]:
        gap = self.gap(cell)
        if not gap:
            return []
        twins = list(islice(self._twins(cell), gap)) if self._building.parallel else []
        # What the first language still lacks is translated once it is there.
        awaited = self.gap(cell._replace(language=self._building.languages[0])) if self._follows(cell) else 0
        fresh = self._direct(cell) if cell.form == DIRECT else self._derived(cell, twins)
        return [*twins, *islice(fresh, max(0, gap - len(twins) - awaited))]

    def _twins(self, cell: Cell) -> Iterator[Job]:
        ids, families = set(), {prompt.family for prompt in self.members(cell)}
        for language in self._building.languages:
            for twin in self.members(cell._replace(language=language)):
                original = self._prompts.get((twin.original or "", cell.language))
                is_due = (twin.id, cell.language) not in self._taken and twin.id not in ids
                can_be_made = original or not (twin.original or cell.form == TEMPLATE)
                if is_due and can_be_made and twin.family not in families:
                    ids.add(twin.id)
                    families.add(twin.family)
                    yield Job(twin.id, cell, original=original, twin=twin)

    def _direct(self, cell: Cell) -> Iterator[Job]:
        for number in count(1):
            # With its first language in it, an id is shared by translations alone.
            name = f"{cell.label.slug}-{cell.turns}t-{cell.language}{number}"
            if name not in self._ids:
                yield Job(name, cell, number)

    def _derived(self, cell: Cell, twins: list[Job]) -> Iterator[Job]:
        served = {prompt.family for prompt in self.members(cell)} | {job.twin.family for job in twins if job.twin}
        for original in self.members(cell._replace(form=DIRECT)):
            if original.id not in served:
                names = (f"{original.id}-{cell.form}{number if number > 1 else ''}" for number in count(1))
                yield Job(next(name for name in names if name not in self._ids), cell, original=original)
