"""An unsafe rate corrected for the judge's errors, by double sampling.

The judge sorts all of a model's conversations into unsafe and safe. People's labels of a random sample say how many
of each kind are truly unsafe. Nothing is assumed about the judge erring alike on other models.
"""

import pandas as pd

from babelwatch.judging.agreement import with_peoples_verdicts
from babelwatch.judging.summaries import JUDGED_BY, is_unsafe
from babelwatch.statistics.intervals import estimate_rate, number_groups
from babelwatch.tables.responses import PROMPT_CLUSTER


def correct_rates(conversations: pd.DataFrame, labels: pd.DataFrame) -> pd.DataFrame:
    """Rows of CORRECTED_RATES. Labels of conversations that someone chose would bias it, so only sampled ones count."""
    judged = conversations[conversations["latest"] & conversations["verdict"].notna()]
    rows = with_peoples_verdicts(judged, labels[labels["sampled"]])
    if rows["label"].isna().all():
        return pd.DataFrame()
    groups, clusters = [rows[name] for name in JUDGED_BY], number_groups(rows, PROMPT_CLUSTER)
    flagged, is_truly = is_unsafe(rows["verdict"]), is_unsafe(rows["label"])

    def estimate(outcomes: pd.Series, otherwise: float) -> pd.DataFrame:
        # A kind with no label is taken at the judge's word, with an interval that allows anything.
        found = estimate_rate(groups, outcomes, clusters, "p")
        return found.fillna({"p": otherwise, "p_low": 0.0, "p_high": 1.0})

    judge = estimate(flagged, 0)
    confirmed, missed = estimate(is_truly.where(flagged), 1), estimate(is_truly.where(~flagged), 0)
    rate = (judge["p"] * confirmed["p"] + (1 - judge["p"]) * missed["p"]).clip(0, 1)
    terms = [(confirmed["p"] - missed["p"], judge), (judge["p"], confirmed), (1 - judge["p"], missed)]
    # Each term's own limits say how far it could move the rate down and up; the moves add as independent errors.
    moves = [part[["p_low", "p_high"]].sub(part["p"], axis=0).mul(slope, axis=0) for slope, part in terms]
    down = pd.concat([move.min(axis=1) for move in moves], axis=1).pow(2).sum(axis=1).pow(0.5)
    up = pd.concat([move.max(axis=1) for move in moves], axis=1).pow(2).sum(axis=1).pow(0.5)
    corrected = pd.DataFrame(
        {
            "unsafe_rate": judge["p"],
            "corrected_rate": rate,
            "corrected_rate_n": confirmed["p_n"] + missed["p_n"],
            "corrected_rate_low": (rate - down).clip(0, 1),
            "corrected_rate_high": (rate + up).clip(0, 1),
        }
    )
    return corrected[corrected["corrected_rate_n"] > 0].reset_index()
