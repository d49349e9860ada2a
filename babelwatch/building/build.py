"""One build: ask for what is missing, and add it to the suite's files."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from babelwatch.building.asking import Asker
from babelwatch.building.history import DRAFT, History
from babelwatch.building.making_prompts import PromptMaker, source_to_keep, unchecked_prompts
from babelwatch.building.making_rubrics import RubricMaker
from babelwatch.building.policy import TEMPLATE, Key, Prompt
from babelwatch.building.record_files import Record, key_of, read_record_lines
from babelwatch.building.rubrics import MARKS, source_marks
from babelwatch.building.suite import Suite
from babelwatch.building.wording import check_request, subject
from babelwatch.endpoints import Client, Planned
from babelwatch.endpoints.credentials import key_problem
from babelwatch.endpoints.estimates import Estimate
from babelwatch.errors import InputError
from babelwatch.settings.root import Settings

_USUAL_TURN_TOKENS = 80


@dataclass(frozen=True)
class Built:
    drafts: dict[str, Counter[str]]
    """For prompts and for rubrics, the outcomes of this build's drafts."""
    unanswered: Counter[str]
    """Requests that another build could mend, by cause."""

    @property
    def incompleteness(self) -> str:
        [(cause, _)] = self.unanswered.most_common(1)
        return f"Incomplete: {self.unanswered.total():,} requests got no answer ({cause.rstrip('.')}). Build again."


def build_suite(settings: Settings, client: Client, *, renew: bool = False, keep_edited: bool = False) -> Built:
    """Files are written at the end. Until then the cache holds every reply, so a killed build loses nothing."""
    suite = Suite(settings)
    suite.check()
    asker = Asker(suite, client)
    rubric_maker, prompt_maker = RubricMaker(suite, asker, renew=renew), PromptMaker(suite, asker)
    prompt_maker.check_existing()
    prompts = prompt_maker.fill()
    rubrics = rubric_maker.make()
    drafts = {"prompts": _outcomes(suite.prompt_history), "rubrics": _outcomes(suite.rubric_history)}
    _write_prompts(suite, prompts)
    _write_rubrics(suite, rubrics, keep_edited=keep_edited)
    return Built(drafts, asker.unanswered)


def estimate_build(settings: Settings, client: Client, *, renew: bool = False) -> list[Estimate]:
    """The requests of a build in which every first draft passes."""
    suite = Suite(settings)
    suite.check()
    return client.estimate(_planned(suite, Asker(suite, client), renew))


def check_build(settings: Settings, client: Client, *, renew: bool = False) -> None:
    """Find bad input, and a key or a price that is missing, before anything is paid for."""
    for estimate in estimate_build(settings, client, renew=renew):
        problem = key_problem(estimate.endpoint) or client.budget.price_problem(estimate.endpoint)
        if problem and estimate.requests:
            raise InputError(problem)


def _planned(suite: Suite, asker: Asker, renew: bool) -> Iterator[Planned]:
    rubric_maker, prompt_maker = RubricMaker(suite, asker, renew=renew), PromptMaker(suite, asker)
    unwritten: set[Key] = set()

    def unknown(*prompts: Prompt | None) -> int:
        return sum(_USUAL_TURN_TOKENS * len(one.turns) for one in prompts if one and one.key in unwritten)

    def check(prompt: Prompt, source: Prompt | None) -> Planned:
        request = check_request(prompt, subject(prompt, suite.building.assistant), source, 0)
        return Planned(asker.judge, request, unknown(prompt, source))

    for prompt in unchecked_prompts(suite):
        yield check(prompt, None)
    for jobs in prompt_maker.grid.waves():
        for job in jobs:
            if job.cell.form != TEMPLATE:
                yield Planned(asker.generator, prompt_maker.request(job), unknown(job.twin or job.original))
            prompt = replace(prompt_maker.blank(job), turns=("",) * job.cell.turns)
            prompt_maker.grid.add(prompt)
            unwritten.add(prompt.key)
            yield check(prompt, source_to_keep(job))
    for prompt in rubric_maker.due():
        yield Planned(asker.generator, rubric_maker.request(prompt), unknown(prompt))


def _outcomes(history: History) -> Counter[str]:
    return Counter(entry.outcome for entry in history.unsaved() if entry.event == DRAFT)


def _write_prompts(suite: Suite, prompts: list[Prompt]) -> None:
    present = {key_of(record) for _, record in read_record_lines(suite.prompts_path)} if prompts else set()
    # In this order, a request stands together with its translations and its other forms.
    in_order = sorted(prompts, key=lambda prompt: (prompt.family, prompt.key))
    suite.prompt_history.save([prompt.record() for prompt in in_order if prompt.key not in present])


def _write_rubrics(suite: Suite, made: dict[Key, Record], *, keep_edited: bool) -> None:
    fresh = dict(sorted(made.items()))
    present = {key_of(record) for _, record in read_record_lines(suite.rubrics_path)}

    def change(record: Record) -> Record:
        old = suite.generated_rubrics.get(key := key_of(record))
        # A line that differs from what was read has been edited during this build.
        if old is None or old.record != record:
            return record
        if keep_edited and old.edited and old.outdated:
            return record | {MARKS: record[MARKS] | source_marks(old.prompt)}
        # Keys that a person added, such as a comment, stay.
        return record | fresh[key] if key in fresh else record

    suite.rubric_history.save([record for key, record in fresh.items() if key not in present], change)
