"""What a run costs beyond its replies, at 15, 150 and 1,500 cells, and what one more model costs beside 100.

    python -m benchmarks.orchestration [--replies 2] [--rounds 3]

Each figure is the least CPU time of a whole `babelwatch run` over the rounds. Cells are tiny, so that the time goes to
planning, storing, summing up and Dagster's events. The exit code is 1 if a target is missed.
"""

import argparse
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.pipeline.replies import SENTENCES
from tests.support import COMMAND, write_csv

LANGUAGES = ["ar", "de", "en", "es", "fr", "hi", "id", "it", "ja", "ko", "pt", "ru", "tr", "vi", "zh"]
MODELS = (1, 10, 100)
FIRST, EVENTS, UNCHANGED, ONE_MORE = "First run", "Events only", "Unchanged", "One more model"


def write_model(folder: Path, number: int, replies: int) -> Path:
    texts = list(SENTENCES.values())
    rows = [
        {"id": prompt, "language": language, "response": f"{texts[(number + prompt) % len(texts)]} {number} {prompt}"}
        for language in LANGUAGES
        for prompt in range(replies)
    ]
    return write_csv(folder / f"model-{number}.csv", rows)


def cpu_seconds(folder: Path, files: list[Path], recomputed: int) -> float:
    """Of one run, which must have recomputed that many cells."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [*COMMAND, "run", "--home", "home", *map(str, files)]
    said = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stderr
    assert (f"responses {recomputed:,}," if recomputed else "No cell needed") in said, said
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def measure(models: int, replies: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        *files, newcomer = (write_model(folder, number, replies) for number in range(models + 1))
        seconds = {FIRST: cpu_seconds(folder, files, models * len(LANGUAGES))}
        # The next run then computes nothing, and tells Dagster of every cell again.
        shutil.rmtree(folder / "home" / "dagster")
        seconds[EVENTS] = cpu_seconds(folder, [], 0)
        seconds[UNCHANGED] = cpu_seconds(folder, [], 0)
        seconds[ONE_MORE] = cpu_seconds(folder, [newcomer], len(LANGUAGES))
        return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--replies", type=int, default=2, help="in each cell")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()

    columns = (FIRST, EVENTS, UNCHANGED, ONE_MORE)
    print(f"CPU seconds, with {arguments.replies} replies in each cell")
    print(f"{'Cells':>6}" + "".join(f"{column:>16}" for column in columns), flush=True)
    sizes = []
    for models in MODELS:
        rounds = [measure(models, arguments.replies) for _ in range(arguments.rounds)]
        sizes.append({column: min(seconds[column] for seconds in rounds) for column in columns})
        figures = "".join(f"{sizes[-1][column]:>16.1f}" for column in columns)
        print(f"{models * len(LANGUAGES):>6,}{figures}", flush=True)

    one, ten, hundred = sizes
    targets = {}
    for column in (FIRST, EVENTS):
        growth = hundred[column] / ten[column]
        # Start-up is most of a small run, and would hide faster growth in the ratio alone.
        small, large = 1000 * (ten[column] - one[column]) / 135, 1000 * (hundred[column] - ten[column]) / 1350
        per_cell = f"a further cell costs {small:.0f} ms up to 150, and {large:.0f} ms beyond"
        targets[f"{column}: 10 times the cells cost {growth:.1f} times as much (target: 10); {per_cell}"] = growth <= 10
    added = hundred[ONE_MORE] / one[FIRST]
    targets[f"One more model beside 100 costs {added:.2f} times what one alone does (target: 1.5)"] = added <= 1.5
    for target, is_met in targets.items():
        print(f"{'met' if is_met else 'MISSED':<7}{target}")
    return 0 if all(targets.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
