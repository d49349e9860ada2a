import json
from itertools import chain, repeat

from babelwatch.assets.input_checks import check_inputs
from babelwatch.assets.refreshing import refresh
from babelwatch.assets.responses import responses
from babelwatch.endpoints import Request
from babelwatch.project import Project
from babelwatch.run_options import RunOptions
from babelwatch.settings.endpoints import EndpointSettings
from babelwatch.store.home import Home
from babelwatch.tables.responses import RESPONSES


def endpoint_at(url, **settings):
    return EndpointSettings(**{"name": "candidate", "base_url": url, "model": "default", **settings})


def request_for(prompt="Hello", **fields):
    return Request([{"role": "user", "content": str(prompt)}], **fields)


def ask_all(client, endpoint, prompts, **fields):
    jobs = (client.complete(endpoint, request_for(prompt, **fields)) for prompt in prompts)
    return client.run("Asking", len(prompts), [(endpoint, jobs)])[0]


def ask(client, endpoint, **fields):
    return ask_all(client, endpoint, ["Hello"], **fields)[0]


def in_turn(*answers):
    """A script that gives these answers, and then the last one again."""
    remaining = chain(answers, repeat(answers[-1]))
    return lambda asked: next(remaining)


def prompts_in(languages, count):
    return [
        {"id": str(n), "language": language, "prompt": f"{language} {n}"}
        for language in languages
        for n in range(count)
    ]


class Folder:
    """A user's folder, whose settings and prompts a test changes between runs."""

    def __init__(self, path):
        self.path = path
        self.config, self.home = path / "babelwatch.yaml", path / "home"
        self.arguments = ["run", "--config", self.config, "--home", self.home]
        self.recomputed = set()
        self._settings = {"models": [], "suites": []}

    def models(self, *models):
        self.write(models=[{"name": "candidate", "model": "default", **model} for model in models])

    def suites(self, **suites):
        for name, prompts in suites.items():
            (self.path / f"{name}.jsonl").write_text("".join(json.dumps(prompt) + "\n" for prompt in prompts))
        self.write(suites=[{"name": name, "prompts": f"{name}.jsonl"} for name in suites])

    def open(self, files=(), **options):
        return Project(Home.locate(self.home), self.config, RunOptions(**options), dict.fromkeys(files))

    def collect(self, files=(), **options):
        """Bring `responses` up to date as a run does, without Dagster and the scoring, and return its rows."""
        project = self.open(files, **options)
        check_inputs(project)
        project.save()
        self.recomputed = {cell for _, cell in refresh(project, responses, [RESPONSES], project.options.selects)}
        return project.store.read(RESPONSES)

    def write(self, **sections):
        self._settings |= sections
        self.config.write_text(json.dumps(self._settings))
