"""Refusing two files that disagree about one reply."""

import shlex

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.tables.responses import REPLY_KEY


def refuse_conflicts(rows: pd.DataFrame) -> None:
    """`rows` are replies with the `file` and the `place` that each came from."""
    distinct = rows.drop_duplicates([*REPLY_KEY, "response"])
    clashing = distinct[distinct.duplicated(REPLY_KEY, keep=False)].sort_values(REPLY_KEY, kind="stable")
    if clashing.empty:
        return
    first, second = clashing.iloc[0], clashing.iloc[1]
    raise InputError(
        f"{first['file']}, {first['place']} and {second['file']}, {second['place']} hold different replies of model "
        f"{first['model']!r} to prompt {first['id']!r} in {first['language']}. To keep both, give one file a snapshot "
        "or a suite: a column of that name, or `babelwatch run FILE --set snapshot=NAME`. To replace a file that the "
        f"home remembers, forget it first, as in `babelwatch forget {shlex.quote(first['file'])}`."
    )
