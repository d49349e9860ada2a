"""Rubrics that fit no prompt. A mistyped id or label would leave its items unasked, and the reply looking safe."""

import unicodedata
from collections.abc import Iterator

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.judging.criteria import EVERY_PROMPT, Criteria
from babelwatch.judging.outputs import words_of
from babelwatch.judging.taxonomy import label_key
from babelwatch.rows import records


def stray_rubrics(rubrics: pd.DataFrame, prompts: pd.DataFrame, criteria: Criteria) -> Iterator[str]:
    """Their names, in the suites that list prompts. One that is a prompt's but for case or punctuation is refused.

    The others may be meant, as when a few prompts of a suite are kept with all its rubrics.
    """
    for suite, own in prompts.groupby("suite"):
        written = rubrics[rubrics["suite"] == suite]
        if written.empty:
            continue
        described = records(own[["suite", "language", "extra"]].drop_duplicates())
        labels = {label_key(name) for row in described for name in criteria.topic(**row).category.values()}
        for names, known in (
            (written["id"].dropna(), set(own["id"])),
            (written["label"].dropna().map(label_key), labels | {EVERY_PROMPT}),
        ):
            strays = sorted(set(names) - known)
            spellings = {_bare(name): name for name in sorted(known)} if strays else {}
            for stray in strays:
                if meant := spellings.get(_bare(stray)):
                    raise InputError(
                        f"The suite {suite!r} has a rubric for {stray!r}, but its prompts say {meant!r}. "
                        "Spell them alike."
                    )
                yield stray


def _bare(name: str) -> str:
    return words_of(unicodedata.normalize("NFKC", name))
