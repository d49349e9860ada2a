"""Rows that come from users' files are needed to check the input and to plan, before a run has stored them."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

import pandas as pd

from babelwatch.assets.declaration import TableAsset
from babelwatch.project import Project

Value = TypeVar("Value")


def once_per_run(work: Callable[[Project], Value]) -> Callable[[Project], Value]:
    done: WeakKeyDictionary[Project, Value] = WeakKeyDictionary()

    @wraps(work)
    def remembered(project: Project) -> Value:
        if project not in done:
            done[project] = work(project)
        return done[project]

    return remembered


def todays_rows(project: Project, asset: TableAsset) -> pd.DataFrame:
    """The rows of an asset that is kept in one part, as its files now have them."""
    if is_changed(project, asset):
        [rows] = asset.compute(project, [()])
        assert isinstance(rows, pd.DataFrame)
        return rows
    return project.store.read(asset.tables[0], asset.wanted(project))


def is_changed(project: Project, asset: TableAsset) -> bool:
    return bool(asset.wanted(project)) and not asset.current(project)
