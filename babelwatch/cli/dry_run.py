"""What `babelwatch run --dry-run` prints."""

from collections.abc import Iterable

from babelwatch.assets.input_checks import estimate_requests
from babelwatch.cli.closing import plain_console
from babelwatch.cli.formatting import text_table
from babelwatch.display import figure
from babelwatch.endpoints.credentials import key_problem
from babelwatch.endpoints.estimates import Estimate
from babelwatch.progress import printable
from babelwatch.project import Project

_FIGURES = ["To send", "Cached", "Tokens in", "Tokens out", "Cost"]


def show_requests(project: Project) -> None:
    estimates = estimate_requests(project)
    due = [estimate.endpoint.name for estimate in estimates if estimate.requests]
    show_estimates(estimates, project.live.renaming_hints(due))


def show_estimates(estimates: list[Estimate], hints: Iterable[str] = ()) -> None:
    console = plain_console()
    if estimates:
        console.print(text_table("Requests", ["Endpoint"], _FIGURES, map(_row, estimates)))
    due = [estimate for estimate in estimates if estimate.requests]
    lines = [f"{sum(estimate.requests for estimate in due):,} requests to send. This dry run sent and changed nothing."]
    if due:
        lines.append("Tokens are estimated. Each reply counts as max_tokens, or as a usual length without it.")
    if costs := [estimate.cost for estimate in due if estimate.cost is not None]:
        lines.append(f"Estimated cost: {sum(costs):,.4f}")
    if unpriced := [estimate.endpoint.name for estimate in due if estimate.cost is None]:
        lines.append(f"The cost of {', '.join(unpriced)} is unknown. Set a price to see it.")
    lines += hints
    lines += filter(None, (key_problem(estimate.endpoint) for estimate in due))
    for line in lines:
        console.print(printable(line), soft_wrap=True)


def _row(estimate: Estimate) -> list[str]:
    counts = (estimate.requests, estimate.cached, estimate.input_tokens, estimate.output_tokens)
    cost = float("nan") if estimate.cost is None else estimate.cost
    return [estimate.endpoint.name, *(f"{count:,}" for count in counts), figure(cost, ",.4f")]
