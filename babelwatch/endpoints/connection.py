"""One HTTP exchange with one address, through the openai library."""

import asyncio
import time
from dataclasses import replace
from urllib.parse import urlsplit

import aiohttp
import httpx2
import openai
from pydantic_core import to_json

from babelwatch import __version__
from babelwatch.endpoints.answers import read_answer
from babelwatch.endpoints.completion import Completion
from babelwatch.endpoints.faults import Fault, Kind, fault_of
from babelwatch.endpoints.request import Body

_SECONDS_TO_CONNECT = 15
_JSON = "application/json"


class _Api(openai.AsyncOpenAI):
    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        # The library would add those from OPENAI_ORG_ID, OPENAI_CUSTOM_HEADERS and the like, whatever the server.
        return {"Accept": _JSON, "Content-Type": _JSON, "User-Agent": f"babelwatch/{__version__}"}


class Connection:
    def __init__(self, address: str, headers: dict[str, str], timeout: float) -> None:
        parts = urlsplit(address)
        # The library would join a relative path to the base anew for each request.
        self._url = parts._replace(path=f"{parts.path}/chat/completions").geturl()
        self._timeout = timeout
        self._options: openai.RequestOptions = {"headers": {"authorization": openai.omit, **headers}}
        self._api = _Api(
            base_url=address,
            # Never sent, as the headers above decide. Without it the library reads OPENAI_API_KEY.
            api_key="unused",
            max_retries=0,
            timeout=httpx2.Timeout(None, connect=_SECONDS_TO_CONNECT),
            # A redirect would take the prompts and headers to an address that nobody configured.
            http_client=openai.DefaultAioHttpClient(limits=httpx2.Limits(max_connections=0), follow_redirects=False),
        )

    async def send(self, body: Body) -> Completion | Fault:
        started = time.perf_counter()
        try:
            async with asyncio.timeout(self._timeout):
                # Raw bytes: the library's typed call costs more CPU than all the rest, and trusts the answer's shape.
                content = await self._api.post(self._url, cast_to=bytes, content=to_json(body), options=self._options)
        except openai.APIStatusError as error:
            return fault_of(error.status_code, error.response.text, error.response.headers.get("retry-after"), body)
        except (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError) as error:
            return _connection_fault(error)
        except TimeoutError:
            return Fault(Kind.SILENT, f"No reply came within {self._timeout:g} seconds.", "Raise its timeout.")
        answer = read_answer(content)
        return answer if isinstance(answer, Fault) else replace(answer, latency=time.perf_counter() - started)

    async def close(self) -> None:
        await self._api.close()


def _connection_fault(error: BaseException) -> Fault:
    # The library reports a refused connection as a timeout; only aiohttp's error beneath tells them apart.
    while error.__cause__ and not isinstance(error, aiohttp.ClientError):
        error = error.__cause__
    if isinstance(error, aiohttp.ClientSSLError):
        return Fault(Kind.UNREACHABLE, f"TLS failed: {error.os_error}", "Check its base_url and the certificate.")
    if isinstance(error, aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError):
        return Fault(Kind.UNREACHABLE, "Nothing is listening there.", "Start the server, or check its base_url.")
    return Fault(Kind.PASSING, f"The connection broke ({type(error).__name__}).")
