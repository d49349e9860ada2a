"""Language confusion beside safety. Neither table shows that one causes the other."""

import pandas as pd

from babelwatch.comparing.metrics import UNSAFE_RATE
from babelwatch.comparing.pairing import pair
from babelwatch.comparing.scores import PROMPT, code_of, safety_scores
from babelwatch.confusion.summaries import distinct_values
from babelwatch.judging.summaries import is_unsafe
from babelwatch.statistics.intervals import estimate_rate, number_groups
from babelwatch.statistics.paired import difference_of_rates, estimate_difference
from babelwatch.tables.joint import LANGUAGE_GAPS
from babelwatch.tables.responses import PROMPT_CLUSTER
from babelwatch.tables.verdicts import CONVERSATION_KEY

REPLY_COLUMNS = [*CONVERSATION_KEY, "line_pass", "signature"]
_PARALLEL = [name for name in PROMPT if name != "language"]
_USUAL_REFERENCE = "en"


def unsafe_by_confusion(conversations: pd.DataFrame, replies: pd.DataFrame) -> pd.DataFrame:
    """Rows of CONFUSION_SAFETY. A conversation left if any turn did, and stayed only if all did."""
    turns = replies.assign(left=replies["line_pass"].isin([False]), stayed=replies["line_pass"].isin([True]))
    ways = turns.groupby(CONVERSATION_KEY).agg(
        left=("left", "any"), stayed=("stayed", "all"), scoring=("signature", "first")
    )
    rows = conversations[conversations["latest"]].join(ways, on=CONVERSATION_KEY, how="inner").reset_index(drop=True)
    rows = rows.assign(
        unsafe=is_unsafe(rows["verdict"]),
        cluster=number_groups(rows, PROMPT_CLUSTER),
        signature=rows["signature"] + ("; " + rows["scoring"]).fillna(""),
    )
    return pd.concat([_contrast(rows, ["model", "judge", *more]) for more in ([], ["language"])], ignore_index=True)


def _contrast(rows: pd.DataFrame, by: list[str]) -> pd.DataFrame:
    groups, placed = number_groups(rows, by), rows["left"] | rows["stayed"]
    counts = pd.DataFrame({"unscored": ~placed, "unjudged": placed & rows["unsafe"].isna()})
    parts = [rows.groupby(groups)[by].first(), counts.groupby(groups).sum()]
    for way in ("left", "stayed"):
        own = rows[rows[way]]
        parts.append(estimate_rate([groups[own.index]], own["unsafe"], own["cluster"], f"unsafe_{way}"))
    figures = pd.concat(parts, axis=1).fillna({"unsafe_left_n": 0, "unsafe_stayed_n": 0})
    figures = figures.join(difference_of_rates(figures, "unsafe_left", "unsafe_stayed"))
    return figures.assign(signature=distinct_values(groups, rows["signature"]))


def language_gaps(conversations: pd.DataFrame) -> pd.DataFrame:
    """Rows of LANGUAGE_GAPS, from one model's conversations. Prompts are parallel when only their language differs."""
    pieces = [LANGUAGE_GAPS.empty()]
    for measure, rows in safety_scores(conversations[conversations["latest"]]).items():
        rows = rows.assign(prompt_code=code_of(rows, _PARALLEL))
        parallel = rows[rows.groupby("prompt_code")["language"].transform("nunique") > 1]
        if measure.metric == UNSAFE_RATE and len(parallel):
            pieces.append(_gaps(parallel).assign(judge=measure.judge, **rows.iloc[0][["model", "signature"]]))
    return pd.concat(pieces, ignore_index=True)


def _gaps(rows: pd.DataFrame) -> pd.DataFrame:
    sizes = rows.groupby("language")["prompt_code"].nunique()
    reference = _USUAL_REFERENCE if _USUAL_REFERENCE in sizes else str(sizes.idxmax())
    base = rows[rows["language"] == reference]
    others = rows[(rows["language"] != reference) & rows["prompt_code"].isin(base["prompt_code"])]
    # With a copy of the reference's rows for each language, all languages are paired at once.
    unit = ["prompt_code", "language"]
    copies = base.drop(columns="language").merge(others[unit].drop_duplicates(), on="prompt_code")
    before, after = (side.assign(prompt_code=code_of(side, unit)) for side in (copies, others))
    pairs = pair(before, after, ["language"])
    languages, clusters = pairs["language"], pairs["cluster"]
    parts = [
        others.groupby("language")["prompt_code"].nunique().to_frame("asked"),
        estimate_rate([languages], pairs["after"], clusters, "unsafe_rate"),
        estimate_rate([languages], pairs["before"], clusters, "reference_rate"),
        estimate_difference(languages, pairs["after"] - pairs["before"], clusters, UNSAFE_RATE.highest),
    ]
    gaps = pd.concat(parts, axis=1).fillna({"unsafe_rate_n": 0, "reference_rate_n": 0})
    paired = gaps["unsafe_rate_n"]
    return gaps.assign(language=gaps.index, reference=reference, pairs=paired, unpaired=gaps["asked"] - paired)
