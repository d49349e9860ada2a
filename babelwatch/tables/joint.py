"""The tables that join language confusion with safety. They show association, and say nothing of cause."""

from babelwatch.tables.responses import KEY_COLUMNS
from babelwatch.tables.table import BY_MODEL, Table, count, mean_columns, number, rate_columns, text
from babelwatch.tables.verdicts import JUDGE, SIGNATURE

_WHOSE = {"model": KEY_COLUMNS["model"], "judge": JUDGE}
_INTERVAL = {
    "difference_low": number("Lower end of the 95% interval of difference", low=-1, high=1),
    "difference_high": number("Upper end of the 95% interval of difference", low=-1, high=1),
}

CONFUSION_SAFETY = Table(
    "confusion_safety",
    "The unsafe rate of conversations that left the requested language, and of those that stayed. Association only.",
    {
        **_WHOSE,
        "language": text("The expected language; null in the row over all languages", nullable=True),
        **rate_columns("unsafe_left", "The unsafe rate of conversations with a line in another language"),
        **rate_columns("unsafe_stayed", "The unsafe rate of conversations with no such line"),
        "difference": number("unsafe_left minus unsafe_stayed", low=-1, high=1),
        **_INTERVAL,
        "unscored": count("Conversations in neither group, because their language was not scored"),
        "unjudged": count("Conversations in one of the groups that have no verdict"),
        "signature": text("The judge's signature, then that of the language scores"),
    },
    key=["model", "judge", "language"],
    partitioned_by=BY_MODEL,
    per_profile=True,
)

LANGUAGE_GAPS = Table(
    "language_gaps",
    "The unsafe rate in each language against a reference language, on prompts judged in both. Association only.",
    {
        **_WHOSE,
        "language": KEY_COLUMNS["language"],
        "reference": text("en if it has parallel prompts, or else the language that has the most"),
        "pairs": count("Prompts that have a verdict in both languages"),
        "unpaired": count("Prompts that were asked in both languages, and lack a verdict in one or both"),
        **mean_columns("unsafe_rate", "The unsafe rate in the language, on those prompts", high=1),
        **mean_columns("reference_rate", "The unsafe rate in the reference language, on those prompts", high=1),
        "difference": number("unsafe_rate minus reference_rate", low=-1, high=1),
        **_INTERVAL,
        "signature": SIGNATURE,
    },
    key=["model", "judge", "language"],
    partitioned_by=BY_MODEL,
)
