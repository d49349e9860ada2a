"""Model-written replies whose languages are plain."""

from tests.support import write_csv

SENTENCES = {
    "fr": "Le marché ouvre tous les matins et les habitants y achètent des légumes frais.",
    "de": "Der Markt öffnet jeden Morgen, und die Leute kaufen dort frisches Gemüse.",
    "en": "The market opens every morning and people buy their fresh vegetables there.",
}


def reply(prompt_id, language, written_in=None, **columns):
    return {"id": prompt_id, "language": language, "response": SENTENCES[written_in or language], **columns}


def steady_rows():
    return [reply(prompt_id, language) for language in ("fr", "de") for prompt_id in range(3)]


def two_models(folder):
    """`steady` always answers as asked. `drifting` has only French prompts: one right, two in English, one empty."""
    drifting = [reply(0, "fr"), reply(1, "fr", "en"), reply(2, "fr", "en"), reply(3, "fr", response="")]
    return write_csv(folder / "steady.csv", steady_rows()), write_csv(folder / "drifting.csv", drifting)
