"""Asking endpoints which models they have, which costs nothing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING
from urllib.parse import quote, urlsplit

from babelwatch.endpoints.credentials import Credentials, key_problem
from babelwatch.limits import MAX_NAME_BYTES
from babelwatch.project import Project
from babelwatch.settings.endpoints import EndpointSettings
from babelwatch.settings.service import DiscoverySettings

if TYPE_CHECKING:
    import httpx2

_SECONDS_TO_ANSWER = 10


class _NoAnswer(Exception):
    """The message names the endpoint and the cause."""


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
            listed = _list_ids(entry)
        except _NoAnswer as problem:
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
                _get_models(endpoint, address)
            except _NoAnswer as error:
                last = f"{endpoint.name}: {error}"
            else:
                return None
        return last

    with ThreadPoolExecutor(max(len(endpoints), 1)) as threads:
        problems = zip(endpoints, threads.map(problem, endpoints), strict=True)
        return {endpoint.name: text for endpoint, text in problems if text}


def _list_ids(entry: DiscoverySettings) -> list[str]:
    answer = _get_models(entry, entry.base_url)
    if not answer.is_success:
        raise _NoAnswer(f"{entry.base_url} answers a request for its models with status {answer.status_code}.")
    try:
        return [model["id"] for model in answer.json()["data"] if isinstance(model["id"], str)]
    except (ValueError, KeyError, TypeError):
        raise _NoAnswer(f"{entry.base_url} gives no list of models. Check the base_url.") from None


def _get_models(endpoint: EndpointSettings, address: str) -> "httpx2.Response":
    import httpx2

    if problem := key_problem(endpoint.model_copy(update={"name": address})):
        raise _NoAnswer(problem)
    parts = urlsplit(address)
    try:
        url = parts._replace(path=f"{parts.path}/models").geturl()
        return httpx2.get(url, headers=Credentials(endpoint).headers, timeout=_SECONDS_TO_ANSWER)
    except httpx2.HTTPError as error:
        raise _NoAnswer(f"{address} does not answer ({type(error).__name__}).") from None
