"""What MODEL and MODEL@SNAPSHOT stand for."""

from collections.abc import Collection
from typing import NamedTuple

from babelwatch.comparing.metrics import LPR, Measure
from babelwatch.comparing.scores import Scores, read_scores, select
from babelwatch.errors import InputError, did_you_mean
from babelwatch.snapshots import in_order
from babelwatch.store.tables import Store
from babelwatch.tables.confusion import CONFUSION
from babelwatch.tables.responses import REPLY_KEY, RESPONSES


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

    def __str__(self) -> str:
        return self.model if self.snapshot is None else f"{self.model}@{self.snapshot}"

    def pick(self, scores: Scores) -> Scores:
        """This side's rows, from all of its model's."""
        return select(
            scores, lambda rows: rows["latest"] if self.snapshot is None else rows["snapshot"] == self.snapshot
        )


def no_such_model(name: str, models: Collection[str]) -> str:
    hint = did_you_mean(name, models) or f" The models are: {', '.join(sorted(models)) or 'none'}."
    return f"There is no model {name!r}.{hint}"


def read_side(store: Store, name: str) -> Scores:
    side = Side.named(name, [model for (model,), stored in store.parts(CONFUSION).items() if stored.rows])
    scores = read_scores(store, side.model)
    known = snapshots_of(scores)
    if side.snapshot is not None and side.snapshot not in known:
        raise InputError(f"{side.model!r} has no snapshot {side.snapshot!r}. It has: {', '.join(known)}.")
    return side.pick(scores)


def model_of(scores: Scores) -> str:
    return str(scores[Measure(LPR)]["model"].iloc[0])


def label_of(scores: Scores) -> str:
    return f"{model_of(scores)}@{', '.join(snapshots_of(scores))}"


def comparable(a: Scores, b: Scores) -> tuple[Scores, Scores]:
    """Without the suites in which both sides are the very same replies, which would water down every difference."""
    both = f"{label_of(a)} and {label_of(b)}"
    if model_of(a) == model_of(b):
        if rounds_of(a) == rounds_of(b):
            raise InputError(f"A and B are both {label_of(a)}. Name two models, or two snapshots as MODEL@SNAPSHOT.")
        same = [suite for suite, _ in rounds_of(a) & rounds_of(b)]
        a, b = (select(scores, lambda rows: ~rows["suite"].isin(same)) for scores in (a, b))
    before, after = a[Measure(LPR)], b[Measure(LPR)]
    if not before["prompt_code"].isin(after["prompt_code"]).any():
        raise InputError(
            f"{both} share no prompt. Replies pair up by suite, task, source, language and id, "
            "so give the files an id or a prompt column."
        )
    if before["pending"].all() or after["pending"].all():
        raise InputError(f"{both} are not both scored under the present signature. Run without --model and --language.")
    return a, b


def count_reworded(store: Store, a: Scores, b: Scores) -> int:
    """The prompts whose text is known on both sides, and differs."""
    texts = []
    for scores in (a, b):
        replies = store.read(RESPONSES, [(model_of(scores),)], [*REPLY_KEY, "prompt"]).dropna(subset="prompt")
        own = scores[Measure(LPR)].drop_duplicates(["prompt_code", "turn"]).merge(replies, on=REPLY_KEY)
        texts.append(own[["prompt_code", "turn", "prompt"]])
    both = texts[0].merge(texts[1], on=["prompt_code", "turn"])
    return both.loc[both["prompt_x"].str.strip() != both["prompt_y"].str.strip(), "prompt_code"].nunique()


def snapshots_of(scores: Scores) -> list[str]:
    return in_order({snapshot for _, snapshot in rounds_of(scores)})


def rounds_of(scores: Scores) -> set[tuple[str, str]]:
    """Each suite and snapshot."""
    rounds = scores[Measure(LPR)][["suite", "snapshot"]].dropna().drop_duplicates()
    return set(rounds.itertuples(index=False, name=None))
