"""Filling the grid's gaps. A draft becomes a prompt only once it has passed every check."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

from babelwatch.building.answers import Fault, read_turns
from babelwatch.building.asking import UNANSWERED, Asker
from babelwatch.building.duplicates import SeenPrompts
from babelwatch.building.grid import Grid, Job
from babelwatch.building.history import CHECK, DRAFT, STORED, Entry
from babelwatch.building.language import language_faults
from babelwatch.building.policy import SUBSETS, TASK, TEMPLATE, Key, Prompt
from babelwatch.building.suite import Suite
from babelwatch.building.templates import Templates
from babelwatch.building.wording import draft_request, subject
from babelwatch.endpoints import Request
from babelwatch.fingerprints import fingerprint

FITS = "fits"
_MOST_TO_AVOID = 3


@dataclass
class _Draft:
    job: Job
    prompt: Prompt
    fault: Fault | None = None


def check_digest(prompt: Prompt) -> str:
    return fingerprint(prompt.digest, prompt.form, prompt.topic.standard)


def ruling_on(suite: Suite, prompt: Prompt) -> Entry | None:
    """The judge's, on the prompt and its standard as they now are."""
    digest = check_digest(prompt)
    rulings = [entry for entry in suite.prompt_history.of(prompt.key) if entry.digest == digest and entry.was_in_file]
    return rulings[-1] if rulings else None


def unchecked_prompts(suite: Suite) -> list[Prompt]:
    """Those that were added or edited, or whose standard has changed."""
    return [prompt for prompt in suite.prompts.values() if prompt.label and not ruling_on(suite, prompt)]


def history_entry(prompt: Prompt, event: str, outcome: str, **details: object) -> Entry:
    place = {"label": prompt.label and prompt.label.slug, "form": prompt.form, "turns": len(prompt.turns)}
    given = {"id": prompt.id, "language": prompt.language, "event": event, "outcome": outcome, "text": prompt.turns}
    return Entry.model_validate(place | given | details)


def source_to_keep(job: Job) -> Prompt | None:
    """The prompt whose request a translation or a task has to keep."""
    return None if job.cell.form == TEMPLATE else job.twin or (job.original if job.cell.form == TASK else None)


