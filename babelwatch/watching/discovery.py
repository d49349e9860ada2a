"""Asking endpoints which models they have, which costs nothing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from babelwatch.endpoints.listing import NoAnswer, get_models, list_ids
from babelwatch.limits import MAX_NAME_BYTES
from babelwatch.project import Project
from babelwatch.settings.endpoints import EndpointSettings


def discover(project: Project) -> list[str]:
    """Make the home remember new ids that fit the settings, and return what went wrong. Hold the home's lock."""
    discovered = project.home.read_state().discovered
    names = {model.name.casefold() for model in project.settings.models}
    names.update(model.casefold() for model, _ in project.recorded.cells())
    configured = {(model.base_url, model.model) for model in project.settings.models}
    problems = []
    for entry in project.settings.discover:
        known = discovered.setdefault(entry.base_url, [])
        try:
            listed = list_ids(entry)
        except NoAnswer as problem:
            problems.append(str(problem))
            continue
        for found in listed:
            name = entry.name + found
            is_known = found in known or (entry.base_url, found) in configured or name.casefold() in names
            if is_known or not entry.taken_from([found]):
                continue
            if len(entry.taken_from(known)) == entry.max_models:
                problems.append(f"{entry.base_url} has more models than its max_models, such as {found[:80]}.")
                break
            # An id that cannot be a model's name would stop every later run.
            if found == found.strip() and found.isprintable() and 0 < len(quote(name, safe="")) <= MAX_NAME_BYTES:
                known.append(found)
                names.add(name.casefold())
    project.home.update_state(discovered=discovered)
    return problems


def unreachable(endpoints: Sequence[EndpointSettings]) -> dict[str, str]:
    """Why each of these cannot be asked now, by name. Any answer will do, as many servers list no models."""

    def problem(endpoint: EndpointSettings) -> str | None:
        for address in (*endpoint.replicas, endpoint.base_url):
            try:
                get_models(endpoint, address)
            except NoAnswer as error:
                last = f"{endpoint.name}: {error}"
            else:
                return None
        return last

    with ThreadPoolExecutor(max(len(endpoints), 1)) as threads:
        problems = zip(endpoints, threads.map(problem, endpoints), strict=True)
        return {endpoint.name: text for endpoint, text in problems if text}
