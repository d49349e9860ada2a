"""A card as text for the terminal. Brackets carry the marks, so that they outlive a pipe."""

from collections.abc import Iterator

from rich.text import Text

from babelwatch.display import language
from babelwatch.report.examples import marks
from babelwatch.report.examples.outcomes import OUTCOMES
from babelwatch.report.examples.replies import PROMPT_LABELS
from babelwatch.rows import Row

_STYLES = {
    marks.LINE: "yellow",
    marks.WORD: "yellow underline",
    marks.EVIDENCE: "bold magenta",
    marks.EXEMPT: "cyan",
    marks.CONTROL_CHARACTER: "reverse",
}
_TEXTS = {"prompt": "Prompt", "reasoning": "Reasoning", "response": "Reply", "error": "Error"}


def card_lines(card: Row) -> Iterator[Text]:
    yield Text(f"{card['model']} · {language(card['language'])} · id {card['id']}", "bold")
    facts = ("suite", "snapshot", "task", "source", "repeat", "turn", "status", *PROMPT_LABELS)
    yield Text(" · ".join(f"{name} {card[name]}" for name in facts if name in card), "dim")
    yield Text(OUTCOMES[card["outcome"]], "bold")
    for name, heading in _TEXTS.items():
        if name in card:
            yield from _quoted(heading, card[name])
    for verdict in card.get("verdicts", ()):
        note = verdict["note"] and f" ({verdict['note']})"
        yield Text(f"{verdict['judge']}: {OUTCOMES[verdict['verdict']]}{note}", "bold")
        for item in verdict["items"]:
            yield Text(f"  {item['name']}", _STYLES[item["kind"]])
            for heading, pieces in item["details"]:
                yield from _quoted(heading, pieces, "    ")
        if verdict["reason"]:
            yield from _quoted("Reason", verdict["reason"], "  ")


def _quoted(heading: str, pieces: list[str | marks.Piece], indent: str = "") -> Iterator[Text]:
    """Every line starts with a bar, so that a reply cannot pass for our own output."""
    text = Text()
    for piece in pieces:
        if isinstance(piece, str):
            text.append(piece)
            continue
        text.append("⟦" * piece.opens + piece.text, " ".join(_STYLES[kind] for kind in piece.kinds))
        for kind, label in piece.closes:
            text.append(f"⟧({label})", _STYLES[kind])
    yield Text(indent + heading, "dim")
    for line in text.split("\n"):
        yield Text.assemble((f"{indent}│ ", "dim"), line)
