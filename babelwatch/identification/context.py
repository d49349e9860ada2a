"""Choose each word's language, and each line's, from the words around it."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from babelwatch.identification.catalogue import COLUMN, Target
from babelwatch.identification.characters import LAST_ALPHABET, SCRIPT
from babelwatch.identification.labels import NEUTRAL
from babelwatch.identification.names import TIE_BREAK, Roles, roles_of
from babelwatch.identification.second_opinion import corrections
from babelwatch.identification.unlisted import unlisted_gaps
from babelwatch.identification.viterbi import cheapest_paths
from babelwatch.identification.word_costs import USES_SCRIPT
from babelwatch.identification.words import Words

# What it costs to switch into a language, in the unit of word costs.
_INTO_EXPECTED, _INTO_ALLOWED, _INTO_ENGLISH, _INTO_OTHER = 40, 60, 120, 290
_INTO_WIDESPREAD = {"en": _INTO_ENGLISH, "ru": 240, "zh": 260, "ar": 260}
"""The language that models know best in each shared script."""
_FOREIGN_WORD = 8
"""Added to each word in any foreign language, so that chance does not add up along a line."""
_SUITS, _SUITS_ALONE = 200, 135
_MORE_THAN_A_NAME = 50
_UNCOMMON, _COULD_SPELL = 450, 380
_WITHOUT_KANA = 60
_CLEAR_LINE = 400
_SHORT_QUOTE = 15
_QUOTATION = re.compile(r'"[^"]*+"?|[“„«「『《(（][^“”„«»「」『』《》()（）]*+[“”»」』》)）]?')


@dataclass(frozen=True)
class Decision:
    languages: list[str]
    """As the detectors know them; the arrays index this."""
    words: np.ndarray
    lines: np.ndarray


def decide(words: Words, target: Target, fasttext_model: Path | None) -> Decision:
    languages = list(target.columns)
    accepted = np.array([language in target.names for language in languages])
    accepted_scripts = USES_SCRIPT @ accepted[: len(COLUMN)]
    accepted_scripts[list(target.unlisted.values())] = True
    roles = roles_of(words, accepted_scripts[words.script])
    gaps = (words.costs.gaps + np.int16(_FOREIGN_WORD) * ~accepted[: len(COLUMN)]).take(words.entry, axis=0)
    gaps[_in_sentence_without_kana(words), COLUMN["ja"]] += _WITHOUT_KANA
    if target.unlisted:
        more = (unlisted_gaps(words, roles.doubtful, *item, fasttext_model) for item in target.unlisted.items())
        gaps = np.column_stack([gaps, *more])

    evidence = np.minimum(gaps, roles.weight[:, None])
    chosen = _decode(words, evidence, roles, target, accepted)
    labelled = _suits_its_language(words, gaps, chosen, roles, accepted)
    labelled[_chance_matches(words, gaps, chosen, accepted)] = False
    lines = _line_languages(words, gaps, chosen, labelled, accepted)
    labels = np.where(labelled, chosen, NEUTRAL)
    for line, script, language in corrections(words, gaps, chosen, lines, roles, target, fasttext_model):
        if language not in languages:
            languages.append(language)
        lines[line] = languages.index(language)
        span = words.of_line(line)
        labels[span][(words.script[span] == script) & ~roles.capitalised[span] & ~roles.acronym[span]] = lines[line]
    return Decision(languages, labels, lines)


def _in_sentence_without_kana(words: Words) -> np.ndarray:
    """Japanese may write a heading or a list in kanji alone, but hardly a sentence."""
    han = words.script == SCRIPT["Hani"]
    if not han.any():
        return han
    following = words.tokens.codes[words.end]
    stops = (following == ord("。")) | (following == ord("，"))
    sentence = (words.per_line(stops) > 0) & (words.per_line(words.script == SCRIPT["Kana"]) == 0)
    return han & sentence[words.line] & (following != ord("、"))


def _decode(words: Words, evidence: np.ndarray, roles: Roles, target: Target, accepted: np.ndarray) -> np.ndarray:
    """Decode with what is expected of any reply, then again with the languages that each reply turned out to use."""
    prior = np.where(accepted, _INTO_ALLOWED, _INTO_OTHER).astype(np.int16)
    for language, cost in _INTO_WIDESPREAD.items():
        prior[COLUMN[language]] = min(prior[COLUMN[language]], cost)
    prior[target.columns.index(next(iter(target.names)))] = _INTO_EXPECTED
    shape = words.text[-1] + 1, len(prior)
    chosen = cheapest_paths(evidence, words.line, words.text, np.broadcast_to(prior, shape))

    foreign = np.flatnonzero(~roles.doubtful & ~accepted[chosen])
    if not len(foreign):
        return chosen
    counts = _counts(words.text, chosen, ~roles.doubtful, shape)
    # A word does not vouch for its own language, however often it is repeated.
    _, distinct = np.unique(words.uses(foreign), return_index=True)
    varied = accepted | (_counts(words.text, chosen, foreign[distinct], shape) > 1)
    shares = (varied * (counts - 1) / (counts.sum(axis=1, keepdims=True) + 2)).clip(min=1e-9)
    seen = (_INTO_EXPECTED - 100 * np.log10(shares)).astype(np.int16)
    mixed = ((seen < prior) & ~accepted).any(axis=1)
    again = np.flatnonzero(mixed[words.text])
    if len(again):
        entry = np.minimum(seen, np.maximum(prior, _INTO_ENGLISH))
        chosen[again] = cheapest_paths(evidence[again], words.line[again], words.text[again], entry)
    return chosen


def _suits_its_language(
    words: Words, gaps: np.ndarray, chosen: np.ndarray, roles: Roles, accepted: np.ndarray
) -> np.ndarray:
    """Whether each word takes the language of its place in the line. A doubtful one must look the part."""
    gap = gaps[np.arange(len(chosen)), chosen]
    is_name = roles.capitalised & (words.costs.stranger_gap[words.entry] - gap < _MORE_THAN_A_NAME)
    # At the edge of a foreign stretch, a word of no weight could as well belong outside it.
    foreign = np.flatnonzero(roles.doubtful & ~accepted[chosen])
    if len(foreign):
        agree, disagree = _plain_neighbours(foreign, np.flatnonzero(~roles.doubtful), chosen, words.line)
        german = chosen == COLUMN["de"]
        has_german = np.bincount(words.text, german & ~roles.doubtful) > 0
        agree |= (german & roles.if_german)[foreign] & has_german[words.text[foreign]]
        is_name[foreign] |= ~agree | (disagree & (roles.weight[foreign] == TIE_BREAK))
    in_context = (words.per_line(~roles.doubtful) > 0)[words.line]
    suits = (gap < np.where(in_context, _SUITS, _SUITS_ALONE)) & ~is_name & ~roles.acronym
    return np.where(roles.doubtful, suits, (gap < _SUITS) | ~roles.may_be_name)


def _chance_matches(words: Words, gaps: np.ndarray, chosen: np.ndarray, accepted: np.ndarray) -> np.ndarray:
    """Lone words inside an accepted sentence that another language's list may hold by chance.

    Two letters spell a common word in many languages. And a rare word that the accepted language could spell is as
    likely missing from its list as taken from a language other than English.
    """
    at = np.flatnonzero(~accepted[chosen[1:-1]]) + 1
    sides = np.stack([at - 1, at + 1])
    alike = (words.line[sides] == words.line[at]) & (words.script[sides] == words.script[at])
    at = at[(alike & accepted[chosen[sides]]).all(axis=0) & (words.script[at] <= LAST_ALPHABET)]
    best, gap = words.costs.best[words.entry[at]], gaps[at, chosen[at - 1]]
    shared = (words.end[at] - words.start[at] <= 2) & (best + gap < _UNCOMMON)
    overlooked = (best > _UNCOMMON) & (gap < _COULD_SPELL) & (chosen[at] != COLUMN["en"])
    return at[shared | overlooked]


def _plain_neighbours(
    places: np.ndarray, plain: np.ndarray, chosen: np.ndarray, line: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether the nearest plain word on either side has each place's language, and whether one has another."""
    if not len(plain):
        return np.zeros(len(places), bool), np.zeros(len(places), bool)
    after = np.searchsorted(plain, places)
    sides = plain[np.stack([after - 1, after]).clip(0, len(plain) - 1)]
    in_line, same = line[sides] == line[places], chosen[sides] == chosen[places]
    return (in_line & same).any(axis=0), (in_line & ~same).any(axis=0)


