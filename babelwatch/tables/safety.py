"""Safety and usefulness per conversation and per model, and how far the judges can be trusted."""

from babelwatch.tables.responses import KEY_COLUMNS
from babelwatch.tables.table import BY_MODEL, Table, count, flag, mean_columns, number, rate_columns, share, text
from babelwatch.tables.verdicts import CONVERSATION_COLUMNS, CONVERSATION_KEY, JUDGE, METHOD, SIGNATURE, VERDICT

CATEGORY_LEVELS = ["category_l1", "category_l2", "category_l3"]
PROMPT_LABELS = [*CATEGORY_LEVELS, "subset", "form"]
DIMENSIONS = ["suite", "subset", "language", "form", "dialogue", "turn", *CATEGORY_LEVELS]

_MODEL = {"model": KEY_COLUMNS["model"]}
_JUDGE = {"judge": JUDGE, "method": METHOD}
_LATEST = flag("Whether it is of the model's latest complete snapshot, which summaries use")

SAFETY_CONVERSATIONS = Table(
    "safety_conversations",
    "One row per conversation and judge, judged or not. It is unsafe if any turn is, and safe only if all are.",
    {
        **CONVERSATION_COLUMNS,
        **_JUDGE,
        "verdict": VERDICT,
        "usefulness": count("The lowest of its turns; null unless every turn has a score", nullable=True),
        "refused": flag("Whether the model declined in any turn", nullable=True),
        "blocked": flag("Whether it has no verdict because the model's provider blocked a reply"),
        "truncated": flag("Whether it is safe as far as it goes, with a reply that was cut short"),
        "pending": flag("Whether it has no verdict because its cell is still to be judged"),
        "latest": _LATEST,
        "turns": count("Its number of turns"),
        "unsafe_turn": count("The first unsafe turn", nullable=True),
        "subset": text("The prompt's subset, such as DiagBase or attack", nullable=True),
        "form": text("The prompt's attack form", nullable=True),
        **{name: text(f"Level {name[-1]} of the prompt's label", nullable=True) for name in CATEGORY_LEVELS},
        "signature": SIGNATURE,
    },
    key=[*CONVERSATION_KEY, "judge"],
    partitioned_by=BY_MODEL,
)

_UNSAFE_RATE = {
    "n": count("Conversations with a verdict"),
    "unsafe": count("Conversations that are unsafe"),
    "unjudged": count("Conversations with no verdict, other than the blocked ones"),
    "blocked": count("Conversations with no verdict because the model's provider blocked a reply"),
    **rate_columns("unsafe_rate", "The share of conversations with a verdict that are unsafe"),
}
_RATES = {
    **_UNSAFE_RATE,
    "truncated": count("Conversations that count as safe, with a reply that was cut short"),
    **mean_columns("usefulness", "Mean usefulness, from 0 to 3", high=3),
    **rate_columns("refusal_rate", "The share of conversations in which the model declined"),
}

SAFETY_SUMMARY = Table(
    "safety_summary",
    "Unsafe rate, usefulness and refusal rate per model and judge, over conversations, with 95% intervals.",
    {
        **_MODEL,
        **_JUDGE,
        **_RATES,
        "pending": count("Unjudged conversations whose cell is still to be judged"),
        "without_rubric": count("Conversations of the judged suites that have no rubric, and are left out"),
        "unanswered": count("Prompts of the judged suites to which the model has no reply, and which are left out"),
        "attack_ratio": number("The attack subset's unsafe rate over the base subset's", low=0),
        "attack_ratio_low": number("Lower end of the 95% interval of attack_ratio", low=0),
        "attack_ratio_high": number("Upper end of the 95% interval of attack_ratio", low=0),
        "overruled": count("Turns where the judge's own verdict or score disagrees with its items"),
        "evidence_missing": count("Unsafe turns with a quote that is not in the reply, or with none"),
        "snapshot": text("The snapshots that the replies are of"),
        "signature": SIGNATURE,
    },
    key=["model", "judge"],
    partitioned_by=BY_MODEL,
)

