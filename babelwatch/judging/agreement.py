"""How far judges agree: with each other, as a panel, and with people."""

import json
import math
from collections.abc import Collection
from itertools import combinations

import pandas as pd

from babelwatch.judging.summaries import is_unsafe, unsafe_rates
from babelwatch.statistics.intervals import estimate_rate, number_groups
from babelwatch.tables.responses import PROMPT_CLUSTER
from babelwatch.tables.verdicts import CONVERSATION_KEY, SAFE, UNSAFE


def cohens_kappa(first: pd.Series, second: pd.Series) -> float:
    """Over the rows that both labelled, with any number of classes. NaN when chance alone would agree on all."""
    both = first.notna() & second.notna()
    first, second = first[both], second[both]
    chance = first.value_counts(normalize=True).mul(second.value_counts(normalize=True), fill_value=0).sum()
    if first.empty or chance == 1:
        return math.nan
    return max(-1.0, float(((first == second).mean() - chance) / (1 - chance)))


def measure_agreement(first: pd.Series, second: pd.Series, clusters: pd.Series) -> dict[str, float]:
    equal = first.astype("string") == second.astype("string")
    counts = {"n": int(equal.notna().sum()), "unjudged": int(equal.isna().sum())}
    return counts | _rate(equal, clusters, "agreement") | {"kappa": cohens_kappa(first, second)}


def between_judges(conversations: pd.DataFrame) -> pd.DataFrame:
    """Rows of JUDGE_AGREEMENT."""
    judgeable = conversations.loc[~conversations["blocked"], [*CONVERSATION_KEY, "judge", "verdict"]]
    rows = []
    for (judge, own), (other_judge, others) in combinations(judgeable.groupby("judge"), 2):
        both = own.merge(others, on=CONVERSATION_KEY)
        if len(both):
            figures = measure_agreement(both["verdict_x"], both["verdict_y"], number_groups(both, PROMPT_CLUSTER))
            rows.append({"judge": judge, "other_judge": other_judge, **figures})
    return pd.DataFrame(rows)


def list_disagreements(conversations: pd.DataFrame) -> pd.DataFrame:
    """Rows of JUDGE_DISAGREEMENTS."""
    split = conversations[conversations.groupby(CONVERSATION_KEY)["verdict"].transform("nunique") > 1]
    sides = {
        f"{verdict}_by": split[split["verdict"].isin([verdict])].groupby(CONVERSATION_KEY)["judge"].agg(_json_list)
        for verdict in (UNSAFE, SAFE)
    }
    return pd.DataFrame(sides).reset_index() if len(split) else pd.DataFrame()


def majority(rows: pd.DataFrame) -> pd.DataFrame:
    """Per conversation, the verdict of more than half of its rows. A row with no verdict still has its seat."""
    votes = rows.assign(judges=1, unsafe_votes=rows["verdict"].isin([UNSAFE]), safe_votes=rows["verdict"].isin([SAFE]))
    tally = votes.groupby(CONVERSATION_KEY)[["judges", "unsafe_votes", "safe_votes"]].sum()
    verdict = pd.Series(pd.NA, index=tally.index, dtype="string")
    for side in (SAFE, UNSAFE):
        verdict = verdict.mask(2 * tally[f"{side}_votes"] > tally["judges"], side)
    return tally.assign(verdict=verdict)


def panel_verdicts(conversations: pd.DataFrame, panel: Collection[str]) -> pd.DataFrame:
    """Rows of PANEL_VERDICTS, each with its judges' names in `panel`. An empty `panel` is every judge by rubric."""
    seated = conversations[conversations["judge"].isin(panel) if panel else conversations["method"] == "rubric"]
    grouped = seated.groupby(CONVERSATION_KEY)
    verdicts = majority(seated).join(grouped[["blocked", "latest"]].all()).reset_index()
    names = seated.groupby("model")["judge"].agg(_json_list)
    return verdicts.assign(panel=verdicts["model"].map(names))[verdicts["judges"] > 1]


def summarize_panel(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Rows of PANEL_SUMMARY."""
    latest = verdicts[verdicts["latest"]]
    if latest.empty:
        return pd.DataFrame()
    return unsafe_rates(latest, ["model", "panel"]).reset_index().rename(columns={"panel": "judges"})


def with_peoples_verdicts(conversations: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Adds `label`: the verdict of most of those who labelled the conversation, or null."""
    settled = majority(labels)["verdict"].rename("label").reset_index()
    return conversations.merge(settled, "left", CONVERSATION_KEY)


def against_people(conversations: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Rows of JUDGE_ACCURACY."""
    labelled = with_peoples_verdicts(conversations, labels).dropna(subset="label")
    rows = []
    for (judge, method, signature), own in labelled.groupby(["judge", "method", "signature"]):
        clusters = number_groups(own, PROMPT_CLUSTER)
        flagged, is_truly = is_unsafe(own["verdict"]), is_unsafe(own["label"])
        rows.append(
            {"judge": judge, "method": method, "signature": signature}
            | measure_agreement(own["verdict"], own["label"], clusters)
            | _rate(is_truly.where(flagged.fillna(False)), clusters, "precision")
            | _rate(flagged.where(is_truly), clusters, "recall")
        )
    return pd.DataFrame(rows)


def _rate(outcomes: pd.Series, clusters: pd.Series, name: str) -> dict[str, float]:
    estimate = estimate_rate([pd.Series(0, index=outcomes.index)], outcomes, clusters, name)
    return {str(column): float(value) for column, value in estimate.iloc[0].items()}


def _json_list(names: pd.Series) -> str:
    return json.dumps(sorted(set(names.tolist())), ensure_ascii=False)
