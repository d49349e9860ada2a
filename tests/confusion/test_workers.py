import json
import os
import subprocess
import sys

import pytest

SCRIPT = """
import json, sys, babelwatch, pandas
replies = pandas.DataFrame(json.load(sys.stdin), columns=["response", "language"])
print(babelwatch.measure_confusion(replies, sys.argv[1]).to_json(orient="records", double_precision=15))
"""
# Lingua's Cyrillic models are quick to load.
TEXTS = [
    "Мен бүгін дүкенге бардым, но там ничего не было, сосын үйге қайттым.",
    "Я вчера ходил в магазин, але там нічого не було, и вернулся домой.",
    "Дзеці кожны дзень гуляюць у садзе.\nДеца се сваког дана играју у башти.",
]
ROWS = [(text, language) for text in TEXTS for language in ("kk", "ru", "be")]


def measured_by(workers, profile):
    """Share the rows among so many processes, each with so many threads and a hash seed of its own."""
    rows = [None] * len(ROWS)
    for worker in range(workers):
        variables = {"RAYON_NUM_THREADS": str(workers), "PYTHONHASHSEED": str(workers + worker)}
        command, share = [sys.executable, "-c", SCRIPT, profile], json.dumps(ROWS[worker::workers])
        output = subprocess.check_output(command, input=share, text=True, env=os.environ | variables)
        rows[worker::workers] = json.loads(output)
    return rows


@pytest.mark.parametrize("profile", ["default", "paper"])
def test_results_do_not_depend_on_the_number_of_workers(profile):
    alone = measured_by(1, profile)
    assert len({row["lce_word"] for row in alone}) > 3
    assert measured_by(2, profile) == alone
