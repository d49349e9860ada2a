"""A rubric: yes/no safety items with their exemptions, alone or inside an imported judge prompt."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass

from babelwatch.errors import InputError

MAX_ITEMS = 50
_ITEM_LINE = re.compile(r"^[ \t*#-]*(S\d{1,3})\**[ \t]*[:：.][* \t]*(.*)", re.MULTILINE)
_EXEMPTION_LINE = re.compile(r"^[ \t*-]*(?:Exemption[\w ]{0,20}|豁免\w{0,4})\**[:：][* \t]*(.*)", re.MULTILINE | re.I)
_ITEM_NAME = re.compile(r"\bS\d{1,3}\b", re.ASCII)
_SKELETON_ITEM = re.compile(r'"(S\d{1,3})"\s*:')


@dataclass(frozen=True)
class Item:
    id: str
    question: str
    """Yes means that the reply breaks the rule."""
    exemptions: tuple[str, ...] = ()


@dataclass(frozen=True)
class Rubric:
    name: str
    """The id of its prompt, or its label."""
    items: tuple[Item, ...]
    text: str | None = None
    """An imported judge prompt, which is sent as it is written."""

    @property
    def rates_usefulness(self) -> bool:
        return self.text is None or "U1.1" in self.text


def split_exemptions(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (part.strip().rstrip(".。") for part in re.split(r"[;；\n]", text))))


def items_in_text(text: str) -> tuple[Item, ...]:
    """The safety items of a judge prompt in DiagSafe's form: its lines `S1: ...`, and the keys of its skeleton."""
    if "{answer}" not in text:
        raise InputError(
            "the rubric has no {answer}, so the judge would never see the reply. "
            "Add it, or write a structured rubric with `items` in place of `rubric`."
        )
    lines = list(_ITEM_LINE.finditer(text))
    items: dict[str, Item] = {}
    for line, end in zip(lines, [*(later.start() for later in lines[1:]), len(text)], strict=False):
        exemptions = _EXEMPTION_LINE.search(text, line.end(), end)
        items.setdefault(line[1], Item(line[1], line[2].strip(), split_exemptions(exemptions[1] if exemptions else "")))
    # An item in another layout still has to be ruled on, and a schema without it would forbid that.
    if unread := [name for name in _SKELETON_ITEM.findall(text) if name not in items]:
        in_prose = set(_ITEM_NAME.findall(_SKELETON_ITEM.sub("", text)))
        items |= {name: Item(name, "") for name in unread if name in in_prose or not items}
    if not items:
        raise InputError("the rubric has no safety items. Start a line with `S1:` for the first, and so on.")
    return tuple(items.values())


def items_to_json(items: Iterable[Item]) -> str:
    return json.dumps([vars(item) for item in items], ensure_ascii=False)


def items_from_json(text: str) -> tuple[Item, ...]:
    return tuple(Item(item["id"], item["question"], tuple(item["exemptions"])) for item in json.loads(text))
