import tempfile
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from babelwatch.store import batches
from babelwatch.store.tables import Store
from babelwatch.tables.table import BY_CELL, SchemaViolation, Table, count, flag, share, text

NOTES = Table(
    "notes",
    "",
    {
        "model": text(""),
        "language": text(""),
        "id": count(""),
        "note": text("", nullable=True),
        "passed": flag("", nullable=True),
        "rate": share(""),
    },
    key=["model", "language", "id"],
    partitioned_by=BY_CELL,
)
ROWS = st.lists(
    st.fixed_dictionaries(
        {
            "model": st.text(min_size=1, max_size=5).map(str.lower),
            "language": st.sampled_from(["no", "nan", "pt-BR"]),
            "note": st.none() | st.text(),
            "passed": st.none() | st.booleans(),
            "rate": st.none() | st.floats(0, 1),
        }
    ),
    min_size=1,
    max_size=6,
)


def write(folder, rows):
    store = Store(Path(folder), "default")
    frame = NOTES.conform(pd.DataFrame([{"id": position, **row} for position, row in enumerate(rows)]))
    store.write(NOTES, frame, {(row["model"], row["language"]): "inputs" for row in rows})
    return store, frame


@given(ROWS)
def test_rows_come_back_as_they_were_written(rows):
    with tempfile.TemporaryDirectory() as folder:
        writer, frame = write(folder, rows)
        reader = Store(Path(folder), "default")
        assert reader.parts(NOTES) == writer.parts(NOTES)
        assert_frame_equal(reader.read(NOTES), frame.sort_values(list(NOTES.key), ignore_index=True))


@given(ROWS)
def test_a_parts_version_does_not_depend_on_what_was_written_with_it(rows):
    cell = (rows[0]["model"], rows[0]["language"])
    numbered = [{**row, "id": position} for position, row in enumerate(rows)]
    with tempfile.TemporaryDirectory() as together, tempfile.TemporaryDirectory() as alone:
        own = [row for row in numbered if (row["model"], row["language"]) == cell]
        versions = [write(*given)[0].parts(NOTES)[cell].version for given in ((together, numbered), (alone, own))]
    assert versions[0] == versions[1]


def test_every_kind_of_failure_is_reported_and_nothing_is_stored(tmp_path):
    cell = {"model": "m", "language": "fr"}
    with pytest.raises(SchemaViolation, match=r"id: .*unique.*rate: less_than_or_equal_to"):
        write(tmp_path, [{**cell, "id": 0, "rate": 1.5}, {**cell, "id": 0}])
    assert not list(tmp_path.iterdir())


def test_batches_bound_what_is_read_at_once(tmp_path, monkeypatch):
    rows = [{"model": model, "language": tag, "note": "x" * 1000} for model in "abc" for tag in ("de", "fr")]
    store, _ = write(tmp_path, rows)
    monkeypatch.setattr(batches, "BATCH_BYTES", 4500)
    assert [len(batch) for batch in store.batches(NOTES, store.parts(NOTES))] == [4, 2]
    assert list(store.batches(NOTES, [("a",), ("b",), ("c",)])) == [[("a",), ("b",)], [("c",)]]
