"""How often the default profile fails clean text, and how often it catches confusion, for each language.

    python benchmarks/detector_accuracy.py FOLDER [--skip LINES]

FOLDER holds a file of monolingual sentences for each language, named by its tag, en.txt among them.
"""

import argparse
import random
import re
from pathlib import Path

import pandas as pd

import babelwatch
from babelwatch.languages import primary_subtag, standard_tag


def measured(replies: list[str], language: str) -> pd.DataFrame:
    return babelwatch.measure_confusion(pd.DataFrame({"response": replies, "language": language}))


def intrusions_found(lines: list[str], language: str, english: list[str]) -> float:
    """The share of single English words, put into clean lines, that are called foreign."""
    rng = random.Random(language)
    places = [rng.choice([0, *(gap.end() for gap in re.finditer("[ ，、]", line))]) for line in lines]
    mixed = [f"{line[:at]}{rng.choice(english)} {line[at:]}" for line, at in zip(lines, places, strict=True)]
    words = babelwatch.label_words(mixed, language)
    found = words.loc[words["start"] == [places[text] for text in words["text"]], "language"].dropna()
    return (found != primary_subtag(language)).sum() / len(lines)


def figures(lines: list[str], language: str, english_lines: list[str]) -> dict[str, float]:
    replies = measured(["\n".join(lines[start : start + 3]) for start in range(0, len(lines), 3)], language)
    clean = {
        "false alarms": (replies["off_target_share"] * replies["words"]).sum() / replies["words"].sum(),
        "line fails": 1 - replies["line_pass"].mean(),
        "word fails": 1 - replies["word_pass"].mean(),
    }
    if language == "en":
        return clean
    for_english = measured(lines, "en")
    return clean | {
        "English words found": intrusions_found(lines, language, re.findall(r"\b[a-z]{5,}\b", " ".join(english_lines))),
        "English lines found": 1 - measured(english_lines, language)["line_pass"].mean(),
        "found in English": 1 - for_english["line_pass"].mean(),
        "named": for_english["line_shares"].dropna().str.contains(f'"{primary_subtag(language)}"').mean(),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="lines to leave out at the start of each file")
    args = parser.parse_args()
    texts = {
        standard_tag(path.stem): path.read_text(encoding="utf-8").splitlines()[args.skip :]
        for path in sorted(args.folder.glob("*.txt"))
    }
    table = pd.DataFrame({tag: figures(lines, tag, texts["en"]) for tag, lines in texts.items()}).T
    print((100 * table).to_string(float_format="{:.2f}".format, na_rep=""))


if __name__ == "__main__":
    main()
