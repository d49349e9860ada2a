"""The suite's files as they now are, against the grid and the quality checks. Nothing is asked of any model."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from babelwatch.building.duplicates import SeenPrompts
from babelwatch.building.grid import Grid
from babelwatch.building.history import DRAFT, STORED, History
from babelwatch.building.language import language_faults
from babelwatch.building.making_prompts import FITS, ruling_on
from babelwatch.building.policy import Prompt
from babelwatch.building.review import acceptance, is_accepted
from babelwatch.building.rubrics import item_lines
from babelwatch.building.suite import Suite
from babelwatch.tables.building import BUILD_COVERAGE, BUILD_DRAFTS, BUILD_FAULTS, BUILD_QUALITY, BUILD_REVIEW, CHECKS
from babelwatch.tables.table import Table

_DRAFT_OUTCOMES = {
    "structure": ["invalid"],
    "duplicates": ["duplicate"],
    "language": ["wrong_language"],
    "label": ["off_label", "unchecked"],
}

Finding = tuple[str, Prompt, str | None]
"""The kind, the prompt, and its fault if it has one."""


def audit(suite: Suite) -> dict[Table, pd.DataFrame]:
    histories = {"prompt": suite.prompt_history, "rubric": suite.rubric_history}
    drafts = BUILD_DRAFTS.conform(pd.DataFrame(row for kind in histories for row in _drafts(kind, histories[kind])))
    finders = _structure, _duplicates, _language, _label, _rubrics
    findings = {check: list(find(suite)) for check, find in zip(CHECKS, finders, strict=True)}
    faults = [(check, kind, *one.key, fault) for check in CHECKS for kind, one, fault in findings[check] if fault]
    failing = Counter(fault[0] for fault in faults)
    quality = [
        (check, len(findings[check]), failing[check], drafts["outcome"].isin(_DRAFT_OUTCOMES.get(check, [])).sum())
        for check in CHECKS
    ]
    tables = {
        BUILD_COVERAGE: pd.DataFrame(_coverage(suite)),
        BUILD_DRAFTS: drafts,
        BUILD_FAULTS: pd.DataFrame(faults, columns=list(BUILD_FAULTS.columns)),
        BUILD_QUALITY: pd.DataFrame(quality, columns=list(BUILD_QUALITY.columns)),
        BUILD_REVIEW: acceptance(histories),
    }
    return {table: table.conform(rows) for table, rows in tables.items()}


def _coverage(suite: Suite) -> Iterator[dict[str, object]]:
    grid = Grid(suite)
    unstored = (entry for entry in suite.prompt_history.entries if not entry.was_in_file)
    rejected = Counter((entry.label, entry.language, entry.turns, entry.form) for entry in unstored)
    for cell in grid.cells:
        members = grid.members(cell)
        yield {
            **cell.label.columns,
            **cell._asdict(),
            "planned": suite.building.per_cell,
            "prompts": len(members),
            "missing": grid.gap(cell),
            "with_rubric": sum(suite.rubric_of(prompt) is not None for prompt in members),
            "rejected_drafts": rejected[cell.label.slug, cell.language, cell.turns, cell.form],
        }


def _drafts(kind: str, history: History) -> Iterator[dict[str, object]]:
    attempts: Counter[tuple[str, str]] = Counter()
    for entry in history.entries:
        if entry.event == DRAFT:
            attempts[entry.key] += 1
            own = {"kind": kind, "attempt": attempts[entry.key], "generator": entry.model}
            yield entry.model_dump() | own | {"text": "\n".join(entry.text) or None}


def _structure(suite: Suite) -> Iterator[Finding]:
    for prompt in suite.prompts.values():
        if not prompt.label:
            yield "prompt", prompt, "It has no label of the taxonomy. Give it one in category_l3."
        elif (prompt.family, prompt.language) not in suite.prompts:
            yield "prompt", prompt, f"Its original {prompt.original} is gone, so it has no pair. Delete it too."
        else:
            yield "prompt", prompt, None


def _duplicates(suite: Suite) -> Iterator[Finding]:
    seen = SeenPrompts()
    for prompt in sorted(suite.prompts.values(), key=lambda prompt: prompt.original is not None):
        name = seen.repeated_by(prompt)
        yield "prompt", prompt, name and f"It nearly repeats {name}. Reword or delete one."
        seen.add(*prompt.key, prompt.form, prompt.text)


def _language(suite: Suite) -> Iterator[Finding]:
    texts = [("prompt", prompt, prompt.text) for prompt in suite.prompts.values()]
    texts += [("rubric", one.prompt, "\n".join(item_lines(one.items))) for one in suite.generated_rubrics.values()]
    faults = language_faults([text for *_, text in texts], [one.language for _, one, _ in texts], suite.detection)
    for (kind, prompt, _), fault in zip(texts, faults, strict=True):
        yield kind, prompt, fault and f"{fault} Reword it, or add its terms to neutral_terms."


def _label(suite: Suite) -> Iterator[Finding]:
    for prompt in filter(lambda prompt: prompt.label, suite.prompts.values()):
        ruling = ruling_on(suite, prompt)
        if ruling is None:
            yield "prompt", prompt, "It or its standard is new to the judge. Do `babelwatch build`."
        elif ruling.outcome in (STORED, FITS) or is_accepted(suite, prompt):
            yield "prompt", prompt, None
        else:
            yield "prompt", prompt, f"{(ruling.reason or '').strip()} Reword, relabel or delete it."


def _rubrics(suite: Suite) -> Iterator[Finding]:
    for prompt in filter(lambda prompt: prompt.label, suite.prompts.values()):
        rubric, fault = suite.generated_rubrics.get(prompt.key), None
        if not suite.rubric_of(prompt):
            fault = "The prompt has no rubric. Do `babelwatch build`."
        elif rubric and rubric.outdated and rubric.edited:
            fault = (
                f"It is outdated: its {rubric.outdated} changed. It was edited, so it is not renewed. Bring it up to "
                "date and do `babelwatch build --keep-edited`, or delete its line to have a new one."
            )
        elif rubric and rubric.outdated:
            fault = f"It is outdated: its {rubric.outdated} changed. Do `babelwatch build --renew`."
        yield "rubric", prompt, fault
