"""Which models are news, and so may be paid for without anyone asking."""

from collections.abc import Collection

from babelwatch.errors import InputError, did_you_mean
from babelwatch.fingerprints import fingerprint
from babelwatch.project import Project


def news(project: Project) -> set[str]:
    """The live models that are new, and the models whose recorded replies are new or changed."""
    seen = project.home.read_state().seen or {}
    return {model for model, source in _sources(project).items() if seen.get(model) != source}


def mark_seen(project: Project, models: Collection[str] | None = None) -> None:
    """These models, or all, are no longer news. Hold the home's lock."""
    sources = {model: source for model, source in _sources(project).items() if models is None or model in models}
    project.home.update_state(seen=(project.home.read_state().seen or {}) | sources)


def costs_money(project: Project, model: str) -> bool:
    return bool(project.settings.judges) or any(live.name == model for live in project.settings.models)


def scheduled_models(project: Project) -> list[str]:
    live = [model.name for model in project.settings.models]
    chosen = project.settings.schedule.models if project.settings.schedule else ()
    for name in set(chosen).difference(live, project.home.read_state().removed):
        raise InputError(f"{project.config}, schedule.models: {name!r} is no live model.{did_you_mean(name, live)}")
    models = [name for name in live if name in chosen or not chosen]
    if not models:
        raise InputError(f"{project.config}, schedule: there is no live model to ask. Add one under `models`.")
    return models


def _sources(project: Project) -> dict[str, str]:
    shares: dict[str, list[str]] = {}
    for (model, _), own in project.recorded.cells().items():
        shares.setdefault(model, []).extend(share.fingerprint for share in own)
    recorded = {model: fingerprint(sorted(own)) for model, own in shares.items()}
    # New prompts or settings for a live model can cost any amount, so only its name counts.
    return recorded | {model.name: "live" for model in project.settings.models}
