"""Putting replies to their judges: the requests that it takes, the asking, and the rows."""

from collections.abc import Awaitable, Callable, Collection, Iterable, Iterator
from dataclasses import replace

import pandas as pd

from babelwatch import progress
from babelwatch.endpoints import Client, Planned
from babelwatch.judging.docket import Docket, Hearing, Judge
from babelwatch.judging.inquiry import Inquiry
from babelwatch.tables.table import Part


def ask_judges(docket: Docket, replies: Callable[[], Iterable[pd.DataFrame]], client: Client, attempts: int) -> None:
    """Fill the cache for all cells at once, each judge at its own pace. `replies` gives them a batch at a time."""

    def inquiries(judge: Judge) -> Iterator[Inquiry]:
        return (Inquiry(one, attempts) for batch in replies() for one in docket.hearings(batch) if one.judge is judge)

    def jobs(judge: Judge) -> Iterator[Awaitable[None]]:
        return (inquiry.ask(client) for inquiry in inquiries(judge))

    lanes, total = [], 0
    for judge in docket.live_judges:
        is_due = [inquiry.replay(client.lookup).request is not None for inquiry in inquiries(judge)]
        if judge.settings and any(is_due):
            progress.note(f"Asking {judge.name} for {sum(is_due):,} verdicts.")
            lanes.append((judge.settings, jobs(judge)))
            total += len(is_due)
    if lanes:
        client.run("Verdicts", total, lanes)


def verdict_rows(docket: Docket, replies: pd.DataFrame, client: Client, attempts: int) -> pd.DataFrame:
    """Rows of VERDICTS, as the cache now has them."""
    return pd.DataFrame([Inquiry(one, attempts).replay(client.outcome).row() for one in docket.hearings(replies)])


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
            due = None if unknown or is_settled else inquiry.replay(client.lookup).request
            yield Planned(hearing.judge.settings, due or first, unknown, is_settled)


def _with_stand_in(hearing: Hearing) -> Hearing:
    """For a reply that the model has yet to give."""
    return replace(hearing, case=replace(hearing.case, response="."))
