"""How well the similarity of languages explains confusion. KL always stands beside its baseline and its test."""

from babelwatch.display import decimal, p_value, percent
from babelwatch.report.blocks import Block, Cell, Finding, Findings, Fold, Note, Section, grid, switch, titled
from babelwatch.report.charts import Point, axis, dot_chart
from babelwatch.report.figures import number_cell
from babelwatch.report.results import Results, grouped, having
from babelwatch.report.sections.matrices import by_setting
from babelwatch.rows import Row
from babelwatch.tables.matrices import LEVELS
from babelwatch.tables.similarity import KL_INVERSION, KL_SCORES, WITHOUT_ENGLISH

_NOTE = (
    "Do models slip into languages that are like the one asked for? A lower KL divergence is a closer match, but KL "
    "alone misleads: a baseline that calls all languages equally alike often scores lowest. The permutation test "
    "decides. English takes most of the confusion, so every figure is also given without it."
)
_HEADINGS = ["Source", "KL", "Baseline KL", "p (Holm)", "Association", "Spearman", "On zero similarity", "Cases"]


def section(results: Results) -> Section:
    origins = {"Replies": results.rows(KL_SCORES)} | {
        f"Inversion: {name}": rows for name, rows in grouped(results.rows(KL_INVERSION), "experiment").items()
    }
    panels = {name: _origin(rows) for name, rows in origins.items() if any(row["kl"] is not None for row in rows)}
    return Section("similarity", "Confusion and similarity", titled("", _NOTE, switch("Texts", panels)))


def _origin(rows: list[Row]) -> list[Block]:
    tested = {row["setting"] for row in rows if row["kl"] is not None} | {"all"}
    panels = {
        name: switch("Level", {f"{level.title()}s": _scores(having(own, level=level)) for level in reversed(LEVELS)})
        for name, own in by_setting([row for row in rows if row["setting"] in tested]).items()
    }
    return switch("Task", panels)


def _scores(rows: list[Row]) -> list[Block]:
    if not any(row["kl"] is not None for row in rows):
        return []
    without = [
        row | {name: row[name + WITHOUT_ENGLISH] for name in row if name + WITHOUT_ENGLISH in row} for row in rows
    ]
    choices = {"Left out": without, "Included": rows}
    # The page opens on one that has figures.
    order = sorted(choices, key=lambda name: all(row["kl"] is None for row in choices[name]))
    return switch("English", {name: _comparison(choices[name]) for name in order})


def _comparison(rows: list[Row]) -> list[Block]:
    scored = sorted((row for row in rows if row["kl"] is not None), key=lambda row: row["rank"] or len(rows))
    gaps: list[Block] = [
        Note(f"No figures for {', '.join(row['similarity'] for row in own)}: {reason}.")
        for reason, own in grouped((row for row in rows if row["kl"] is None), "reason").items()
    ]
    if not scored:
        return gaps
    names = [f"{row['similarity']} ({_test(row)})" for row in scored]
    series = {
        title: {at: Point(row[name], hover=_summary(row)) for at, row in zip(names, scored, strict=True)}
        for title, name in (("KL of the source", "kl"), ("KL of the baseline", "kl_uniform"))
    }
    chart = dot_chart("KL against its baseline", names, series, axis("KL divergence", rangemode="tozero"))
    table = grid("Similarity sources", _HEADINGS, map(_row, scored))
    return [Findings([_finding(scored[0])]), chart, *gaps, Fold("All figures", table)]


def _test(row: Row) -> str:
    spelt = p_value(row["p_value"])
    return f"p < {spelt[1:]}" if spelt.startswith("<") else f"p = {spelt}"


def _summary(row: Row) -> str:
    return f"KL {decimal(row['kl'])}; baseline {decimal(row['kl_uniform'])}; {_test(row)}; {row['cases']:,} cases"


def _finding(best: Row) -> Finding:
    if best["attributed"]:
        text = "goes best with the confusion, and passes the test. That is association, not cause."
        return Finding(f"The similarity source {best['similarity']}", "", text, _summary(best))
    detail = f"Nearest: {best['similarity']}; {_summary(best)}"
    return Finding("No similarity source", "", "goes with the confusion beyond chance.", detail)


def _row(row: Row) -> list[Cell | str]:
    return [
        Cell(row["similarity"], [f"lacks {row['lacking']}"] if row["lacking"] else []),
        *(number_cell(row[name], ".3f") for name in ("kl", "kl_uniform")),
        Cell(p_value(row["p_value"]), value=row["p_value"]),
        *(number_cell(row[name], ".2f") for name in ("association", "spearman")),
        Cell(percent(row["zero_share"]), value=row["zero_share"]),
        number_cell(row["cases"]),
    ]
