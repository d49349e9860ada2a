"""The page's sections, a module each. One with nothing to show is left out."""

from babelwatch.report.blocks import Section
from babelwatch.report.results import Results
from babelwatch.report.sections import (
    cost,
    drift,
    gates,
    inversion,
    joint,
    judges,
    languages,
    leaderboard,
    matrices,
    safety,
    signatures,
    similarity,
    worst,
)

_ORDER = [
    *(leaderboard, worst, gates, languages, matrices, similarity),
    *(safety, joint, judges, inversion, drift, cost, signatures),
]


def all_sections(results: Results) -> list[Section]:
    sections = (module.section(results) for module in _ORDER)
    return [section for section in sections if section.blocks]
