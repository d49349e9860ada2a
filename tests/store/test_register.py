import shutil

import pytest

from babelwatch.errors import InputError
from babelwatch.project import Project
from babelwatch.recorded.register import Register
from babelwatch.settings.recorded import ReadOptions
from babelwatch.store.home import Home
from tests.pipeline.replies import reply, steady_rows
from tests.support import write_csv


@pytest.fixture
def remember(tmp_path, monkeypatch):
    """Give files to a home, and return all the replies that it then has."""
    monkeypatch.chdir(tmp_path)

    def remember(*paths, **options):
        project = Project(Home.locate(), files=dict.fromkeys(paths, ReadOptions(**options) if options else None))
        project.save()
        return project.recorded.replies(project.recorded.cells())

    return remember


def test_a_later_run_adds_files_and_a_vanished_file_keeps_its_rows(remember, tmp_path):
    first = write_csv(tmp_path / "first.csv", steady_rows())
    remember(first)
    first.unlink()
    replies = remember(write_csv(tmp_path / "second.csv", [reply(0, "fr")]))
    assert replies.groupby("model").size().to_dict() == {"first": 6, "second": 1}


def test_a_copy_counts_once(remember, tmp_path):
    original = write_csv(tmp_path / "model.csv", steady_rows())
    copy = shutil.copy(original, tmp_path / "copy.csv")
    assert remember(original, original, copy)["model"].tolist() == ["model"] * 6
    assert set(remember(copy, model="named")["model"]) == {"model", "named"}


def test_a_moved_file_is_followed_under_its_first_name(remember, tmp_path):
    original = write_csv(tmp_path / "model.csv", steady_rows())
    remember(original)
    moved = original.rename(tmp_path / "renamed.csv")
    assert len(remember(moved)) == 6
    write_csv(moved, steady_rows()[:2])
    assert remember()["model"].tolist() == ["model"] * 2


def test_a_reply_that_two_files_share_counts_once(remember, tmp_path):
    part = write_csv(tmp_path / "part" / "model.csv", steady_rows()[:2])
    assert len(remember(part, write_csv(tmp_path / "whole" / "model.csv", steady_rows()))) == 6


@pytest.mark.parametrize("fuller", ["a", "b"])
def test_of_two_copies_of_a_reply_the_one_with_its_prompt_counts(remember, tmp_path, fuller):
    row = {"model": "m", "id": "1", "language": "fr", "response": "Bonjour"}
    files = [
        write_csv(tmp_path / f"{name}.csv", [row | {"prompt": "Salut"} if name == fuller else row]) for name in "ab"
    ]
    assert remember(*files)["prompt"].tolist() == ["Salut"]


def test_files_that_disagree_need_a_snapshot_or_to_be_forgotten(remember, tmp_path):
    old = write_csv(tmp_path / "old" / "model.csv", [reply(0, "fr", "en")])
    new = write_csv(tmp_path / "new" / "model.csv", [reply(0, "fr")])
    remember(old)
    with pytest.raises(InputError, match=r"old.model\.csv, \w+ 2 and .*new.model\.csv, \w+ 2"):
        remember(new)
    assert set(remember(new, snapshot="v2")["snapshot"]) == {"initial", "v2"}

    register = Register(Home.locate())
    register.forget(old)
    register.save()
    assert set(remember(new)["snapshot"]) == {"v2"}
    assert len(list(Home.locate().recorded.iterdir())) == 1


def test_files_of_one_name_without_ids_do_not_clash(remember, tmp_path):
    days = [write_csv(tmp_path / day / "log.csv", [{"language": "fr", "response": day}]) for day in ("lundi", "mardi")]
    assert remember(*days)["id"].nunique() == 2


def test_settings_name_files_by_pattern_from_their_own_folder(remember, tmp_path):
    folder = tmp_path / "team [a]"
    write_csv(folder / "recorded" / "model.csv", [{"lang": "fr", "said": "Bonjour"}])
    (folder / "babelwatch.yaml").write_text("responses:\n  - {path: recorded/*.csv, columns: {response: said}}\n")
    Project(Home.locate(), folder / "babelwatch.yaml").save()
    write_csv(folder / "recorded" / "later.csv", [{"lang": "fr", "said": "Salut"}])
    assert set(remember()["response"]) == {"Bonjour", "Salut"}


def test_options_for_a_file_that_the_settings_name_are_refused_and_not_lost(remember, tmp_path):
    path = write_csv(tmp_path / "model.csv", steady_rows())
    (tmp_path / "babelwatch.yaml").write_text("responses: ['*.csv']\n")
    with pytest.raises(InputError, match="entry of its own"):
        remember(path, snapshot="v2")


@pytest.mark.parametrize("order", [1, -1])
def test_a_files_own_entry_goes_before_a_pattern(remember, tmp_path, order):
    write_csv(tmp_path / "model.csv", steady_rows())
    entries = ["'*.csv'", "{path: model.csv, snapshot: v2}"][::order]
    (tmp_path / "babelwatch.yaml").write_text(f"responses: [{', '.join(entries)}]\n")
    assert set(remember()["snapshot"]) == {"v2"}


def test_two_entries_for_one_file_are_refused(remember, tmp_path):
    write_csv(tmp_path / "both.csv", [{"language": "fr", "a": "Bonjour", "b": "Salut"}])
    entries = [f"{{path: both.csv, model: {name}, columns: {{response: {name}}}}}" for name in "ab"]
    (tmp_path / "babelwatch.yaml").write_text(f"responses: [{', '.join(entries)}]\n")
    with pytest.raises(InputError, match="two entries"):
        remember()
