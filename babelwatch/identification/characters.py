"""What each character is: its script, its case, and whether it ends a line or a sentence."""

from functools import cache

import numpy as np
import regex

_OWN_PATTERNS = {
    "Kana": r"\p{Hira}\p{Kana}ーｰﾞﾟ",
    # With the bold and italic letters of mathematics, in which headings are sometimes set.
    "Latn": r"\p{Latn}\U0001d400-\U0001d6a3",
    # Bopomofo only spells out how Chinese characters sound.
    "other": r"^\p{Script=Common}\p{Script=Unknown}\p{Script=Bopo}",
}
SCRIPTS = (
    *("", "Latn", "Cyrl", "Grek", "Armn", "Geor", "Arab", "Hebr", "Deva", "Beng", "Guru", "Gujr", "Orya", "Taml"),
    *("Telu", "Knda", "Mlym", "Sinh", "Thaa", "Tibt", "Ethi", "other", "Hang"),
    *("Hani", "Kana", "Thai", "Laoo", "Khmr", "Mymr"),
)
"""ISO 15924 codes, by the number that stands for each in arrays. 0 is for all that is no letter."""
SCRIPT = {name: number for number, name in enumerate(SCRIPTS)}
LAST_ALPHABET = SCRIPT["Armn"]
"""Scripts up to this one have capitals."""
FIRST_UNSPACED = SCRIPT["Hani"]
"""Scripts from this one on put no spaces between words."""
MARK = 255
"""Takes the script of the letter before it."""

UPPER, DIGIT, LINE_BREAK, SENTENCE_BREAK, APOSTROPHE, VOWEL, IDENTIFIER, QUOTE = (1 << bit for bit in range(8))
_FLAG_PATTERNS = {
    UPPER: r"\p{Lu}\p{Lt}",
    DIGIT: r"\p{Nd}²³",
    LINE_BREAK: r"\n\r\v\f\x85\u2028\u2029",
    SENTENCE_BREAK: r"\p{Sentence_Terminal}:：…|",
    APOSTROPHE: r"'’",
    VOWEL: r"aeiouyhàáâèéêìíîòóôùúûœAEIOUYHÀÁÂÈÉÊÌÍÎÒÓÔÙÚÛŒ",
    IDENTIFIER: r"\p{Latn}0-9._/\\@=+\-~%#&^$",
    QUOTE: r"\"“”„«»‹›‘「」『』《》〈〉",
}
# Later planes hold no letters.
_ASSIGNED = 0x40000


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def from_code_points(codes: np.ndarray) -> str:
    return codes.astype(np.uint32).tobytes().decode("utf-32-le", "surrogatepass")


@cache
def script_table() -> np.ndarray:
    """The script's number for every code point."""
    table = np.zeros(0x110000, np.uint8)
    for name in sorted(SCRIPTS[1:], key=lambda name: name != "other"):
        table[_members(_OWN_PATTERNS.get(name, rf"\p{{Script={name}}}"))] = SCRIPT[name]
    table[_members(r"^\p{L}\p{M}")] = 0
    table[_members(r"\p{Script=Inherited}\u00ad\u0640ʻʼ")] = MARK
    # Signs of ordinal numbers.
    table[code_points("ªº")] = 0
    return table


@cache
def flag_table() -> np.ndarray:
    table = np.zeros(0x110000, np.uint8)
    for flag, members in _FLAG_PATTERNS.items():
        table[_members(members)] |= flag
    return table


def _members(character_class: str) -> np.ndarray:
    return code_points("".join(regex.findall(f"[{character_class}]+", _all_characters())))


@cache
def _all_characters() -> str:
    return from_code_points(np.arange(_ASSIGNED))
