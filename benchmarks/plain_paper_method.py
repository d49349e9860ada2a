"""The paper's LCE written plainly, with one Lingua call per line and per word.

It is the baseline of confusion_speed.py and the reference that the paper profile is tested against,
so it shares nothing with babelwatch but the fastText model and the names of languages.
"""

import math
import re
import string
from collections import Counter

from lingua import LanguageDetectorBuilder

from babelwatch.identification.catalogue import fasttext_tags
from babelwatch.identification.detectors import load_fasttext
from babelwatch.languages import standard_tag

PUNCTUATION = str.maketrans("—", " ", string.punctuation + "،")
QUOTATION_MARK = re.compile("([«“‘„»”’])")


class PlainMethod:
    def __init__(self):
        self.lingua = LanguageDetectorBuilder.from_all_spoken_languages().with_preloaded_language_models().build()
        self.fasttext = load_fasttext()

    def score(self, reply, expected):
        """The reply's line LCE and word LCE, each NaN when there is nothing to count."""
        lines, words = self.count_languages(reply)
        return entropy(lines, expected), entropy(words, expected)

    def count_languages(self, reply):
        lines, words = Counter(), Counter()
        for line in reply.split("\nQ:")[0].strip().translate(PUNCTUATION).split("\n"):
            if len(line) > 5:
                language = self.label(line)
                lines[language] += 1
                if language != "und":
                    words.update(self.label(word) for word in QUOTATION_MARK.sub(r" \1 ", line).split())
        del words["und"]
        return lines, words

    def label(self, unit):
        best = self.lingua.compute_language_confidence_values(unit)[0]
        if best.value >= 0.3:
            return standard_tag(best.language.iso_code_639_1.name.lower())
        [label], [score] = self.fasttext.predict(unit)
        return fasttext_tags(None)[label] if score >= 0.3 else "und"


def entropy(counts, expected):
    if not counts:
        return math.nan
    shares = {language: round(count / counts.total(), 2) for language, count in counts.items()}
    shares["shortfall"] = round(1 - sum(shares.values()), 2)
    return -sum(
        (1 - share if language == expected else share) * math.log(share)
        for language, share in shares.items()
        if share > 0
    )
