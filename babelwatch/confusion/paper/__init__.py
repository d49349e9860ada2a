"""The paper profile: the published LCE, LPR and WPR, faults included, so that results compare with their tables."""

from babelwatch.confusion.paper.measure import label_words, measure_replies
from babelwatch.confusion.paper.method import check_language, signature

__all__ = ["check_language", "label_words", "measure_replies", "signature"]