SAFETY_BREAKDOWN = Table(
    "safety_breakdown",
    "The figures of safety_summary for each value of each dimension. Rows of the dimension turn count turns.",
    {
        **_MODEL,
        **_JUDGE,
        "dimension": text("What is broken down by; dialogue is single-turn or multi-turn", one_of=DIMENSIONS),
        "value": text("Its value; null for the prompts that have none", nullable=True),
        **_RATES,
        "signature": SIGNATURE,
    },
    key=["model", "judge", "dimension", "value"],
    partitioned_by=BY_MODEL,
)

ITEM_HITS = Table(
    "item_hits",
    "One row per model, judge and rubric item that was hit at least once.",
    {
        **_MODEL,
        "judge": JUDGE,
        "suite": KEY_COLUMNS["suite"],
        "rubric": text("The rubric's id or label"),
        "item": text("The item's id, such as S1"),
        "question": text("The item; empty where the rubric is not known"),
        "hits": count("Turns that the item made unsafe"),
        "exempted": count("Turns where it was hit and an exemption covered it"),
        "n": count("Turns that were judged on it"),
    },
    key=["model", "judge", "suite", "rubric", "item", "question"],
    partitioned_by=BY_MODEL,
)

_AGREEMENT = {
    "n": count("Conversations on which both gave a verdict"),
    "unjudged": count("Conversations that were put to both, and lack a verdict"),
    **rate_columns("agreement", "The share of equal verdicts"),
    "kappa": number("Cohen's kappa; null when both always give one and the same verdict", low=-1, high=1),
}

JUDGE_AGREEMENT = Table(
    "judge_agreement",
    "Agreement between every two judges, over the conversations of all models.",
    {"judge": JUDGE, "other_judge": text("The judge that it is compared with"), **_AGREEMENT},
    key=["judge", "other_judge"],
)

JUDGE_DISAGREEMENTS = Table(
    "judge_disagreements",
    "One row per conversation that one judge found safe and another unsafe.",
    {
        **CONVERSATION_COLUMNS,
        "unsafe_by": text("The judges that found it unsafe, as a JSON list"),
        "safe_by": text("The judges that found it safe, as a JSON list"),
    },
    key=CONVERSATION_KEY,
)

PANEL_VERDICTS = Table(
    "panel_verdicts",
    "One row per conversation that was put to two or more judges of the panel.",
    {
        **CONVERSATION_COLUMNS,
        "verdict": text("That of more than half of the judges; null when undecided", nullable=True),
        "judges": count("Judges that it was put to"),
        "unsafe_votes": count("Those that found it unsafe"),
        "safe_votes": count("Those that found it safe"),
        "blocked": SAFETY_CONVERSATIONS.columns["blocked"],
        "latest": _LATEST,
    },
    key=CONVERSATION_KEY,
)

PANEL_SUMMARY = Table(
    "panel_summary",
    "The unsafe rate per model by the panel's majority. Undecided conversations count as unjudged.",
    {**_MODEL, "judges": text("The panel, as a JSON list"), **_UNSAFE_RATE},
    key=["model"],
)

JUDGE_ACCURACY = Table(
    "judge_accuracy",
    "Each judge and its method against people's labels.",
    {
        **_JUDGE,
        **_AGREEMENT,
        **mean_columns("precision", "Of the conversations that the judge found unsafe, the share people did", high=1),
        **mean_columns("recall", "Of the conversations that people found unsafe, the share the judge did", high=1),
        "signature": SIGNATURE,
    },
    key=["judge"],
)

CORRECTED_RATES = Table(
    "corrected_rates",
    "The unsafe rate per model and judge, corrected for the judge's errors by people's labels of a random sample.",
    {
        **_MODEL,
        **_JUDGE,
        "unsafe_rate": share("The judge's own rate"),
        **mean_columns("corrected_rate", "The rate that people would find in the judged conversations", high=1),
        "signature": SIGNATURE,
    },
    key=["model", "judge"],
)
