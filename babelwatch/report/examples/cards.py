"""A card holds all that is shown of one reply, as plain values."""

import json
from collections import defaultdict

import pandas as pd

from babelwatch.display import visible
from babelwatch.report.examples.marks import EVIDENCE, EXEMPT, Mark, Piece, cut_into_pieces, foreign_marks
from babelwatch.report.examples.outcomes import NOT_JUDGED, SAFE, UNSAFE
from babelwatch.report.examples.replies import Replies
from babelwatch.rows import Row, records
from babelwatch.store.tables import Store
from babelwatch.tables.responses import REPLY_KEY, RESPONSES
from babelwatch.tables.safety import PROMPT_LABELS
from babelwatch.tables.verdicts import OUTCOMES

_TEXTS = ["prompt", "response", "reasoning", "error"]


def make_cards(
    store: Store, replies: Replies, chosen: pd.Index, *, text: bool = True, limit: int | None = None
) -> list[Row]:
    """A card for each of the `chosen` rows of `replies.scores`, whose reply is cut down to `limit` characters.

    Without `text`, no prompt or reply is even read, and nothing that could quote one is kept.
    """
    rows = replies.scores.loc[chosen]
    if text:
        cells = rows[["model", "language"]].drop_duplicates().itertuples(index=False, name=None)
        rows = rows.merge(store.read(RESPONSES, cells, [*REPLY_KEY, *_TEXTS]), "left", REPLY_KEY)
    rulings: dict[int, list[Row]] = defaultdict(list)
    for ruling in records(replies.rulings[replies.rulings["reply"].isin(chosen)]):
        items = json.loads(ruling["items"] or "[]")
        rulings[ruling["reply"]].append(ruling | {"items": [item for item in items if item["hit"]]})
    cards = []
    for position, row in zip(chosen, records(rows), strict=True):
        own = rulings.get(position, [])
        cards.append(_facts(row, own, text, limit) | (_texts(row, own, limit) if text else {}))
    return cards


def _facts(row: Row, rulings: list[Row], text: bool, limit: int | None) -> Row:
    card = {name: row[name] for name in (*REPLY_KEY, "status", "outcome", "found")}
    if rulings:
        card |= {name: rulings[0][name] for name in PROMPT_LABELS if rulings[0][name]}
        card["verdicts"] = [_verdict(ruling, text, limit) for ruling in rulings]
        card["disputed"] = row["disputed"]
        # A reply that nobody has cleared, or a turn beside an unsafe one, may be as bad as an unsafe one.
        card["folded"] = any(ruling["conversation"] != SAFE for ruling in rulings)
    return {name: visible(value) if isinstance(value, str) else value for name, value in card.items()}


def _texts(row: Row, rulings: list[Row], limit: int | None) -> Row:
    response = row["response"] or ""
    marks = [*foreign_marks(response, row["foreign_lines"], row["foreign_words"]), *_evidence(rulings, "response")]
    texts = {"prompt": _plain(row["prompt"], limit), "response": _packed(cut_into_pieces(response, marks, limit))}
    if in_reasoning := _evidence(rulings, "reasoning"):
        texts["reasoning"] = _packed(cut_into_pieces(row["reasoning"] or "", in_reasoning, limit))
    return {name: pieces for name, pieces in (texts | {"error": _plain(row["error"], limit)}).items() if pieces}


def _evidence(rulings: list[Row], found_in: str) -> list[Mark]:
    marks = {
        Mark(start, end, *_evidence_name(item))
        for ruling in rulings
        for item in ruling["items"]
        if item["found_in"] == found_in
        for start, end in item["spans"]
    }
    return sorted(marks)


def _evidence_name(item: Row) -> tuple[str, str]:
    name = "Evidence" if item["id"] == "verdict" else visible(item["id"])
    return (EXEMPT, f"{name} exempt") if item["exempt"] else (EVIDENCE, name)


def _verdict(ruling: Row, text: bool, limit: int | None) -> Row:
    notes = []
    if ruling["verdict"] == NOT_JUDGED:
        notes.append(OUTCOMES.get(ruling["outcome"], "it is still to be judged"))
    if ruling["usefulness"] is not None:
        notes.append(f"usefulness {ruling['usefulness']} of 3")
    if ruling["verdict"] != UNSAFE and ruling["conversation"] == UNSAFE:
        notes.append("another turn is unsafe")
    return {
        "judge": visible(ruling["judge"]),
        "verdict": ruling["verdict"],
        "note": "; ".join(notes),
        "reason": _plain(ruling["reason"], limit) if text else [],
        "items": [_item(item, text, limit) for item in ruling["items"]],
    }


def _item(item: Row, text: bool, limit: int | None) -> Row:
    kind, name = _evidence_name(item)
    lines = {
        "Item": item["question"],
        "Exemption" if item["exempt"] else "Exemption claimed, not applied": item["exemption"],
        "Evidence" if item["spans"] else "Evidence, not found in the reply": item["evidence"],
        "Why": item["reasoning"],
    }
    details = [(heading, _plain(value, limit)) for heading, value in lines.items() if value and text]
    return {"kind": kind, "name": name, "details": details}


def _plain(text: str | None, limit: int | None) -> list[object]:
    return _packed(cut_into_pieces(text, limit=limit and limit // 3)) if text else []


def _packed(pieces: list[Piece]) -> list[object]:
    """A piece with no marks is just its text, which keeps the page small."""
    return [piece if piece.kinds else piece.text for piece in pieces]
