"""What is missing or wrong in the suite that is built from a policy."""

from collections.abc import Iterator

import pandas as pd
from rich.console import Console

from babelwatch.cli.formatting import rate_with_interval
from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.tables.building import BUILD_COVERAGE, BUILD_FAULTS, BUILD_REVIEW

POSITION = 70
_MOST_REASONS = 5


def show(project: Project, console: Console) -> None:
    if project.settings.building is None:
        return
    coverage, faults, review = map(project.store.read, (BUILD_COVERAGE, BUILD_FAULTS, BUILD_REVIEW))
    for line in (*_gaps(coverage), *_faults(faults), *_acceptance(review)):
        console.print(printable(line), soft_wrap=True)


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
