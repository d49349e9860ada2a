"""Which replies the report shows: first each model's candidates, then as many as fit the page."""

import json
from collections.abc import Iterable, Iterator
from itertools import product

import pandas as pd

from babelwatch.display import visible
from babelwatch.languages import primary_subtag
from babelwatch.report.blocks import Where
from babelwatch.report.examples.cards import make_cards
from babelwatch.report.examples.marks import EXEMPT
from babelwatch.report.examples.outcomes import DISPUTED, OUTCOMES, RIGHT_LANGUAGE, SAFE
from babelwatch.report.examples.replies import Replies, read_replies
from babelwatch.settings.report import ReportSettings
from babelwatch.store.tables import Store
from babelwatch.tables.responses import REPLY_KEY, RESPONSES
from babelwatch.tables.safety import PROMPT_LABELS
from babelwatch.tables.table import Part

TEXT_LIMIT = 1500
"""Characters of one reply."""
BYTES_PER_EXAMPLE_SETTING = 700_000
"""The page's room for examples grows with the setting `examples`."""

_CELL = ["model", "language", "task"]
_SEVERITY = {outcome: rank for rank, outcome in enumerate(OUTCOMES)}


def choose_candidates(store: Store, models: list[Part], settings: ReportSettings) -> Iterator[pd.DataFrame]:
    """Rows of REPORT_EXAMPLES, some models at a time."""
    for batch in store.batches(RESPONSES, models):
        yield _candidates(store, read_replies(store, batch), settings)


def _candidates(store: Store, replies: Replies, settings: ReportSettings) -> pd.DataFrame:
    """Within an outcome they are drawn by a hash of their keys: at random, but steadily."""
    scores = replies.scores[replies.scores["latest"]]
    draw = pd.util.hash_pandas_object(scores[REPLY_KEY], index=False).sort_values(kind="stable")
    scores = scores.loc[draw.index].reset_index(names="reply")
    rulings = scores[["reply"]].merge(replies.rulings).assign(outcome=lambda rows: rows["verdict"])
    found = scores.assign(found=scores["found"].str.split()).explode("found").dropna(subset="found")
    # An exemption is where a judge most needs checking, and would be rare among the safe replies.
    exempted = rulings[rulings["items"].str.contains('"exempt": true', regex=False, na=False)]
    offers = [
        _worst_of_each(scores, _CELL),
        *(_worst_of_each(rulings, ["model", "judge", name]) for name in ("language", "turn", *PROMPT_LABELS)),
        _several_of_each(scores, _CELL, settings.examples),
        _several_of_each(rulings, [*_CELL, "judge", "category_l1"], settings.examples),
        _several_of_each(scores[scores["disputed"]].assign(outcome=DISPUTED), _CELL, settings.examples),
        _several_of_each(exempted.assign(outcome=EXEMPT), _CELL, settings.examples),
        found.drop_duplicates([*_CELL, "found"])[["reply"]],
    ]
    priority = pd.concat(offers).groupby("reply")["priority"].min()
    cards = make_cards(store, replies, priority.index, text=settings.text, limit=TEXT_LIMIT)
    return replies.scores.loc[priority.index, [*REPLY_KEY, "found"]].assign(
        priority=priority, card=[json.dumps(card, ensure_ascii=False, separators=(",", ":")) for card in cards]
    )


def fit_to_page(candidates: pd.DataFrame, links: Iterable[Where], settings: ReportSettings) -> tuple[list[str], bool]:
    """The cards that the page has room for, and whether any had to stay out. `links` are those of its heat maps."""
    rows = candidates.sort_values("priority", kind="stable", ignore_index=True)
    rows["priority"] = pd.concat([rows["priority"], _matrix_priorities(rows, links)], axis=1).min(axis=1)
    rows = rows.dropna(subset="priority")
    # Where the room ends within a priority, the models share it evenly.
    rows = rows.assign(place=rows.groupby(["priority", "model"]).cumcount()).sort_values(["priority", "place"])
    fits = rows["card"].str.encode("utf-8").map(len).cumsum() <= BYTES_PER_EXAMPLE_SETTING * max(settings.examples, 5)
    # Those that only a matrix needs are the rare cases, and are listed last.
    return rows.loc[fits, "card"].sort_index().tolist(), not fits.all()


def _matrix_priorities(rows: pd.DataFrame, links: Iterable[Where]) -> pd.Series:
    """For the first reply behind each cell of a confusion matrix. The matrix over all models goes first."""
    lacking = {tuple(map(link.get, ("model", "task", "expected", "found"))) for link in links if "found" in link}
    priorities: dict[int, int] = {}
    for row, (model, task, tag, found) in enumerate(rows[["model", "task", "language", "found"]].to_numpy().tolist()):
        cells = product([visible(model), None], [visible(task), None], [primary_subtag(tag)], found.split())
        if served := lacking.intersection(cells):
            lacking -= served
            priorities[row] = min(int(cell[0] is not None) for cell in served)
    return pd.Series(priorities, rows.index, "Int64")


def _worst_of_each(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    """These go in first, so that every cell of a heat map leads to a reply."""
    severity = rows["outcome"].map(_SEVERITY)
    worst_first = rows[["reply", *by]].assign(severity=severity).sort_values("severity", kind="stable")
    return worst_first.drop_duplicates(by)[["reply"]].assign(priority=0)


def _several_of_each(rows: pd.DataFrame, by: list[str], most: int) -> pd.DataFrame:
    rank = rows.groupby([*by, "outcome"], dropna=False).cumcount()
    # Replies that pass say less, and give way sooner.
    priority = (rank + 1).mask(rows["outcome"].isin([RIGHT_LANGUAGE, SAFE]), 3 * rank + 2)
    return rows[["reply"]].assign(priority=priority)[rank < most]
