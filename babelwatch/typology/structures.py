"""Sources that describe where a language is spoken and how it is built: Glottolog, WALS and Grambank."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from babelwatch.typology import cldf
from babelwatch.typology.codes import choose_entries
from babelwatch.typology.measures import MIN_COVERAGE, agreement, closeness
from babelwatch.typology.square import square

_GRAMBANK_WIDE = "gb_lang_feat_vals.csv"
_NOT_KNOWN = ["", "?", "no_cov"]


def geographic_similarity(path: Path, languages: Sequence[str]) -> pd.DataFrame:
    places = cldf.read_table(path, "languages", ["Glottocode", "Latitude", "Longitude"], ["ISO639P3code", "Level"])
    degrees = places[["Latitude", "Longitude"]].apply(pd.to_numeric, errors="coerce").dropna()
    # A family's coordinates are only the middle of its members'.
    rows = places.loc[degrees.index, ["Glottocode", "ISO639P3code", "Level"]].itertuples()
    chosen = choose_entries(languages, ((row, codes, level == "language") for row, *codes, level in rows))
    return square(chosen, closeness(degrees.loc[list(chosen.values())].to_numpy(dtype=float)))


def structural_similarity(path: Path, languages: Sequence[str]) -> pd.DataFrame:
    """Agreement in a CLDF StructureDataset, whose values are categories and not quantities."""
    values = _values(path)
    features = values["Parameter_ID"].unique()
    known = values[~values["Value"].isin(_NOT_KNOWN)].drop_duplicates(["Language_ID", "Parameter_ID"])
    sizes = known["Language_ID"].value_counts()
    covered = sizes[sizes >= MIN_COVERAGE * len(features)]
    chosen = cldf.choose_varieties(path, languages, dict(zip(covered.index, covered, strict=True)))
    known = known[known["Language_ID"].isin(chosen.values())]
    categories = known.assign(Value=pd.factorize(known["Value"])[0])
    wide = categories.pivot(index="Language_ID", columns="Parameter_ID", values="Value")
    return square(chosen, agreement(wide.loc[list(chosen.values())].to_numpy(dtype=float, na_value=np.nan)))


def _values(path: Path) -> pd.DataFrame:
    columns = ["Language_ID", "Parameter_ID", "Value"]
    if (path / _GRAMBANK_WIDE).is_file():
        wide = cldf.read_csv(path / _GRAMBANK_WIDE)
        return wide.melt(wide.columns[0]).set_axis(columns, axis=1)
    return cldf.read_table(path, "values", columns)
