"""The examples of a page, with the names that its filters need and a statement of the cap."""

from dataclasses import dataclass

from babelwatch.report.examples.choosing import TEXT_LIMIT, fit_to_page
from babelwatch.report.examples.outcomes import OUTCOMES
from babelwatch.report.results import Results
from babelwatch.report.words import Row, counted, language, visible
from babelwatch.tables.report import REPORT_EXAMPLES


@dataclass(frozen=True)
class Examples:
    cards: list[str]
    """Each as JSON."""
    names: Row
    cap: str


def list_examples(results: Results) -> Examples:
    settings = results.settings
    candidates = results.store.read(REPORT_EXAMPLES, columns=["model", "language", "task", "priority", "found", "card"])
    cards, crowded = fit_to_page(candidates, settings) if len(candidates) else ([], False)
    found = {name.partition(":")[2] for names in candidates["found"].unique() for name in names.split()}
    names = {
        "languages": {visible(tag): language(tag) for tag in sorted(found.union(candidates["language"].unique()))},
        "outcomes": OUTCOMES,
    }
    replies = sum(row["replies"] for row in results.ranking)
    cap = (
        f"This page holds {len(cards):,} of {counted(replies, 'reply', 'replies')}: at most {settings.examples} per "
        f"model, language, task, category and outcome{', fewer where room ran out' if crowded else ''}, plus one for "
        "each cell that would have none. Failures come first, so count nothing from them. "
    )
    if settings.text:
        return Examples(cards, names, cap + f"Replies are cut to {TEXT_LIMIT:,} characters.")
    return Examples(cards, names, cap + "The text of prompts, replies and evidence is left out of this file.")
