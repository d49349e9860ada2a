"""All that an asset works with: the home, its tables, the settings and the users' files."""

import glob
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import pandas as pd

from babelwatch.collecting.plan import LivePlan
from babelwatch.confusion.measure import PROFILES, check_language
from babelwatch.endpoints import Client
from babelwatch.errors import InputError
from babelwatch.reading.suites import read_suite
from babelwatch.recorded.register import Register
from babelwatch.run_options import RunOptions
from babelwatch.settings.loading import load_yaml
from babelwatch.settings.recorded import ReadOptions
from babelwatch.settings.root import Settings
from babelwatch.store.home import Home, HomeState
from babelwatch.store.tables import Store
from babelwatch.tables.prompts import PROMPTS


class Project:
    """Opening a project changes nothing on disk; `save` does."""

    def __init__(
        self,
        home: Home,
        config: Path | None = None,
        options: RunOptions | None = None,
        files: Mapping[Path, ReadOptions | None] | None = None,
    ) -> None:
        state = home.read_state()
        self.home = home
        self.options = options or RunOptions()
        self.profile = self.options.profile or state.profile
        if self.profile not in PROFILES:
            raise InputError(f"There is no profile {self.profile!r}. Choose {' or '.join(PROFILES)}.")
        self.config = config.resolve() if config else _remembered_or_nearby(state.config)
        self.settings = _with_the_homes_models(load_yaml(self.config, Settings) if self.config else Settings(), state)
        self.store = Store(home.tables, self.profile)
        self._files = files or {}

    @cached_property
    def prompts(self) -> pd.DataFrame:
        """The suites' prompts as their files now have them."""
        suites = [read_suite(suite) for suite in self.settings.suites if suite.prompts]
        return pd.concat([PROMPTS.empty(), *suites], ignore_index=True)

    @cached_property
    def recorded(self) -> Register:
        """The recorded files as they now are: the remembered ones, those of the settings, and those just given."""
        register = Register(self.home)
        named = self._files_in_settings()
        given: dict[Path, ReadOptions | None] = {**named}
        for path, options in self._files.items():
            # Every later reading goes by the settings, so other options would be lost.
            if options and named.get(path.resolve(), options) != options:
                raise InputError(
                    f"{self.config} names {path} under `responses`, so --set and --column do not apply to it. "
                    "Give it an entry of its own there, as in `{path: FILE, snapshot: v2, columns: {response: text}}`."
                )
            given[path.resolve()] = options or given.get(path.resolve())
        register.update(given, self.prompts, self.check_language)
        return register

    @cached_property
    def live(self) -> LivePlan:
        """What the live models are to be asked, given what was stored when this was first read."""
        return LivePlan(self.settings.models, self.prompts, self.options, self.store)

    @cached_property
    def client(self) -> Client:
        """The run's one way to its endpoints, with one budget for them all."""
        cache_file = self.home.path / "replies.sqlite"
        return Client(cache_file, self.options.max_requests, self.options.max_cost, self.home.database)

    def check_language(self, tag: str) -> None:
        check_language(tag, self.profile, self.settings.detection)

    def save(self) -> None:
        """Make the home remember this project's files, settings and profile. Hold the home's lock."""
        state = self.home.read_state()
        if (state.files, state.profile) != (self.recorded.files, self.profile) or not self.home.exists():
            # The tables are behind from here on, also if the run is killed before it reaches them.
            self.home.update_state(unfinished=True)
        self.recorded.save()
        self.home.update_state(config=self.config, profile=self.profile)

    def _files_in_settings(self) -> dict[Path, ReadOptions]:
        """A file's own entry goes before any pattern that fits it."""
        files: dict[Path, ReadOptions] = {}
        own: dict[Path, ReadOptions] = {}
        for entry in self.settings.responses:
            options = ReadOptions(**entry.model_dump(exclude={"path"}))
            paths = expand_pattern(entry.path)
            files |= {path.resolve(): options for path in paths}
            if paths == [entry.path] and own.setdefault(entry.path.resolve(), options) != options:
                raise InputError(
                    f"{self.config}, responses: {entry.path} has two entries that differ, and a file is read one way. "
                    "Keep one entry, or copy the file for the other."
                )
        return files | own


def expand_pattern(pattern: Path) -> list[Path]:
    if pattern.exists() or "*" not in str(pattern):
        return [pattern]
    # Only * is special, since brackets are common in names of folders.
    escaped = glob.escape(str(pattern)).replace("[*]", "*")
    matches = map(Path, sorted(glob.glob(escaped, recursive=True)))  # noqa: PTH207
    # Excel keeps a lock file named ~$... beside an open workbook.
    return [path for path in matches if path.is_file() and not path.name.startswith("~$")]


def _with_the_homes_models(settings: Settings, state: HomeState) -> Settings:
    """Add the discovered models, and leave out the removed ones. A model in the settings goes first."""
    models = {model.name: model for model in settings.models}
    configured = {(model.base_url, model.model) for model in settings.models}
    for entry in settings.discover:
        for found in entry.taken_from(state.discovered.get(entry.base_url, [])):
            if (entry.base_url, found) not in configured:
                models.setdefault(entry.name + found, entry.model_for(found))
    return settings.model_copy(update={"models": tuple(models[name] for name in models if name not in state.removed)})


def _remembered_or_nearby(remembered: Path | None) -> Path | None:
    nearby = Path("babelwatch.yaml").resolve()
    if remembered and remembered.is_file():
        return remembered
    if nearby.is_file():
        return nearby
    if remembered:
        raise InputError(
            f"This home's settings, {remembered}, are gone. Name their new place with `babelwatch run --config FILE`."
        )
    return None
