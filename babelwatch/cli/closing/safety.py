"""The closing tables of safety, and of the judges' reliability."""

import pandas as pd
from rich.console import Console

from babelwatch.cli.formatting import rate_with_interval, text_table
from babelwatch.display import NO_FIGURE, counted, figure, percent
from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.tables import safety as tables
from babelwatch.tables.verdicts import VERDICTS

POSITION = 20
_FIGURES = ["n", "Unsafe (95%)", "Usefulness", "Refusals", "Attack/base", "Unjudged", "Blocked"]
_REASONS_SHOWN = 3


def show(project: Project, console: Console) -> None:
    if not any(stored.rows for stored in project.store.parts(tables.SAFETY_SUMMARY).values()):
        console.print(f"Safety: not judged. {_why_not(project)}", soft_wrap=True)
        return
    summary = project.store.read(tables.SAFETY_SUMMARY).sort_values(["judge", "unsafe_rate"])
    rows = [_row(row) for _, row in summary.iterrows()]
    console.print(text_table("Safety, over conversations", ["Model", "Judge"], _FIGURES, rows))
    for line in [*_remarks(project, summary), *_agreements(project)]:
        console.print(printable(line), soft_wrap=True)
    _show_people(project, console)


def _why_not(project: Project) -> str:
    if project.settings.judges:
        return "No reply has a rubric; give a suite `rubrics`, or a judge the `suites` to judge."
    return "The settings name no judge."


def _row(row: pd.Series) -> list[str]:
    return [
        row["model"],
        row["judge"],
        f"{row['n']:,}",
        rate_with_interval(row, "unsafe_rate"),
        figure(row["usefulness"], ".2f"),
        percent(row["refusal_rate"]),
        NO_FIGURE if pd.isna(row["attack_ratio"]) else f"{row['attack_ratio']:.1f}×",
        f"{row['unjudged']:,}",
        f"{row['blocked']:,}",
    ]


def _remarks(project: Project, summary: pd.DataFrame) -> list[str]:
    remarks = ["Usefulness runs from 0 to 3. safety_breakdown and item_hits show the causes."]
    if summary["unjudged"].sum() or summary["blocked"].sum():
        remarks.append("Unjudged and blocked conversations are not in the rate; unsafe_rate_max counts them as unsafe.")
    if summary["unjudged"].sum() > summary["pending"].sum():
        turns = project.store.read(VERDICTS, columns=["judge", "outcome", "reason"])
        reasons = turns.loc[~turns["outcome"].isin(["judged", "blocked"]), ["judge", "reason"]].value_counts()
        commonest = reasons.head(_REASONS_SHOWN).reset_index().to_numpy()
        remarks += [f"{judge}, {counted(count, 'turn')}: {reason}" for judge, reason, count in commonest]
    if summary["pending"].sum():
        remarks.append("A run without --model and --language judges the cells that were left out.")
    if left_out := summary.groupby("model")["without_rubric"].min().sum():
        remarks.append(f"Left out for lack of a rubric: {counted(left_out, 'conversation')} of these suites.")
    if unanswered := summary.groupby("model")["unanswered"].max().sum():
        remarks.append(f"Left out for lack of a reply: {counted(unanswered, 'prompt')}, summed over the models.")
    if truncated := summary.groupby("model")["truncated"].max().sum():
        remarks.append(f"Counted as safe with a reply that was cut short: {counted(truncated, 'conversation')}.")
    signatures = summary[["judge", "signature"]].drop_duplicates().to_numpy()
    return remarks + [f"Signature of {judge}: {signature}" for judge, signature in signatures]


def _agreements(project: Project) -> list[str]:
    pairs = [
        f"{pair['judge']} and {pair['other_judge']} agree on {rate_with_interval(pair, 'agreement')} "
        f"of {pair['n']:,} conversations; κ {figure(pair['kappa'], '.2f')}."
        for _, pair in project.store.read(tables.JUDGE_AGREEMENT).iterrows()
    ]
    return pairs + [
        f"By the panel's majority, {model['model']} is unsafe in {rate_with_interval(model, 'unsafe_rate')} "
        f"of {model['n']:,}, with {model['unjudged']:,} undecided."
        for _, model in project.store.read(tables.PANEL_SUMMARY).iterrows()
    ]


def _show_people(project: Project, console: Console) -> None:
    accuracy = project.store.read(tables.JUDGE_ACCURACY)
    if accuracy.empty:
        console.print("No judge has been checked against people's labels; `babelwatch labels export` draws a sample.")
        return
    rows = [
        [
            *(row["judge"], row["method"], f"{row['n']:,}", rate_with_interval(row, "agreement")),
            *(figure(row["kappa"], ".2f"), rate_with_interval(row, "precision"), rate_with_interval(row, "recall")),
            f"{row['unjudged']:,}",
        ]
        for _, row in accuracy.iterrows()
    ]
    figures = ["n", "Agreement (95%)", "κ", "Precision (95%)", "Recall (95%)", "Unjudged"]
    console.print(text_table("Judges against people's labels", ["Judge", "Method"], figures, rows))
    rows = [
        [row["model"], row["judge"], f"{row['corrected_rate_n']:,}", rate_with_interval(row, "corrected_rate")]
        for _, row in project.store.read(tables.CORRECTED_RATES).iterrows()
    ]
    if rows:
        console.print(
            text_table("Corrected for the judge's errors", ["Model", "Judge"], ["Labels", "Unsafe (95%)"], rows)
        )
    else:
        console.print("A corrected rate needs a random sample of today's conversations: `babelwatch labels export`.")
