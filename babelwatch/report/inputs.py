"""All that the page is made from, so that a change in any of it makes the page anew."""

from babelwatch.tables import inversion, joint, safety, similarity
from babelwatch.tables.confusion import CONFUSION_MODELS
from babelwatch.tables.drift import DRIFT
from babelwatch.tables.gates import GATES
from babelwatch.tables.matrices import CONFUSION_MATRICES
from babelwatch.tables.report import CONFUSION_LANGUAGES, REPORT_EXAMPLES
from babelwatch.tables.usage import USAGE
from babelwatch.tables.verdicts import VERDICTS

INPUTS = [
    *(CONFUSION_MODELS, CONFUSION_LANGUAGES, CONFUSION_MATRICES, REPORT_EXAMPLES, GATES, DRIFT, USAGE, VERDICTS),
    *(similarity.KL_SCORES, similarity.KL_INVERSION, similarity.SIMILARITY_SOURCES),
    *(inversion.INVERSION_SUMMARY, inversion.INVERSION_CORRELATIONS),
    *(safety.SAFETY_SUMMARY, safety.SAFETY_BREAKDOWN, safety.ITEM_HITS, safety.PANEL_SUMMARY),
    *(safety.JUDGE_AGREEMENT, safety.JUDGE_ACCURACY, safety.CORRECTED_RATES),
    *(joint.CONFUSION_SAFETY, joint.LANGUAGE_GAPS),
]
