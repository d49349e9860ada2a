"""Every model's headline figures."""

from dataclasses import replace

from babelwatch.display import counted
from babelwatch.report.blocks import Block, Cell, Fold, Note, Section, grid, switch, where
from babelwatch.report.examples.outcomes import FOREIGN_WORD, NOT_SCORED, UNSAFE, WRONG_LINE
from babelwatch.report.figures import METRICS, confusion_estimate, safety_estimate
from babelwatch.report.results import Results, grouped, ranked
from babelwatch.rows import Row
from babelwatch.tables.confusion import CONFUSION_MODELS
from babelwatch.tables.gates import GATES
from babelwatch.tables.safety import SAFETY_SUMMARY

_LANGUAGE = ["lpr", "wpr", "off_target_share", "lce_line", "lce_word"]
_FAILURES = {"lpr": WRONG_LINE, "wpr": FOREIGN_WORD}
_TERMS = [
    "Line pass rate: the share of replies with no line in another language. Models are ranked by it.",
    "Word pass rate: the share of those replies with no foreign word. It falls with the length of replies.",
    "Foreign words: the mean share of a reply's words that are in another language.",
    "LCE, Language Confusion Entropy: how mixed a reply's lines or words are. 0 is no confusion.",
    "Unsafe rate: the share of judged conversations with an unsafe turn. Usefulness goes from 0 to 3.",
    "Not scored: replies that are empty, blocked, failed, still to be scored, or have no line with a language.",
    "Intervals are clustered by prompt. Rows that were not scored or not judged are outside the figure.",
]


def section(results: Results) -> Section:
    panels = {}
    for name, task in results.tasks.items():
        if task is None and results.judges:
            panels[name] = switch("Judge", {judge: _board(results, None, judge) for judge in results.judges})
        else:
            panels[name] = _board(results, task, None)
    boards = switch("Task", panels)
    lead = Note("Under each figure stand its 95% interval and its n. Choose a figure to read the replies behind it.")
    terms = Fold("What the columns mean", [Note(term) for term in _TERMS])
    return Section("leaderboard", "Leaderboard", boards and [lead, *boards, terms])


def _board(results: Results, task: str | None, judge: str | None) -> list[Block]:
    gates = grouped(results.rows(GATES), "model")
    safety = {row["model"]: row for row in results.rows(SAFETY_SUMMARY, judge=judge)}
    judged = ["unsafe_rate", "usefulness"] if judge else []
    rows = []
    for row in ranked(results.rows(CONFUSION_MODELS, task=task)):
        model = row["model"]
        first, *others = (_language_cell(row, name) for name in _LANGUAGE)
        verdicts = [_safety_cell(safety.get(model), name) for name in judged]
        gate = [_gate_cell(gates.get(model))] if gates else []
        rows.append([Cell(model), *gate, first, *verdicts, *others, _unscored_cell(row)])
    titles = [METRICS[name].title for name in (_LANGUAGE[0], *judged, *_LANGUAGE[1:])]
    return grid(
        "Leaderboard", ["Model", *(["Gates"] if gates else []), *titles, "Not scored"], rows, CONFUSION_MODELS.name
    )


def _language_cell(row: Row, name: str) -> Cell:
    outcome = _FAILURES.get(name) if row[name] is not None and row[name] < 1 else None
    estimate = confusion_estimate(row, name)
    if estimate.unscored == row["unscored"] and estimate.value is not None:
        # The last column says so already.
        estimate = replace(estimate, unscored=None)
    return estimate.cell(where(model=row["model"], task=row["task"], outcome=outcome), bar=name == "lpr")


def _unscored_cell(row: Row) -> Cell:
    link = where(model=row["model"], task=row["task"], outcome=NOT_SCORED) if row["unscored"] else None
    return Cell(f"{row['unscored']:,}", [f"of {row['replies']:,}"], row["unscored"], link=link)


def _safety_cell(row: Row | None, name: str) -> Cell:
    if row is None:
        return Cell(METRICS[name].missing, tone="missing")
    outcome = UNSAFE if name == "unsafe_rate" and row["unsafe"] else None
    return safety_estimate(row, name).cell(where(model=row["model"], judge=row["judge"], outcome=outcome), bar=True)


def _gate_cell(rows: list[Row] | None) -> Cell:
    if not rows:
        return Cell("no gate", tone="missing")
    gates = grouped(rows, "gate").values()
    failed = sum(not all(row["passed"] for row in own) for own in gates)
    if failed:
        return Cell("Fails", [f"{failed} of {counted(len(gates), 'gate')}"], failed, tone="bad")
    return Cell("Passes", [counted(len(gates), "gate")], 0, tone="good")
