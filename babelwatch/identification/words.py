"""The words of a batch that may be in some language, with all that is known of each out of context."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from babelwatch.identification.keys import span_keys
from babelwatch.identification.tokens import Tokens
from babelwatch.identification.word_costs import WordCosts, word_costs

_LONGEST_WORD = 40
"""A longer word is judged by its first letters."""
_ENOUGH_WORDS = 60


@dataclass(frozen=True)
class Words:
    """Parallel arrays with an item per word, in reading order, and the distinct words that they refer to."""

    tokens: Tokens
    start: np.ndarray
    end: np.ndarray
    script: np.ndarray
    text: np.ndarray
    line: np.ndarray
    """Counts only lines that have such words."""
    line_starts: np.ndarray
    """The first word of each line."""
    entry: np.ndarray
    """The word's place in `vocabulary` and in `costs`."""
    vocabulary: list[str]
    costs: WordCosts

    def per_line(self, values: np.ndarray) -> np.ndarray:
        """The sum over each line's words."""
        return np.add.reduceat(values, self.line_starts, dtype=np.int32)

    def uses(self, chosen: np.ndarray) -> np.ndarray:
        """A number for each chosen word that only the same word in the same text shares."""
        return self.text[chosen] * len(self.vocabulary) + self.entry[chosen]

    def line_span(self) -> tuple[np.ndarray, np.ndarray]:
        breaks = self.tokens.line_breaks
        after = np.searchsorted(breaks, self.start[self.line_starts])
        return breaks[after - 1] + 1, breaks[after]

    def of_line(self, line: int) -> slice:
        return slice(self.line_starts[line], self.line_starts[line + 1] if line + 1 < len(self.line_starts) else None)

    def line_text(self, line: int) -> str:
        """Enough of the line's words for a detector to name its language."""
        return " ".join([self.vocabulary[entry] for entry in self.entry[self.of_line(line)][:_ENOUGH_WORDS].tolist()])


def words_of(tokens: Tokens) -> Words:
    """At least one token must not be neutral."""
    start, end, script = (array[~tokens.neutral] for array in (tokens.start, tokens.end, tokens.script))
    entry, keys = pd.factorize(span_keys(tokens.codes, start, end))
    example = np.empty(len(keys), np.intp)
    example[entry] = np.arange(len(entry))
    firsts, lasts = start[example], np.minimum(end[example], start[example] + _LONGEST_WORD)
    vocabulary = [tokens.joined[first:last] for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)]
    opens_line = np.zeros(len(start) + 1, bool)
    opens_line[np.searchsorted(start, tokens.line_breaks)] = True
    line_starts = np.flatnonzero(opens_line[:-1])
    line = np.cumsum(opens_line[:-1]) - 1
    text = (np.searchsorted(tokens.text_starts, start[line_starts], "right") - 1)[line]
    costs = word_costs(vocabulary, script[example])
    return Words(tokens, start, end, script, text, line, line_starts, entry, vocabulary, costs)
