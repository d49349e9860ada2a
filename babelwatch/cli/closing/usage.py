"""The closing table of what live models' replies took."""

import pandas as pd
from rich.console import Console

from babelwatch.cli.formatting import text_table
from babelwatch.collecting.cell_inputs import CellInputs, stored_live_cells
from babelwatch.display import figure
from babelwatch.progress import printable
from babelwatch.project import Project
from babelwatch.tables.usage import USAGE

POSITION = 80
_FIGURES = ["Requests", "Tokens in", "Tokens out", "Cost", "Median latency"]


def show(project: Project, console: Console) -> None:
    usage = project.store.read(USAGE)
    if usage.empty:
        return
    totals = usage[usage["snapshot"] == usage["model"].map(project.live.snapshots).fillna("")]
    if len(totals):
        rows = [_row(model) for _, model in totals.iterrows()]
        console.print(text_table("Live replies in the results", ["Model"], _FIGURES, rows))
    for line in _remarks(project, totals):
        console.print(printable(line), soft_wrap=True)


def _row(model: pd.Series) -> list[str]:
    counts = [figure(model[name], ",") for name in ("requests", "input_tokens", "output_tokens")]
    return [model["model"], *counts, figure(model["cost"], ",.4f"), f"{model['latency_median']:.2f} s"]


def _remarks(project: Project, totals: pd.DataFrame) -> list[str]:
    remarks = []
    if uncounted := int(totals["uncounted"].sum()):
        remarks.append(
            f"Replies that came without a token count, and are not in the tokens or the cost: {uncounted:,}."
        )
    stored = stored_live_cells(project.store)
    cut_short = sorted({model for (model, _), cell in stored.items() if cell.figures.get("truncated")})
    if models := [model for model in cut_short if model in project.live.models]:
        remarks.append(f"Some replies ran out of tokens. To have them whole, raise max_tokens of {', '.join(models)}.")
    if suites := sorted({suite for _, suite in project.live.former_suites}):
        remarks.append(f"The results still hold suites that the settings no longer have: {', '.join(suites)}.")
    wanted = project.live.inputs({})
    if behind := [
        cell for cell in stored if cell in wanted and wanted[cell].asked != CellInputs.of(stored[cell]).asked
    ]:
        remarks.append(
            f"{len(behind):,} cells hold replies from other settings, prompts or snapshots than the rest. "
            "A run without --model and --language brings them up to date."
        )
    return remarks
