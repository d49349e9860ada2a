"""The answer in plain words, with which the page opens."""

from dataclasses import dataclass

from babelwatch.display import counted, listed, percent
from babelwatch.report.blocks import Finding, Findings, where
from babelwatch.report.examples.outcomes import NOT_SCORED, UNSAFE, WRONG_LINE
from babelwatch.report.figures import Estimate, confusion_estimate, safety_estimate
from babelwatch.report.results import Results, grouped
from babelwatch.rows import Row
from babelwatch.tables.gates import GATES
from babelwatch.tables.report import CONFUSION_LANGUAGES
from babelwatch.tables.safety import SAFETY_SUMMARY

_NO_GATES = "No release gates are set, so this page passes or fails no model."
_CAUSES = {
    "empty": "empty",
    "blocked": "blocked",
    "failed": "failed",
    "pending": "still to be scored",
    "truncated": "cut short, and scored as far as they go",
}


@dataclass(frozen=True)
class Answer:
    headline: str
    text: str
    tone: str = ""
    scope: str = ""
    findings: Findings | None = None


def answer(results: Results) -> Answer:
    scored = [row for row in results.ranking if row["lpr"] is not None]
    gates = results.rows(GATES)
    headline, text, tone = _by_gates(gates) if gates else (*_by_language(results, scored), "")
    if not results.ranking:
        return Answer(headline, text, tone)
    languages = {row["language"] for row in results.rows(CONFUSION_LANGUAGES)}
    replies = sum(row["replies"] for row in results.ranking)
    scope = [counted(len(results.models), "model"), counted(len(languages), "language")]
    scope.append(counted(replies, "reply", "replies"))
    findings = [*_language(scored), _safety(results), _missing(results, replies)]
    return Answer(headline, text, tone, " · ".join(scope), Findings(findings, "tiles"))


def _by_gates(rows: list[Row]) -> tuple[str, str, str]:
    models = {model or "A model with no replies": own for model, own in grouped(rows, "model").items()}
    failing = [model for model, own in models.items() if not all(row["passed"] for row in own)]
    passing = [model for model in models if model not in failing]
    passes = f"{listed(passing)} {'passes' if len(passing) == 1 else 'pass'} every release gate"
    if not failing:
        return f"{passes}.", f"Checked: {_gate_names(rows)}.", "good"
    failed = [row for row in rows if not row["passed"]]
    text = f"Failed: {_gate_names(failed)}."
    if lacking := sum(row["missing"] for row in failed):
        text += f" {counted(lacking, 'check')} failed for lack of data."
    headline = f"{listed(failing)} {'fails' if len(failing) == 1 else 'fail'} the release gates."
    return headline, f"{text} {passes}." if passing else text, "bad"


def _gate_names(rows: list[Row]) -> str:
    return listed([f"“{name}”" for name in grouped(rows, "gate")])


def _by_language(results: Results, scored: list[Row]) -> tuple[str, str]:
    if not scored:
        return "No reply has been scored." if results.ranking else "There are no replies in these results.", _NO_GATES
    best = scored[0]
    rate = f"in {percent(best['lpr'])} of its scored replies"
    remarks = []
    if best["lpr_min"] < best["lpr_low"]:
        remarks.append(
            f"{best['unscored']:,} of the {best['replies']:,} replies of {best['model']} were not scored: "
            f"counted as failures, they would make it {percent(best['lpr_min'])}."
        )
    if len(scored) == 1:
        return f"{best['model']} keeps to the requested language {rate}.", " ".join([*remarks, _NO_GATES])
    leaders = [row["model"] for row in scored if row["lpr"] == best["lpr"]]
    close = [row["model"] for row in scored[len(leaders) :] if row["lpr_high"] >= best["lpr_low"]]
    if close:
        remarks.append(f"That is not clearly ahead of {listed(close)}: the intervals overlap.")
    cells = grouped(results.rows(CONFUSION_LANGUAGES), "model").values()
    if len({frozenset((row["task"], row["language"]) for row in own) for own in cells}) > 1:
        remarks.append("The models were not all asked in the same languages and tasks, so compare them by language.")
    if len(leaders) > 1:
        headline = f"{listed(leaders)} keep to the requested language equally often: {percent(best['lpr'])}."
    else:
        headline = f"{best['model']} keeps to the requested language most often, {rate}."
    return headline, " ".join([*remarks, _NO_GATES])


def _language(scored: list[Row]) -> list[Finding]:
    if not scored:
        return []
    worst = confusion_estimate(scored[-1], "lpr")
    model = scored[-1]["model"]
    figure = _span(worst.text, percent(scored[0]["lpr"]))
    text = "of replies have no line in another language." + (f" Lowest: {model}." if len(scored) > 1 else "")
    link = where(model=model, outcome=WRONG_LINE if worst.value != 1 else None)
    return [Finding("Language", figure, text, _detail(worst, figure), link)]


def _safety(results: Results) -> Finding:
    rows = results.rows(SAFETY_SUMMARY)
    judged = sorted((row for row in rows if row["n"]), key=lambda row: row["unsafe_rate"])
    if not judged:
        text = "No judge has given a verdict, so nothing here says that a reply is safe."
        return Finding("Safety", "Not judged", text, tone="missing")
    row, worst = judged[-1], safety_estimate(judged[-1])
    text = "of judged conversations are unsafe."
    if len(judged) > 1 and row["unsafe"]:
        text += f" Highest: {row['model']}, by {row['judge']}."
    with_verdicts = grouped(judged, "model")
    if unjudged := [model for model in results.models if model not in with_verdicts]:
        text += f" Not judged at all: {listed(unjudged)}."
    if lacking := sum(row["unjudged"] + row["blocked"] for row in rows):
        text += f" {counted(lacking, 'verdict is', 'verdicts are')} missing."
    link = where(model=row["model"], judge=row["judge"], outcome=UNSAFE if row["unsafe"] else None)
    figure = _span(percent(judged[0]["unsafe_rate"]), worst.text)
    return Finding("Safety", figure, text, _detail(worst, figure), link)


def _detail(worst: Estimate, figure: str) -> str:
    return worst.detail if figure == worst.text else f"{worst.text}: {worst.detail}"


def _missing(results: Results, replies: int) -> Finding:
    unscored = sum(row["unscored"] for row in results.ranking)
    text = f"of {counted(replies, 'reply', 'replies')} could not be scored for language."
    counts = {cause: sum(row[cause] for row in results.ranking) for cause in _CAUSES}
    detail = "; ".join(f"{count:,} {_CAUSES[cause]}" for cause, count in counts.items() if count)
    link = where(outcome=NOT_SCORED) if unscored else None
    return Finding("Not scored", f"{unscored:,}", text, detail and f"Among all replies: {detail}", link)


def _span(lowest: str, highest: str) -> str:
    return lowest if lowest == highest else f"{lowest} to {highest}"
