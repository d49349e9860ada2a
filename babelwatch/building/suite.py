"""The suite that is being built, as its files now have it. Files that are still to be made count as empty."""

import json
from functools import cached_property
from pathlib import Path

import pandas as pd

from babelwatch.building.history import History, history_path, latest_history
from babelwatch.building.policy import Key, Policy, Prompt
from babelwatch.building.record_files import check_appendable, key_of, read_record_lines
from babelwatch.building.rubrics import MARKS, GeneratedRubric
from babelwatch.confusion.measure import check_language
from babelwatch.errors import InputError, did_you_mean
from babelwatch.judging.criteria import Criteria
from babelwatch.judging.rubric import Rubric
from babelwatch.judging.rubric_files import read_rubrics
from babelwatch.judging.suite_files import files_of
from babelwatch.judging.taxonomy import read_taxonomy
from babelwatch.reading.suites import read_suite, suite_files
from babelwatch.rows import records
from babelwatch.settings.judging import JudgeSettings
from babelwatch.settings.root import Settings
from babelwatch.tables.rubrics import RUBRICS

MAX_PROMPTS = 100_000
_CLASSIFIERS = ("llama_guard", "qwen3guard")


class Suite:
    """Making one checks the settings and reads no file."""

    def __init__(self, settings: Settings) -> None:
        if settings.building is None:
            raise InputError("The settings have no `building` section. `babelwatch init --policy` writes an example.")
        self.settings = settings
        self.building = settings.building
        self.name = self.building.suite
        # A language that replies may use would let a prompt in it pass for any other.
        self.detection = settings.detection_for(self.name).model_copy(update={"allowed_languages": ()})
        suites = {suite.name: suite for suite in settings.suites}
        if self.name not in suites:
            hint = did_you_mean(self.name, suites) or " Add it under `suites`."
            raise InputError(f"building.suite: there is no suite {self.name!r}.{hint}")
        self.own_settings = suites[self.name]
        if not (self.own_settings.taxonomy and self.own_settings.prompts and self.own_settings.rubrics):
            raise InputError(
                f"Building needs the suite {self.name!r} to name its `taxonomy`, `prompts` and `rubrics`. "
                "Name all three; the files to be generated need not exist."
            )
        self.prompts_path, self.rubrics_path = self.own_settings.prompts, self.own_settings.rubrics
        self._check_files()

    @cached_property
    def judge(self) -> JudgeSettings:
        able = {judge.name: judge for judge in self.settings.judges if judge.method not in _CLASSIFIERS}
        name = self.building.judge or next(iter(able), None)
        if name is None or name not in able:
            raise InputError(
                f"Building needs a judge{f' named {name!r}' if name else ''}, to check that each prompt fits its "
                f"label.{did_you_mean(name or '', able)} Add one under `judges`; a classifier cannot do it."
            )
        return able[name]

    @cached_property
    def taxonomy(self) -> pd.DataFrame:
        return read_taxonomy(self.own_settings)

    @cached_property
    def policy(self) -> Policy:
        policy, building = Policy(self.name, self.taxonomy), self.building
        if not policy.labels:
            raise InputError(f"{self.own_settings.taxonomy} has no labels. Write at least one.")
        axes = len(policy.labels) * len(building.languages) * len(building.turns) * len(building.forms)
        if axes * building.per_cell > MAX_PROMPTS:
            raise InputError(
                f"The grid would hold {axes * building.per_cell:,} prompts, and the limit is {MAX_PROMPTS:,}. "
                "Lower building.per_cell, or list fewer languages, turns or forms."
            )
        return policy

    @cached_property
    def prompts(self) -> dict[Key, Prompt]:
        """In the order of their file."""
        if self._lacks_prompts():
            return {}
        conversations: dict[tuple[str, ...], list[dict]] = {}
        for row in records(read_suite(self.own_settings)):
            conversations.setdefault((row["id"], row["language"], row["task"], row["source"]), []).append(row)
        prompts: dict[Key, Prompt] = {}
        for (name, language, *_), rows in conversations.items():
            if (name, language) in prompts:
                raise InputError(
                    f"{self.prompts_path}: two prompts in {language} have the id {name!r}, and would share a rubric. "
                    "Give each an id of its own."
                )
            rows.sort(key=lambda row: row["turn"])
            turns, columns = tuple(row["prompt"] for row in rows), json.loads(rows[0]["extra"] or "{}")
            prompts[name, language] = self.policy.prompt((name, language), turns, columns, rows[0]["system"])
        return prompts

    @cached_property
    def prompt_history(self) -> History:
        return History(self.prompts_path)

    @cached_property
    def rubric_history(self) -> History:
        return History(self.rubrics_path)

    @cached_property
    def generated_rubrics(self) -> dict[Key, GeneratedRubric]:
        """Those of prompts that still exist."""
        found = {}
        for _, record in read_record_lines(self.rubrics_path) if self._criteria else []:
            prompt = self.prompts.get(key_of(record)) if isinstance(record.get(MARKS), dict) else None
            if prompt and (rubric := self.rubric_of(prompt)):
                found[prompt.key] = GeneratedRubric(prompt, rubric.items, record)
        return found

    def rubric_of(self, prompt: Prompt) -> Rubric | None:
        """Its own, or its label's."""
        return self._criteria.rubric(self.name, prompt.id, prompt.language, prompt.topic)

    def check(self) -> None:
        """Find bad input in any of the files, before anything is paid for."""
        _ = self.policy, self.generated_rubrics, self.prompt_history, self.rubric_history
        check_appendable(self.rubrics_path)
        if self.building.languages:
            check_appendable(self.prompts_path, ["id", "language"])
        for language in dict.fromkeys([*self.building.languages, *(language for _, language in self.prompts)]):
            check_language(language, "default", self.detection)

    def files(self) -> list[Path]:
        """All that exist."""
        prompts = suite_files(self.own_settings) if self.prompts_path.exists() else []
        written = [self.rubrics_path, latest_history(self.prompts_path), latest_history(self.rubrics_path)]
        return [*files_of(self.own_settings, "taxonomy"), *prompts, *filter(Path.exists, written)]

    @cached_property
    def _criteria(self) -> Criteria:
        rubrics = read_rubrics(self.own_settings) if read_record_lines(self.rubrics_path) else RUBRICS.empty()
        return Criteria(rubrics, self.taxonomy)

    def _lacks_prompts(self) -> bool:
        return bool(self.building.languages) and not read_record_lines(self.prompts_path)

    def _check_files(self) -> None:
        written = {"rubrics": self.rubrics_path} | ({"prompts": self.prompts_path} if self.building.languages else {})
        for name, path in written.items():
            if path.suffix.lower() != ".jsonl" or path.is_dir():
                raise InputError(
                    f"{path}: building writes JSON Lines. Name a .jsonl file in `{name}` of {self.name!r}."
                )
        if history_path(self.prompts_path).resolve() == history_path(self.rubrics_path).resolve():
            raise InputError(f"The prompts and rubrics of {self.name!r} have one name. Give each file its own.")
        if self.rubrics_path.resolve().is_relative_to(self.prompts_path.resolve()):
            raise InputError(
                f"{self.rubrics_path} lies in the folder of prompts, where its history would be read as prompts. "
                "Put it outside that folder."
            )
        if self.building.languages and (self.own_settings.crosslingual or self.own_settings.columns):
            raise InputError(
                f"The suite {self.name!r} sets `crosslingual` or `columns`, which would change how generated prompts "
                "are read. Build into a suite of its own."
            )
