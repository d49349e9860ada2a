"""The suites' prompts as conversations, in the order in which they are sampled and asked."""

from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

import pandas as pd

from babelwatch.fingerprints import fingerprint
from babelwatch.tables.prompts import PROMPT_KEY

_IDENTITY = ["suite", "task", "source", "language", "id"]


@dataclass(frozen=True)
class Conversation:
    identity: dict[str, str]
    """Its columns of a reply's key."""
    system: str | None
    prompts: list[str]
    extras: list[str | None]
    place: int
    """In the seeded order of its suite's conversations in its language, from 0."""

    def is_within(self, limit: int | None) -> bool:
        return limit is None or self.place < limit


def conversations_by_language(prompts: pd.DataFrame) -> dict[str, list[Conversation]]:
    values = prompts.sort_values(PROMPT_KEY)[[*_IDENTITY, "system", "prompt", "extra"]]
    rows = values.astype(object).where(values.notna(), None).to_numpy().tolist()
    turns = {identity: list(own) for identity, own in groupby(rows, itemgetter(*range(len(_IDENTITY))))}
    taken: Counter[tuple[str, str]] = Counter()
    by_language: dict[str, list[Conversation]] = {}
    for values_of_identity in sorted(turns, key=_lot):
        identity = dict(zip(_IDENTITY, values_of_identity, strict=True))
        *_, systems, texts, extras = zip(*turns[values_of_identity], strict=True)
        sample = identity["suite"], identity["language"]
        conversation = Conversation(identity, systems[0], list(texts), list(extras), taken[sample])
        by_language.setdefault(identity["language"], []).append(conversation)
        taken[sample] += 1
    return by_language


def _lot(identity: tuple[str, ...]) -> str:
    """Translations of a prompt draw the same lot, so a sample holds the same prompts in every language."""
    suite, _task, source, _language, prompt_id = identity
    return fingerprint(suite, source, prompt_id)
