"""What the figures were made with."""

from babelwatch.display import listed
from babelwatch.report.blocks import Cell, Fold, Section, grid, titled
from babelwatch.report.results import Results, grouped
from babelwatch.tables.safety import SAFETY_SUMMARY
from babelwatch.tables.similarity import KL_INVERSION, KL_SCORES, SIMILARITY_SOURCES

_NOTE = "Figures can be compared with others only where the signatures are equal."


def section(results: Results) -> Section:
    subjects = {"Language": results.ranking} | {
        f"Judge {judge}": results.rows(SAFETY_SUMMARY, judge=judge) for judge in results.judges
    }
    rows: list[list[Cell | str]] = [
        [
            subject,
            Cell(signature, tone="code"),
            "all" if len(own) == len(results.models) else listed([row["model"] for row in own], 12),
        ]
        for subject, summaries in subjects.items()
        for signature, own in grouped(summaries, "signature").items()
        if signature
    ]
    blocks = grid("Signatures", ["Figures", "Signature", "Models"], rows)
    snapshots = [
        [name, ", ".join(row["model"] for row in own)] for name, own in grouped(results.ranking, "snapshot").items()
    ]
    if snapshots:
        blocks.append(Fold("Snapshots", grid("Snapshots", ["Snapshot", "Models"], snapshots)))
    scores = (*results.rows(KL_SCORES), *results.rows(KL_INVERSION))
    used = {row["similarity"]: row["signature"] for row in scores if row["kl"] is not None}
    sources = [
        [Cell(name, [row["measure"]]), Cell(used[name], tone="code"), row["licence"] or "", row["citation"] or ""]
        for row in results.rows(SIMILARITY_SOURCES)
        if (name := row["similarity"]) in used
    ]
    if sources:
        blocks.append(Fold("Similarity sources", grid("Sources", ["Source", "Signature", "Licence", "Cite"], sources)))
    return Section("signatures", "Signatures", titled("", _NOTE, blocks))
