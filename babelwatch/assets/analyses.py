"""The paper's analyses of language confusion."""

from collections.abc import Iterator

import pandas as pd

from babelwatch.assets.declaration import table_asset
from babelwatch.confusion.analyses import BREAKDOWN_INPUTS, break_down, correlate
from babelwatch.project import Project
from babelwatch.tables.analyses import CONFUSION_BREAKDOWN, CONFUSION_CORRELATIONS
from babelwatch.tables.confusion import CONFUSION, CONFUSION_CELLS
from babelwatch.tables.table import Part


@table_asset(CONFUSION_CORRELATIONS, group="confusion", deps=[CONFUSION_CELLS])
def confusion_correlations(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    yield correlate(project.store.read(CONFUSION_CELLS))


@table_asset(CONFUSION_BREAKDOWN, group="confusion", deps=[CONFUSION])
def confusion_breakdown(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    yield break_down(project.store.read(CONFUSION, columns=BREAKDOWN_INPUTS))
