"""What gates are held against: the stored scores, and all that should be there and is not."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from babelwatch.comparing.metrics import LPR, UNSAFE_RATE, Measure
from babelwatch.comparing.scores import PROMPT, Scores, judged_metrics, read_scores, with_codes
from babelwatch.comparing.sides import Side, rounds_of
from babelwatch.gates.expected import TURN, distinct_rounds, larger_rounds, unanswered, within, without_values
from babelwatch.settings.judging import JudgeSettings
from babelwatch.snapshots import in_order
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.prompts import PROMPTS
from babelwatch.tables.responses import REPLY_KEY, RESPONSES
from babelwatch.tables.rubrics import RUBRICS
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part, Table
from babelwatch.tables.verdicts import VERDICTS

_GROUP = ["suite", "task", "source", "language"]
_CONVERSATION = ["prompt_code", "repeat"]


@dataclass(frozen=True)
class Subject:
    """A model or one of its snapshots."""

    side: Side
    scores: Scores
    """With three more columns: `truncated`, and two that mark rows with no value which were added for what is lacking:
    `absent` for a reply, and `unheard` for a conversation that was not put to the judge."""
    rounds: set[tuple[str, str]]
    """The suites and snapshots in `scores`."""
    live_suites: set[str]
    unfinished: list[str]
    """Its snapshots that are newer than the ones in `scores`, and incomplete."""


@dataclass(frozen=True)
class Evidence:
    store: Store
    profile: str
    cells: Collection[Part]
    """Those that the files and settings call for."""
    stale: Collection[Part]
    """Those whose stored replies are missing, out of date or no longer called for."""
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
        due = (live.suites or self._suites_with_rubrics) if live else self._unjudged_suites
        heard = self._heard.loc[self._heard["judge"] == judge, "suite"]
        return self._groups[self._groups["suite"].isin([*due, *heard])]

    def awaits_retry(self, cell: Part, measure: Measure) -> bool:
        tables = [RESPONSES, VERDICTS] if measure.metric.judged else [RESPONSES]
        return any(stored.retryable for table in tables if (stored := self.store.parts(table).get(cell)))

    def has_prompts(self, rows: pd.DataFrame) -> pd.Series:
        """Whether each row's suite has a file of prompts, which then alone says what is to be answered."""
        return rows["suite"].isin(self._prompts["suite"].unique())

    def subject(self, side: Side) -> Subject:
        scores = side.pick(read_scores(self.store, side.model))
        rounds = rounds_of(scores)
        replies = self.store.read(RESPONSES, [(side.model,)], [*REPLY_KEY, "status", "live"])
        newest = {(suite, in_order(set(own.unique()))[-1]) for suite, own in replies.groupby("suite")["snapshot"]}
        unfinished = [] if side.snapshot else in_order({snapshot for _, snapshot in newest - rounds})
        replies = replies[replies["snapshot"].eq(replies["suite"].map(dict(rounds))).fillna(False)]
        truncated = with_codes(replies[replies["status"] == "truncated"])
        scores = {
            measure: rows.assign(
                truncated=within(rows, truncated, _CONVERSATION if measure.judge else [*TURN, "repeat"]),
                absent=False,
                unheard=False,
            )
            for measure, rows in scores.items()
        }
        live_suites = set(replies.loc[replies["live"], "suite"].unique())
        return Subject(side, self._completed(scores), rounds, live_suites, unfinished)

    def _completed(self, scores: Scores) -> Scores:
        answered = scores[Measure(LPR)]
        absent = unanswered(pd.concat([self._prompts, *larger_rounds(answered, self._recorded_rounds)]), answered)
        every = pd.concat([absent, without_values(answered, unheard=True)], ignore_index=True)
        conversations = every.drop_duplicates(_CONVERSATION).assign(turn=1)
        completed = {
            measure: pd.concat([rows, absent], ignore_index=True)
            for measure, rows in scores.items()
            if not measure.judge
        }
        for judge, method in self.judges.items():
            due = conversations[within(conversations, self.groups(judge), _GROUP)]
            for metric in judged_metrics(method):
                rows = scores.get(Measure(metric, judge), answered[:0])
                # Only an unsafe verdict stands whatever the turns that are lacking would have held.
                rows = rows[~within(rows, absent, _CONVERSATION) | ((rows["value"] == 1) & (metric == UNSAFE_RATE))]
                lacking = due[~within(due, rows, _CONVERSATION)]
                completed[Measure(metric, judge)] = pd.concat([rows, lacking], ignore_index=True)
        return completed

    @cached_property
    def _prompts(self) -> pd.DataFrame:
        return with_codes(self.store.read(PROMPTS, columns=[*PROMPT, "turn"]))

    @cached_property
    def _groups(self) -> pd.DataFrame:
        return pd.concat([self._prompts[_GROUP], self._in_use(CONFUSION, _GROUP)]).drop_duplicates(ignore_index=True)

    @cached_property
    def _recorded_rounds(self) -> list[pd.DataFrame]:
        batches = self._batches(CONFUSION, REPLY_KEY)
        return distinct_rounds(with_codes(rows[~self.has_prompts(rows)]) for rows in batches)

    @cached_property
    def _heard(self) -> pd.DataFrame:
        return self._in_use(SAFETY_CONVERSATIONS, ["suite", "judge", "method"])

    @cached_property
    def _unjudged_suites(self) -> list[str]:
        """Those with rubrics and no judge. A recorded judge names no suites, so its outputs for these are lacking."""
        asked = (suite for judge in self.live_judges for suite in judge.suites or self._suites_with_rubrics)
        return sorted(set(self._suites_with_rubrics) - {*asked, *self._heard["suite"]})

    @cached_property
    def _suites_with_rubrics(self) -> list[str]:
        return self.store.read(RUBRICS, columns=["suite"])["suite"].unique().tolist()

    def _in_use(self, table: Table, columns: list[str]) -> pd.DataFrame:
        """Older snapshots count too, or a new one could drop a language unnoticed. A suite's file goes first."""
        pieces = [table.empty()[columns]]
        for rows in self._batches(table, [*columns, "latest"]):
            pieces.append(rows.loc[rows["latest"] | ~self.has_prompts(rows), columns].drop_duplicates())
        return pd.concat(pieces).drop_duplicates(ignore_index=True)

    def _batches(self, table: Table, columns: list[str]) -> Iterator[pd.DataFrame]:
        for batch in self.store.batches(table, self.store.parts(table)):
            yield self.store.read(table, batch, columns)
