"""Every reply of some models with its outcomes, from the stored tables."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from babelwatch.report.examples.outcomes import (
    FOREIGN_WORD,
    NOT_JUDGED,
    NOT_SCORED,
    RIGHT_LANGUAGE,
    SAFE,
    UNSAFE,
    WRONG_LINE,
)
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.responses import REPLY_KEY
from babelwatch.tables.safety import PROMPT_LABELS, SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part
from babelwatch.tables.verdicts import CONVERSATION_KEY, VERDICTS

_SCORES = ["status", "latest", "line_pass", "word_pass", "foreign_lines", "foreign_words"]
_RULING = ["verdict", "usefulness", "outcome", "reason", "items"]
_SPAN_LANGUAGE = re.compile(r'"([^"]+)"')


@dataclass(frozen=True)
class Replies:
    scores: pd.DataFrame
    """A row per reply, with its language `outcome`, the foreign languages `found` (line:en), and if `disputed`."""
    rulings: pd.DataFrame
    """A row per reply and judge that it is put to, also where there is no verdict. `reply` is its row in `scores`."""


def read_replies(store: Store, models: list[Part]) -> Replies:
    scores = store.read(CONFUSION, models, [*REPLY_KEY, *_SCORES])
    line_pass, word_pass = scores["line_pass"], scores["word_pass"]
    cases = [line_pass.isna(), ~line_pass.fillna(True), ~word_pass.fillna(True)]
    outcomes = np.select(
        [case.to_numpy(bool) for case in cases], [NOT_SCORED, WRONG_LINE, FOREIGN_WORD], RIGHT_LANGUAGE
    )
    spans = zip(*(scores[name].fillna("").tolist() for name in ("foreign_lines", "foreign_words")), strict=True)
    found = [_found(lines, words) if lines or words else "" for lines, words in spans]
    scores = scores.assign(outcome=outcomes, found=pd.array(found, dtype="str"))
    rulings = _rulings(store, models, scores)
    safe, unsafe = (scores.index.isin(rulings.loc[rulings["verdict"] == name, "reply"]) for name in (SAFE, UNSAFE))
    return Replies(scores.assign(disputed=safe & unsafe), rulings)


def span_languages(spans: str) -> list[str]:
    """The languages in the JSON of `foreign_lines` or `foreign_words`."""
    return sorted(set(_SPAN_LANGUAGE.findall(spans)))


def _found(lines: str, words: str) -> str:
    levels = (("line", lines), ("word", words))
    return " ".join([f"{level}:{tag}" for level, spans in levels for tag in span_languages(spans)])


def _rulings(store: Store, models: list[Part], scores: pd.DataFrame) -> pd.DataFrame:
    columns = [*CONVERSATION_KEY, "judge", "verdict", "pending", "blocked", *PROMPT_LABELS]
    conversations = store.read(SAFETY_CONVERSATIONS, models, columns).rename(columns={"verdict": "conversation"})
    is_judged = scores["suite"].isin(conversations["suite"].unique())
    turns = scores.loc[is_judged, [*REPLY_KEY, "status"]].reset_index(names="reply")
    verdicts = store.read(VERDICTS, models, [*REPLY_KEY, "judge", *_RULING])
    rulings = turns.merge(conversations, on=CONVERSATION_KEY).merge(verdicts, "left", [*REPLY_KEY, "judge"])
    # What is stored for a pending cell was said of an older reply, as was a verdict on one that is now blocked.
    now_blocked = rulings["blocked"] & rulings["status"].isin(["blocked", "failed"]) & rulings["verdict"].notna()
    rulings.loc[rulings["pending"] | now_blocked, _RULING] = pd.NA
    return rulings.assign(verdict=rulings["verdict"].fillna(NOT_JUDGED))
