"""The closing lines on whether similarity between languages explains the confusion."""

from rich.console import Console

from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.tables.similarity import KL_SCORES, WITHOUT_ENGLISH

POSITION = 40


def show(project: Project, console: Console) -> None:
    """Silent where there is too little to test, as with a few languages."""
    scores = project.store.read(KL_SCORES)
    for level, rows in scores[scores["setting"] == "all"].groupby("level"):
        outcomes = []
        for suffix, scope in (("", "with English"), (WITHOUT_ENGLISH, "without")):
            for _, best in rows[rows[f"rank{suffix}"] == 1].iterrows():
                passed = best[f"attributed{suffix}"]
                outcome = (
                    f"{best['similarity']} (p = {best[f'p_value{suffix}']:.2g})" if passed else "none beats chance"
                )
                outcomes.append(f"{scope}, {outcome}")
        if outcomes:
            line = f"Best of {len(rows)} similarities for confused {level}s: {'; '.join(outcomes)}. See kl_scores."
            console.print(printable(line), soft_wrap=True)
