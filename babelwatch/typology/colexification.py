"""Sources that say which meanings share a word: CLICS, CLDF wordlists and wordnets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.reading.formats.lines import read_lines
from babelwatch.typology import cldf
from babelwatch.typology.codes import all_codes, choose_entries, wiktionary_code
from babelwatch.typology.measures import MIN_COLEXIFICATIONS, jaccard
from babelwatch.typology.square import square

_Pairs = set[tuple[str, str]]


def clics_similarity(path: Path, languages: Sequence[str]) -> pd.DataFrame:
    table = cldf.read_table(path, "colexifications", ["Source_Concept", "Target_Concept", "Languages"])
    wanted = set(all_codes(languages))
    pairs: dict[str, _Pairs] = defaultdict(set)
    for first, second, glottocodes in table.to_numpy():
        for glottocode in wanted.intersection(glottocodes.split()):
            pairs[glottocode].add((min(first, second), max(first, second)))
    return _compare_by_code(languages, pairs)


def wordlist_similarity(path: Path, languages: Sequence[str]) -> pd.DataFrame:
    forms = cldf.read_table(path, "forms", ["Language_ID", "Parameter_ID", "Form"])
    concepts = cldf.read_table(path, "parameters", ["ID"], ["Concepticon_ID"]).to_numpy()
    # Two entries of a word list may be one concept.
    concept_of = {id_: f"concepticon {linked}" for id_, linked in concepts if linked}
    senses: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for variety, parameter, form in forms[forms["Form"] != ""].to_numpy():
        senses[variety].append((concept_of.get(parameter, parameter), form))
    pairs = {variety: colexified(own) for variety, own in senses.items()}
    return _compare(cldf.choose_varieties(path, languages, _sizes(pairs)), pairs)


def wordnet_files(path: Path) -> list[Path]:
    return sorted(path.rglob("*.tab"))


def wordnet_similarity(path: Path, languages: Sequence[str], *, by_concept: bool) -> pd.DataFrame:
    """By concept, synsets with the same first English lemma count as one. A language's files count as one wordnet."""
    wanted = {"eng", *all_codes(languages)}
    senses: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for file in wordnet_files(path):
        for code, synset, lemma in _lemmas(file):
            if code in wanted:
                senses[code].append((synset, lemma))
    if by_concept and "eng" not in senses:
        raise InputError(f"{path} has no English wordnet, whose lemmas name the concepts. Add its .tab file.")
    concepts = dict(reversed(senses["eng"])) if by_concept else {}
    pairs = {
        code: colexified((concepts.get(synset, synset), lemma) for synset, lemma in own) for code, own in senses.items()
    }
    return _compare_by_code(languages, pairs)


def colexified(senses: Iterable[tuple[str, str]]) -> _Pairs:
    """The pairs of meanings that share a word, from rows of meaning and word."""
    meanings: dict[str, set[str]] = defaultdict(set)
    for meaning, word in senses:
        meanings[word].add(meaning)
    return {pair for shared in meanings.values() if len(shared) > 1 for pair in combinations(sorted(shared), 2)}


def _lemmas(file: Path) -> Iterator[tuple[str, str, str]]:
    lines = read_lines(file)
    title, _, rest = (lines[0] if lines else "").partition("\t")
    code = rest.partition("\t")[0].strip()
    if not title.startswith("#") or not code:
        raise InputError(
            f"{file}, line 1: a wordnet starts with `# name`, a tab and its language. Mend or move the file."
        )
    # A row's own code goes first: the Arabic file's first line says `arn`, which is Mapuche.
    from_wiktionary = "Wiktionary" in title
    for line in lines[1:]:
        fields = line.rstrip("\r\n").split("\t")
        if len(fields) >= 3 and fields[1].endswith("lemma") and not line.startswith("#"):
            own = fields[1].rpartition(":")[0] or code
            yield wiktionary_code(own) if from_wiktionary else own, fields[0], fields[2]


def _sizes(pairs: Mapping[str, _Pairs]) -> dict[str, int]:
    return {name: len(own) for name, own in pairs.items() if len(own) >= MIN_COLEXIFICATIONS}


def _compare_by_code(languages: Sequence[str], pairs: Mapping[str, _Pairs]) -> pd.DataFrame:
    return _compare(choose_entries(languages, ((code, [code], size) for code, size in _sizes(pairs).items())), pairs)


def _compare(chosen: Mapping[str, str], pairs: Mapping[str, _Pairs]) -> pd.DataFrame:
    return square(chosen, jaccard([pairs[name] for name in chosen.values()]))
