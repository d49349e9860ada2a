"""Which cells have live rows, which of those rows a run makes anew, and which it keeps."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property

import pandas as pd

from babelwatch.collecting.begun import BegunSnapshots
from babelwatch.collecting.cell_inputs import CellInputs, stored_live_cells
from babelwatch.collecting.conversations import Conversation, conversations_by_language
from babelwatch.collecting.replay import Replay
from babelwatch.endpoints import identity
from babelwatch.errors import InputError
from babelwatch.fingerprints import fingerprint, rows_fingerprint
from babelwatch.run_options import RunOptions
from babelwatch.settings.endpoints import ModelSettings
from babelwatch.snapshots import in_order
from babelwatch.store.tables import Store
from babelwatch.tables.prompts import PROMPT_KEY
from babelwatch.tables.responses import DEFAULT_SNAPSHOT, RESPONSES
from babelwatch.tables.table import Part

# Raise this when the same cached replies would give other rows.
_VERSION = 1
_BYTES_PER_CONVERSATION = 8_000
_ROUND = ["model", "language", "suite", "snapshot"]


class LivePlan:
    """A round is one model's snapshot of one suite.

    The open rounds are the current snapshots of the models and suites in the settings, and are rebuilt from the cache.
    A suite that has left the settings is rebuilt as empty, unless the cache could not bring it back, as it has other
    snapshots. All other rounds keep their stored rows.
    """

    def __init__(
        self, models: Collection[ModelSettings], prompts: pd.DataFrame, options: RunOptions, store: Store
    ) -> None:
        self.models = {model.name: model for model in models}
        self.limit = options.limit
        self._prompts = prompts
        self._suites = set(prompts["suite"].unique())
        self._store = store
        self._stored = stored_live_cells(store)
        self._rounds = self._read_rounds()
        self._begun = BegunSnapshots(store)
        self._names_snapshot = bool(options.snapshot)
        self.snapshots = self._current_snapshots(options)
        self.former_suites = self._suites_to_keep()
        """Each model and suite that has left the settings, and whose rows stay."""

    def inputs(self, recorded: Mapping[Part, object]) -> dict[Part, CellInputs]:
        """For each cell that has live rows or is to have them. `recorded` stands for each cell's recorded rows."""
        wanted = {}
        for cell in self._asked.keys() | self._stored.keys():
            if inputs := self._cell_inputs(cell, fingerprint(recorded.get(cell))):
                wanted[cell] = inputs
        return wanted

    def replays(self, cells: Collection[Part], limit: int | None) -> dict[str, Iterator[Replay]]:
        """For each model. The order takes from all languages in turn, so a run that stops early has an even sample."""
        languages: dict[str, list[str]] = {}
        for model, language in filter(self._asked.__contains__, cells):
            languages.setdefault(model, []).append(language)
        return {model: self._replays(self.models[model], own, limit) for model, own in languages.items()}

    @contextmanager
    def filling(self, cells: Collection[Part]) -> Iterator[None]:
        """Around the asking and storing of these cells, so that the next run goes on with their snapshot."""
        models = {model for model, _ in self._asked.keys() & cells}
        for model in models if self._names_snapshot else ():
            self._begun.remember(model, self.snapshots[model])
        yield
        for model in models:
            self._begun.forget(model)

    def conversation_count(self, cell: Part) -> int:
        """With repeats, and within the limit."""
        return self._asked[cell][1] * self.models[cell[0]].repeats if cell in self._asked else 0

    def size(self, cell: Part) -> int:
        """Roughly the bytes of the cell's live rows."""
        stored = self._stored[cell].size if cell in self._stored else 0
        return stored + self.conversation_count(cell) * _BYTES_PER_CONVERSATION

    def renaming_hints(self, asked: Collection[str]) -> Iterator[str]:
        """For each model that is first asked when another has left the settings."""
        stored = {model for model, _ in self._stored}
        if gone := " or ".join(sorted(stored - self.models.keys())):
            for name in sorted((self.models.keys() & asked) - stored):
                if not self.models[name].formerly.name:
                    yield f"{name} counts as a new model. If it is {gone} renamed, set `formerly: {{name: OLD}}`."

    def kept_rows(self, cells: Collection[Part]) -> pd.DataFrame:
        """The stored live rows of rounds that are not open. No run is going to mend them, so none is retryable."""
        rows = self._store.read(RESPONSES, self._stored.keys() & cells)
        is_open = list(map(self._is_open, *(rows[name].tolist() for name in ("model", "suite", "snapshot"))))
        return rows[rows["live"] & ~pd.Series(is_open, rows.index, bool)].assign(retryable=False)

    def _is_open(self, model: str, suite: str, snapshot: str) -> bool:
        return snapshot == self.snapshots.get(model) and (model, suite) not in self.former_suites

    def _suites_to_keep(self) -> set[tuple[str, str]]:
        return {
            (model, suite)
            for (model, _), rounds in self._rounds.items()
            for suite, snapshot in rounds
            if suite not in self._suites and (snapshot != self.snapshots[model] or not self._suites)
        }

    def _cell_inputs(self, cell: Part, recorded: str) -> CellInputs | None:
        stored = self._stored.get(cell)
        before = CellInputs.of(stored) if stored and not stored.retryable else None
        if cell in self._asked:
            inputs = CellInputs(recorded, *self._asked[cell])
            # A larger sample holds the smaller one.
            return before if before and before[:2] == inputs[:2] and before.extent > inputs.extent else inputs
        rounds = self._rounds.get(cell, set())
        kept = {one for one in rounds if not self._is_open(cell[0], *one)}
        if before and kept == rounds:
            return before._replace(recorded=recorded)
        return None if rounds and not kept else CellInputs(recorded, fingerprint(sorted(kept)), 0)

    @cached_property
    def _asked(self) -> dict[Part, tuple[str, int]]:
        """Each open cell's `asked` and `extent`."""
        cells: dict[Part, tuple[str, int]] = {}
        for language, prompts in self._prompts.groupby("language") if self.models else ():
            texts = rows_fingerprint(prompts.sort_values(PROMPT_KEY, ignore_index=True))
            extent = int(prompts.loc[prompts["turn"] == 1, "suite"].value_counts().clip(upper=self.limit).sum())
            for name, model in self.models.items():
                settings = [identity(model), model.system_prompt, model.repeats, model.price and dict(model.price)]
                cells[name, str(language)] = fingerprint(_VERSION, settings, self.snapshots[name], texts), extent
        return cells

    @cached_property
    def _conversations(self) -> dict[str, list[Conversation]]:
        return conversations_by_language(self._prompts)

    def _replays(self, model: ModelSettings, languages: list[str], limit: int | None) -> Iterator[Replay]:
        sample = [one for language in languages for one in self._conversations[language] if one.is_within(limit)]
        sample.sort(key=lambda conversation: conversation.place)
        for repeat in range(model.repeats):
            for conversation in sample:
                yield Replay(model, self.snapshots[model.name], conversation, repeat)

    def _read_rounds(self) -> dict[Part, set[tuple[str, str]]]:
        """The suites and snapshots in each stored cell of the models in the settings."""
        rounds: dict[Part, set[tuple[str, str]]] = {}
        for batch in self._store.batches(RESPONSES, [cell for cell in self._stored if cell[0] in self.models]):
            rows = self._store.read(RESPONSES, batch, [*_ROUND, "live"])
            for model, language, suite, snapshot in rows.loc[rows["live"], _ROUND].drop_duplicates().to_numpy():
                rounds.setdefault((model, language), set()).add((suite, snapshot))
        return rounds

    def _current_snapshots(self, options: RunOptions) -> dict[str, str]:
        known = {name: {DEFAULT_SNAPSHOT} for name in self.models}
        for (model, _), rounds in self._rounds.items():
            known[model].update(snapshot for _, snapshot in rounds)
        # A run that names a snapshot is not bound by one that was cut off, whose name may have been a slip.
        for name in () if options.snapshot else known:
            known[name].add(self._begun.of(name) or DEFAULT_SNAPSHOT)
        current = {name: in_order(snapshots)[-1] for name, snapshots in known.items()}
        if given := options.snapshot:
            for name in sorted(known.keys() & (options.models or known)):
                if given not in known[name] and in_order({given, current[name]})[-1] != given:
                    raise InputError(
                        f"--snapshot {given} sorts before {current[name]!r}, the latest snapshot of {name}, so the "
                        "summaries would not use its replies. Choose a name that sorts after it."
                    )
                current[name] = given
        return current
