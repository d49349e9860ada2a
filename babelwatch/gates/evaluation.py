"""Holding every model to every gate that covers it."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache

import pandas as pd

from babelwatch.comparing.metrics import LPR
from babelwatch.comparing.sides import Side, no_such_model, snapshots_of
from babelwatch.errors import InputError, did_you_mean
from babelwatch.gates.evidence import Evidence, Subject
from babelwatch.gates.limits import Row, hold_to_limit, lacking
from babelwatch.gates.regressions import hold_to_baseline
from babelwatch.gates.scope import Scope
from babelwatch.run_options import RunOptions
from babelwatch.settings.gates import Gate
from babelwatch.tables.gates import GATES


def check_names(gate: Gate, models: Collection[str], judges: Collection[str]) -> None:
    for model in gate.models:
        if model not in models:
            raise InputError(no_such_model(model, models))
    if gate.baseline:
        Side.named(gate.baseline, models)
    for judge in gate.judges:
        if judge not in judges:
            hint = did_you_mean(judge, judges) or f" The judges are: {', '.join(sorted(judges)) or 'none'}."
            raise InputError(f"There is no judge {judge!r}.{hint}")


def evaluate(gates: Sequence[Gate], evidence: Evidence, selection: RunOptions) -> pd.DataFrame:
    """Rows of GATES for the selected models and languages. With all selected, every gate has a row."""
    scopes = [Scope(gate, evidence, selection.languages) for gate in gates]
    baseline = cache(lambda name: evidence.subject(Side.named(name, evidence.models)))
    rows: list[Row] = []
    for model in sorted(set(selection.models or evidence.models)):
        covering = [scope for scope in scopes if not scope.gate.models or model in scope.gate.models]
        if not covering:
            continue
        subject = evidence.subject(Side(model))
        for scope in covering:
            gate = scope.gate
            if gate.limit is None:
                own = _against(scope, subject, baseline(gate.baseline))
            else:
                own = hold_to_limit(scope, subject, gate.limit)
            rows += [{"gate": gate.title, "model": model, **row} for row in own]
    if not evidence.models:
        rows = [{"gate": gate.title, "model": "", **_unmet(gate, "There is no model.")} for gate in gates]
    rows = [{"n": 0, "unscored": 0, **row} for row in rows]
    return GATES.conform(pd.DataFrame(rows)).sort_values(list(GATES.key), ignore_index=True)


def _against(scope: Scope, subject: Subject, baseline: Subject) -> Iterable[Row]:
    gate = scope.gate
    model, snapshot = baseline.side
    is_latest = snapshot is None or (snapshots_of(subject.scores) == [snapshot] and not subject.unfinished)
    if subject.side.model == model and is_latest:
        alone = len(set(gate.models or scope.evidence.models)) == 1
        return [_unmet(gate, "There is no other model, and no later snapshot, to compare.")] if alone else []
    if snapshot and not snapshots_of(baseline.scores):
        return [_unmet(gate, f"The baseline {gate.baseline} has no stored replies. Check the snapshot's name.")]
    return hold_to_baseline(scope, subject, baseline)


def _unmet(gate: Gate, reason: str) -> Row:
    return {"metric": gate.metric or LPR.name, "baseline": gate.baseline, "limit": gate.limit, **lacking(reason)}