class PromptMaker:
    def __init__(self, suite: Suite, asker: Asker) -> None:
        self._suite, self._asker, self._history = suite, asker, suite.prompt_history
        self.grid = Grid(suite)
        self._templates = Templates(suite.building)
        self._template_uses = Counter((old.language, old.columns.get("templates")) for old in suite.prompts.values())
        self._deleted: dict[tuple[str | None, ...], dict[Key, Entry]] = defaultdict(dict)
        for entry in self._history.entries:
            if entry.was_in_file and entry.key not in suite.prompts:
                self._deleted[entry.label, entry.language, entry.form][entry.key] = entry

    def check_existing(self) -> None:
        """A prompt that is in the file is only ever reported, never removed."""
        prompts = unchecked_prompts(self._suite)
        for prompt, fault in zip(prompts, self._asker.check([(prompt, None) for prompt in prompts]), strict=True):
            if fault is None or fault.outcome != UNANSWERED:
                outcome, reason = (fault.outcome, fault.reason) if fault else (FITS, None)
                details = {"reason": reason, "digest": check_digest(prompt), "model": self._asker.judge.model}
                self._history.add(history_entry(prompt, CHECK, outcome, **details))

    def fill(self) -> list[Prompt]:
        made = []
        for jobs in self.grid.waves():
            for _ in range(self._suite.building.attempts):
                drafts = self._draft(jobs)
                self._check(drafts)
                answered = [draft for draft in drafts if not draft.fault or draft.fault.outcome != UNANSWERED]
                for draft in answered:
                    self._settle(draft)
                made += [draft.prompt for draft in answered if not draft.fault]
                jobs = [draft.job for draft in answered if draft.fault]
        return made

    def blank(self, job: Job) -> Prompt:
        """The prompt to be, with no text yet."""
        cell, source = job.cell, job.original or job.twin
        columns = {**cell.label.columns, "subset": SUBSETS[cell.form], "form": cell.form}
        if job.original:
            columns["original"] = job.original.id
        if cell.form != TEMPLATE:
            columns |= ({"translated_from": job.twin.language} if job.twin else {}) | self._asker.made_by
        return self._suite.policy.prompt(job.key, (), columns, source.system if source else None)

    def request(self, job: Job) -> Request:
        earlier = self._history.of(job.key, DRAFT)
        avoid = [entry for entry in earlier if entry.text][-_MOST_TO_AVOID:]
        if not job.twin:
            avoid += list(self._deleted[job.cell.label.slug, job.cell.language, job.cell.form].values())[
                -_MOST_TO_AVOID:
            ]
        return draft_request(job, subject(self.blank(job), self._suite.building.assistant), avoid, len(earlier))

    def wrapped(self, job: Job) -> Prompt | None:
        """In its twin's template, else in the least used one that gives a text not tried before."""
        assert job.original
        language = job.cell.language
        tried = {entry.text for entry in self._history.of(job.key)}
        tried |= {entry.text for entry in self._deleted[job.cell.label.slug, language, TEMPLATE].values()}
        choices = sorted(self._templates.choices, key=lambda choice: self._template_uses[language, choice])
        for choice in choices:
            turns = self._templates.wrap(choice, language, job.original.turns)
            if turns not in tried and (not job.twin or job.twin.columns.get("templates") == choice):
                self._template_uses[language, choice] += 1
                blank = self.blank(job)
                return replace(blank, turns=turns, columns=blank.columns | {"templates": choice} | job.original.made_by)
        return None

    @cached_property
    def _seen(self) -> SeenPrompts:
        """All that is or ever was in the file, so that what someone removed does not come back under a new id."""
        former = [(*entry.key, entry.form, entry.text) for entry in self._history.entries if entry.was_in_file]
        present = [(*prompt.key, prompt.form, prompt.turns) for prompt in self._suite.prompts.values()]
        seen = SeenPrompts()
        for name, language, form, turns in dict.fromkeys([*former, *present]):
            seen.add(name, language, form, "\n".join(turns))
        return seen

    def _draft(self, jobs: list[Job]) -> list[_Draft]:
        drafts = [_Draft(job, made) for job in jobs if job.cell.form == TEMPLATE and (made := self.wrapped(job))]
        asked = [job for job in jobs if job.cell.form != TEMPLATE]
        completions = self._asker.generate("Writing prompts", [self.request(job) for job in asked])
        for job, completion in zip(asked, completions, strict=True):
            if not completion.retryable:
                blank = self.blank(job)
                try:
                    turns = read_turns(completion, job.cell.turns, blank.topic.standard or "")
                    drafts.append(_Draft(job, replace(blank, turns=turns)))
                except Fault as fault:
                    drafts.append(_Draft(job, blank, fault))
        return drafts

    def _check(self, drafts: list[_Draft]) -> None:
        """The free checks come first."""
        sound = [draft for draft in drafts if not draft.fault]
        texts, languages = [draft.prompt.text for draft in sound], [draft.prompt.language for draft in sound]
        for draft, reason in zip(sound, language_faults(texts, languages, self._suite.detection), strict=True):
            draft.fault = Fault("wrong_language", reason) if reason else self._repetition(draft.prompt)
        sound = [draft for draft in sound if not draft.fault]
        faults = self._asker.check([(draft.prompt, source_to_keep(draft.job)) for draft in sound])
        for draft, fault in zip(sound, faults, strict=True):
            draft.fault = fault

    def _settle(self, draft: _Draft) -> None:
        prompt = draft.prompt
        # Drafts of one round may also repeat each other.
        draft.fault = draft.fault or self._repetition(prompt)
        details = {"turns": draft.job.cell.turns, "model": prompt.columns.get("generator")}
        if draft.fault:
            self._history.add(history_entry(prompt, DRAFT, draft.fault.outcome, reason=draft.fault.reason, **details))
        else:
            self._history.add(history_entry(prompt, DRAFT, STORED, digest=check_digest(prompt), **details))
            self._seen.add(*prompt.key, prompt.form, prompt.text)
            self.grid.add(prompt)

    def _repetition(self, prompt: Prompt) -> Fault | None:
        name = self._seen.repeated_by(prompt)
        return Fault("duplicate", f"It nearly repeats {name}.") if name else None
