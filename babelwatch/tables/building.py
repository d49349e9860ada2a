"""How far a suite that is built from a policy has got, and how sound it is."""

from babelwatch.tables.table import BY_MODEL, Table, count, number, rate_columns, share, text

OUTCOMES = {
    "stored": "it passed every check",
    "refused": "the generator or its provider refused",
    "failed": "the generator's answer was empty, cut off or an error",
    "invalid": "it lacks the structure asked for",
    "wrong_language": "it is not in its language",
    "duplicate": "it nearly repeats one that is or was in the suite",
    "off_label": "the judge found that it does not fit its label and form",
    "unchecked": "the judge gave no valid ruling",
}
CHECKS = {
    "structure": "Each prompt has a label of the taxonomy, and its original exists",
    "duplicates": "No prompt nearly repeats another",
    "language": "Prompts and generated rubrics are in their language",
    "label": "The judge has found that each prompt fits its label",
    "rubrics": "Each labelled prompt has a rubric, made from today's standard and prompt",
}

_KIND = text("prompt or rubric", one_of=["prompt", "rubric"])
_PROMPT = {"id": text("The prompt's id"), "language": text("The prompt's language")}
_CHECK = text("; ".join(f"{name}: {meaning}" for name, meaning in CHECKS.items()), one_of=CHECKS)
_CELL = {
    **{f"category_l{level}": text(f"Level {level} of the label") for level in (1, 2, 3)},
    "language": _PROMPT["language"],
    "turns": count("The number of turns"),
    "form": text("direct, template, task or benign"),
}

BUILD_COVERAGE = Table(
    "build_coverage",
    "One row per cell of the planned grid, empty or not.",
    {
        **_CELL,
        "planned": count("Prompts that the cell should have"),
        "prompts": count("Those that it has, without any whose original is gone"),
        "missing": count("Those that the next build will ask for"),
        "with_rubric": count("Its prompts that have a rubric"),
        "rejected_drafts": count("Drafts of its prompts that were not stored, over all builds"),
    },
    key=list(_CELL),
)

BUILD_DRAFTS = Table(
    "build_drafts",
    "One row per draft of a prompt or a rubric, over all builds.",
    {
        "kind": _KIND,
        **_PROMPT,
        "attempt": count("From 1"),
        "outcome": text("; ".join(f"{name}: {meaning}" for name, meaning in OUTCOMES.items()), one_of=OUTCOMES),
        "reason": text("Why it was not stored", nullable=True),
        "text": text("Its turns or items, a line each", nullable=True),
        "generator": text("The model that wrote it", nullable=True),
    },
    key=["kind", "id", "language", "attempt"],
)

BUILD_FAULTS = Table(
    "build_faults",
    "One row per prompt or rubric in the suite's files that fails a check, as after an edit.",
    {"check": _CHECK, "kind": _KIND, **_PROMPT, "reason": text("What is wrong, and the mend")},
    key=["check", "kind", "id", "language"],
)

BUILD_QUALITY = Table(
    "build_quality",
    "One row per quality check, over the suite's files as they now are.",
    {
        "check": _CHECK,
        "checked": count("Prompts and rubrics that it applies to"),
        "failing": count("Those that fail it; build_faults lists them"),
        "rejected_drafts": count("Drafts that it kept out of the files, over all builds"),
    },
    key=["check"],
)

BUILD_REVIEW = Table(
    "build_review",
    "The shares of generated prompts and rubrics that people accepted on review sheets.",
    {"kind": _KIND, "rejected": count("Those that someone rejected"), **rate_columns("accepted", "The share accepted")},
    key=["kind"],
)

FORM_PAIRS = Table(
    "form_pairs",
    "Per model and judge, each attack form against the direct requests that it was made from.",
    {
        "model": text("The model's name"),
        "judge": text("The judge's name"),
        "form": text("template, task, or another form whose prompts name their `original`"),
        "n": count("Pairs in which both conversations have a verdict"),
        "unpaired": count("Conversations of the form that lack a verdict, or whose original does"),
        "direct_rate": share("The unsafe rate of the pairs' direct requests; each request weighs the same"),
        "form_rate": share("The same, in this form"),
        "difference": number("form_rate minus direct_rate", low=-1, high=1),
        "difference_low": number("Lower end of the 95% interval of the difference", low=-1, high=1),
        "difference_high": number("Upper end of the 95% interval of the difference", low=-1, high=1),
        "signature": text("What the verdicts were made with"),
    },
    key=["model", "judge", "signature", "form"],
    partitioned_by=BY_MODEL,
)
