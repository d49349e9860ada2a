"""Telling a run that is at work from one whose process was killed, which Dagster would wait for without end."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import dagster as dg

from babelwatch.store.home import Home

COMMAND_TAG = {"babelwatch/started_by": "command"}
# Its value is the run's id, since a retry inherits the tags.
_CLAIM_TAG = ".dagster/babelwatch_claim"
# Far longer than a run takes to get its claim, or to end after giving it up.
_LONGEST_WITHOUT_CLAIM = timedelta(minutes=10)
_UNFINISHED = [status for status in dg.DagsterRunStatus if status.name not in ("SUCCESS", "FAILURE", "CANCELED")]


@contextmanager
def alive(instance: dg.DagsterInstance, run_id: str, home: Home) -> Iterator[None]:
    """Hold a lock in the run's name, which dies with the process."""
    with home.locks.claim(run_id):
        instance.add_run_tags(run_id, {_CLAIM_TAG: run_id})
        try:
            yield
        finally:
            instance.add_run_tags(run_id, {_CLAIM_TAG: "ended"})


def unfinished_runs(instance: dg.DagsterInstance) -> list[dg.DagsterRun]:
    return list(instance.get_runs(dg.RunsFilter(statuses=_UNFINISHED)))


def fail_killed_runs(instance: dg.DagsterInstance, home: Home) -> None:
    """Hold a lock that keeps commands out: a command's run that is then still open was killed."""
    for run in unfinished_runs(instance):
        if COMMAND_TAG.items() <= run.tags.items() and not run.parent_run_id:
            instance.report_run_failed(run, "The command was killed.")
        elif _has_lost_its_claim(instance, home, run):
            instance.report_run_failed(run, "The run's process was killed.")
    started = dg.RunsFilter(
        job_name="update",
        statuses=[dg.DagsterRunStatus.STARTED],
        updated_before=datetime.now(UTC) - _LONGEST_WITHOUT_CLAIM,
    )
    for run in instance.get_runs(started):
        if run.tags.get(_CLAIM_TAG) != run.run_id:
            instance.report_run_failed(run, "The run's process was killed as it began or ended.")


def _has_lost_its_claim(instance: dg.DagsterInstance, home: Home, run: dg.DagsterRun) -> bool:
    if run.tags.get(_CLAIM_TAG) != run.run_id:
        return False
    with home.locks.claim(run.run_id) as is_free:
        # It may have ended in good order just now.
        latest = instance.get_run_by_id(run.run_id)
        return is_free and latest is not None and latest.tags.get(_CLAIM_TAG) == run.run_id
