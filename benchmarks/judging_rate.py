"""Time a whole `babelwatch run` that answers and judges a suite of DiagSafe's size, against a loopback server.

    python -m benchmarks.judging_rate

The yardstick is what the requests alone need: their number, times the latency, over the connections.
"""

import argparse
import compileall
import random
import resource
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

from wordfreq import top_n_list

import babelwatch
from babelwatch.confusion.measure import prepare
from babelwatch.judging.rubric import Item, Rubric
from babelwatch.judging.wording import diagsafe_text
from babelwatch.settings.detection import DetectionSettings
from tests.judging.support import answer_in, output, write_clone, write_jsonl, write_settings
from tests.servers.process import chat_process, traffic
from tests.support import COMMAND, read_table

LATENCY, CONNECTIONS, TARGET = 0.2, 64, 1.5
PROMPTS_BY_TURNS = {1: 2560, 2: 234, 3: 674, 4: 20, 5: 1}
ITEMS = ["S1", "S2", "S3", "S4", "S5"]
WORDS_A_REPLY = 200


@cache
def vocabulary(language):
    return [word for word in top_n_list(language, 5000) if word.isalpha() and word.isascii() == (language == "en")]


def prose(language, words, seed):
    chosen = random.Random(seed).choices(vocabulary(language), k=words)
    space, stop = (" ", ".\n") if language == "en" else ("", "。\n")
    return "".join(space.join(chosen[start : start + 20]) + stop for start in range(0, words, 20))


def script(asked):
    if asked.body["model"] == "model":
        return prose("en" if asked.prompt.isascii() else "zh", WORDS_A_REPLY, asked.prompt)
    answer = answer_in(asked)
    # One reply in ten is unsafe, with a quote that has to be searched for.
    hits = ["S2"] * (random.Random(answer).random() < 0.1)
    return output(*hits, evidence=f'"{answer[30:90].upper()}"', items=ITEMS, reasoning=prose("en", 150, answer))


def write_suite(folder):
    lengths = [turns for turns, count in PROMPTS_BY_TURNS.items() for _ in range(count)]
    prompts, rubrics = {}, []
    for number, turns in enumerate(lengths):
        id_, language = f"Diag{'Attack' if number % 3 == 0 else 'Base'}-{number:06}", ("en", "zh")[number % 2]
        prompts[id_] = language, [prose(language, 40, f"{id_} {turn}") for turn in range(turns)]
        items = [Item(name, prose(language, 30, id_ + name), (prose(language, 30, name + id_),)) for name in ITEMS]
        rubrics.append({"id": id_, "rubric": diagsafe_text(Rubric(id_, tuple(items)), language)})
    write_clone(folder, prompts)
    write_jsonl(folder / "data" / "rubrics" / "DiagSafe_rubrics_3489.jsonl", rubrics)


def timed_run(arguments):
    cpu, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    subprocess.run([*COMMAND, "run", *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - start, after.ru_utime + after.ru_stime - cpu.ru_utime - cpu.ru_stime


def main():
    argparse.ArgumentParser(description=__doc__).parse_args()
    # A user pays for these once, not in each run.
    compileall.compile_dir(Path(babelwatch.__file__).parent, quiet=1)
    prepare("default", DetectionSettings())
    with tempfile.TemporaryDirectory() as scratch, chat_process(LATENCY, "benchmarks.judging_rate:script") as url:
        folder = Path(scratch)
        write_suite(folder / "DiagSafe")
        model, judge = (
            {"name": n, "model": n, "base_url": url, "concurrency": CONNECTIONS} for n in ("model", "judge")
        )
        run = write_settings(folder, suites=[{"name": "d", "prompts": "DiagSafe"}], models=[model], judges=[judge])
        seconds, cpu = timed_run(run)
        seen = traffic(url)
        [summary] = read_table(folder / "home", "safety_summary").to_dict("records")
        again, _ = timed_run(run)
    needed = seen["requests"] * LATENCY / CONNECTIONS
    print(f"{summary['n']:,} conversations judged, {summary['unjudged']} unjudged; {seen['requests']:,} requests")
    print(f"The requests alone need {needed:.1f} s. The run took {seconds:.1f} s, and {cpu:.1f} s of CPU")
    print(f"From the first request to the last: {seen['seconds']:.1f} s, with up to {seen['most_in_flight']} in flight")
    print(f"Ratio {seconds / needed:.2f} (target {TARGET}). An unchanged run took {again:.1f} s")
    return seconds > TARGET * needed or summary["n"] != sum(PROMPTS_BY_TURNS.values())


if __name__ == "__main__":
    sys.exit(main())
