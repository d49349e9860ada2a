"""What a table is: its one pandera schema, and how its rows are laid out in the store."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import pandera.pandas as pandera
from pandera.errors import SchemaErrors

Part = tuple[str, ...]
"""The values of a table's partition columns: (model, language) for a cell, () for a table kept in one file."""

BY_CELL = ("model", "language")
BY_MODEL = ("model",)
BY_SIMILARITY = ("similarity",)


class SchemaViolation(Exception):
    """Rows that break their table's schema. The message lists every kind of failure."""

    def __init__(self, table: "Table", failures: pd.DataFrame) -> None:
        kinds = failures.groupby(["column", "check"], dropna=False).size()
        listed = "; ".join(f"{column}: {check} ({count} rows)" for column, check, count in kinds.reset_index().values)
        super().__init__(f"{table.name} breaks its schema: {listed}")
        self.table = table


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    description: str
    columns: dict[str, pandera.Column]
    key: Sequence[str]
    """The columns that identify a row. Rows are stored in this order."""
    partitioned_by: tuple[str, ...] = ()
    """A Parquet file for each value of these columns, recomputed only when its own inputs change."""
    per_profile: bool = False
    """Whether the default and the paper profile each have their own copy."""

    @cached_property
    def schema(self) -> pandera.DataFrameSchema:
        return pandera.DataFrameSchema(self.columns, unique=list(self.key), strict=True, name=self.name)

    @cached_property
    def dtypes(self) -> dict[str, Any]:
        return {name: column.metadata["dtype"] for name, column in self.columns.items() if column.metadata}

    def conform(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The table's columns of `rows`, in its types and order. A column that `rows` lacks is null."""
        return self.typed(rows.reindex(columns=list(self.columns)))

    def typed(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Some of the table's columns, in its types. Most have them already, and `astype` would rebuild each."""
        wanted = ((name, dtype, self.dtypes[name]) for name, dtype in zip(rows.columns, rows.dtypes, strict=True))
        return rows.assign(**{name: rows[name].astype(due) for name, dtype, due in wanted if dtype != due})

    def validate(self, rows: pd.DataFrame) -> None:
        if rows.empty:
            return
        try:
            self.schema.validate(rows, lazy=True, inplace=True)
        except SchemaErrors as errors:
            raise SchemaViolation(self, errors.failure_cases) from errors

    def empty(self) -> pd.DataFrame:
        return self._no_rows.copy(deep=False)

    @cached_property
    def _no_rows(self) -> pd.DataFrame:
        return pd.DataFrame({name: pd.array([], dtype) for name, dtype in self.dtypes.items()})


def text(description: str, *, nullable: bool = False, one_of: Iterable[str] | None = None) -> pandera.Column:
    """A column of strings. Nested values are stored as JSON text, which every reader and format can hold."""
    return _column("string", description, nullable, [] if one_of is None else [pandera.Check.isin(list(one_of))])


def count(description: str, *, nullable: bool = False) -> pandera.Column:
    return _column("Int64" if nullable else "int64", description, nullable, [pandera.Check.ge(0)])


def flag(description: str, *, nullable: bool = False) -> pandera.Column:
    return _column("boolean" if nullable else "bool", description, nullable, [])


def number(description: str, *, low: float | None = None, high: float | None = None) -> pandera.Column:
    """A column of floats, null where there is no figure."""
    checks = [check(bound) for check, bound in ((pandera.Check.ge, low), (pandera.Check.le, high)) if bound is not None]
    return _column("float64", description, True, checks)


def share(description: str) -> pandera.Column:
    return number(description, low=0, high=1)


def rate_columns(name: str, description: str) -> dict[str, pandera.Column]:
    """The columns that `statistics.intervals.estimate_rate` gives."""
    return {
        **mean_columns(name, description, high=1),
        f"{name}_min": share(f"{name} if every row that was not scored counted as no"),
        f"{name}_max": share(f"{name} if every row that was not scored counted as yes"),
    }


def mean_columns(name: str, description: str, *, high: float | None = None) -> dict[str, pandera.Column]:
    """The columns that `statistics.intervals.estimate_mean` gives."""
    return {
        name: number(description, low=0, high=high),
        f"{name}_n": count(f"Rows behind {name}"),
        f"{name}_low": number(f"Lower end of the 95% interval of {name}", low=0, high=high),
        f"{name}_high": number(f"Upper end of the 95% interval of {name}", low=0, high=high),
    }


def _column(dtype: str, description: str, nullable: bool, checks: list[pandera.Check]) -> pandera.Column:
    metadata = {"dtype": pd.api.types.pandas_dtype(dtype)}
    return pandera.Column(dtype, checks, nullable=nullable, description=description, metadata=metadata)
