"""From rows of `responses` to rows of the per-reply confusion tables."""

import pandas as pd

from babelwatch.confusion.measure import measure_replies, signature
from babelwatch.settings.detection import DetectionSettings
from babelwatch.settings.root import Settings
from babelwatch.snapshots import is_latest
from babelwatch.tables.responses import REPLY_KEY

SCORING_COLUMNS = [*REPLY_KEY, "response", "status"]
JOINING_COLUMNS = [*REPLY_KEY, "status", "retryable", "prompt", "extra"]


def score_replies(replies: pd.DataFrame, profile: str, settings: Settings) -> pd.DataFrame:
    """Line and word figures for each reply, under its suite's tolerances."""
    suites_by_detection: dict[DetectionSettings, list[str]] = {}
    for suite in replies["suite"].unique():
        suites_by_detection.setdefault(settings.detection_for(suite), []).append(suite)
    scored = []
    for detection, suites in suites_by_detection.items():
        rows = replies[replies["suite"].isin(suites)].reset_index(drop=True)
        # What stands in a blocked or failed row is not the model's answer.
        texts = rows["response"].where(rows["status"].isin(["ok", "truncated"]), "")
        figures = measure_replies(texts.tolist(), rows["language"].tolist(), profile, detection)
        scored.append(pd.concat([rows[REPLY_KEY], figures], axis=1).assign(signature=signature(profile, detection)))
    return pd.concat(scored, ignore_index=True)


def join_scores(replies: pd.DataFrame, lines: pd.DataFrame, words: pd.DataFrame) -> pd.DataFrame:
    """Every reply with its figures, which are null where either level is missing."""
    scores = lines.merge(words, on=[*REPLY_KEY, "signature"])
    described = replies.assign(latest=is_latest(replies), prompt_characters=replies["prompt"].str.len())
    return described.merge(scores, on=REPLY_KEY, how="left")
