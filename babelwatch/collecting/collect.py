"""Asking for the replies that cells lack, and making their rows."""

from collections.abc import Collection, Iterator
from itertools import chain

import pandas as pd

from babelwatch import progress
from babelwatch.collecting.plan import LivePlan
from babelwatch.endpoints import Client, Planned
from babelwatch.errors import InputError
from babelwatch.tables.responses import REPLY_KEY, RESPONSES
from babelwatch.tables.table import Part


def planned_requests(plan: LivePlan, client: Client, cells: Collection[Part]) -> Iterator[Planned]:
    for replay in chain.from_iterable(plan.replays(cells, plan.limit).values()):
        yield from replay.planned(client)


def ask_models(plan: LivePlan, client: Client, cells: Collection[Part]) -> None:
    """Fill the cache, for all cells at once, so that small cells leave no connection idle."""
    estimates = [estimate for estimate in client.estimate(planned_requests(plan, client, cells)) if estimate.requests]
    if not estimates:
        return
    for estimate in estimates:
        cost = "" if estimate.cost is None else f", at an estimated cost of {estimate.cost:,.4f}"
        progress.note(f"Asking {estimate.endpoint.name} for {estimate.requests:,} replies{cost}.")
    asked = {estimate.endpoint.name for estimate in estimates}
    for hint in plan.renaming_hints(asked):
        progress.note(hint)
    cells = [cell for cell in cells if cell[0] in asked]
    lanes = [
        (plan.models[model], (replay.ask(client) for replay in replays))
        for model, replays in plan.replays(cells, plan.limit).items()
    ]
    client.run("Conversations", sum(map(plan.conversation_count, cells)), lanes)


def live_rows(plan: LivePlan, client: Client, cells: Collection[Part]) -> pd.DataFrame:
    """The cells' live rows as the cache now has them. Outside the limit, only finished conversations count."""
    rows = []
    for replay in chain.from_iterable(plan.replays(cells, limit=None).values()):
        turns = replay.rows(client)
        if replay.conversation.is_within(plan.limit) or not turns[-1]["retryable"]:
            rows += turns
    return pd.concat([plan.kept_rows(cells), RESPONSES.conform(pd.DataFrame(rows))], ignore_index=True)


def refuse_shared_keys(live: pd.DataFrame, recorded: pd.DataFrame) -> None:
    for reply in live[REPLY_KEY].merge(recorded[REPLY_KEY]).head(1).to_dict("records"):
        raise InputError(
            f"The model {reply['model']!r} has both a live and a recorded reply to prompt {reply['id']!r} in "
            f"{reply['language']} (suite {reply['suite']!r}, snapshot {reply['snapshot']!r}). Give the recorded file "
            "another model or snapshot, as in `babelwatch run FILE --set snapshot=NAME`, or rename the live model."
        )
