"""Label the words and lines of texts."""

from collections.abc import Iterator, Sequence

import numpy as np
import regex

from babelwatch.identification.detectors import load_fasttext
from babelwatch.identification.labels import Labels, Spans
from babelwatch.languages import primary_subtag
from babelwatch.settings.detection import DetectionSettings


def label_texts(texts: Sequence[str], expected: Sequence[str], settings: DetectionSettings) -> Iterator[Labels]:
    model = load_fasttext(settings.fasttext_model)
    for tag in set(expected):
        positions = np.array([i for i, other in enumerate(expected) if other == tag])
        languages: dict[str, int] = {}
        words, lines, word_lines = [], [], []
        for text, position in enumerate(positions):
            for line in regex.finditer(r"\p{L}.*", texts[position]):
                language = languages.setdefault(model.predict(line[0])[0][0][9:], len(languages))
                lines.append((text, *line.span(), language))
                for word in regex.finditer(r"[\p{L}\p{M}]+", texts[position], pos=line.start(), endpos=line.end()):
                    words.append((text, *word.span(), language))
                    word_lines.append(len(lines))
        accepted = frozenset(map(primary_subtag, (tag, *settings.allowed_languages)))
        word_spans, line_spans = (Spans(*np.array(rows, dtype=int).reshape(-1, 4).T) for rows in (words, lines))
        yield Labels(positions, list(languages), accepted, word_spans, np.array(word_lines, dtype=int), line_spans)
