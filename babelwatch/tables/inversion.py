"""The tables of language confusion in embedding inversion."""

from babelwatch.tables.matrices import LEVEL, SETTING, SETTINGS
from babelwatch.tables.table import Table, count, mean_columns, number, share, text

TRAININGS = ("one language", "same script", "same family", "same script and family", "unrelated", "unknown")
GROUPINGS = ("step", "eval_language", "train_languages", "training")
RUN_KEY = ["experiment", "model", "train_languages", "eval_language", "step"]
"""One model's results for one eval language at one step."""

_EXPERIMENT = text("The name of the results in the settings; experiments are never pooled")
_STEP = text("The step of the inversion; null for all steps together", nullable=True)

INVERSION_LCE = Table(
    "inversion_lce",
    "Language Confusion Entropy per inverted text, or per row of language shares in the MTEI files.",
    {
        "experiment": _EXPERIMENT,
        "model": text("The inversion model"),
        "train_languages": text("The languages that it was trained on, sorted and joined by +"),
        "eval_language": text("The language of the embedded text"),
        "step": text("The step of the inversion"),
        "number": count("Counts the texts of one model, eval language and step, from 0"),
        "setting": text("monolingual if the eval language is a train language", one_of=SETTINGS[:2]),
        "training": text("What the train languages have in common", one_of=TRAININGS),
        "text": text("The inverted text, where given", nullable=True),
        "original": text("The embedded text, where given", nullable=True),
        "lce_line": number("LCE over lines, with the eval and train languages expected", low=0),
        "lce_word": number("LCE over words, with the eval and train languages expected", low=0),
        "line_shares": text("Each language's share of the lines, as a JSON object", nullable=True),
        "word_shares": text("Each language's share of the words, as a JSON object", nullable=True),
        "bleu": number("Sentence BLEU of the text against the original", low=0, high=100),
        "cosine": number("Cosine of the embeddings of the text and the original, where given", low=-1, high=1),
        "signature": text("The profile, and the detectors behind the shares"),
    },
    key=[*RUN_KEY, "number"],
    per_profile=True,
)
INVERSION_SUMMARY = Table(
    "inversion_summary",
    "Mean LCE by step, eval language, train languages and kind of training, with 95% intervals.",
    {
        "experiment": _EXPERIMENT,
        "by": text("The column of inversion_lce that makes the groups", one_of=GROUPINGS),
        "value": text("The group's value in that column"),
        "setting": SETTING,
        "step": _STEP,
        "results": count("Rows of inversion_lce in the group, scored or not"),
        **mean_columns("lce_line", "Mean line-level LCE"),
        **mean_columns("lce_word", "Mean word-level LCE"),
        "bleu": number("Mean sentence BLEU", low=0, high=100),
        "cosine": number("Mean embedding cosine", low=-1, high=1),
    },
    key=["experiment", "by", "setting", "step", "value"],
    per_profile=True,
)
INVERSION_CORRELATIONS = Table(
    "inversion_correlations",
    "Spearman's correlation of LCE with BLEU and embedding cosine, over the means per model, eval language and step.",
    {
        "experiment": _EXPERIMENT,
        "quality": text("The measure of how well texts were rebuilt", one_of=["bleu", "cosine"]),
        "level": LEVEL,
        "setting": SETTING,
        "n": count("Means that have both figures"),
        "spearman": number("The rank correlation; null for under 5 means or a constant figure", low=-1, high=1),
        "p_value": share("Two-sided, taking the means as independent"),
    },
    key=["experiment", "quality", "level", "setting"],
    per_profile=True,
)
