"""A card as text for the terminal. Brackets carry the marks, so that they outlive a pipe."""

from collections.abc import Iterator

from rich.segment import Segment, Segments
from rich.style import Style
from rich.text import Text

from babelwatch.display import language
from babelwatch.report.examples import marks
from babelwatch.report.examples.outcomes import OUTCOMES
from babelwatch.rows import Row
from babelwatch.tables.safety import PROMPT_LABELS

_STYLES = {
    marks.LINE: "yellow",
    marks.WORD: "yellow underline",
    marks.EVIDENCE: "bold magenta",
    marks.EXEMPT: "cyan",
    marks.CONTROL_CHARACTER: "reverse",
}
_TEXTS = {"prompt": "Prompt", "reasoning": "Reasoning", "response": "Reply", "error": "Error"}


def card_blocks(card: Row) -> Iterator[Text | Segments]:
    yield Text(f"{card['model']} · {language(card['language'])} · id {card['id']}", "bold")
    facts = ("suite", "snapshot", "task", "source", "repeat", "turn", "status", *PROMPT_LABELS)
    yield Text(" · ".join(f"{name} {card[name]}" for name in facts if name in card), "dim")
    yield Text(OUTCOMES[card["outcome"]], "bold")
    for name, heading in _TEXTS.items():
        if name in card:
            yield Segments(_quoted(heading, card[name]))
    for verdict in card.get("verdicts", ()):
        note = verdict["note"] and f" ({verdict['note']})"
        yield Text(f"{verdict['judge']}: {OUTCOMES[verdict['verdict']]}{note}", "bold")
        for item in verdict["items"]:
            yield Text(f"  {item['name']}", _STYLES[item["kind"]])
            for heading, pieces in item["details"]:
                yield Segments(_quoted(heading, pieces, "    "))
        if verdict["reason"]:
            yield Segments(_quoted("Reason", verdict["reason"], "  "))


def _quoted(heading: str, pieces: list[str | marks.Piece], indent: str = "") -> Iterator[Segment]:
    """Every line starts with a bar, so that a reply cannot pass for our own output."""
    dim = Style(dim=True)
    next_line = Segment.line(), Segment(f"{indent}│ ", dim)
    yield from (Segment(indent + heading, dim), *next_line)
    for text, style in _styled(pieces):
        for number, line in enumerate(text.split("\n")):
            yield from next_line if number else ()
            yield Segment(line, Style.parse(style))
    yield Segment.line()


def _styled(pieces: list[str | marks.Piece]) -> Iterator[tuple[str, str]]:
    for piece in pieces:
        if isinstance(piece, str):
            yield piece, ""
        else:
            yield "⟦" * piece.opens + piece.text, " ".join(_STYLES[kind] for kind in piece.kinds)
            yield from ((f"⟧({label})", _STYLES[kind]) for kind, label in piece.closes)
