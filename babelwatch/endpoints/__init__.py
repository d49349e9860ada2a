"""Asking OpenAI-compatible endpoints: models under test, judges and generators alike.

`project.client` is the run's one `Client`. All assets share its cache and its caps on requests and cost.

    async def judge(reply):
        for attempt in range(3):  # Each attempt has its own place in the cache.
            completion = await client.complete(judge_settings, Request(messages, schema=SCHEMA, attempt=attempt))
            if completion.status != "ok" or is_valid(completion.text):
                return completion

    [completions] = client.run("Judging", len(replies), [(judge_settings, map(judge, replies))])

- `await client.complete(endpoint, request)` gives the stored `Completion`, or else asks, retries and stores it. It
  never raises for a server's fault, a missing key or a cap: those are `failed` and `retryable`. A request with a
  `schema` asks for constrained output, and in the prompt where the server refuses that. Await it only inside `run`.
- `client.run(description, total, lanes)` runs coroutines with a progress bar, and returns each lane's results in order.
  A lane is an endpoint with a lazy iterable of coroutines. Only a few times its `concurrency` exist at once, and lanes
  never wait for each other. It raises OSError when the disk is full, and passes Ctrl-C on.
- `client.lookup(endpoint, request)` sends nothing: it gives the stored completion, or None.
  `client.outcome(endpoint, request)` gives, in place of None, this run's retryable failure. So for large jobs, let
  one `run` over all parts return nothing, and then build rows a batch at a time from `outcome`.
- `identity(endpoint)` is all of the settings that decides a reply. Put it and `endpoint.price` in an asset's signature.
- `table_asset(requests=...)` takes a function from a Project to the `Planned` requests of its outdated, selected parts,
  cached ones included. `--dry-run` totals them, and a missing key is refused before the run if any needs sending.
  `assets.responses.expected_responses(project)` gives the replies that the run is going to have.
"""

from babelwatch.endpoints.client import Client
from babelwatch.endpoints.completion import Completion
from babelwatch.endpoints.estimates import Planned, reply_tokens
from babelwatch.endpoints.request import Request, identity

__all__ = ["Client", "Completion", "Planned", "Request", "identity", "reply_tokens"]
