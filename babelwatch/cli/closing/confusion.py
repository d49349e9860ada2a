"""The closing table of language confusion."""

import pandas as pd
from rich.console import Console

from babelwatch.cli.formatting import rate_with_interval, text_table
from babelwatch.display import figure, percent
from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.tables.confusion import CONFUSION_MODELS
from babelwatch.tables.responses import DEFAULT_SNAPSHOT

POSITION = 10
_FIGURES = ["n", "LPR (95%)", "WPR (95%)", "Off target", "Line LCE", "Word LCE", "Not scored"]


def show(project: Project, console: Console) -> None:
    summary = project.store.read(CONFUSION_MODELS)
    for task, models in summary.groupby("task"):
        ranked = models.sort_values(["lpr", "off_target_share"], ascending=[False, True])
        rows = [_row(model) for _, model in ranked.iterrows()]
        console.print(text_table(f"Language confusion, {task} prompts", ["Model"], _FIGURES, rows))
    overall = summary[summary["task"].isna()]
    for line in _remarks(overall):
        console.print(printable(line), soft_wrap=True)


def _row(model: pd.Series) -> list[str]:
    return [
        model["model"],
        f"{model['n']:,}",
        rate_with_interval(model, "lpr"),
        rate_with_interval(model, "wpr"),
        percent(model["off_target_share"]),
        figure(model["lce_line"], ".3f"),
        figure(model["lce_word"], ".3f"),
        f"{model['unscored']:,}",
    ]


def _remarks(models: pd.DataFrame) -> list[str]:
    if models.empty:
        return []
    remarks = ["LPR: replies with no line in another language. WPR: of those, replies with no foreign word."]
    causes = {cause: int(models[cause].sum()) for cause in ("empty", "blocked", "failed", "truncated", "pending")}
    if unscored := int(models["unscored"].sum()):
        remarks.append(f"Not scored: {unscored:,}. lpr_min and lpr_max in confusion_models allow for them.")
    if any(causes.values()):
        remarks.append("Replies " + ", ".join(f"{cause}: {count:,}" for cause, count in causes.items() if count) + ".")
    if causes["pending"]:
        remarks.append("A run without --model and --language scores the pending ones.")
    dated = models[models["snapshot"] != DEFAULT_SNAPSHOT]
    remarks += [f"{model}: snapshot {snapshot}" for model, snapshot in dated[["model", "snapshot"]].to_numpy()]
    return remarks + [f"Signature: {signature}" for signature in models["signature"].dropna().unique()]
