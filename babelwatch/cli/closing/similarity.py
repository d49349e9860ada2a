"""The closing lines on whether similarity between languages explains the confusion, and on inversion results."""

import pandas as pd
from rich.console import Console

from babelwatch.display import figure
from babelwatch.explaining.permutation import ALPHA
from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.tables.inversion import INVERSION_SUMMARY
from babelwatch.tables.similarity import KL_SCORES, WITHOUT_ENGLISH

POSITION = 40
_STEPS_SHOWN = 6
_QUESTION = "Apart from English, do models slip into languages that are like the one asked for?"
_IN_PLAIN_WORDS = {
    "inventory": "sounds",
    "syntactic": "grammar",
    "phonological": "sound patterns",
    "featural": "grammar and sounds",
    "genetic": "family tree",
    "geographic": "place",
    **dict.fromkeys(["wals", "grambank"], "structure"),
    **dict.fromkeys(["clics", "wordnet_synset", "wordnet_concept"], "word meanings"),
}


def show(project: Project, console: Console) -> None:
    lines = similarity_lines(project.store.read(KL_SCORES), project.profile)
    if project.store.parts(INVERSION_SUMMARY):
        lines += inversion_lines(project.store.read(INVERSION_SUMMARY))
    for line in lines:
        console.print(printable(line), soft_wrap=True)


def similarity_lines(scores: pd.DataFrame, profile: str) -> list[str]:
    """No line where nothing could be scored, as with a few languages."""
    scores = scores[scores["setting"] == "all"]
    if scores["kl"].isna().all():
        return []
    # English draws confusion from every language, so only the rest can bear out a claim.
    twins = scores.filter(like=WITHOUT_ENGLISH).rename(columns=lambda name: name.removesuffix(WITHOUT_ENGLISH))
    without = scores[["similarity", "level"]].join(twins)
    if without["kl"].isna().all():
        return [f"{_QUESTION} Too few cases to tell."]
    answers = [
        f"  {str(level).title()}s: {_answer(rows.dropna(subset='kl'))}" for level, rows in without.groupby("level")
    ]
    lines = [f"{_QUESTION} (Table kl_scores)", *answers]
    if profile == "paper" and without["attributed"].any():
        lines.append("  The paper profile's detectors mix up similar languages themselves; check with the default one.")
    return lines


def _answer(tested: pd.DataFrame) -> str:
    if tested.empty:
        return "too few cases to tell."
    best = tested.sort_values("rank").iloc[0]
    evidence = f"{best['cases']:,} cases in {best['languages']} languages"
    if not best["attributed"]:
        return f"no sign of it. 0 of {len(tested)} measures of likeness beat chance ({evidence})."
    name, passing = best["similarity"], (tested["p_value"] <= ALPHA).sum()
    described = f"{name} ({_IN_PLAIN_WORDS[name]})" if name in _IN_PLAIN_WORDS else name
    return (
        f"yes. {passing} of {len(tested)} measures of likeness beat chance; the closest is {described}, "
        f"p = {best['p_value']:.2g}, from {evidence}."
    )


def inversion_lines(summary: pd.DataFrame) -> list[str]:
    steps = summary[(summary["by"] == "step") & (summary["setting"] == "all")]
    lines = []
    for experiment, own in steps.groupby("experiment"):
        means = "; ".join(
            f"{step} {figure(lce, '.2f')}" for step, lce in own[["value", "lce_line"]].to_numpy()[:_STEPS_SHOWN]
        )
        more = "; …" if len(own) > _STEPS_SHOWN else ""
        lines.append(f"Inversion {experiment}, {own['results'].sum():,} results. Line LCE by step: {means}{more}.")
    return [*lines, "inversion_summary and kl_inversion have all figures."] if lines else []
