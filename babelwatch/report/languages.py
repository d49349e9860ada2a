"""The figures behind the model × language heat maps."""

import pandas as pd

from babelwatch.confusion.summaries import SUMMARY_INPUTS, summarize
from babelwatch.report.examples.replies import span_languages

LANGUAGE_INPUTS = [*SUMMARY_INPUTS, "foreign_lines"]


def summarize_languages(confusion: pd.DataFrame, profile: str) -> pd.DataFrame:
    """Rows of CONFUSION_LANGUAGES. Replies are weighed as in `confusion_models`."""
    failing = confusion[confusion["latest"] & ~confusion["line_pass"].fillna(True)].dropna(subset="foreign_lines")
    foreign = failing[["model", "task", "language"]].assign(
        commonest_foreign=pd.Series(map(span_languages, failing["foreign_lines"].tolist()), failing.index, object)
    )
    foreign = foreign.explode("commonest_foreign")
    summaries = []
    for by in (["model", "task", "language"], ["model", "language"]):
        counts = foreign.groupby([*by, "commonest_foreign"]).size().sort_values(ascending=False, kind="stable")
        commonest = counts.index.to_frame(index=False).drop_duplicates(by)
        summaries.append(summarize(confusion, by, balanced=profile == "paper").merge(commonest, "left", by))
    return pd.concat(summaries, ignore_index=True)
