"""Finding bad input before a run changes the home."""

from itertools import chain
from urllib.parse import quote

from babelwatch.assets.catalog import all_assets
from babelwatch.assets.responses import known_cells, responses
from babelwatch.endpoints.credentials import key_problem
from babelwatch.endpoints.estimates import Estimate
from babelwatch.errors import InputError, did_you_mean
from babelwatch.limits import MAX_NAME_BYTES
from babelwatch.project import Project
from babelwatch.run_options import RunOptions
from babelwatch.settings.endpoints import EndpointSettings
from babelwatch.tables.table import Part


def check_inputs(project: Project, *, will_send: bool = True) -> None:
    cells = set(responses.wanted(project))
    _check_model_names({model for model, _ in cells})
    for language in sorted({language for _, language in cells}):
        project.check_language(language)
    _check_selection(project.options, known_cells(project))
    _check_live_options(project)
    for asset in all_assets():
        if asset.check_inputs:
            asset.check_inputs(project)
    if will_send:
        _check_endpoints(project)


def estimate_requests(project: Project) -> list[Estimate]:
    planned = (asset.requests(project) for asset in all_assets() if asset.requests)
    return project.client.estimate(chain.from_iterable(planned))


def _check_live_options(project: Project) -> None:
    if project.settings.models:
        return
    if project.options.snapshot:
        raise InputError(
            "--snapshot starts a round of asking live models, and the settings name none. "
            "For recorded FILEs, write --set snapshot=NAME."
        )
    if project.options.limit:
        raise InputError("--limit samples the prompts for live models, and the settings name none. Leave it out.")


def _check_endpoints(project: Project) -> None:
    """Only an endpoint that has something to be asked needs its key and its price."""

    def problem(endpoint: EndpointSettings) -> str | None:
        return key_problem(endpoint) or project.client.budget.price_problem(endpoint)

    if any(map(problem, [*project.settings.models, *project.settings.judges])):
        problems = [problem(estimate.endpoint) for estimate in estimate_requests(project) if estimate.requests]
        if any(problems):
            raise InputError("\n".join(dict.fromkeys(filter(None, problems))))


def _check_model_names(models: set[str]) -> None:
    """A model's name becomes a folder's, also where the file system ignores letter case."""
    by_folded: dict[str, str] = {}
    for model in sorted(models):
        if len(quote(model, safe="")) > MAX_NAME_BYTES:
            raise InputError(f"The model name {model[:40]!r}... is too long for a folder. Shorten it.")
        if (twin := by_folded.setdefault(model.casefold(), model)) != model:
            raise InputError(
                f"The models {twin!r} and {model!r} differ only in letter case. "
                "Spell them alike if they are one model, or rename one if they are two."
            )


def _check_selection(options: RunOptions, cells: set[Part]) -> None:
    models = sorted({model for model, _ in cells})
    for model in options.models:
        if model not in models:
            hint = did_you_mean(model, models) or f" The models are: {', '.join(models) or 'none'}."
            raise InputError(f"--model {model}: there is no such model.{hint}")
    for language in options.languages:
        if not any(map(options.model_copy(update={"languages": [language]}).selects, cells)):
            known = ", ".join(sorted({tag for _, tag in cells})) or "none"
            raise InputError(f"--language {language}: no prompt or reply is in it. The languages are: {known}.")
