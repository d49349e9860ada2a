"""Taking models out of a home's results, and letting them back in. Hold the home's lock."""

from collections.abc import Collection

from babelwatch.assets.catalog import all_tables
from babelwatch.assets.input_checks import check_inputs
from babelwatch.assets.responses import known_cells
from babelwatch.collecting.collect import planned_requests
from babelwatch.confusion.measure import PROFILES
from babelwatch.endpoints.request import cache_key
from babelwatch.errors import InputError, did_you_mean
from babelwatch.project import Project
from babelwatch.store.home import Home
from babelwatch.store.tables import Store
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.table import BY_CELL, Part


def remove_models(home: Home, models: Collection[str]) -> None:
    project, state = Project(home), home.read_state()
    known = {model for model, _ in known_cells(project)}
    _refuse_unknown(models, known.union(state.removed), "model")
    home.update_state(removed=sorted({*state.removed, *models}), unfinished=True)
    try:
        # A gate or a baseline may name the model.
        check_inputs(Project(home), will_send=False)
    except InputError:
        home.update_state(removed=state.removed, unfinished=state.unfinished)
        raise
    # Earlier snapshots are rebuilt from nothing else, so the replies are set aside.
    project.store.move(RESPONSES, _prefixes(models), _set_aside(home))
    for profile in PROFILES:
        store = Store(home.tables, profile)
        for table in all_tables().values():
            for cell in store.matching(table, _prefixes(models)) if table.partitioned_by == BY_CELL else ():
                store.delete(table, cell)


def restore_models(home: Home, models: Collection[str]) -> None:
    state = home.read_state()
    _refuse_unknown(models, state.removed, "removed model")
    _set_aside(home).move(RESPONSES, _prefixes(models), Store(home.tables, state.profile))
    home.update_state(removed=[model for model in state.removed if model not in models])


def delete_paid_replies(home: Home, models: Collection[str]) -> int:
    """Of models that are removed. Returns how many the cache held."""
    aside = _set_aside(home)
    for cell in aside.matching(RESPONSES, _prefixes(models)):
        aside.delete(RESPONSES, cell)
    # A model that was renamed goes on using the replies that were asked under its old name.
    project = Project(home)
    planned = planned_requests(project.live, project.client, project.live.inputs({}))
    in_use = {cache_key(one.endpoint, one.request) for one in planned}
    return project.client.cache.delete_replies_of(models, keep=in_use)


def _set_aside(home: Home) -> Store:
    return Store(home.shared / "removed", home.read_state().profile)


def _prefixes(models: Collection[str]) -> list[Part]:
    return [(model,) for model in models]


def _refuse_unknown(models: Collection[str], known: Collection[str], kind: str) -> None:
    for model in models:
        if model not in known:
            hint = did_you_mean(model, known) or f" The {kind}s are: {', '.join(sorted(known)) or 'none'}."
            raise InputError(f"There is no {kind} {model!r} in this home.{hint}")