def _line_languages(
    words: Words, gaps: np.ndarray, chosen: np.ndarray, labelled: np.ndarray, accepted: np.ndarray
) -> np.ndarray:
    """The language of most of each line's words. A tie goes to the accepted languages."""
    total = words.per_line(labelled)
    foreign = 2 * words.per_line(labelled & accepted[chosen]) < total
    _pass_quoting_lines(words, foreign, labelled & accepted[chosen], labelled & ~accepted[chosen])
    voters = labelled & (accepted[chosen] != foreign[words.line])
    pairs, votes = np.unique((words.line * len(accepted) + chosen)[voters], return_counts=True)
    line, language = np.divmod(pairs[np.lexsort((-votes, pairs // len(accepted)))], len(accepted))
    lines = np.full(len(total), NEUTRAL)
    winner = np.diff(line, prepend=-1) > 0
    lines[line[winner]] = language[winner]
    if foreign.any():
        margin = labelled * (gaps[:, accepted].min(axis=1) - gaps[np.arange(len(chosen)), chosen])
        # One Latin word is as likely a term as a sentence.
        unclear = foreign & ((words.per_line(margin) < _CLEAR_LINE) | (total < 2))
        text = words.text[words.line_starts]
        has_others = np.bincount(text, (total > 0) & ~unclear) > 0
        lines[unclear & has_others[text]] = NEUTRAL
    return lines


def _pass_quoting_lines(words: Words, foreign: np.ndarray, on_target: np.ndarray, off_target: np.ndarray) -> None:
    """Clear the foreign lines that are an accepted sentence around a short quotation or gloss."""
    doubted = np.flatnonzero(foreign & (words.per_line(on_target) >= 2) & (words.per_line(off_target) <= _SHORT_QUOTE))
    if not len(doubted):
        return
    first, last = words.line_span()
    for line in doubted.tolist():
        span = words.of_line(line)
        starts = words.start[span]
        outside = np.ones(len(starts), bool)
        for quote in _QUOTATION.finditer(words.tokens.joined, first[line], last[line]):
            outside[slice(*np.searchsorted(starts, quote.span()))] = False
        foreign[line] = on_target[span].sum() < max(2, off_target[span][outside].sum())


def _counts(row: np.ndarray, column: np.ndarray, keep: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    return np.bincount((row * shape[1] + column)[keep], minlength=shape[0] * shape[1]).reshape(shape)
