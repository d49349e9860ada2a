"""A chat server on loopback whose every answer a Python function decides.

    with ChatServer(lambda asked: f"You said {asked.prompt}") as server:
        ...  # server.url is a base_url, and server.requests lists what was asked

The function, which may be async, returns a reply's text, or an `Answer` such as `reply(...)` or `error(...)`.
As a process of its own, `python -m tests.servers.chat --latency 0.2 [--script module:function]` prints its address.
"""

import argparse
import asyncio
import gc
import inspect
import json
import pkgutil
import socket
import threading
import time
from dataclasses import dataclass, field

from aiohttp import web


@dataclass
class Asked:
    body: dict
    headers: dict
    """With names in lower case."""
    query: dict
    in_flight: int
    """Requests that the server held when this one came, itself included."""
    arrived: float

    @property
    def messages(self):
        return self.body["messages"]

    @property
    def prompt(self):
        return self.messages[-1]["content"]


@dataclass
class Answer:
    body: dict | list | str | bytes
    status: int = 200
    headers: dict = field(default_factory=dict)


HANG_UP = Answer("")
"""Close the connection without answering."""


def reply(content, finish_reason="stop", usage=(10, 5), **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": content, **message}}
    body = {"id": "1", "object": "chat.completion", "created": 0, "model": "scripted"}
    body["choices"] = [choice | {"finish_reason": finish_reason}]
    if usage:
        body["usage"] = {"prompt_tokens": usage[0], "completion_tokens": usage[1], "total_tokens": sum(usage)}
    return Answer(body)


def error(status, message="Something went wrong", headers=None, **fields):
    return Answer({"error": {"message": message, **fields}}, status, headers or {})


def echo(asked):
    return f"Reply to: {asked.prompt}"


class ChatServer:
    """Serves from a thread. `script`, `latency` and `models` may be changed while it runs.

    `/v1/models` lists `models`, and does not exist while that is None. `/stats` sums up the requests since it was
    last read, for a client in another process.
    """

    def __init__(self, script=echo, latency=0.0, models=None, port=0):
        self.script, self.latency, self.models = script, latency, models
        self.requests = []
        self._in_flight = 0
        self._reported = 0
        self._last_answered = 0.0
        self._socket = socket.create_server(("127.0.0.1", port), backlog=1024)
        self.port = self._socket.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/v1"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)

    @property
    def prompts(self):
        return [asked.prompt for asked in self.requests]

    def __enter__(self):
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *raised):
        self.stop()

    def stop(self):
        if self._thread.is_alive():
            asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    async def _start(self):
        application = web.Application(client_max_size=2**28)
        application.router.add_post("/v1/chat/completions", self._complete)
        application.router.add_get("/v1/models", self._list_models)
        application.router.add_get("/stats", self._report)
        self._runner = web.AppRunner(application, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.SockSite(self._runner, self._socket, backlog=1024).start()

    async def _complete(self, request):
        arrived = time.monotonic()
        body = await request.json()
        self._in_flight += 1
        try:
            headers = {name.lower(): value for name, value in request.headers.items()}
            asked = Asked(body, headers, dict(request.query), self._in_flight, arrived)
            self.requests.append(asked)
            answer = self.script(asked)
            if inspect.isawaitable(answer):
                answer = await answer
            # The time that the script took is part of the latency.
            await asyncio.sleep(arrived + self.latency - time.monotonic())
        finally:
            self._in_flight -= 1
        self._last_answered = time.monotonic()
        if answer is HANG_UP:
            request.transport.abort()
        answer = answer if isinstance(answer, Answer) else reply(answer)
        content = answer.body if isinstance(answer.body, str | bytes) else json.dumps(answer.body)
        content = content if isinstance(content, bytes) else content.encode()
        headers = {"Content-Type": "application/json", **answer.headers}
        return web.Response(body=content, status=answer.status, headers=headers)

    async def _list_models(self, request):
        if self.models is None:
            raise web.HTTPNotFound
        return web.json_response({"object": "list", "data": [{"id": name, "object": "model"} for name in self.models]})

    async def _report(self, request):
        fresh, self._reported = self.requests[self._reported :], len(self.requests)
        seconds = self._last_answered - fresh[0].arrived if fresh else 0
        most = max((asked.in_flight for asked in fresh), default=0)
        return web.json_response({"requests": len(fresh), "seconds": seconds, "most_in_flight": most})


def unused_url():
    """An address on loopback at which a server was, and nothing listens any more."""
    with ChatServer() as server:
        return server.url


def main():
    parser = argparse.ArgumentParser(description="Serve scripted chat completions on loopback.")
    parser.add_argument("--latency", type=float, default=0.0)
    parser.add_argument("--script", type=pkgutil.resolve_name, default=echo, metavar="MODULE:FUNCTION")
    arguments = parser.parse_args()
    # Searching the kept requests for garbage would hold up every answer for seconds.
    gc.disable()
    with ChatServer(arguments.script, arguments.latency) as server:
        print(server.url, flush=True)
        threading.Event().wait()


if __name__ == "__main__":
    main()
