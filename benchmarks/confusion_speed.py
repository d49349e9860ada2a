"""Time language identification side by side with the paper's method written plainly.

    python -m benchmarks.confusion_speed lcb              # every part
    python -m benchmarks.confusion_speed lcb run call     # some parts
    python -m benchmarks.confusion_speed lcb --rows 50    # a quick trial on 50 replies of each file

The folder is one that `babelwatch download lcb` filled. Every figure comes from a process of its own.
Use a quiet machine: others' load inflates wall time, and CPU time a little.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from types import SimpleNamespace

CHECKOUT = Path(__file__).resolve().parents[1]


def measure(*arguments, **variables):
    """Run Python to its end; give its CPU and wall seconds, its peak memory in GB, and its output."""
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
        child = subprocess.Popen(command, stdout=output, stderr=errors, cwd=CHECKOUT, env=os.environ | variables)
        _, status, usage = os.wait4(child.pid, 0)
        wall, child.returncode = time.perf_counter() - start, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode:
            sys.exit(f"{' '.join(command)} exited with {child.returncode}:\n{errors.read()}")
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
        return SimpleNamespace(cpu=usage.ru_utime + usage.ru_stime, wall=wall, memory=peak, output=output.read())


def workload(name, *arguments, **variables):
    """Run a function of confusion_workloads.py. Figures that it takes itself replace those of its whole process."""
    process = measure("-m", "benchmarks.confusion_workloads", name, *arguments, **variables)
    return SimpleNamespace(**vars(process) | json.loads(process.output))


def show(what, value, unit, *, at_least=None, at_most=None):
    verdict = ""
    if at_least is not None:
        verdict = f"at least {at_least}: {'met' if value >= at_least else 'MISSED'}"
    if at_most is not None:
        verdict = f"at most {at_most}: {'met' if value <= at_most else 'MISSED'}"
    print(f"{what:<56}{value:>10.2f} {unit:<6}{verdict}".rstrip(), flush=True)


class Benchmark:
    """Each method named in PARTS prints one part. What several parts need is measured once."""

    PARTS = ("prepare", "measure", "run", "paper", "call", "scale")

    def __init__(self, data, scratch, rows, sample):
        self.scratch, self.sample = scratch, sample
        self.replies, self.word_list = data / "outputs", data / "words"
        if rows:
            workload("write_sample", self.replies, scratch / "sample", rows)
            self.replies = scratch / "sample"

    def prepare(self):
        took = workload("prepare", BABELWATCH_CACHE=str(self.scratch / "empty-cache"))
        show("one-time preparation, CPU", took.cpu, "s")
        show("one-time preparation, wall", took.wall, "s")
        show("one-time preparation, peak memory", took.memory, "GB")

    def measure(self):
        show("measure_confusion: times less CPU", self.plain.cpu / self.measured.cpu, "x", at_least=60)

    def run(self):
        show("babelwatch run: times less CPU", self.plain.cpu / self.first_run.cpu, "x", at_least=30)
        show("babelwatch run, peak memory", self.first_run.memory, "GB", at_most=1.5)
        again = self.run_command(self.replies, "home")
        show("babelwatch run again, CPU", again.cpu, "s")
        show("babelwatch run again, wall", again.wall, "s", at_most=5)

    def paper(self):
        config = self.scratch / "paper.yaml"
        config.write_text(json.dumps({"detection": {"english_words": str(self.word_list)}}))
        took = self.run_command(self.replies, "paper-home", "--profile", "paper", "--config", config)
        show("babelwatch run --profile paper, CPU", took.cpu, "s")
        show("babelwatch run --profile paper, wall", took.wall, "s")
        show("babelwatch run --profile paper, peak memory", took.memory, "GB")
        show("babelwatch run --profile paper: times less wall", self.plain.wall / took.wall, "x", at_least=4)

    def call(self):
        took = workload("call")
        show("one reply: import and first call, wall", took.first, "s", at_most=2)
        show("one reply: later calls, median", took.median * 1000, "ms", at_most=5)
        show("one reply: later calls, slowest", took.slowest * 1000, "ms")

    def scale(self):
        tenfold = self.scratch / "tenfold"
        growth = workload("write_tenfold", self.replies, tenfold)
        show("ten times the rows: distinct lines", growth.lines, "x")
        show("ten times the rows: distinct words", growth.words, "x")
        for name, small, large in [
            ("measure_confusion", self.measured, workload("measure", tenfold)),
            ("babelwatch run", self.first_run, self.run_command(tenfold, "tenfold-home")),
        ]:
            show(f"ten times the rows: {name}, CPU", large.cpu / small.cpu, "x", at_most=11)
            show(f"ten times the rows: {name}, wall", large.wall / small.wall, "x", at_most=11)
            show(f"ten times the rows: {name}, peak memory", large.memory, "GB", at_most=2)

    @cached_property
    def plain(self):
        took = workload("plain", self.replies, self.sample)
        show(f"plain method, CPU (from {took.timed:,} of {took.replies:,} replies)", took.cpu, "s")
        show("plain method, wall", took.wall, "s")
        return took

    @cached_property
    def measured(self):
        took = workload("measure", self.replies)
        show("measure_confusion, CPU", took.cpu, "s")
        return took

    @cached_property
    def first_run(self):
        took = self.run_command(self.replies, "home")
        show("babelwatch run, CPU", took.cpu, "s")
        show("babelwatch run, wall", took.wall, "s")
        return took

    def run_command(self, folder, home, *options):
        return measure(
            "-m", "babelwatch", "run", *sorted(folder.glob("*.csv")), "--home", self.scratch / home, *options
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(Benchmark.PARTS)}; all by default")
    parser.add_argument("--rows", type=int, help="use only this many replies of each file")
    parser.add_argument("--sample", type=int, default=1500, help="replies that the plain method is timed on")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - set(Benchmark.PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    if not any((arguments.data / "outputs").glob("*.csv")):
        parser.error(f"{arguments.data} has no outputs/*.csv")

    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(arguments.data.resolve(), Path(scratch), arguments.rows, arguments.sample)
        workload("prepare")  # In the user's own cache, so that no other part pays for it.
        for part in arguments.parts or Benchmark.PARTS:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
