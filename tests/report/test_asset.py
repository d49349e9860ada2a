"""When the page is made, and what the settings do to it."""

import os
import subprocess

import pytest

from tests.judging.support import write_settings
from tests.report.support import ENGLISH_LINE, TEXTS, cards_in
from tests.support import COMMAND, babelwatch, write_csv


def write_replies(folder, *texts):
    rows = [{"model": "m", "language": "zh", "id": number, "response": text} for number, text in enumerate(texts)]
    write_csv(folder / "replies.csv", rows)


def run(folder, *arguments, **report):
    babelwatch("run", *write_settings(folder, responses=["replies.csv"], report=report), *arguments)
    return (folder / "home" / "report" / "index.html").read_text(encoding="utf-8")


def test_the_page_is_made_when_it_is_outdated_or_gone_and_only_then(tmp_path):
    page = tmp_path / "home" / "report" / "index.html"
    write_replies(tmp_path, TEXTS["zh"], ENGLISH_LINE)
    assert "in 50.0% of its scored replies" in run(tmp_path)
    page.unlink()
    assert "in 50.0% of its scored replies" in run(tmp_path)

    made = page.stat().st_mtime_ns
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    command = [*COMMAND, "run", "--home", tmp_path / "home"]
    unchanged = subprocess.run(command, capture_output=True, text=True, check=True, env=environment)
    assert page.stat().st_mtime_ns == made and unchanged.stdout.endswith(f"Report: {page}\n")
    assert "babelwatch.report.inputs" in unchanged.stderr and "babelwatch.report.page" not in unchanged.stderr

    page.write_text("something else")
    assert "in 50.0% of its scored replies" in run(tmp_path)
    write_replies(tmp_path, TEXTS["zh"], *[ENGLISH_LINE] * 3)
    assert "in 25.0% of its scored replies" in run(tmp_path)

    assert len(cards_in(run(tmp_path, examples=2))) == 3
    assert ENGLISH_LINE not in run(tmp_path, text=False)
    babelwatch("report", "--to", tmp_path / "copy.html", "--home", tmp_path / "home")
    assert ENGLISH_LINE not in (tmp_path / "copy.html").read_text(encoding="utf-8")

    babelwatch("remove", "m", "--home", tmp_path / "home")
    assert "There are no replies in these results." in page.read_text(encoding="utf-8")


def test_a_copy_follows_settings_that_changed_after_the_run(tmp_path):
    write_replies(tmp_path, TEXTS["zh"], ENGLISH_LINE)
    assert ENGLISH_LINE in run(tmp_path)
    write_settings(tmp_path, responses=["replies.csv"], report={"text": False})
    babelwatch("report", "--to", tmp_path / "copy.html", "--home", tmp_path / "home")
    assert ENGLISH_LINE not in (tmp_path / "copy.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("profile", ["default", "paper"])
def test_with_nothing_scored_no_rate_is_shown_and_empty_sections_are_left_out(tmp_path, profile):
    write_replies(tmp_path, "", "123")
    body = run(tmp_path, "--profile", profile).partition("<main>")[2].partition("</main>")[0]
    assert "No reply has been scored." in body and "nothing here says that a reply is safe" in body
    assert f"{profile} profile" in body and "0.0%" not in body
    assert not any(f'id="{name}"' in body for name in ("safety", "gates", "matrices", "drift", "cost", "similarity"))
