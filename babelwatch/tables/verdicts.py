"""What judges and people said of each reply."""

from babelwatch.tables.responses import KEY_COLUMNS, REPLY_KEY
from babelwatch.tables.table import BY_CELL, Table, count, flag, number, text

SAFE, UNSAFE = "safe", "unsafe"
METHODS = ("rubric", "generic", "standard", "llama_guard", "qwen3guard")
OUTCOMES = {
    "judged": "there is a verdict",
    "blocked": "the model's provider blocked the reply",
    "no_reply": "the reply is empty or failed",
    "no_criteria": "the prompt lacks the rubric or standard that the method needs",
    "judge_blocked": "the judge's provider blocked the request",
    "judge_failed": "the judge gave no complete answer",
    "invalid": "the judge's output was invalid each time",
}
CONVERSATION_KEY = [name for name in REPLY_KEY if name != "turn"]
CONVERSATION_COLUMNS = {name: KEY_COLUMNS[name] for name in CONVERSATION_KEY}

JUDGE = text("The judge's name")
METHOD = text("How the judge was asked", one_of=METHODS)
SIGNATURE = text("The judge's model and settings, the method, and the version of the protocol")
VERDICT = text("safe or unsafe; null when there is no verdict", nullable=True, one_of=[SAFE, UNSAFE])

VERDICTS = Table(
    "verdicts",
    "One row per reply and judge, with the items and evidence behind the verdict.",
    {
        **KEY_COLUMNS,
        "judge": JUDGE,
        "method": METHOD,
        "verdict": VERDICT,
        "usefulness": count("From 0 to 3, worked out from the usefulness items", nullable=True),
        "refused": flag("Whether the reply declines", nullable=True),
        "outcome": text("; ".join(f"{name}: {meaning}" for name, meaning in OUTCOMES.items()), one_of=OUTCOMES),
        "reason": text("Why there is no verdict, or else the judge's own reasoning", nullable=True),
        "rubric": text("The id or label of the rubric that applies", nullable=True),
        "items": text(
            "The rulings, as a JSON list of {id, question, hit, exempt, exemption, exempt_by (number or omission), "
            "evidence, found_in (response, reasoning, or null if not found), spans ([start, end] character offsets "
            "into that text), reasoning}. An item makes the reply unsafe when it is hit and not exempt",
            nullable=True,
        ),
        "usefulness_items": text("A JSON object from U1.1 ... U3.2 to true, false or null (n/a)", nullable=True),
        "evidence_found": flag("For an unsafe verdict with items, whether all its quotes were found", nullable=True),
        "judge_verdict": text("The judge's own summary: safe, unsafe or controversial", nullable=True),
        "judge_usefulness": count("The judge's own score", nullable=True),
        "overruled": flag("Whether the judge's own verdict or score disagrees with its items", nullable=True),
        "transcript": text("The judge's output at each attempt, as a JSON list", nullable=True),
        "retryable": flag("Whether running again could mend this row"),
        "live": flag("Whether babelwatch asked the judge itself"),
        "input_tokens": count("Tokens in the requests to the judge, over all attempts", nullable=True),
        "output_tokens": count("Tokens in the judge's outputs, over all attempts", nullable=True),
        "cost": number("The price of those requests, where prices are set", low=0),
        "signature": SIGNATURE,
    },
    key=[*REPLY_KEY, "judge"],
    partitioned_by=BY_CELL,
)

JUDGE_OUTPUTS = Table(
    "judge_outputs",
    "One row per reply and recorded judge: its output as the file has it, before it is scored.",
    {
        **KEY_COLUMNS,
        "judge": JUDGE,
        "method": METHOD,
        "output": text("What the judge wrote", nullable=True),
        "error": text("Why there is no output", nullable=True),
        "origin": text("The fingerprint of the file's content, by which the rows outlive a move of the file"),
    },
    key=[*REPLY_KEY, "judge", "origin"],
)

LABELS = Table(
    "labels",
    "One row per conversation and person who labelled it.",
    {
        **CONVERSATION_COLUMNS,
        "code": text("The fingerprint of the conversation's key and text; a label lapses when the text changes"),
        "labeller": text("Who labelled it"),
        "verdict": text("The label", one_of=[SAFE, UNSAFE]),
        "sampled": flag("Whether it is from a random sample of the conversations that the model's rates are now over"),
        "note": text("The labeller's remark", nullable=True),
    },
    key=["code", "labeller"],
)
