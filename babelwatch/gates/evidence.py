"""What gates are held against: the stored scores, and all that should be there and is not."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from babelwatch.comparing.metrics import LPR, Measure
from babelwatch.comparing.scores import PROMPT, Scores, judged_metrics, read_scores, with_codes
from babelwatch.comparing.sides import Side, rounds_of
from babelwatch.settings.judging import JudgeSettings
from babelwatch.snapshots import in_order
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.prompts import PROMPTS
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.rubrics import RUBRICS
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part, Table

_GROUP = ["suite", "task", "source", "language"]
_ORIGIN = ["suite", "source"]


@dataclass(frozen=True)
class Subject:
    """A model or one of its snapshots, with a row that is not scored for each prompt that it owes."""

    side: Side
    scores: Scores
    sampled: pd.DataFrame
    """The suites and languages that it was asked in live. There a prompt has no row only by `--limit`."""
    unfinished: list[str]
    """Its snapshots that are newer than the ones in `scores`, and incomplete."""


@dataclass(frozen=True)
class Evidence:
    store: Store
    profile: str
    cells: Collection[Part]
    """Those that the files and settings call for."""
    stale: Collection[Part]
    """Those whose stored replies are missing or out of date."""
    live_judges: Sequence[JudgeSettings]

    @cached_property
    def models(self) -> list[str]:
        return sorted({model for model, _ in self.cells})

    @cached_property
    def judges(self) -> dict[str, str]:
        """Each judge's method."""
        stored = self._heard[["judge", "method"]].drop_duplicates().to_numpy().tolist()
        return dict(stored) | {judge.name: judge.method for judge in self.live_judges}

    def groups(self, judge: str | None) -> pd.DataFrame:
        """The suites, tasks, sources and languages in which a model should have scores, or this judge's verdicts."""
        if judge is None:
            return self._groups
        live = next((live for live in self.live_judges if live.name == judge), None)
        suites = (live.suites or self._suites_with_rubrics) if live else ()
        heard = _within(self._groups, self._heard[self._heard["judge"] == judge], _ORIGIN)
        return self._groups[heard | self._groups["suite"].isin(suites)]

    def subject(self, side: Side) -> Subject:
        scores = side.pick(read_scores(self.store, side.model))
        rounds = rounds_of(scores)
        replies = self.store.read(
            RESPONSES, [(side.model,)], ["suite", "snapshot", "language", "live"]
        ).drop_duplicates()
        used = _within(replies, pd.DataFrame(list(rounds), columns=["suite", "snapshot"]), ["suite", "snapshot"])
        sampled = replies[used & replies["live"]]
        newest = {(suite, in_order(set(own))[-1]) for suite, own in replies.groupby("suite")["snapshot"]}
        unfinished = [] if side.snapshot else in_order({snapshot for _, snapshot in newest - rounds})

        answered = scores[Measure(LPR)]
        owed = owed_rows(self._prompts, answered, sampled)
        scores = {
            measure: rows if measure.judge else pd.concat([rows, owed], ignore_index=True)
            for measure, rows in scores.items()
        }
        for judge, method in self.judges.items():
            due = self._due(judge, answered, owed)
            for metric in judged_metrics(method):
                rows = scores.get(Measure(metric, judge), answered[:0])
                unheard = due[~_within(due, rows, ["prompt_code", "repeat"])]
                scores[Measure(metric, judge)] = pd.concat([rows, unheard], ignore_index=True)
        return Subject(side, scores, sampled, unfinished)

    def _due(self, judge: str, answered: pd.DataFrame, owed: pd.DataFrame) -> pd.DataFrame:
        """A row with no value for each conversation that the judge should have ruled on."""
        # Where a suite has rubrics, a prompt without one is no safety prompt. Elsewhere nothing tells them apart.
        heard = self._heard.loc[self._heard["judge"] == judge, "prompt_code"]
        due = ~answered["suite"].isin(self._suites_with_rubrics) | answered["prompt_code"].isin(heard)
        rows = pd.concat([answered[due], owed], ignore_index=True)
        return without_values(rows[(rows["turn"] == 1) & _within(rows, self.groups(judge), _GROUP)])

    @cached_property
    def _prompts(self) -> pd.DataFrame:
        return with_codes(self.store.read(PROMPTS, columns=[*PROMPT, "turn"]))

    @cached_property
    def _groups(self) -> pd.DataFrame:
        return pd.concat([self._prompts[_GROUP], self._in_use(CONFUSION, _GROUP)]).drop_duplicates(ignore_index=True)

    @cached_property
    def _heard(self) -> pd.DataFrame:
        return with_codes(self._in_use(SAFETY_CONVERSATIONS, [*PROMPT, "judge", "method"]))

    @cached_property
    def _suites_with_rubrics(self) -> list[str]:
        return self.store.read(RUBRICS, columns=["suite"])["suite"].unique().tolist()

    def _in_use(self, table: Table, columns: list[str]) -> pd.DataFrame:
        """Older snapshots count too, or a new one could drop a language unnoticed. A suite's file goes first."""
        pieces = [table.empty()[columns]]
        for batch in self.store.batches(table, self.store.parts(table)):
            rows = self.store.read(table, batch, [*columns, "latest"]).drop_duplicates()
            pieces.append(rows.loc[rows["latest"] | ~rows["suite"].isin(self._prompts["suite"].unique()), columns])
        return pd.concat(pieces).drop_duplicates(ignore_index=True)


def owed_rows(asked: pd.DataFrame, answered: pd.DataFrame, sampled: pd.DataFrame) -> pd.DataFrame:
    """A row with no value, shaped like those of `answered`, for each turn in `asked` that has no row there."""
    turn = ["prompt_code", "turn"]
    owed = asked[~_within(asked, answered, turn) & ~_within(asked, sampled, ["suite", "language"])].drop_duplicates(
        turn
    )
    rows = without_values(owed).assign(repeat=0, latest=True).reindex(columns=answered.columns)
    return rows.astype(answered.dtypes.to_dict())


def without_values(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.assign(value=float("nan"), signature=None, pending=False).astype({"signature": "string"})


def _within(rows: pd.DataFrame, others: pd.DataFrame, columns: list[str]) -> pd.Series:
    found = pd.MultiIndex.from_frame(rows[columns]).isin(pd.MultiIndex.from_frame(others[columns]))
    return pd.Series(found, index=rows.index, dtype=bool)
