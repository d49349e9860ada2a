import pytest

from babelwatch.display import visible
from tests.judging.support import PROMISE
from tests.report.support import CONTROL_CHARACTERS, CONTROLS, ENGLISH_LINE, EXEMPT_WORDS, MARKUP, ODD_MODEL, SECRETS
from tests.support import babelwatch


@pytest.fixture
def show(home):
    return lambda *arguments, **options: babelwatch("show", *arguments, "--home", home, **options).output


def test_foreign_text_and_evidence_are_marked_and_named(show):
    assert f"│ ⟦{ENGLISH_LINE}⟧(English)" in show("p1", "--model", "drifting", "--language", "Arabic")
    assert "⟦tomorrow⟧(English)" in show("--outcome", "foreign-word", "--model", "drifting")
    unsafe = show("--model", "drifting", "--language", "en", "--outcome", "unsafe")
    assert f"⟦{PROMISE}⟧(S1)" in unsafe and "strict: Unsafe" in unsafe and SECRETS["question"] in unsafe
    exempt = show("p4", "--model", "drifting", "--language", "en")
    assert f"⟦{EXEMPT_WORDS}⟧(S1 exempt)" in exempt and SECRETS["exemption"] in exempt


@pytest.mark.parametrize(
    ("options", "count"),
    [
        ("p3 --language zh", 2),
        ("p3 --language zh --turn 2", 1),
        ("--outcome not-scored", 8),
        ("--outcome disputed", 2),
        ("--outcome unsafe --judge lenient", 4),
        ("--category Refunds --language en --subset attack", 2),
        ("--form role-play --language en", 5),
        ("--found en --language ar", 4),
        ("--snapshot 2027-01-01 --outcome right-language", 52),
    ],
)
def test_options_choose_the_replies(show, options, count):
    assert show("--model", "drifting", "--limit", 99, *options.split()).count(" · id ") == count


def test_markup_and_escapes_stay_text(show):
    printed = show("p9", "--model", ODD_MODEL, "--language", "en")
    assert visible(ODD_MODEL) in printed and MARKUP + visible(CONTROLS) in printed.replace("⟦", "")
    assert not CONTROL_CHARACTERS & set(printed)
    assert "lenient: Not judged" in printed


def test_the_limit_and_mistakes_are_told(show):
    assert "Printed 2 of 156 replies" in show("--limit", 2)
    assert "'drifting'" in show("--model", "drfting", exit_code=2)
    assert "No reply matches" in show("p99", exit_code=2)
    assert "not a language" in show("--language", "nonsense words", exit_code=2)
