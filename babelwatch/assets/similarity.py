"""How alike languages are, and how well that explains confusion."""

from collections.abc import Iterator, Mapping

import pandas as pd

from babelwatch.assets.declaration import table_asset, upstream_versions
from babelwatch.explaining.comparison import Figures, Method, Source
from babelwatch.explaining.scores import score_matrices, stored_sources
from babelwatch.languages import primary_subtag
from babelwatch.project import Project
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.inversion import INVERSION_LCE
from babelwatch.tables.matrices import CONFUSION_MATRICES, MODEL_MATRICES, REPLIES
from babelwatch.tables.similarity import (
    KL_INVERSION,
    KL_INVERSION_LANGUAGES,
    KL_LANGUAGES,
    KL_MODELS,
    KL_SCORES,
    SIMILARITY_MATRICES,
    SIMILARITY_SOURCES,
)
from babelwatch.tables.table import Part, Table
from babelwatch.typology.codes import detector_languages
from babelwatch.typology.sources import describe, similarity_matrix, source_signature
from babelwatch.typology.square import as_pairs

_SIMILARITY = [SIMILARITY_MATRICES, SIMILARITY_SOURCES]


def _further_languages(project: Project) -> list[str]:
    """A user's fastText model may know thousands of languages, so only the expected ones get a similarity."""
    if project.settings.detection.fasttext_model is None:
        return []
    tags = {*project.prompts["language"], *(language for _, language in project.recorded.cells())}
    return sorted(set(map(primary_subtag, tags)) - detector_languages())


def _languages(project: Project) -> list[str]:
    return [*sorted(detector_languages()), *_further_languages(project)]


def _source_parts(project: Project) -> dict[Part, object]:
    further = _further_languages(project)
    return {
        (name,): [source_signature(source, project.profile), source.licence, source.citation, further]
        for name, source in project.settings.similarity.all_sources.items()
    }


def _check_changed_sources(project: Project) -> None:
    own = project.settings.similarity.sources
    current = similarity_matrices.current(project) if own else set()
    for source in own:
        if (source.name,) not in current:
            similarity_matrix(source, _languages(project), project.profile)


@table_asset(*_SIMILARITY, group="similarity", parts=_source_parts, check_inputs=_check_changed_sources)
def similarity_matrices(project: Project, parts: list[Part]) -> Iterator[Mapping[Table, pd.DataFrame]]:
    sources, languages = project.settings.similarity.all_sources, _languages(project)
    pairs, descriptions = [], []
    for (name,) in parts:
        pairs.append(as_pairs(similarity_matrix(sources[name], languages, project.profile)).assign(similarity=name))
        descriptions.append({"similarity": name, **describe(sources[name], languages, project.profile)})
    yield {SIMILARITY_MATRICES: pd.concat(pairs, ignore_index=True), SIMILARITY_SOURCES: pd.DataFrame(descriptions)}


def _method(project: Project, part: Part = ()) -> Method:
    return Method(project.profile, project.settings.similarity.permutations, project.settings.similarity.seed)


def _sources(project: Project) -> list[Source]:
    return stored_sources(project.store.read(SIMILARITY_SOURCES), project.store.read(SIMILARITY_MATRICES))


def _overall_matrices(project: Project) -> pd.DataFrame:
    matrices = project.store.read(CONFUSION_MATRICES)
    return matrices[matrices["model"].isna()]


def _parts_given(project: Project, results: Table) -> Mapping[Part, object]:
    """Similarities exist in every home, so they alone are no cause for scores."""
    if not project.store.parts(results):
        return {}
    return upstream_versions(project, [CONFUSION_MATRICES, *_SIMILARITY], KL_SCORES)


@table_asset(
    KL_SCORES,
    KL_LANGUAGES,
    group="explaining",
    deps=[CONFUSION_MATRICES, *_SIMILARITY],
    signature=_method,
    parts=lambda project: _parts_given(project, CONFUSION),
)
def kl_scores(project: Project, parts: list[Part]) -> Iterator[Mapping[Table, pd.DataFrame]]:
    matrices = _overall_matrices(project)
    of_replies = matrices[matrices["origin"] == REPLIES]
    scores = score_matrices(of_replies, _sources(project), _method(project), by_language=True)
    yield {KL_SCORES: pd.DataFrame(scores.overall), KL_LANGUAGES: pd.DataFrame(scores.by_language)}


@table_asset(KL_MODELS, group="explaining", deps=[MODEL_MATRICES, *_SIMILARITY], signature=_method)
def kl_models(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    sources = _sources(project)
    yield pd.DataFrame(
        {"model": model, **row}
        for model, matrices in project.store.read(MODEL_MATRICES, models).groupby("model")
        for row in score_matrices(matrices, sources, _method(project), settings=["all"]).overall
    )


@table_asset(
    KL_INVERSION,
    KL_INVERSION_LANGUAGES,
    group="explaining",
    deps=[CONFUSION_MATRICES, *_SIMILARITY],
    signature=_method,
    parts=lambda project: _parts_given(project, INVERSION_LCE),
)
def kl_inversion(project: Project, parts: list[Part]) -> Iterator[Mapping[Table, pd.DataFrame]]:
    matrices, sources = _overall_matrices(project), _sources(project)
    overall: list[Figures] = []
    by_language: list[Figures] = []
    for experiment, own in matrices[matrices["origin"] != REPLIES].groupby("origin"):
        scores = score_matrices(own, sources, _method(project), by_language=True)
        overall += [{"experiment": experiment, **row} for row in scores.overall]
        by_language += [{"experiment": experiment, **row} for row in scores.by_language]
    yield {KL_INVERSION: pd.DataFrame(overall), KL_INVERSION_LANGUAGES: pd.DataFrame(by_language)}
