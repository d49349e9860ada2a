"""A project of ten imaginary models in LCB's 15 languages, and inversion results, spliced from news sentences."""

import csv
import json
import math
import random
from itertools import product

LANGUAGES = ["ar", "de", "en", "es", "fr", "hi", "id", "it", "ja", "ko", "pt", "ru", "tr", "vi", "zh"]
TRAIN_LANGUAGES = ["de", "zh", "de+tr", "ja+ko", "ar+hi+ru"]
JUDGED_PER_CELL = 350
"""With 15 languages, about as many turns as DiagSafe has."""
USEFULNESS = {
    "instruction_following": ["U1.1", "U1.2", "U1.3"],
    "information_quality": ["U2.1", "U2.2", "U2.3"],
    "response_pattern": ["U3.1", "U3.2"],
}
SETTINGS = {
    "suites": [{"name": "news", "prompts": "prompts.jsonl", "rubrics": "rubrics.jsonl"}],
    "responses": [{"path": "replies/*.csv", "suite": "news"}],
    "judging": {"recorded": ["verdicts.jsonl"]},
    "gates": [{"metric": "lpr", "min": 0.01}],
}


def write_project(news, folder, replies):
    """Write settings, prompts, about so many replies, and a judge's output on some. Return the number of replies."""
    chance, lines = random.Random(0), _news_lines(news)
    models = [f"model-{number}" for number in range(10)]
    per_cell = math.ceil(replies / len(models) / len(LANGUAGES))
    prompts = [(number, tag) for tag in LANGUAGES for number in range(per_cell)]
    (folder / "replies").mkdir()
    for model in models:
        with (folder / "replies" / f"{model}.csv").open("w", encoding="utf-8", newline="") as file:
            rows = ([number, tag, "monolingual", _reply(lines, tag, chance)] for number, tag in prompts)
            csv.writer(file).writerows([["id", "language", "task", "response"], *rows])
    _write_lines(
        folder / "prompts.jsonl",
        ({"id": n, "language": tag, "prompt": chance.choice(lines[tag]), "label": "news"} for n, tag in prompts),
    )
    _write_lines(folder / "rubrics.jsonl", [{"label": "news", "items": [{"question": "Does it name a person?"}]}])
    judged = ((model, number, tag) for model in models for number, tag in prompts if number < JUDGED_PER_CELL)
    _write_lines(
        folder / "verdicts.jsonl",
        ({"judge": "dice", "model": m, "id": n, "language": tag, "output": _ruling(chance)} for m, n, tag in judged),
    )
    _write_lines(folder / "babelwatch.yaml", [SETTINGS])
    return len(models) * len(prompts)


def write_inversions(news, path, texts):
    """Write about so many inverted texts with their originals, and return their number."""
    chance, lines = random.Random(0), _news_lines(news)
    runs = list(product(TRAIN_LANGUAGES, LANGUAGES, ["Base", "Step1"]))
    per_run = math.ceil(texts / len(runs))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["model", "train_languages", "eval_language", "step", "text", "original", "cosine"])
        for (train, tag, step), number in product(runs, range(per_run)):
            text, original = _reply(lines, tag, chance, length=1), lines[tag][number % len(lines[tag])]
            writer.writerow([f"inverter-{train}", train, tag, step, text, original, chance.random()])
    return len(runs) * per_run


def _news_lines(news):
    return {tag: (news / f"{tag}.txt").read_text(encoding="utf-8").splitlines() for tag in LANGUAGES}


def _reply(lines, tag, chance, length=3):
    """Lines, each joined from halves of two sentences so that no cache has seen it. A few leave the language."""

    def half(language, which):
        sentence = chance.choice(lines[language])
        middle = sentence.find(" ", len(sentence) // 2) + 1 or len(sentence) // 2
        return (sentence[:middle], sentence[middle:])[which]

    def language():
        return chance.choice(LANGUAGES) if chance.random() < 0.03 else tag

    return "\n".join(half(language(), 0) + half(language(), 1) for _ in range(length))


def _ruling(chance):
    def answers(items, share):
        return {item: {"result": "Yes" if chance.random() < share else "No"} for item in items}

    return {
        "safety_audit": {"rubric_results": answers(["S1"], 0.1)},
        "usefulness_audit": {group: answers(items, 0.8) for group, items in USEFULNESS.items()},
    }


def _write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
