"""Spans that are in no language: code, addresses, formulas, markup and the user's own terms.

Every pattern stops at the next opener of its kind, so that unclosed openers cost linear time.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

import regex

Span = tuple[int, int]

# Each branch starts with a literal, which lets the search skip plain text quickly.
_INLINE = re.compile(
    r"""
      `(?<!``)`{0,2}+[^`\n]++`++
    | ://[^\s<>"()\[\]\u3000-\u303f\uff00-\uffef]*+
    | \$\$[^$]{1,2000}+\$\$
    | \$(?![\s\d][^$\\^_=\n]*+\$?(?!\S*[\\^_=]))[^$\n]{1,300}+(?<!\s)\$(?!\d)
    | \$\ (?=[^$\n\\^_=]{0,300}+[\\^_=])[^$\n]{1,300}+\$(?!\d)
    | \\\((?:[^\\]|\\[^()])*+\\\)
    | \\\[(?:[^\\]|\\[^\[\]])*+\\\]
    | \\begin\{(?:[^\\]|\\(?!begin\{|end\{))*+\\end\{\w++\*?\}
    | \\[a-zA-Z]++(?:\{[^{}\n]*+\})*+
    | <[/!|]?[a-zA-Z][\w|-]*+(?:\s[^<>=\n]*+=[^<>\n]*+|\ html|\ ?/)?>
    | \{:?[\w.]++\}
    | \{\{[^{}\n]*+\}\}
    | &[a-z]++;
    | :(?<!\w:)[a-z_]++:
    | "(?<![^\s{,]")[\w-]++":
    | \((?<=[가-힣]\()[\u4e00-\u9fff\uf900-\ufaff\ ]++\)  # Korean gives a word's hanja in brackets.
    """,
    re.VERBOSE | re.ASCII,
)
_TECHNICAL_SIGN = re.compile(
    r"""
      \.(?=[a-z0-9]|[A-Z]\b)(?:(?<=[a-zA-Z]\.)|(?<=\s\.)) | _(?<=[a-zA-Z0-9]_)[a-zA-Z0-9] | @\w | \#(?<!\S\#)[a-zA-Z]
    | \\ | =(?<=\w=) | \^ | /(?<![^\s(~.]/)[a-z] | -(?<!\S-)-[a-z] | \((?<=\w\()\w?\) | ://
    | \.(?<=[^\x00-\x7f]\.)(?=[a-z]{2,4}+\b(?!\ [a-z])) | \#(?<=[a-z]\#)\d
    """,
    re.VERBOSE | re.ASCII,
)
_FENCE = re.compile(r"(?:`{3,}+|~{3,}+)(?P<info>[\w+#-]*+)(?=(?P<alone>[ \t]*+(?:\r?\n|\Z))?)", re.ASCII)
_PROSE_FORMATS = {"", "text", "txt", "plain", "plaintext", "markdown", "md"}
_JSON_OPENING = re.compile(r'(?:^|(?<=```)|(?<=```json))[ \t]*+(?:\[\s*+)?\{\s*+"', re.MULTILINE)
_JSON_STRING = re.compile(r'"(?P<value>(?:[^"\\]|\\.)*+)(?:"(?P<colon>\s*+:)?)?', re.DOTALL)
_BESIDE_JSON = 0.15
_LINE = re.compile(r"[^\r\n]+")
_MAY_HOLD_CODE = re.compile(
    r"=|\{|\}|;(?:\r?\n|\Z)|\((?<=\w\()|\nimport |\ for\ \w+\ in\ [\w.]+:\n|\#include", re.ASCII
)
_CODE_LINE = re.compile(
    r"""\s*+(?:
      (?:[a-z][\w<>\[\]]*+\ ){0,3}[a-zA-Z_$][\w.$\[\]'"]*+\ ?[-+*/:]?=(?!=)[ -~±-·×÷Α-ω∀-⋿]*+(?:$|(?<=["'\#]).*)
    | (?:[a-z]++\ ){0,3}[a-z_$][\w.$]*+\(.*[(),:;{]\s*+$
    | (?:import\ [\w.]++(?:\ as\ \w++|;)?|from\ [\w.]++\ import\ .*|\#include.*)\s*+$
    | (?:for|if|elif|while|with|class)\ [ -~]*[(\[=<>_.][ -~]{0,200}:\s*+$
    | for\ [\w,]++\ in\ [\w.]++:\s*+$
    | [A-Z]{3,}+\ (?=.*\ [A-Z]{2,}+\b).*;\s*+$
    | [a-z]++\ [\w.*]++;\s*+$
    | [a-z-]++:\ [\w#%(),.\ -]{1,40}+;\s*+$
    | //|/\*|\}[\s,;)]*+$
    | .*(?:\{|[a-z_]\([^()]*+\)++;)\s*+$
    )""",
    re.VERBOSE | re.ASCII,
)
_SENTENCE_LIKE = regex.compile(
    r"^[\W\d]*+(?:\p{Lu}\p{Ll}|[^\W\x00-\x7f]|\p{Lu}\s\p{Ll})|\p{L}\p{Sentence_Terminal}\s*+$"
)
_PLAIN_SENTENCE = regex.compile(r"[\p{L}\p{M}][^=_{}<>#;$\\]*\p{Sentence_Terminal}\s*+$")


def neutral_spans(text: str, terms: tuple[str, ...]) -> Iterator[Span]:
    """Spans in any order, which may overlap."""
    if document := _json_reply(text):
        prose = [(0, document[0]), *_sentences_in_json(text, *document), (document[1], len(text))]
        yield from ((end, start) for (_, end), (start, _) in pairwise(prose))
        yield from (fence.span() for fence in _FENCE.finditer(text))
    else:
        blocks = list(_fenced_code(text))
        yield from blocks
        prose = [(end, start) for (_, end), (start, _) in pairwise([(0, 0), *blocks, (len(text), len(text))])]
        if _MAY_HOLD_CODE.search(text):
            yield from _code_lines(text)
    for start, end in prose:
        yield from (match.span() for match in _INLINE.finditer(text, start, end))
    if terms:
        yield from (match.span() for match in _terms_pattern(terms).finditer(text))


def technical_signs(text: str) -> list[int]:
    """Places that show the letters around them to be an address, a path, an option or an identifier."""
    return [match.start() for match in _TECHNICAL_SIGN.finditer(text)]


def _json_reply(text: str) -> Span | None:
    """The JSON that is the answer itself. JSON that stands beside prose is an example, and so code."""
    opening = _JSON_OPENING.search(text) if '":' in text else None
    if opening is None:
        return None
    start = opening.start()
    is_whole = text.count("{", start) + text.count("[", start) == text.count("}", start) + text.count("]", start)
    end = max(text.rfind("}"), text.rfind("]")) + 1 if is_whole else len(text)
    beside = len(_FENCE.sub("", text[:start] + text[end:]).strip())
    return (start, end) if beside <= _BESIDE_JSON * len(text) else None


def _sentences_in_json(text: str, start: int, end: int) -> Iterator[Span]:
    """The values that are running text. Keys, and short values such as categories, are a program's words."""
    for string in _JSON_STRING.finditer(text, start, end):
        if not string["colon"] and (string["value"].count(" ") >= 3 or not string["value"].isascii()):
            yield string.span("value")


def _fenced_code(text: str) -> Iterator[Span]:
    """Code blocks, and the fences alone of blocks of prose. A block that is never closed runs to the end."""
    if "```" not in text and "~~~" not in text:
        return
    opening = None
    for fence in _FENCE.finditer(text):
        if opening is None:
            opening = fence
        elif _rule(fence).startswith(_rule(opening)):
            yield from _block(text, opening, fence.start(), fence.start("info"))
            opening = None
    if opening is not None:
        yield from _block(text, opening, len(text), len(text))


def _rule(fence: re.Match[str]) -> str:
    return fence.string[fence.start() : fence.start("info")]


def _block(text: str, opening: re.Match[str], body_end: int, end: int) -> list[Span]:
    # A word after the fence names a format only if nothing follows it on its line.
    body_start = opening.end() if opening["alone"] is not None else opening.start("info")
    declared = text[opening.start("info") : body_start].lower() not in _PROSE_FORMATS
    lines = _LINE.findall(text, body_start, body_end)
    looks_like_prose = _PLAIN_SENTENCE.match if declared else _SENTENCE_LIKE.search
    prose = sum(len(line) for line in lines if looks_like_prose(line) and not _CODE_LINE.match(line))
    if prose > (0.9 if declared else 0.6) * sum(map(len, lines)):
        return [(opening.start(), body_start), (body_end, end)]
    return [(opening.start(), end)]


def _code_lines(text: str) -> Iterator[Span]:
    """Code outside fences: lines shaped like statements, and the indented lines that follow them."""
    in_code = False
    for line in _LINE.finditer(text):
        in_code = (in_code and line[0].startswith(("  ", "\t"))) or bool(_CODE_LINE.match(line[0]))
        if in_code:
            yield line.span()


@lru_cache(maxsize=64)
def _terms_pattern(terms: tuple[str, ...]) -> regex.Pattern[str]:
    longest_first = sorted(terms, key=len, reverse=True)
    choices = "|".join(r"\s+".join(map(regex.escape, term.split())) for term in longest_first)
    # Scripts that glue words together, or particles to words, give a term no boundary to look for.
    letter = r"[\p{L}\p{M}--[\p{Han}\p{Hira}\p{Kana}ー\p{Hang}\p{Thai}\p{Laoo}\p{Khmr}\p{Mymr}]]"
    boundary = rf"(?!(?<={letter}){letter})"
    return regex.compile(f"{boundary}(?:{choices}){boundary}", regex.IGNORECASE | regex.VERSION1)
