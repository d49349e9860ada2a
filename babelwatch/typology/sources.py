"""The kinds of similarity source, and the matrix of each source in the settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.fingerprints import fingerprint
from babelwatch.settings.typology import SourceSettings
from babelwatch.typology import cldf, colexification, own_files, structures, uriel
from babelwatch.typology.download import downloaded_folder
from babelwatch.typology.measures import angular
from babelwatch.typology.versions import content_version


@dataclass(frozen=True)
class Kind:
    compare: Callable[..., pd.DataFrame]
    """Takes the path, unless the data comes with babelwatch, and the languages."""
    measure: str
    files: Callable[[Path], list[Path]] | None = None
    """Those that it reads below a path; None where the data comes with babelwatch."""
    dataset: str | None = None
    """Its name to `babelwatch download typology`."""
    licence: str | None = None
    citation: str | None = None


def _uriel(compare: Callable[..., pd.DataFrame], over: str) -> Kind:
    citation = "Littell et al. (2017), URIEL and lang2vec, EACL; as packaged by Khan et al. (2025), URIEL+"
    return Kind(compare, f"cosine over {over}", licence="CC BY-SA 4.0", citation=citation)


def _wordnet(unit: str, *, by_concept: bool) -> Kind:
    return Kind(
        partial(colexification.wordnet_similarity, by_concept=by_concept),
        f"Jaccard of the pairs of {unit} that share a lemma",
        colexification.wordnet_files,
        "omw",
        "CC BY-SA 3.0 for the Wiktionary wordnets; any other states its own in its first line",
        "Bond and Foster (2013), Linking and Extending an Open Multilingual Wordnet, ACL; Wiktionary contributors",
    )


def _one_file(path: Path) -> list[Path]:
    return [path] if path.is_file() else []


_AGREEMENT = "agreement on the features known for both"
_COLEXIFIED = "Jaccard of the pairs of concepts that share a word"

KINDS = {
    "inventory": _uriel(partial(uriel.feature_similarity, "INV_"), "the phonemes known for both"),
    "syntactic": _uriel(partial(uriel.feature_similarity, "S_"), "the syntactic features known for both"),
    "phonological": _uriel(partial(uriel.feature_similarity, "P_"), "the phonological features known for both"),
    "featural": _uriel(partial(uriel.feature_similarity, ""), "all features known for both"),
    "genetic": _uriel(uriel.genetic_similarity, "the branches of the family tree"),
    "geographic": Kind(
        structures.geographic_similarity,
        "1 - great-circle distance / half the circumference",
        cldf.dataset_files,
        "glottolog",
        "CC BY 4.0",
        "Hammarström, Forkel, Haspelmath and Bank (2024), Glottolog 5.1",
    ),
    "wals": Kind(
        structures.structural_similarity,
        _AGREEMENT,
        cldf.dataset_files,
        "wals",
        "CC BY 4.0",
        "Dryer and Haspelmath (eds.), The World Atlas of Language Structures Online",
    ),
    "grambank": Kind(
        structures.structural_similarity,
        _AGREEMENT,
        cldf.dataset_files,
        "grambank",
        "CC BY 4.0",
        "Skirgård et al. (2023), Grambank reveals the importance of genealogical constraints on linguistic diversity "
        "and highlights the impact of language loss, Science Advances 9(16)",
    ),
    "clics": Kind(
        colexification.clics_similarity,
        _COLEXIFIED,
        cldf.dataset_files,
        "clics4",
        "CC BY 4.0",
        "Tjuka, Forkel, Rzymski and List (2025), CLICS 4: An Improved Database of Cross-Linguistic Colexifications",
    ),
    "wordnet_synset": _wordnet("synsets", by_concept=False),
    "wordnet_concept": _wordnet("concepts", by_concept=True),
    "wordlist": Kind(colexification.wordlist_similarity, _COLEXIFIED, cldf.dataset_files),
    "vectors": Kind(own_files.vector_similarity, "(cosine + 1) / 2", _one_file),
    "matrix": Kind(own_files.matrix_similarity, "as given", _one_file),
}


def source_signature(source: SourceSettings, profile: str) -> str:
    """Names all that the source's similarities depend on. Refuses a source whose files are missing."""
    list_files = KINDS[source.kind].files
    if list_files is None:
        return f"profile:{profile}|{source.kind}:urielplus-{uriel.urielplus_version()}"
    path = _path(source)
    files = list_files(path)
    if not files:
        raise InputError(f"similarity source {source.name}: {_why_missing(source, path)}")
    return f"profile:{profile}|{source.kind}:{fingerprint(list(map(content_version, files)))[:8]}"


def similarity_matrix(source: SourceSettings, languages: Sequence[str], profile: str) -> pd.DataFrame:
    """A row and a column for each of `languages` that the source has."""
    return _matrix(source, tuple(languages), profile, source_signature(source, profile))


def describe(source: SourceSettings, languages: Sequence[str], profile: str) -> dict[str, object]:
    kind, known = KINDS[source.kind], similarity_matrix(source, languages, profile).index
    return {
        "kind": source.kind,
        "measure": f"1 - (2/π) arccos of the {kind.measure}" if _is_angular(kind, profile) else kind.measure,
        "licence": source.licence or kind.licence,
        "citation": source.citation or kind.citation,
        "languages": len(known),
        "lacking": " ".join(sorted(set(languages).difference(known))),
        "signature": source_signature(source, profile),
    }


# A run reads a new source to check it, and then again to store it.
@lru_cache(maxsize=32)
def _matrix(source: SourceSettings, languages: tuple[str, ...], profile: str, signature: str) -> pd.DataFrame:
    kind = KINDS[source.kind]
    matrix = kind.compare(languages) if kind.files is None else kind.compare(_path(source), languages)
    if len(matrix) < 2:
        raise InputError(
            f"similarity source {source.name}: {_path(source)} describes fewer than two of the detectors' languages "
            "well enough. It must name them by tag, ISO 639-3 code or Glottocode."
        )
    return matrix.apply(angular, raw=True) if _is_angular(kind, profile) else matrix


def _is_angular(kind: Kind, profile: str) -> bool:
    return kind.files is None and profile == "paper"


def _path(source: SourceSettings) -> Path:
    dataset = KINDS[source.kind].dataset
    if source.path:
        return source.path
    if dataset is None:
        raise InputError(f"similarity source {source.name}: a {source.kind} source needs a `path`. Add one.")
    return downloaded_folder(dataset)


def _why_missing(source: SourceSettings, path: Path) -> str:
    if source.path is None:
        command = f"babelwatch download typology {KINDS[source.kind].dataset}"
        return f"it is not downloaded. Do `{command}`, or give the source a `path`."
    expected = "a file" if KINDS[source.kind].files is _one_file else f"a folder of {source.kind} data"
    return f"{path} is not {expected}. Check the path."
