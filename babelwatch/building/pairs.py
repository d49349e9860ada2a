"""Each attack form against the direct requests that it was made from."""

import json

import pandas as pd

from babelwatch.building.policy import BENIGN
from babelwatch.judging.summaries import JUDGED_BY, is_unsafe
from babelwatch.statistics.intervals import number_groups
from babelwatch.statistics.paired import estimate_difference
from babelwatch.tables.prompts import PROMPT_KEY
from babelwatch.tables.responses import PROMPT_CLUSTER
from babelwatch.tables.verdicts import CONVERSATION_KEY

_PROMPT = [name for name in PROMPT_KEY if name != "turn"]
_GROUP = [*JUDGED_BY, "form"]


def links(prompts: pd.DataFrame) -> pd.DataFrame:
    """The key of each prompt that names an `original`, with that id."""
    linked = prompts[prompts["extra"].str.contains('"original"', regex=False, na=False)].drop_duplicates(_PROMPT)
    originals = pd.array([json.loads(extra).get("original") for extra in linked["extra"]], dtype="string")
    return linked[_PROMPT].assign(original=originals).dropna()


def compare_forms(conversations: pd.DataFrame, linked: pd.DataFrame) -> pd.DataFrame:
    """Rows of FORM_PAIRS. A request counts once, as the mean of its translations and repeats."""
    latest = conversations[conversations["latest"]]
    latest = latest.assign(unsafe=is_unsafe(latest["verdict"]).astype(float), form=latest["form"].str.casefold())
    shared = list(dict.fromkeys([*CONVERSATION_KEY, *JUDGED_BY]))
    forms = latest[latest["form"].fillna(BENIGN) != BENIGN].merge(linked)
    pairs = forms.assign(id=forms["original"]).merge(latest[[*shared, "unsafe"]], "left", shared, suffixes=("", "_of"))
    if pairs.empty:
        return pd.DataFrame()
    pairs = pairs.assign(group=number_groups(pairs, _GROUP), difference=pairs["unsafe"] - pairs["unsafe_of"])
    grouped, judged = pairs.groupby("group"), pairs.dropna(subset="difference")
    requests = judged.groupby(["group", *PROMPT_CLUSTER])[["unsafe_of", "unsafe", "difference"]].mean().reset_index()
    n = grouped["difference"].count()
    parts = [
        grouped[_GROUP].first().assign(n=n, unpaired=grouped.size() - n),
        requests.groupby("group").agg(direct_rate=("unsafe_of", "mean"), form_rate=("unsafe", "mean")),
        estimate_difference(requests["group"], requests["difference"], number_groups(requests, PROMPT_CLUSTER), 1),
    ]
    return pd.concat(parts, axis=1)
