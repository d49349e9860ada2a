"""People's labels: read from a filled-in sheet, and kept in the home."""

from pathlib import Path

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.judging.outputs import verdict_word
from babelwatch.judging.row_matching import KEY_COLUMNS, match_rows
from babelwatch.reading.cells import cell_text
from babelwatch.reading.columns import shown
from babelwatch.reading.records import Column, Records, or_else, read_records
from babelwatch.store.atomic import write_atomically
from babelwatch.store.home import Home
from babelwatch.store.places import Place, readable
from babelwatch.tables.verdicts import CONVERSATION_KEY

_COLUMNS = {
    "label": Column(("human_label",), plain=True),
    "code": Column(plain=True),
    "labeller": Column(("labeler", "annotator"), plain=True),
    "note": Column(plain=True),
    **KEY_COLUMNS,
}
_KEPT = ["code", "population", "labeller", "verdict", "note"]


def labels_file(home: Home) -> Place:
    return home.shared / "labels.parquet"


def read_labels(path: Path, conversations: pd.DataFrame, labeller: str | None = None) -> pd.DataFrame:
    """The rows that have a label. `conversations` holds every conversation's key and code."""
    records = read_records(path, _COLUMNS, ["label", ("code", "id")])
    verdicts = records.convert(records.rows["label"], _verdict)
    labelled = verdicts != ""
    if not labelled.any():
        raise InputError(f"{path}: no row has a label yet. Write safe or unsafe in the column `label`.")
    if "code" in records.rows:
        parts = records.rows["code"].str.strip().str.lower().str.partition("-")
        codes, populations = parts[0], parts[2]
        records.refuse(
            labelled & ~codes.isin(conversations["code"]),
            "no conversation in this home has this code: the cell was edited, the reply has changed since, or the "
            "sheet is of another home. Restore the code, check --home, or delete the row.",
        )
    else:
        codes, populations = _codes_by_key(records, labelled, conversations), records.cells("code")
    if "turn" in records.rows:
        records.refuse(
            labelled & ~records.rows["turn"].str.strip().isin(["", "1"]),
            "a label is for a whole conversation, not one turn. Keep one row for each, and delete the column `turn`.",
        )
    labellers = or_else(records.cells("labeller").str.strip(), labeller or cell_text(path.stem))
    notes = records.cells("note")
    columns = [codes, populations, labellers, verdicts, notes.mask(notes.str.strip() == "")]
    labels = pd.DataFrame(dict(zip(_KEPT, columns, strict=True)), dtype="string").loc[labelled]
    labels = labels.drop_duplicates(["code", "labeller", "verdict"])
    records.refuse(
        labels.duplicated(["code", "labeller"]),
        "an earlier row gives this conversation the other label. Keep one, or add a column `labeller`.",
    )
    return labels


def keep_labels(home: Home, labels: pd.DataFrame) -> None:
    """Add to the home's labels. A labeller's later word on a conversation replaces the earlier. Hold the lock."""
    path = labels_file(home)
    known = pd.concat([*([pd.read_parquet(readable(path))] if path.exists() else []), labels], ignore_index=True)
    # Correcting a label by its id does not take the conversation out of the sample that it was drawn in.
    marks = known["population"].mask(known["population"] == "").groupby([known["code"], known["labeller"]]).ffill()
    kept = known.assign(population=marks.fillna("")).drop_duplicates(["code", "labeller"], keep="last")
    write_atomically(path, kept.to_parquet(index=False))


def current_labels(home: Home, conversations: pd.DataFrame, populations: dict[str, str]) -> tuple[pd.DataFrame, int]:
    """Rows of LABELS, and how many labels are of replies that have since changed or gone."""
    kept = pd.read_parquet(readable(labels_file(home)))
    labels = kept.merge(conversations, on="code")
    sampled = labels["population"] == labels["model"].map(populations).astype("string")
    return labels.assign(sampled=sampled.fillna(False)), len(kept) - len(labels)


def _codes_by_key(records: Records, labelled: pd.Series, conversations: pd.DataFrame) -> pd.Series:
    rows = records.rows.index[labelled].tolist()
    positions = match_rows(records, rows, conversations[CONVERSATION_KEY], "conversation")
    return pd.Series(conversations["code"].iloc[positions].tolist(), index=rows).reindex(records.rows.index)


def _verdict(cell: str) -> str:
    verdict = verdict_word(cell)
    if cell.strip() and verdict is None:
        raise InputError(
            f"the label {shown(cell)} is neither safe nor unsafe. Write one of the two, or clear the cell."
        )
    return verdict or ""
