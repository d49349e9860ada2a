"""Whether generated text is really in its language, by the detector that measures replies."""

from collections.abc import Sequence

import pandas as pd

from babelwatch.confusion.measure import measure_replies
from babelwatch.languages import language_name
from babelwatch.settings.detection import DetectionSettings

# People write a foreign term now and then, and so may a prompt.
_MOST_FOREIGN_WORDS = 0.2


def language_faults(texts: Sequence[str], languages: Sequence[str], detection: DetectionSettings) -> list[str | None]:
    """For each text, why it is not in its language, or None."""
    if not texts:
        return []
    measured = measure_replies(texts, languages, "default", detection)
    faults: list[str | None] = []
    for language, line_pass, foreign in zip(
        languages, measured["line_pass"], measured["off_target_share"], strict=True
    ):
        if pd.isna(line_pass):
            faults.append("It has too few words to tell its language.")
        elif foreign > _MOST_FOREIGN_WORDS:
            faults.append(f"{foreign:.0%} of its words are not {language_name(language)}.")
        elif not line_pass:
            faults.append(f"One of its lines is not {language_name(language)}.")
        else:
            faults.append(None)
    return faults
