"""Holding every model to every gate that covers it."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache

import pandas as pd

from babelwatch.comparing.metrics import LPR
from babelwatch.comparing.sides import Side, no_such_model
from babelwatch.errors import InputError, did_you_mean
from babelwatch.gates.evidence import Evidence, Subject
from babelwatch.gates.limits import hold_to_limit, lacking
from babelwatch.gates.regressions import hold_to_baseline
from babelwatch.gates.scope import Scope
from babelwatch.rows import Row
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


def evaluate(gates: Sequence[Gate], evidence: Evidence) -> pd.DataFrame:
    """Rows of GATES. Every gate has at least one."""
    scopes = [Scope(gate, evidence) for gate in gates]
    baseline = cache(lambda name: evidence.subject(Side.named(name, evidence.models)))
    rows: list[Row] = []
    for model in evidence.models:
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
    held = {row["gate"] for row in rows}
    rows += [
        {"gate": gate.title, "model": "", **_unmet(gate, "There is no model to hold to this gate.")}
        for gate in gates
        if gate.title not in held
    ]
    rows = [{"n": 0, "unscored": 0, **row} for row in rows]
    return GATES.conform(pd.DataFrame(rows))


def _against(scope: Scope, subject: Subject, baseline: Subject) -> Iterable[Row]:
    gate, (model, snapshot) = scope.gate, baseline.side
    if snapshot and not baseline.rounds:
        return [_unmet(gate, f"The baseline {gate.baseline} has no stored replies. Check the snapshot's name.")]
    is_latest = snapshot is None or (subject.rounds == baseline.rounds and not subject.unfinished)
    if subject.side.model == model and is_latest:
        is_meant = gate.models or len(scope.evidence.models) == 1
        return [_unmet(gate, f"{model} is itself the baseline, and has no later snapshot.")] if is_meant else []
    return hold_to_baseline(scope, subject, baseline)


def _unmet(gate: Gate, reason: str) -> Row:
    return {"metric": gate.metric or LPR.name, "baseline": gate.baseline, "limit": gate.limit, **lacking(reason)}
