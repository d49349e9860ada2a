"""Release gates as asset checks."""

import re
from collections.abc import Iterator

import dagster as dg

from babelwatch.assets.gates import stored_outcomes, write_summaries
from babelwatch.errors import InputError
from babelwatch.fingerprints import fingerprint
from babelwatch.gates.outcomes import code_span, markdown
from babelwatch.project import Project
from babelwatch.resources.project import ProjectResource
from babelwatch.run_options import RunOptions
from babelwatch.tables.gates import GATES

ALL_GATES = "all_gates"
_LONGEST_STEM = 60


def check_name(title: str) -> str:
    """Dagster takes only ASCII letters, digits and underscores, in which two titles may read alike."""
    stem = "_".join(re.findall("[a-z0-9]+", title.lower()))[:_LONGEST_STEM]
    return f"{stem or 'gate'}_{fingerprint(title)[:6]}"


def gate_check_specs(resource: ProjectResource) -> list[dg.AssetCheckSpec]:
    """Dagster lists the checks that it knew on loading, so one of them stands for all gates, also newer ones."""
    try:
        titles = [gate.title for gate in resource.open().settings.gates]
    except InputError:
        titles = []
    described = {ALL_GATES: "Every gate in the settings passes."}
    described |= {check_name(title): code_span(title) for title in titles}
    return [dg.AssetCheckSpec(name, asset=GATES.name, description=text) for name, text in described.items()]


def publish_gates(project: Project, *, changed: bool) -> Iterator[tuple[str, bool, str]]:
    """Write the files for CI, and yield each check's name, whether it passed, and its description as Markdown."""
    results = stored_outcomes(project, RunOptions())
    write_summaries(project, results)
    for outcome in results:
        yield check_name(outcome.title), outcome.status == "passed", outcome.as_markdown()
    if results:
        yield ALL_GATES, all(outcome.status == "passed" for outcome in results), markdown(results)
    elif changed:
        yield ALL_GATES, True, "The settings have no gates."
