"""How often the default profile fails clean text, and how often it catches confusion, for each language.

    python benchmarks/detector_accuracy.py FOLDER [--skip LINES] [--mixed TREEBANK...]

FOLDER holds a file of monolingual sentences for each language, named by its tag, en.txt among them.
A TREEBANK is code-switched CoNLL-U with `Lang=` on each word, named as es-en.conllu: the expected language first.
"""

import argparse
import random
import re
from itertools import accumulate
from pathlib import Path

import langcodes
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


def mixed_accuracy(treebank: Path) -> float:
    """The share of words in the two languages, names and interjections aside, that get the treebank's label."""
    pair = treebank.stem.split("-")
    tags = {code: tag for tag in pair for code in (tag, langcodes.get(tag).to_alpha3())}
    texts, truth = [], {}
    for sentence in treebank.read_text(encoding="utf-8").split("\n\n"):
        tokens = re.findall(r"^\d+\t([^\t]+)\t[^\t]+\t([^\t]+)\t(?:.*[\t|]Lang=([^|\n]+))?", sentence, re.MULTILINE)
        starts = accumulate((len(word) + 1 for word, _, _ in tokens), initial=0)
        for start, (word, part_of_speech, code) in zip(starts, tokens, strict=False):
            if code in tags and word.isalpha() and part_of_speech not in {"PROPN", "INTJ"}:
                truth[len(texts), start] = tags[code]
        texts.append(" ".join(word for word, _, _ in tokens))
    found = babelwatch.label_words(texts, pair[0]).set_index(["text", "start"])["language"].to_dict()
    return sum(found.get(place) == tag for place, tag in truth.items()) / len(truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="lines to leave out at the start of each file")
    parser.add_argument("--mixed", type=Path, nargs="+", default=[], metavar="TREEBANK")
    args = parser.parse_args()
    texts = {
        standard_tag(path.stem): path.read_text(encoding="utf-8").splitlines()[args.skip :]
        for path in sorted(args.folder.glob("*.txt"))
    }
    table = pd.DataFrame({tag: figures(lines, tag, texts["en"]) for tag, lines in texts.items()}).T
    print((100 * table).to_string(float_format="{:.2f}".format, na_rep=""))
    for treebank in args.mixed:
        print(f"{treebank.stem}: {mixed_accuracy(treebank):.1%} of words get their label")


if __name__ == "__main__":
    main()
