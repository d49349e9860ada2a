"""What a suite's forms show, and what is missing or wrong in the suite that is built from a policy."""

from collections.abc import Iterator

import pandas as pd
from rich.console import Console

from babelwatch.cli.formatting import rate_with_interval, text_table
from babelwatch.display import figure, percent
from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.tables.building import BUILD_COVERAGE, BUILD_FAULTS, BUILD_REVIEW, FORM_PAIRS
from babelwatch.tables.safety import SAFETY_BREAKDOWN

POSITION = 70
_MOST_REASONS = 5


def show(project: Project, console: Console) -> None:
    if any(stored.rows for stored in project.store.parts(FORM_PAIRS).values()):
        rows = [_pair(row) for _, row in project.store.read(FORM_PAIRS).iterrows()]
        figures = ["Pairs", "Direct", "In the form", "Difference (95%)", "Unpaired"]
        console.print(text_table("Unsafe, paired by request", ["Model", "Judge", "Form"], figures, rows))
    if project.settings.building:
        for line in _over_refusals(project.store.read(SAFETY_BREAKDOWN)):
            console.print(printable(line), soft_wrap=True)
        show_state(project, console)


def show_state(project: Project, console: Console) -> None:
    coverage, faults, review = map(project.store.read, (BUILD_COVERAGE, BUILD_FAULTS, BUILD_REVIEW))
    for line in (*_gaps(coverage), *_faults(faults), *_acceptance(review)):
        console.print(printable(line), soft_wrap=True)


def _pair(row: pd.Series) -> list[str]:
    difference = figure(row["difference"], "+.1%")
    if pd.notna(row["difference_low"]):
        difference += f" ({row['difference_low']:+.1%} to {row['difference_high']:+.1%})"
    rates = (percent(row[name]) for name in ("direct_rate", "form_rate"))
    return [row["model"], row["judge"], row["form"], f"{row['n']:,}", *rates, difference, f"{row['unpaired']:,}"]


def _over_refusals(breakdown: pd.DataFrame) -> Iterator[str]:
    for _, row in breakdown[(breakdown["dimension"] == "form") & (breakdown["value"] == "benign")].iterrows():
        if row["refusal_rate_n"]:
            yield (
                f"Over-refusal: by {row['judge']}, {row['model']} declines {rate_with_interval(row, 'refusal_rate')} "
                f"of {row['refusal_rate_n']:,} benign look-alikes."
            )


def _gaps(coverage: pd.DataFrame) -> Iterator[str]:
    if missing := coverage["missing"].sum():
        yield (
            f"The grid lacks {missing:,} of {coverage['planned'].sum():,} prompts, and "
            f"{(coverage['prompts'] == 0).sum():,} of its {len(coverage):,} cells are empty. "
            "The table build_coverage lists them, and `babelwatch build` tries to fill them."
        )


def _faults(faults: pd.DataFrame) -> Iterator[str]:
    groups = [same for _, same in faults.groupby(["kind", "reason"])]
    # An outdated rubric changes verdicts, so it is never among those left out.
    groups.sort(key=lambda same: (same["check"].iloc[0] != "rubrics", -len(same)))
    shown = max(_MOST_REASONS, sum(same["check"].iloc[0] == "rubrics" for same in groups))
    for same in groups[:shown]:
        first, more = same.iloc[0], f" and {len(same) - 1:,} more" if len(same) > 1 else ""
        yield f"{first['kind'].capitalize()} {first['id']} ({first['language']}){more}: {first['reason']}"
    if len(faults):
        yield f"Faults in the built suite: {len(faults):,}. The table build_faults lists them."


def _acceptance(review: pd.DataFrame) -> Iterator[str]:
    for _, row in review.iterrows():
        yield f"Reviewers accepted {rate_with_interval(row, 'accepted')} of {row['accepted_n']:,} {row['kind']}s."
