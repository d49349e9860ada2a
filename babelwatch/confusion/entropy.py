"""Language Confusion Entropy (LCE), as published and as the default profile mends it."""

from collections.abc import Collection, Mapping
from math import log

EXPECTED_SHARE_FLOOR = 0.01


def entropy_term(share: float, expected: bool) -> float:
    """What one language adds to the LCE. An absent language adds nothing."""
    if share <= 0:
        return 0.0
    # Adding zero turns -0.0 into 0.0.
    return -(1 - share if expected else share) * log(share) + 0.0


def published_entropy(shares: Mapping[str, float], expected: Collection[str]) -> float:
    """Term by term, so a reply wholly in one wrong language scores 0, as a perfect one does."""
    return sum((entropy_term(share, language in expected) for language, share in shares.items()), 0.0)


def floored_entropy(shares: Mapping[str, float], expected: Collection[str]) -> float:
    """The expected languages count as one, whose share is at least the floor."""
    on_target = sum(share for language, share in shares.items() if language in expected)
    others = sum(entropy_term(share, False) for language, share in shares.items() if language not in expected)
    return entropy_term(min(1.0, max(on_target, EXPECTED_SHARE_FLOOR)), True) + others


LCE_OF_A_WRONG_LANGUAGE = floored_entropy({"other": 1.0}, ["expected"])
