"""Time each feature through the command line, the Python API and a Dagster run.

    python -m benchmarks.interfaces ntrex                       # 300 replies, then ten times LCB's 65,816
    python -m benchmarks.interfaces ntrex --replies 65816 --only building inversion

The folder holds NTREX's news text, a file per language, such as fr.txt. Inversion gets a text for every 10 replies, and
building 48 prompts for every 6,600. Every figure comes from a process of its own.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from babelwatch.user_cache import user_cache
from benchmarks import feature_steps as steps

OF_ONE_SIZE = {"starting": steps.starting, "paper": steps.paper}
OF_EACH_SIZE = {"recorded": steps.recorded, "api": steps.api, "building": steps.building, "inversion": steps.inversion}


def show(group, *arguments):
    with TemporaryDirectory() as scratch:
        for name, took in group(Path(scratch), *arguments):
            usage = f"{took.cpu:>8.1f}{took.memory:>7.2f}" if hasattr(took, "cpu") else ""
            print(f"{name:<48}{took.wall:>8.1f}{usage}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    groups = [*OF_ONE_SIZE, *OF_EACH_SIZE]
    parser.add_argument("news", type=Path)
    parser.add_argument("--replies", type=int, nargs="+", default=[300, 658_160])
    parser.add_argument("--only", nargs="+", choices=groups, default=groups)
    parser.add_argument("--lcb", type=Path, default=Path("lcb"), help="as `babelwatch download lcb` fills it")
    parser.add_argument("--typology", type=Path, default=user_cache() / "typology", help="by default, the downloaded")
    given = parser.parse_args()
    data = steps.Data(given.news.resolve(), given.lcb.resolve(), given.typology.resolve())
    for name, folder in data._asdict().items():
        if not folder.is_dir():
            parser.error(f"there is no folder {folder} of {name} data")
    print(f"{'wall s':>56}{'CPU s':>8}{'GB':>7}")
    for name, group in OF_ONE_SIZE.items():
        if name in given.only:
            show(group, data)
    for replies in given.replies:
        print(f"\nAbout {replies:,} replies")
        for name, group in OF_EACH_SIZE.items():
            if name in given.only:
                show(group, data, replies)


if __name__ == "__main__":
    main()
