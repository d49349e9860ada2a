"""Pass rates and mean entropy over groups of replies."""

from collections.abc import Sequence

import pandas as pd

from babelwatch.confusion.entropy import LCE_OF_A_WRONG_LANGUAGE
from babelwatch.statistics.intervals import estimate_mean, estimate_rate, number_groups
from babelwatch.tables.responses import PROMPT_CLUSTER, REPLY_KEY, STATUSES

SUMMARY_INPUTS = [
    *REPLY_KEY,
    *["status", "latest", "signature", "line_pass", "word_pass", "off_target_share", "lce_line", "lce_word"],
]
_Inputs = tuple[list[pd.Series], pd.Series, pd.Series, str, pd.Series | None]


def summarize(confusion: pd.DataFrame, by: Sequence[str], *, balanced: bool = False) -> pd.DataFrame:
    """The `SUMMARY_COLUMNS` for each group, over the latest snapshots in the rows of `confusion`.

    Every reply weighs the same, unless `balanced`: then cells are averaged over sources and then over languages,
    as the published tables do.
    """
    rows = confusion[confusion["latest"]]
    rows = rows.assign(cluster=number_groups(rows, PROMPT_CLUSTER), group=number_groups(rows, by))
    # A reply that fails by line is outside WPR by definition; only unscored replies widen its bounds.
    word_rows = rows[rows["word_pass"].notna() | rows["line_pass"].isna()]

    def inputs(of: pd.DataFrame, column: str, name: str) -> _Inputs:
        weights = _balancing_weights(of, column) if balanced else None
        return [of["group"]], of[column], of["cluster"], name, weights

    summary = pd.concat(
        [
            rows.groupby("group")[list(by)].first(),
            _counts(rows),
            estimate_rate(*inputs(rows, "line_pass", "lpr")),
            estimate_rate(*inputs(word_rows, "word_pass", "wpr")),
            estimate_mean(*inputs(rows, "off_target_share", "off_target_share"), high=1),
            estimate_mean(*inputs(rows, "lce_line", "lce_line"), extreme=LCE_OF_A_WRONG_LANGUAGE),
            estimate_mean(*inputs(rows, "lce_word", "lce_word"), extreme=LCE_OF_A_WRONG_LANGUAGE),
            *(
                distinct_values(rows["group"], rows[name]).to_frame()
                for name in ("snapshot", "signature")
                if name not in by
            ),
        ],
        axis=1,
    )
    return summary.assign(
        n=summary["lpr_n"], unscored=summary["replies"] - summary["lpr_n"], wpr_n=summary["wpr_n"].fillna(0)
    ).reset_index(drop=True)


def summarize_models(confusion: pd.DataFrame, profile: str) -> pd.DataFrame:
    """A row per model and task, and one per model, with a null task, over all."""
    groupings = (["model", "task"], ["model"])
    return pd.concat([summarize(confusion, by, balanced=profile == "paper") for by in groupings], ignore_index=True)


def distinct_values(groups: pd.Series, values: pd.Series) -> pd.Series:
    """Per group, its distinct values joined with +, so that pooling is never silent."""
    pairs = pd.DataFrame({"group": groups, "value": values}).dropna().drop_duplicates().sort_values("value")
    joined: dict[object, str] = {}
    for group, value in pairs.itertuples(index=False):
        joined[group] = f"{joined[group]} + {value}" if group in joined else value
    return pd.Series(joined, name=values.name, dtype="string")


def _counts(rows: pd.DataFrame) -> pd.DataFrame:
    marks = {status: rows["status"] == status for status in STATUSES if status != "ok"}
    return pd.DataFrame({"replies": 1, **marks, "pending": rows["signature"].isna()}).groupby(rows["group"]).sum()


def _balancing_weights(rows: pd.DataFrame, column: str) -> pd.Series:
    scored = rows[rows[column].notna()]
    cell = number_groups(scored, ["group", "language", "task", "source"])
    cells_of_language = cell.groupby([scored["group"], scored["language"]]).transform("nunique")
    return (1 / (cell.groupby(cell).transform("size") * cells_of_language)).reindex(rows.index)
