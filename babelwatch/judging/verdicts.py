"""Putting replies to their judges, and the requests that this takes."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import chain

import pandas as pd

from babelwatch.endpoints import Client, Planned
from babelwatch.judging.docket import Docket, Hearing, Judge
from babelwatch.judging.inquiry import Inquiry
from babelwatch.rows import Row
from babelwatch.tables.table import Part


def judge_replies(docket: Docket, replies: pd.DataFrame, client: Client, attempts: int) -> pd.DataFrame:
    """Rows of VERDICTS. All cells are judged at once, by each judge at its own pace, from the cache where it can."""

    async def rule(hearing: Hearing) -> Row:
        inquiry = Inquiry(hearing, attempts)
        await inquiry.ask(client)
        return inquiry.row()

    hearings: dict[Judge, list[Hearing]] = {}
    for hearing in docket.hearings(replies):
        hearings.setdefault(hearing.judge, []).append(hearing)
    rows = [Inquiry(one, attempts).row() for judge, own in hearings.items() if not judge.settings for one in own]
    if live := [(judge.settings, own) for judge, own in hearings.items() if judge.settings]:
        lanes = [(settings, map(rule, own)) for settings, own in live]
        rows += chain.from_iterable(client.run("Verdicts", sum(len(own) for _, own in live), lanes))
    return pd.DataFrame(rows)


def planned_requests(
    docket: Docket,
    replies: pd.DataFrame,
    client: Client,
    attempts: int,
    settled: Collection[Part],
    reply_tokens: dict[str, int],
) -> Iterator[Planned]:
    """One request a turn and judge, since nobody knows in advance which will have to be asked again."""
    for hearing in docket.hearings(replies):
        if hearing.judge.settings is None:
            continue
        inquiry = Inquiry(_with_stand_in(hearing) if hearing.reply["retryable"] else hearing, attempts)
        if first := inquiry.request:
            unknown = hearing.awaited * reply_tokens.get(hearing.reply["model"], 0)
            is_settled = (hearing.reply["model"], hearing.reply["language"]) in settled
            due = None if unknown or is_settled else inquiry.uncached_request(client)
            yield Planned(hearing.judge.settings, due or first, unknown, is_settled)


def _with_stand_in(hearing: Hearing) -> Hearing:
    """For a reply that the model has yet to give."""
    return replace(hearing, case=replace(hearing.case, response="."))
