"""The quality checks of a suite that is built from a policy, as asset checks."""

from collections.abc import Iterator

import dagster as dg

from babelwatch.gates.outcomes import code_span
from babelwatch.project import Project
from babelwatch.tables.building import BUILD_FAULTS, BUILD_QUALITY, CHECKS

_FAULTS_SHOWN = 10


def suite_check_specs() -> list[dg.AssetCheckSpec]:
    return [dg.AssetCheckSpec(name, asset=BUILD_QUALITY.name, description=text) for name, text in CHECKS.items()]


def suite_checks(project: Project) -> Iterator[tuple[str, bool, str]]:
    """Each check's name, whether it passed, and its description as Markdown. One with nothing to check fails."""
    if project.settings.building is None:
        return
    faults = project.store.read(BUILD_FAULTS)
    for row in project.store.read(BUILD_QUALITY).to_dict("records"):
        shown = faults[faults["check"] == row["check"]].head(_FAULTS_SHOWN)
        lines = [
            f"{row['failing']:,} of {row['checked']:,} fail. Drafts that it kept out: {row['rejected_drafts']:,}.\n",
            *(
                "- " + code_span("{kind} {id} ({language}): {reason}".format_map(one))
                for one in shown.to_dict("records")
            ),
        ]
        yield row["check"], row["checked"] > 0 and row["failing"] == 0, "\n".join(lines)
