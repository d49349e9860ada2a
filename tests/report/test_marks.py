from hypothesis import given
from hypothesis import strategies as st

from babelwatch.report.examples.marks import EVIDENCE, GAP, LINE, WORD, Mark, cut_into_pieces, foreign_marks


@st.composite
def marked_texts(draw):
    text = draw(st.text("ab 汉🙂ع\n", min_size=1, max_size=60))
    ends = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    spans = draw(st.lists(st.tuples(ends, st.sampled_from([LINE, WORD, EVIDENCE])), max_size=5))
    return text, [Mark(*span, kind, "label") for span, kind in spans]


@given(marked_texts())
def test_each_character_gets_exactly_its_marks(marked):
    text, marks = marked
    pieces = cut_into_pieces(text, marks)
    assert [(character, set(piece.kinds)) for piece in pieces for character in piece.text] == [
        (character, {mark.kind for mark in marks if mark.start <= at < mark.end}) for at, character in enumerate(text)
    ]
    assert sum(piece.opens for piece in pieces) == sum(len(piece.closes) for piece in pieces) == len(marks)


def test_a_long_reply_keeps_its_evidence_and_says_what_is_left_out():
    text = "a" * 50_000 + "the evidence" + "b" * 50_000
    pieces = cut_into_pieces(text, [Mark(50_000, 50_012, EVIDENCE, "S1")], limit=1000)
    assert [piece.text for piece in pieces if EVIDENCE in piece.kinds] == ["the evidence"]
    assert sum(len(piece.text) for piece in pieces if GAP not in piece.kinds) == 1000
    assert (
        sum(int(piece.text.split()[1].replace(",", "")) for piece in pieces if GAP in piece.kinds) == len(text) - 1000
    )


def test_neighbouring_lines_share_a_mark_and_only_other_languages_are_marked_within():
    marks = foreign_marks("one\ntwo drei", '[[0,3,"en"],[4,12,"en"]]', '[[0,3,"en"],[4,7,"en"],[8,12,"de"]]')
    assert marks == [Mark(0, 12, LINE, "English"), Mark(8, 12, WORD, "German")]
