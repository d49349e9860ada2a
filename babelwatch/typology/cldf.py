"""Tables of a dataset in the Cross-Linguistic Data Formats."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.typology.codes import choose_entries

_COMPONENTS = {
    "languages": "LanguageTable",
    "values": "ValueTable",
    "forms": "FormTable",
    "parameters": "ParameterTable",
}
# A dataset's metadata may give these columns other names.
_USUAL_NAMES = {
    "id": "ID",
    "languageReference": "Language_ID",
    "parameterReference": "Parameter_ID",
    "value": "Value",
    "form": "Form",
    "glottocode": "Glottocode",
    "iso639P3code": "ISO639P3code",
    "concepticonReference": "Concepticon_ID",
    "latitude": "Latitude",
    "longitude": "Longitude",
}


def dataset_files(path: Path) -> list[Path]:
    """The files that may be read, for the top of a repository or its cldf folder."""
    folders = dict.fromkeys([path, _cldf_folder(path)])
    return sorted(
        file for folder in folders for ending in ("csv", "zip", "json") for file in folder.glob(f"*.{ending}")
    )


def read_table(path: Path, name: str, required: Sequence[str], optional: Sequence[str] = ()) -> pd.DataFrame:
    """Columns of one of the dataset's tables under their usual names, all as text."""
    folder = _cldf_folder(path)
    file_name, renames = _described(folder, name)
    file = next((file for file in (folder / file_name, folder / f"{file_name}.zip") if file.is_file()), None)
    if file is None:
        raise InputError(f"{folder} has no {file_name}. Name the folder of a complete CLDF dataset of this kind.")
    wanted = {*required, *optional}
    table = read_csv(file, usecols=lambda column: renames.get(column, column) in wanted).rename(columns=renames)
    if missing := [column for column in required if column not in table]:
        raise InputError(f"{file} has no column {missing[0]}. Use the dataset's file unchanged.")
    return table.reindex(columns=[*required, *optional], fill_value="")


def read_csv(file: Path, **options: object) -> pd.DataFrame:
    try:
        # `nan` is Min Nan Chinese.
        return pd.read_csv(file, dtype=str, na_filter=False, **options)  # type: ignore[call-overload]
    except (ValueError, BadZipFile) as error:
        raise InputError(f"{file} cannot be read as CSV ({error}). Use the dataset's file unchanged.") from None


def choose_varieties(path: Path, languages: Sequence[str], sizes: Mapping[str, int]) -> dict[str, str]:
    """The ID of each language's variety, among those in `sizes`. An ID is never taken for a code."""
    table = read_table(path, "languages", ["ID"], ["Glottocode", "ISO639P3code", "Language_level_ID"]).to_numpy()
    known = [(id_, codes, parent) for id_, *codes, parent in table if id_ in sizes]
    # A dialect serves only where its language is not described.
    by_dialect = choose_entries(languages, ((id_, [parent], sizes[id_]) for id_, _, parent in known))
    chosen = by_dialect | choose_entries(languages, ((id_, codes, sizes[id_]) for id_, codes, _ in known))
    return dict(sorted(chosen.items()))


def _cldf_folder(path: Path) -> Path:
    return path / "cldf" if (path / "cldf").is_dir() else path


def _described(folder: Path, name: str) -> tuple[str, dict[str, str]]:
    """The table's file, and the usual name for each column that the metadata describes."""
    for file in sorted(folder.glob("*metadata.json")):
        try:
            for table in json.loads(file.read_bytes()).get("tables", []):
                if name in _COMPONENTS and _term(table.get("dc:conformsTo")) == _COMPONENTS[name]:
                    terms = {
                        column["name"]: _term(column.get("propertyUrl")) for column in table["tableSchema"]["columns"]
                    }
                    return table["url"], {
                        column: _USUAL_NAMES[term] for column, term in terms.items() if term in _USUAL_NAMES
                    }
        except (ValueError, KeyError, TypeError, AttributeError):
            raise InputError(f"{file} is not CLDF metadata. Use the dataset's file unchanged, or delete it.") from None
    return f"{name}.csv", {}


def _term(url: str | None) -> str:
    return (url or "").rpartition("#")[2]
