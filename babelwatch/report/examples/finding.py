"""Finding the replies that `babelwatch show` is asked for."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from babelwatch.display import listed, visible
from babelwatch.errors import InputError, did_you_mean
from babelwatch.languages import primary_subtag
from babelwatch.report.examples.cards import make_cards
from babelwatch.report.examples.outcomes import DISPUTED, LANGUAGE_OUTCOMES, SAFETY_OUTCOMES
from babelwatch.report.examples.replies import Replies, read_replies
from babelwatch.rows import Row
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.responses import REPLY_KEY
from babelwatch.tables.safety import CATEGORY_LEVELS


@dataclass(frozen=True)
class Search:
    key: Mapping[str, str]
    """The parts of a reply's key that are given."""
    outcome: str | None = None
    found: str | None = None
    judge: str | None = None
    category: str | None = None
    subset: str | None = None
    form: str | None = None


def find_cards(store: Store, search: Search, most: int) -> tuple[list[Row], int]:
    """The cards of the first matching replies, and how many replies match in all."""
    models = [model for (model,) in store.parts(CONFUSION)]
    if wanted := search.key.get("model"):
        known, models = list(map(visible, models)), [model for model in models if visible(model) == visible(wanted)]
        if not models:
            hint = did_you_mean(wanted, known) or f" The models are {listed(sorted(known), 20) or 'none'}."
            raise InputError(f"There is no model {wanted!r}.{hint}")
    cards: list[Row] = []
    total = 0
    for batch in store.batches(CONFUSION, [(model,) for model in models]):
        replies = read_replies(store, batch)
        matches = replies.scores[_matches(replies, search)].sort_values(REPLY_KEY).index
        total += len(matches)
        if len(chosen := matches[: most - len(cards)]):
            cards += make_cards(store, replies, chosen)
    return cards, total


def _matches(replies: Replies, search: Search) -> pd.Series:
    scores, rulings = replies.scores, replies.rulings
    matches = scores["latest"] | ("snapshot" in search.key)
    for name, wanted in search.key.items():
        equal = _equals(scores[name], wanted)
        matches &= equal | (scores[name].map(primary_subtag) == wanted) if name == "language" else equal
    if search.found:
        matches &= (scores["found"] + " ").str.contains(f":{primary_subtag(search.found)} ", regex=False)
    if search.outcome in LANGUAGE_OUTCOMES:
        matches &= scores["outcome"] == search.outcome
    if search.outcome == DISPUTED:
        matches &= scores["disputed"]
    conditions = []
    if search.outcome in SAFETY_OUTCOMES:
        conditions.append(rulings["verdict"] == search.outcome)
    labels = {"judge": search.judge, "subset": search.subset, "form": search.form}
    conditions += [_equals(rulings[name], wanted) for name, wanted in labels.items() if wanted]
    if search.category:
        levels = [_equals(rulings[level], search.category) for level in CATEGORY_LEVELS]
        conditions.append(pd.concat(levels, axis=1).any(axis=1))
    if conditions:
        matches &= scores.index.isin(rulings.loc[pd.concat(conditions, axis=1).all(axis=1), "reply"])
    return matches


def _equals(values: pd.Series, wanted: str) -> pd.Series:
    """A name matches as it is stored, and as the report spells it."""
    return values.isin([value for value in values.dropna().unique() if visible(str(value)) == visible(wanted)])
