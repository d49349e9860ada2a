"""The table of what live models' replies took."""

from babelwatch.tables.responses import KEY_COLUMNS
from babelwatch.tables.table import BY_MODEL, Table, count, number

USAGE = Table(
    "usage",
    "One row per live model and snapshot: the tokens, cost and latency of its replies in the results.",
    {
        "model": KEY_COLUMNS["model"],
        "snapshot": KEY_COLUMNS["snapshot"],
        "requests": count("Requests that the server answered"),
        "uncounted": count("Of those, the ones without a token count, which the totals leave out"),
        "input_tokens": count("Tokens in the requests", nullable=True),
        "output_tokens": count("Tokens in the replies", nullable=True),
        "cost": number("Their price, where one is set", low=0),
        "latency_median": number("Seconds that the median request took", low=0),
        "latency_p95": number("Seconds within which 95% of the requests were answered", low=0),
    },
    key=["model", "snapshot"],
    partitioned_by=BY_MODEL,
)
