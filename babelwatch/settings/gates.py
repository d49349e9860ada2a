"""Settings of release gates."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, FiniteFloat, model_validator

from babelwatch.comparing.metrics import METRICS
from babelwatch.errors import did_you_mean
from babelwatch.languages import standard_tag
from babelwatch.settings.base import Name, Section, as_list

EVERY = "every"


def _known_metric(given: str) -> str:
    if (name := given.lower()) not in METRICS:
        raise ValueError(
            f"there is no metric {given!r}.{did_you_mean(name, METRICS)} Choose from {', '.join(METRICS)}."
        )
    return name


def _language_or_every(given: str) -> str:
    return EVERY if given.lower() in (EVERY, "each", "all") else standard_tag(given)


def _as_number(given: Any) -> Any:
    if not isinstance(given, str):
        return given
    try:
        return float(f"{given.removesuffix('%').strip()}e-2" if given.endswith("%") else given)
    except ValueError:
        raise ValueError("write a number with a decimal point, or a percentage: 0.98 or 98%.") from None


Names = Annotated[tuple[Name, ...], BeforeValidator(as_list)]
Limit = Annotated[FiniteFloat, Field(ge=0, strict=True), BeforeValidator(_as_number)]


class Gate(Section):
    name: Name | None = None
    metric: Annotated[Name, AfterValidator(_known_metric)] | None = None
    min: Limit | None = None
    max: Limit | None = None
    interval: bool = False
    """Hold the worse end of the 95% interval to the limit."""
    baseline: Name | None = None
    """MODEL or MODEL@SNAPSHOT, against which there must be no significant regression."""
    models: Names = ()
    languages: Annotated[tuple[Annotated[Name, AfterValidator(_language_or_every)], ...], BeforeValidator(as_list)] = ()
    """The gate must hold in each. With none, it is over all languages together."""
    tasks: Names = ()
    suites: Names = ()
    judges: Names = ()
    """The gate must hold for each. By default, all that give the metric."""
    allow_partial: bool = False
    """Leave out prompts that were never asked or never put to the judge, as after `--limit`."""

    @property
    def limit(self) -> float | None:
        return self.max if self.min is None else self.min

    @property
    def title(self) -> str:
        if self.name:
            return self.name
        if self.baseline:
            rule = f"no regression {f'of {self.metric} ' if self.metric else ''}against {self.baseline}"
        else:
            end = "interval of " if self.interval else ""
            rule = f"{end}{self.metric} at {'most' if self.min is None else 'least'} {self.limit:g}"
        languages = ("every language",) if EVERY in self.languages else self.languages
        scopes = {"in": languages, "for": self.models, "on": self.suites + self.tasks, "by": self.judges}
        return " ".join([rule, *(f"{word} {', '.join(names)}" for word, names in scopes.items() if names)])

    @model_validator(mode="before")
    @classmethod
    def _refuse_percentages_of_scores(cls, given: Any) -> Any:
        metric = METRICS.get(str(given.get("metric")).strip().lower()) if isinstance(given, dict) else None
        if metric and metric.highest != 1 and any(str(given.get(key)).endswith("%") for key in ("min", "max")):
            raise ValueError(f"{metric.name} is a score and not a share, so write its limit without %.")
        return given

    @model_validator(mode="after")
    def _check_rule(self) -> Self:
        if [self.min, self.max, self.baseline].count(None) != 2:
            raise ValueError("give a gate one of min, max and baseline, as in {metric: lpr, min: 0.98}.")
        if self.baseline and self.interval:
            raise ValueError("interval goes with min or max. Leave it out of a gate against a baseline.")
        if self.metric and self.judges and not METRICS[self.metric].judged:
            raise ValueError(f"{self.metric} needs no judge. Leave out judges.")
        if self.limit is not None:
            self._check_limit(self.limit)
        return self

    def _check_limit(self, limit: float) -> None:
        if self.metric is None:
            raise ValueError(f"name the gate's metric, one of {', '.join(METRICS)}.")
        metric = METRICS[self.metric]
        if metric.higher_is_better != (self.min is not None):
            way, bound = ("higher", "min") if metric.higher_is_better else ("lower", "max")
            raise ValueError(f"a {way} {metric.name} is better, so give it a {bound}.")
        hint = f" Write {limit:g}% if you mean that." if metric.highest == 1 and 0 < limit <= 100 else ""
        if metric.highest and limit > metric.highest:
            raise ValueError(f"{metric.name} runs from 0 to {metric.highest}.{hint}")
        if limit == (0 if metric.higher_is_better else metric.highest):
            raise ValueError(f"no {metric.name} could fail a limit of {limit:g}.{hint}")


def _refuse_repeats(gates: tuple[Gate, ...]) -> tuple[Gate, ...]:
    for title, uses in Counter(gate.title for gate in gates).items():
        if uses > 1:
            raise ValueError(f"{uses} gates are called {title!r}. Keep one, or give each its own name.")
    return gates


Gates = Annotated[tuple[Gate, ...], AfterValidator(_refuse_repeats)]
