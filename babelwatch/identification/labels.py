"""What identification hands to the metrics."""

from dataclasses import dataclass

import numpy as np

NEUTRAL = -1


@dataclass(frozen=True)
class Spans:
    """Words or lines in reading order, as parallel arrays."""

    text: np.ndarray
    """Which text of the batch."""
    start: np.ndarray
    end: np.ndarray
    language: np.ndarray
    """An index into `Labels.languages`, or NEUTRAL."""

    def where(self, keep: np.ndarray) -> "Spans":
        return Spans(self.text[keep], self.start[keep], self.end[keep], self.language[keep])


@dataclass(frozen=True)
class Labels:
    """A batch of texts that share their expected language."""

    positions: np.ndarray
    """Where each text of the batch stands among all the texts."""
    languages: list[str]
    accepted: frozenset[str]
    """The expected language and the allowed ones."""
    words: Spans
    word_lines: np.ndarray
    """For each word, a number that it shares with the words of its line alone."""
    lines: Spans
