"""The tables of which language is found where which was expected."""

from babelwatch.tables.table import BY_MODEL, Table, count, number, text

LEVELS = ("line", "word")
SETTINGS = ("monolingual", "crosslingual", "all")
REPLIES = "replies"
"""The origin of the matrices of chat replies. Every other origin is an inversion experiment."""

LEVEL = text("Whether lines or words are counted", one_of=LEVELS)
SETTING = text("The task; all also covers tasks with other names", one_of=SETTINGS)
MATRIX_CELL = ["level", "setting", "expected", "found"]

_CELL_COLUMNS = {
    "level": LEVEL,
    "setting": SETTING,
    "expected": text("The language asked for"),
    "found": text("The language found. A pair that never occurs has no row"),
    "value": number("default: the mean share over replies. paper: the mean LCE term over occurrences", low=0),
    "replies": count("Scored replies, or inversion results, in the expected language"),
    "occurrences": count("Those of them in which the found language occurs"),
}

MODEL_MATRICES = Table(
    "model_matrices",
    "Each model's own confusion matrices, from which confusion_matrices is put together.",
    {"model": text("The model"), **_CELL_COLUMNS},
    key=["model", *MATRIX_CELL],
    partitioned_by=BY_MODEL,
    per_profile=True,
)
CONFUSION_MATRICES = Table(
    "confusion_matrices",
    "Expected by found language, per model and overall, for each level and setting.",
    {
        "origin": text(f"`{REPLIES}`, or the name of an inversion experiment; origins are never pooled"),
        "model": text("The model; null for all models together", nullable=True),
        **_CELL_COLUMNS,
    },
    key=["origin", "model", *MATRIX_CELL],
    per_profile=True,
)
