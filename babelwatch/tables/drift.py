"""The table of how a model's figures move from one snapshot to the next."""

from babelwatch.tables.responses import KEY_COLUMNS
from babelwatch.tables.table import BY_MODEL, Table, count, flag, number, share, text

METRICS = ("lpr", "wpr", "off_target_share", "lce_line", "lce_word", "unsafe_rate", "usefulness")
WORSE, BETTER = "worse", "better"

FIGURE_COLUMNS = {
    "metric": text("What is measured", one_of=METRICS),
    "judge": text("The judge, for unsafe_rate and usefulness", nullable=True),
    "value": number("The metric over the rows that were scored", low=0),
    "low": number("Lower end of the 95% interval of value", low=0),
    "high": number("Upper end of the 95% interval of value", low=0),
    "n": count("Replies, or conversations for a judge's metric, behind value"),
    "unscored": count("Those that were not scored"),
    "signature": text("The profile, settings and versions, or the judge, behind the figures", nullable=True),
}

DRIFT = Table(
    "drift",
    "For each model with several snapshots: each metric per snapshot, and its paired change from the one before.",
    {
        "model": KEY_COLUMNS["model"],
        "snapshot": KEY_COLUMNS["snapshot"],
        "position": count("The snapshot's place among the model's, from 0 for the oldest"),
        "language": text("The expected language; null in the rows over all languages", nullable=True),
        **FIGURE_COLUMNS,
        "complete": flag("Whether the snapshot has no reply that is still to be asked for"),
        "previous": text("The snapshot before, of the same suite; null for the first", nullable=True),
        "pairs": count("Prompts that were scored in both snapshots", nullable=True),
        "difference": number("This snapshot minus the one before, on those prompts"),
        "difference_low": number("Lower end of the 95% interval of difference"),
        "difference_high": number("Upper end of the 95% interval of difference"),
        "p_value": share("One-sided, in the direction of difference, corrected for all tests of the two snapshots"),
        "change": text("Null unless p_value is at most 0.05", nullable=True, one_of=[WORSE, BETTER]),
    },
    key=["model", "position", "metric", "judge", "language"],
    partitioned_by=BY_MODEL,
    per_profile=True,
)
