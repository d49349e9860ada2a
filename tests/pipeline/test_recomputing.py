from tests.pipeline.replies import reply, steady_rows, two_models
from tests.support import babelwatch, read_table, write_csv


def written_cells(home, run):
    """The (table, model, language) of each cell file that `run` wrote."""

    def files():
        return {path: path.stat().st_mtime_ns for path in (home / "tables").rglob("language=*/*.parquet")}

    before = files()
    run()
    return {path.parts[-4:-1] for path, written in files().items() if before.get(path) != written}


def test_only_changed_cells_are_recomputed_and_removed_rows_disappear(home, tmp_path):
    steady, _ = files = two_models(tmp_path)
    babelwatch("run", *files)
    assert written_cells(home, lambda: babelwatch("run", *files)) == set()

    write_csv(steady, steady_rows()[::-1])
    assert written_cells(home, lambda: babelwatch("run")) == set()

    write_csv(steady, steady_rows()[1:])
    assert written_cells(home, lambda: babelwatch("run")) == {
        (table, "model=steady", "language=fr") for table in ("responses", "line_lce", "word_lce")
    }
    assert len(read_table(home, "confusion")) == 9

    write_csv(steady, steady_rows()[:3])
    babelwatch("run")
    for table in ("responses", "line_lce", "confusion", "confusion_cells"):
        assert set(read_table(home, table)["language"]) == {"fr"}


def test_new_settings_rescore_and_old_scores_are_never_pooled_with_new(home, tmp_path):
    babelwatch("run", *two_models(tmp_path))
    (tmp_path / "babelwatch.yaml").write_text("suites:\n  - {name: recorded, allowed_languages: [en]}\n")

    assert "pending: 3" in babelwatch("run", "--language", "French").output
    cells = read_table(home, "confusion_cells").set_index(["model", "language"])
    assert cells.loc[("drifting", "fr"), "lpr"] == 1
    assert cells.loc[("steady", "de"), ["n", "pending"]].tolist() == [0, 3]

    assert {cell[2] for cell in written_cells(home, lambda: babelwatch("run"))} == {"language=de"}
    assert read_table(home, "confusion_cells")["pending"].sum() == 0


def test_a_run_for_one_model_leaves_the_others_alone(home, tmp_path):
    babelwatch("run", *two_models(tmp_path), "--model", "steady")
    assert set(read_table(home, "confusion")["model"]) == {"steady"}
    write_csv(tmp_path / "steady.csv", [reply(0, "fr")])
    babelwatch("run", "--model", "drifting")
    assert read_table(home, "confusion").groupby("model").size().to_dict() == {"drifting": 4, "steady": 6}


def test_a_run_names_a_file_that_is_gone_and_still_counts(home, tmp_path):
    old = write_csv(tmp_path / "old.csv", steady_rows())
    assert "Gone" not in babelwatch("run", old).output
    old.unlink()
    assert f"Gone, and still in the results: {old}." in babelwatch("run").output
