"""A user's own language vectors, or ready-made similarities."""

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from babelwatch.errors import InputError
from babelwatch.reading.columns import shown
from babelwatch.reading.formats.lines import read_lines
from babelwatch.reading.records import Column, Records, read_records
from babelwatch.typology.cells import number_in_cell
from babelwatch.typology.codes import all_codes, choose_entries, code_of_name
from babelwatch.typology.measures import cosine
from babelwatch.typology.square import from_pairs, square

_NUMBER = r"\s*\d*[.,]?\d+\s*"
_MAYBE_THOUSANDS = r"\s*[1-9]\d{0,2},\d{3}\s*"
_COLUMNS = {
    "language": Column(["lang", "expected", "language1", "lang1"], plain=True),
    "other": Column(["found", "language2", "lang2"], plain=True),
    "value": Column(otherwise=["similarity"], plain=True),
}


def vector_similarity(path: Path, languages: Sequence[str]) -> pd.DataFrame:
    """(cosine + 1) / 2 of the vectors in a word2vec text file."""
    rows = [(number, fields) for number, line in enumerate(read_lines(path), 1) if (fields := line.split())]
    if rows and len(rows[0][1]) == 2 and all(map(str.isdigit, rows[0][1])):
        del rows[0]
    vectors: dict[str, list[float]] = {}
    wanted = set(all_codes(languages))
    for number, (name, *fields) in rows:
        try:
            vector = list(map(float, fields))
        except ValueError:
            vector = []
        if not vector or not all(map(math.isfinite, vector)) or len(fields) != len(rows[0][1]) - 1:
            raise InputError(
                f"{path}, line {number}: this is not a language followed by as many numbers as the first has. "
                "Save the vectors in word2vec's text format."
            )
        # A file may write one language in two ways, as fr and French.
        if (code := code_of_name(name)) in wanted and vectors.setdefault(code, vector) != vector:
            raise InputError(f"{path}, line {number}: {name!r} already has another vector. Keep one.")
    chosen = _choose(languages, [code for code, vector in vectors.items() if any(vector)])
    matrix = np.array([vectors[code] for code in chosen.values()])
    return square(chosen, (cosine(matrix) + 1) / 2 if chosen else np.empty((0, 0)))


def matrix_similarity(path: Path, languages: Sequence[str]) -> pd.DataFrame:
    """A table of pairs, or a grid with languages down its first column and along its header."""
    records = read_records(path, _COLUMNS)
    written = (_listed_pairs(records) if "other" in records.rows else _grid_pairs(records)).dropna()
    _refuse_unclear_commas(records, written)
    # A file may write one language in two ways, as fr and French.
    codes = _codes(records, written)
    pairs = written.assign(language=written["language"].map(codes), other=written["other"].map(codes))
    pairs = pairs.drop_duplicates(["language", "other", "value"])
    if (twice := pairs.duplicated(["language", "other"])).any():
        row, language, other = written.loc[twice.index[twice], ["row", "language", "other"]].iloc[0]
        raise records.error(row, f"{language} and {other} already have another similarity. Keep one.")
    given = from_pairs(pairs)
    values = given.fillna(given.T).to_numpy(copy=True)
    own = pairs.loc[pairs["language"] == pairs["other"], "value"]
    if len(own) and not own.any() and pairs["value"].any():
        raise InputError(f"{path}: each language has 0 with itself, so these are distances. Give similarities.")
    # The paper profile reads the diagonal, and a language is at least as like itself as any two are.
    np.fill_diagonal(values, np.nan_to_num(np.diag(values), nan=max(1, pairs["value"].max())))
    chosen = _choose(languages, list(given.index))
    positions = given.index.get_indexer(pd.Index(chosen.values()))
    return square(chosen, values[np.ix_(positions, positions)])


def _refuse_unclear_commas(records: Records, pairs: pd.DataFrame) -> None:
    """Similarities may be counts, so 1,200 is a decimal only beside one such as 0,25."""
    unclear = pairs["cell"].str.fullmatch(_MAYBE_THOUSANDS)
    if unclear.any() and not pairs.loc[~unclear, "cell"].str.contains(",").any():
        row, cell = pairs.loc[unclear, ["row", "cell"]].iloc[0]
        raise records.error(
            row, f"the comma in {shown(cell)} may mark decimals or thousands. Write a point, or nothing."
        )


def _codes(records: Records, pairs: pd.DataFrame) -> dict[str, str]:
    """A misspelt name is refused, since its pairs would be lost unseen."""
    codes = {}
    for side in ("language", "other"):
        for row, name in pairs.drop_duplicates(side)[["row", side]].to_numpy():
            if (code := code_of_name(name)) is None:
                raise records.error(
                    row, f"{shown(name)} is not a language. Write its tag, ISO 639-3 code or Glottocode, or delete it."
                )
            codes[name] = code
    return codes


def _listed_pairs(records: Records) -> pd.DataFrame:
    if missing := [name for name in _COLUMNS if name not in records.rows]:
        raise InputError(f"{records.path} has no column {missing[0]!r}. A list of pairs has {', '.join(_COLUMNS)}.")
    return _pairs(records, records.rows["language"], records.rows["other"].str.strip(), records.rows["value"])


def _grid_pairs(records: Records) -> pd.DataFrame:
    grid = pd.concat([records.rows, records.others], axis=1)
    if grid.shape[1] < 3 or not any(map(code_of_name, grid.columns[1:])):
        raise InputError(
            f"{records.path} is neither a grid with languages in its header, nor a list of pairs with the columns "
            f"{', '.join(_COLUMNS)}. Save it as one of them."
        )
    # A column of notes has neither a language above it nor a number in it.
    others = [name for name in grid.columns[1:] if code_of_name(name) or grid[name].str.fullmatch(_NUMBER).any()]
    pairs = [_pairs(records, grid.iloc[:, 0], other, grid[other]) for other in others]
    return pd.concat(pairs, ignore_index=True)


def _pairs(records: Records, languages: pd.Series, other: pd.Series | str, cells: pd.Series) -> pd.DataFrame:
    values = records.convert(cells, number_in_cell).astype(float)
    records.refuse(values < 0, "a similarity is negative. Rescale them, as with (cosine + 1) / 2.")
    names = {"language": languages.str.strip(), "other": other}
    return pd.DataFrame({"row": cells.index, **names, "value": values, "cell": cells})


def _choose(languages: Sequence[str], codes: list[str]) -> dict[str, str]:
    return choose_entries(languages, ((code, [code], 1) for code in codes))
