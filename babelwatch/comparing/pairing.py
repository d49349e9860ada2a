"""Setting two sides' values for the same prompts beside each other."""

from collections.abc import Sequence

import pandas as pd

_UNIT = ["prompt_code", "turn"]


def pair(before: pd.DataFrame, after: pd.DataFrame, keep: Sequence[str] = ()) -> pd.DataFrame:
    """A row for each turn of a prompt that both sides scored under one signature, with repeats averaged.

    `tested` is the difference on as many repeats as both have. One reply against the mean of five is lopsided even
    between equal models, and a test would take that for a change.
    """
    needed = [*_UNIT, "repeat", "signature", "value"]
    before = before.loc[before["value"].notna(), needed]
    after = after.loc[after["value"].notna(), [*needed, *keep, "cluster"]]
    means = [rows.groupby(_UNIT)["value"].mean() for rows in (before, after)]
    left, right = (rows.assign(place=rows.groupby(_UNIT)["repeat"].rank(method="first")) for rows in (before, after))
    matched = right.merge(left.drop(columns="repeat"), on=[*_UNIT, "place"], suffixes=("", "_before"))
    # A row that stands in for a lacking one has no signature.
    signatures = matched[["signature", "signature_before"]]
    matched = matched[signatures.isna().any(axis=1) | (matched["signature"] == matched["signature_before"])]
    tested = (matched["value"] - matched["value_before"]).groupby([matched[name] for name in _UNIT]).mean()
    pairs = matched[matched["place"] == 1].set_index(_UNIT)[[*keep, "cluster", "signature"]]
    values = {"before": means[0], "after": means[1], "tested": tested}
    return pairs.assign(**{name: column.reindex(pairs.index) for name, column in values.items()}).reset_index()


def standing(before: pd.DataFrame, after: pd.DataFrame, pairs: pd.DataFrame, keep: Sequence[str]) -> pd.DataFrame:
    """A row for each prompt of either side, which says in one true column whether it is paired, or why not."""
    prompts = pd.concat([rows[["prompt_code", *keep]] for rows in (after, before)])
    prompts = prompts.drop_duplicates("prompt_code", ignore_index=True)

    def within(rows: pd.DataFrame) -> pd.Series:
        return prompts["prompt_code"].isin(rows["prompt_code"])

    in_a, in_b, paired = within(before), within(after), within(pairs)
    scored_a, scored_b = (within(rows.loc[rows["value"].notna(), ["prompt_code"]]) for rows in (before, after))
    return prompts.assign(
        pairs=paired,
        only_a=in_a & ~in_b,
        only_b=in_b & ~in_a,
        scored_only_a=in_b & scored_a & ~scored_b,
        scored_only_b=in_a & scored_b & ~scored_a,
        scored_neither=in_a & in_b & ~scored_a & ~scored_b,
        unlike=scored_a & scored_b & ~paired,
    )
