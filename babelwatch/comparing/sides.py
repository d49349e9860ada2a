"""What MODEL and MODEL@SNAPSHOT stand for."""

from collections.abc import Collection
from typing import NamedTuple

from babelwatch.comparing.metrics import LPR, Measure
from babelwatch.comparing.scores import Scores, read_scores, select
from babelwatch.errors import InputError, did_you_mean
from babelwatch.snapshots import in_order
from babelwatch.store.tables import Store


class Side(NamedTuple):
    model: str
    snapshot: str | None = None
    """None for the latest complete one of each suite."""

    @classmethod
    def named(cls, name: str, models: Collection[str]) -> "Side":
        """The longest model's name that fits wins, since names may hold an @ themselves."""
        if name in models:
            return cls(name)
        fitting = [model for model in models if name.startswith(f"{model}@") and name != f"{model}@"]
        if not fitting:
            raise InputError(no_such_model(name, models))
        model = max(fitting, key=len)
        return cls(model, name.removeprefix(f"{model}@"))

    def pick(self, scores: Scores) -> Scores:
        """This side's rows, from all of its model's."""
        return select(
            scores, lambda rows: rows["latest"] if self.snapshot is None else rows["snapshot"] == self.snapshot
        )


def no_such_model(name: str, models: Collection[str]) -> str:
    hint = did_you_mean(name, models) or f" The models are: {', '.join(sorted(models)) or 'none'}."
    return f"There is no model {name!r}.{hint}"


def read_side(store: Store, side: Side) -> Scores:
    scores = read_scores(store, side.model)
    known = snapshots_of(scores)
    if side.snapshot is not None and side.snapshot not in known:
        raise InputError(f"{side.model!r} has no snapshot {side.snapshot!r}. It has: {', '.join(known) or 'none'}.")
    return side.pick(scores)


def snapshots_of(scores: Scores) -> list[str]:
    return in_order(set(scores[Measure(LPR)]["snapshot"].unique()))


def rounds_of(scores: Scores) -> set[tuple[str, str]]:
    """Each suite and snapshot."""
    rounds = scores[Measure(LPR)][["suite", "snapshot"]].drop_duplicates()
    return set(rounds.itertuples(index=False, name=None))
