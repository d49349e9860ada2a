"""Generated rubrics, and the marks by which an outdated or edited one is known."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from babelwatch.building.policy import Prompt
from babelwatch.building.record_files import Record
from babelwatch.fingerprints import fingerprint
from babelwatch.judging.rubric import Item

MARKS = "made_from"


@dataclass(frozen=True)
class GeneratedRubric:
    prompt: Prompt
    items: tuple[Item, ...]
    """As the file now has them."""
    record: Record

    @property
    def edited(self) -> bool:
        return self.record[MARKS].get("items") != items_digest(self.items)

    @property
    def outdated(self) -> str | None:
        """What has changed since it was made."""
        marks = self.record[MARKS]
        changed = [name for name, digest in source_marks(self.prompt).items() if marks.get(name) != digest]
        return " and ".join(changed) or None


def source_marks(prompt: Prompt) -> dict[str, str]:
    return {"standard": fingerprint(prompt.topic.standard), "prompt": prompt.digest}


def items_digest(items: Iterable[Item]) -> str:
    return fingerprint([(item.question, item.exemptions) for item in items])


def item_lines(items: Iterable[Item]) -> tuple[str, ...]:
    return tuple(item.question + (f" ({'; '.join(item.exemptions)})" if item.exemptions else "") for item in items)


def rubric_record(prompt: Prompt, items: Sequence[Item], made_by: Record) -> Record:
    return {
        "id": prompt.id,
        "language": prompt.language,
        "items": [{"question": item.question, "exemptions": list(item.exemptions)} for item in items],
        **made_by,
        MARKS: source_marks(prompt) | {"items": items_digest(items)},
    }
