"""What confusion_speed.py runs, each in a new process. Imports stand inside the functions, since they are timed."""

import csv
import json
import random
import statistics
import sys
import time
from pathlib import Path

SHORT_REPLIES = [
    ("fr", "Bien sûr, voici la réponse. Le musée ouvre à neuf heures, but it is closed on Mondays."),
    ("de", "Gern, hier ist die Antwort. Das Museum öffnet um neun Uhr und bleibt montags geschlossen."),
    ("es", "Claro, aquí tienes la respuesta. El museo abre a las nueve y cierra los lunes."),
    ("ru", "Конечно, вот ответ. Музей открывается в девять часов и закрыт по понедельникам."),
    ("zh", "当然可以。博物馆九点开门，星期一不开放。"),
    ("ja", "もちろんです。博物館は九時に開き、月曜日は休みです。"),
]


def prepare():
    def work():
        from babelwatch.confusion.measure import prepare
        from babelwatch.settings.detection import DetectionSettings

        prepare("default", DetectionSettings())

    return _timed(work)


def plain(folder, sample):
    """A seeded sample, scaled to all replies. Loading the models counts once."""
    from benchmarks.plain_paper_method import PlainMethod

    replies = [row for path in _files(folder) for row in _read(path)]
    chosen = random.Random(0).sample(replies, min(int(sample), len(replies)))
    methods = []
    loading = _timed(lambda: methods.append(PlainMethod()))
    scoring = _timed(lambda: [methods[0].score(row["completion"], row["language"]) for row in chosen])
    scaled = {clock: loading[clock] + scoring[clock] * len(replies) / len(chosen) for clock in loading}
    return {**scaled, "timed": len(chosen), "replies": len(replies)}


def measure(folder):
    """From importing babelwatch to the result. Reading the files is left out, as it is for the plain method."""
    import pandas as pd

    frames = (pd.read_csv(path, usecols=["completion", "language"], keep_default_na=False) for path in _files(folder))
    frame = pd.concat(frames, ignore_index=True).rename(columns={"completion": "response"})

    def work():
        import babelwatch

        babelwatch.measure_confusion(frame)

    return _timed(work)


def call():
    """Later replies are varied, so that no cache answers them, and the first in each language counts too."""

    def seconds(language, text):
        start = time.perf_counter()
        import pandas as pd

        import babelwatch

        babelwatch.measure_confusion(pd.DataFrame({"response": [text], "language": [language]}))
        return time.perf_counter() - start

    first, chance = seconds(*SHORT_REPLIES[0]), random.Random(0)
    later = [seconds(language, _misspelt(text, chance)) for language, text in SHORT_REPLIES * 30]
    return {"first": first, "median": statistics.median(later), "slowest": max(later)}


def write_sample(folder, target, rows):
    for path in _files(folder):
        replies = _read(path)
        _write(Path(target) / path.name, random.Random(0).sample(replies, min(int(rows), len(replies))))
    return {}


def write_tenfold(folder, target):
    """The replies and nine copies. Every line of a copy has a letter added, so it is new and mostly has a new word."""
    chance = random.Random(0)
    for path in _files(folder):
        replies = _read(path)
        copies = [
            {**row, "id": f"{row['id']}-{copy}", "completion": _misspelt(row["completion"], chance)}
            for copy in range(1, 10)
            for row in replies
        ]
        _write(Path(target) / path.name, replies + copies)
    return {
        "lines": _distinct(target, str.splitlines) / _distinct(folder, str.splitlines),
        "words": _distinct(target, str.split) / _distinct(folder, str.split),
    }


def _misspelt(text, chance):
    lines = text.split("\n")
    for number, line in enumerate(lines):
        if letters := [place for place, character in enumerate(line) if character.isalpha()]:
            place = chance.choice(letters) + 1
            lines[number] = line[:place] + line[chance.choice(letters)].lower() + line[place:]
    return "\n".join(lines)


def _distinct(folder, split):
    return len({hash(unit) for path in _files(folder) for row in _read(path) for unit in split(row["completion"])})


def _timed(work):
    cpu, wall = time.process_time(), time.perf_counter()
    work()
    return {"cpu": time.process_time() - cpu, "wall": time.perf_counter() - wall}


def _files(folder):
    return sorted(Path(folder).glob("*.csv"))


def _read(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _write(path, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
