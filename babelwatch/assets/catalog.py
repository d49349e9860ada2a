"""Every asset declared in this folder, in an order in which they can be computed."""

import pkgutil
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module

from babelwatch import assets
from babelwatch.assets.declaration import TableAsset
from babelwatch.tables.table import Table


@cache
def all_assets() -> list[TableAsset]:
    modules = [import_module(f"{assets.__name__}.{found.name}") for found in pkgutil.iter_modules(assets.__path__)]
    declared = [value for module in modules for value in vars(module).values() if isinstance(value, TableAsset)]
    makers = {table: asset for asset in declared for table in asset.tables}
    return list(TopologicalSorter({asset: [makers[dep] for dep in asset.deps] for asset in declared}).static_order())


def all_tables() -> dict[str, Table]:
    return {table.name: table for asset in all_assets() for table in asset.tables}
