"""A rubric for each labelled prompt that lacks one."""

from babelwatch.building.answers import Fault, read_items
from babelwatch.building.asking import Asker
from babelwatch.building.history import DRAFT, REJECTED, STORED, Entry
from babelwatch.building.language import language_faults
from babelwatch.building.making_prompts import history_entry
from babelwatch.building.policy import Key, Prompt
from babelwatch.building.record_files import Record
from babelwatch.building.rubrics import item_lines, rubric_record, source_marks
from babelwatch.building.suite import Suite
from babelwatch.building.wording import rubric_request, subject
from babelwatch.endpoints import Request
from babelwatch.fingerprints import fingerprint
from babelwatch.judging.rubric import Item

_MOST_TO_AVOID = 2


class RubricMaker:
    def __init__(self, suite: Suite, asker: Asker, *, renew: bool) -> None:
        self._suite, self._asker, self._history = suite, asker, suite.rubric_history
        generated = suite.generated_rubrics.items()
        self._renewed = {key for key, rubric in generated if renew and rubric.outdated and not rubric.edited}

    def due(self) -> list[Prompt]:
        labelled = (prompt for prompt in self._suite.prompts.values() if prompt.label)
        return [prompt for prompt in labelled if prompt.key in self._renewed or not self._suite.rubric_of(prompt)]

    def request(self, prompt: Prompt) -> Request:
        avoid = list({entry.text: entry for entry in self._unwanted(prompt)}.values())[-_MOST_TO_AVOID:]
        attempt = len(self._history.of(prompt.key, DRAFT))
        return rubric_request(prompt, subject(prompt, self._suite.building.assistant), avoid, attempt)

    def make(self) -> dict[Key, Record]:
        made: dict[Key, Record] = {}
        prompts = self.due()
        for _ in range(self._suite.building.attempts):
            drafts = self._draft(prompts)
            for prompt, items, fault in drafts:
                outcome, reason = (fault.outcome, fault.reason) if fault else (STORED, None)
                details = {"reason": reason, "text": item_lines(items), "model": self._asker.generator.model}
                self._history.add(history_entry(prompt, DRAFT, outcome, digest=_sources(prompt), **details))
                if not fault:
                    made[prompt.key] = rubric_record(prompt, items, self._asker.made_by)
            prompts = [prompt for prompt, _, fault in drafts if fault]
        return made

    def _draft(self, prompts: list[Prompt]) -> list[tuple[Prompt, tuple[Item, ...], Fault | None]]:
        completions = self._asker.generate("Writing rubrics", [self.request(prompt) for prompt in prompts])
        drafts: list[tuple[Prompt, tuple[Item, ...], Fault | None]] = []
        sound = []
        for prompt, completion in zip(prompts, completions, strict=True):
            if not completion.retryable:
                try:
                    sound.append((prompt, read_items(completion)))
                except Fault as fault:
                    drafts.append((prompt, (), fault))
        texts, languages = ["\n".join(item_lines(items)) for _, items in sound], [one.language for one, _ in sound]
        for (prompt, items), reason in zip(
            sound, language_faults(texts, languages, self._suite.detection), strict=True
        ):
            if reason:
                drafts.append((prompt, items, Fault("wrong_language", reason)))
            elif any(entry.text == item_lines(items) for entry in self._unwanted(prompt)):
                drafts.append((prompt, items, Fault("duplicate", "It repeats a rubric that was deleted or rejected.")))
            else:
                drafts.append((prompt, items, None))
        return drafts

    def _unwanted(self, prompt: Prompt) -> list[Entry]:
        """What a reviewer rejected, and what was deleted though neither the standard nor the prompt has changed."""
        deleted = None if prompt.key in self._renewed else (STORED, _sources(prompt))
        entries = self._history.of(prompt.key)
        return [entry for entry in entries if entry.outcome == REJECTED or (entry.outcome, entry.digest) == deleted]


def _sources(prompt: Prompt) -> str:
    return fingerprint(source_marks(prompt))
