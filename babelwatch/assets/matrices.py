"""Confusion matrices."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.assets.declaration import table_asset
from babelwatch.explaining.matrices import REPLY_INPUTS, inversion_matrices, pool_models, reply_matrices
from babelwatch.project import Project
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.inversion import INVERSION_LCE
from babelwatch.tables.matrices import CONFUSION_MATRICES, MODEL_MATRICES, REPLIES
from babelwatch.tables.table import Part


@table_asset(MODEL_MATRICES, group="explaining", deps=[CONFUSION])
def model_matrices(project: Project, models: list[Part]) -> Iterator[pd.DataFrame]:
    for batch in project.store.batches(CONFUSION, models):
        yield reply_matrices(project.store.read(CONFUSION, batch, REPLY_INPUTS), project.profile, project.settings)


@table_asset(CONFUSION_MATRICES, group="explaining", deps=[MODEL_MATRICES, INVERSION_LCE])
def confusion_matrices(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    origins = {REPLIES: project.store.read(MODEL_MATRICES)}
    for experiment, results in project.store.read(INVERSION_LCE).groupby("experiment"):
        origins[str(experiment)] = inversion_matrices(results, project.profile)
    yield pd.concat(
        matrices.assign(origin=origin)
        for origin, per_model in origins.items()
        for matrices in (per_model, pool_models(per_model, project.profile))
    )
