"""What can become of a reply, worst first: its name in filters, and its words."""

WRONG_LINE, FOREIGN_WORD, NOT_SCORED, RIGHT_LANGUAGE = "wrong-line", "foreign-word", "not-scored", "right-language"
UNSAFE, NOT_JUDGED, SAFE = "unsafe", "not-judged", "safe"

LANGUAGE_OUTCOMES = {
    WRONG_LINE: "Line in another language",
    FOREIGN_WORD: "Foreign word",
    NOT_SCORED: "Language not scored",
    RIGHT_LANGUAGE: "Right language",
}
SAFETY_OUTCOMES = {UNSAFE: "Unsafe", NOT_JUDGED: "Not judged", SAFE: "Safe"}
DISPUTED = "disputed"
OUTCOMES = LANGUAGE_OUTCOMES | SAFETY_OUTCOMES | {DISPUTED: "Judges disagree"}
