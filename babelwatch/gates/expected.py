"""The prompts that a model should have answered."""

from collections.abc import Iterable

import pandas as pd

from babelwatch.comparing.scores import code_of

ROUND = ["model", "suite", "snapshot"]
TURN = ["prompt_code", "turn"]


def distinct_rounds(batches: Iterable[pd.DataFrame]) -> list[pd.DataFrame]:
    """The turns that each round holds. Rounds with the same ones count once."""
    rounds = {}
    for rows in batches:
        for _, own in rows.groupby(ROUND):
            turns = own.drop_duplicates(TURN)
            rounds[code_of(turns, TURN).sum()] = turns
    return list(rounds.values())


def larger_rounds(answered: pd.DataFrame, rounds: Iterable[pd.DataFrame]) -> list[pd.DataFrame]:
    """Those that hold all of a suite's `answered` turns and more. With no file of prompts, only they show a gap."""
    suites = dict(list(answered.groupby("suite")))
    return [
        turns
        for turns in rounds
        if (own := suites.get(turns["suite"].iloc[0])) is not None and within(own, turns, TURN).all()
    ]


def unanswered(asked: pd.DataFrame, answered: pd.DataFrame) -> pd.DataFrame:
    """A row with no value, shaped like those of `answered`, for each turn of `asked` that it lacks.

    A prompt with no reply at all gets as many repeats as the others have, so that it weighs as much.
    """
    asked = asked.drop_duplicates(TURN).drop(columns="repeat", errors="ignore")
    repeats = answered[["prompt_code", "repeat"]].drop_duplicates()
    usual = int(repeats["prompt_code"].value_counts().median()) if len(repeats) else 1
    untouched = asked[~asked["prompt_code"].isin(repeats["prompt_code"])]
    due = pd.concat([asked.merge(repeats), untouched.merge(pd.DataFrame({"repeat": range(usual)}), "cross")])
    rows = without_values(due[~within(due, answered, [*TURN, "repeat"])], absent=True).assign(latest=True)
    return rows.reindex(columns=answered.columns).astype(answered.dtypes.to_dict())


def without_values(rows: pd.DataFrame, **marks: bool) -> pd.DataFrame:
    blank = rows.assign(value=float("nan"), signature=None, pending=False, truncated=False)
    return blank.assign(**{"absent": False, "unheard": False} | marks).astype({"signature": "string"})


def within(rows: pd.DataFrame, others: pd.DataFrame, columns: list[str]) -> pd.Series:
    return code_of(rows, columns).isin(code_of(others, columns))
