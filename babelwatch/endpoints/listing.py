"""Asking a server which models it has, which costs nothing."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from babelwatch.endpoints.credentials import Credentials, key_problem
from babelwatch.settings.endpoints import EndpointSettings

if TYPE_CHECKING:
    import httpx2

_SECONDS_TO_ANSWER = 10


class NoAnswer(Exception):
    """The message names the endpoint and the cause."""


def list_ids(endpoint: EndpointSettings) -> list[str]:
    answer = get_models(endpoint, endpoint.base_url)
    if not answer.is_success:
        raise NoAnswer(f"{endpoint.base_url} answers a request for its models with status {answer.status_code}.")
    try:
        return [model["id"] for model in answer.json()["data"] if isinstance(model["id"], str)]
    except (ValueError, KeyError, TypeError):
        raise NoAnswer(f"{endpoint.base_url} gives no list of models. Check the base_url.") from None


def get_models(endpoint: EndpointSettings, address: str) -> "httpx2.Response":
    import httpx2

    if problem := key_problem(endpoint.model_copy(update={"name": address})):
        raise NoAnswer(problem)
    parts = urlsplit(address)
    try:
        url = parts._replace(path=f"{parts.path}/models").geturl()
        return httpx2.get(url, headers=Credentials(endpoint).headers, timeout=_SECONDS_TO_ANSWER)
    except httpx2.HTTPError as error:
        raise NoAnswer(f"{address} does not answer ({type(error).__name__}).") from None
