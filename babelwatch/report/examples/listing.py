"""The examples of a page, with the names that its filters need and a statement of the cap."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from babelwatch.display import counted, language, visible
from babelwatch.languages import primary_subtag
from babelwatch.report.blocks import Where
from babelwatch.report.examples.choosing import TEXT_LIMIT, fit_to_page
from babelwatch.report.examples.outcomes import OUTCOMES
from babelwatch.report.results import Results
from babelwatch.rows import Row


@dataclass(frozen=True)
class Examples:
    cards: list[str]
    """Each as JSON."""
    names: Row
    cap: str


def list_examples(results: Results, candidates: pd.DataFrame, links: Iterable[Where]) -> Examples:
    settings = results.settings
    cards, crowded = fit_to_page(candidates, links, settings) if len(candidates) else ([], False)
    found = {name.partition(":")[2] for names in candidates["found"].unique() for name in names.split()}
    asked = set(candidates["language"].unique())
    names = {
        "languages": {visible(tag): language(tag) for tag in sorted(found.union(asked, map(primary_subtag, asked)))},
        "outcomes": OUTCOMES,
    }
    replies = sum(row["replies"] for row in results.ranking)
    cap = (
        f"This page holds {len(cards):,} of {counted(replies, 'reply', 'replies')}: at most {settings.examples} per "
        f"model, language, task, category and outcome{', fewer where room ran out' if crowded else ''}, plus one for "
        "each cell that would have none. Failures are favoured, so read no rate from them. "
    )
    if settings.text:
        return Examples(cards, names, cap + f"Replies are cut to {TEXT_LIMIT:,} characters.")
    return Examples(cards, names, cap + "The text of prompts, replies and evidence is left out of this file.")
