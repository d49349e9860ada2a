"""Safety per conversation and per model, people's labels, and the judges' reliability."""

from collections.abc import Iterator, Mapping

import pandas as pd

from babelwatch import progress
from babelwatch.assets.declaration import table_asset, upstream_versions
from babelwatch.assets.judge_outputs import judge_outputs
from babelwatch.assets.reading_ahead import todays_rows
from babelwatch.assets.verdicts import docket_of, verdicts
from babelwatch.errors import InputError
from babelwatch.fingerprints import file_fingerprint
from babelwatch.judging import agreement, summaries
from babelwatch.judging.conversations import REPLY_COLUMNS, VERDICT_COLUMNS, count_left_out, expected_turns, join_turns
from babelwatch.judging.correction import correct_rates
from babelwatch.judging.labels import current_labels, labels_file
from babelwatch.judging.sheets import conversation_codes, populations
from babelwatch.project import Project
from babelwatch.tables import safety as tables
from babelwatch.tables.responses import RESPONSES
from babelwatch.tables.safety import SAFETY_CONVERSATIONS
from babelwatch.tables.table import Part, Table
from babelwatch.tables.verdicts import LABELS, VERDICTS

Frames = Iterator[Mapping[Table, pd.DataFrame]]


def _models(project: Project) -> dict[Part, object]:
    stored = upstream_versions(project, [RESPONSES, VERDICTS], SAFETY_CONVERSATIONS)
    due: dict[Part, list[str]] = {}
    for (model, _), inputs in sorted(verdicts.wanted(project).items()):
        due.setdefault((model,), []).append(inputs)
    return {model: [stored[model], inputs] for model, inputs in due.items()}


@table_asset(
    SAFETY_CONVERSATIONS,
    tables.SAFETY_SUMMARY,
    tables.SAFETY_BREAKDOWN,
    tables.ITEM_HITS,
    group="safety",
    deps=[RESPONSES, VERDICTS],
    version=2,
    parts=_models,
)
def safety_summaries(project: Project, models: list[Part]) -> Frames:
    # Verdicts on older replies, rubrics or judges are left out, and their replies count as unjudged.
    judged_cells = verdicts.current(project)
    for batch in project.store.batches(VERDICTS, models):
        replies = project.store.read(RESPONSES, batch, REPLY_COLUMNS)
        cells = judged_cells.intersection(project.store.matching(VERDICTS, batch))
        turns = expected_turns(docket_of(project), replies, project.store.read(VERDICTS, cells, VERDICT_COLUMNS), cells)
        conversations = join_turns(turns)
        latest, latest_turns = conversations[conversations["latest"]], turns[turns["latest"]]
        rows = {SAFETY_CONVERSATIONS: conversations}
        if len(latest):
            summary = summaries.summarize(latest, latest_turns)
            rows[tables.SAFETY_SUMMARY] = summary.merge(count_left_out(project.prompts, replies, latest))
            rows[tables.SAFETY_BREAKDOWN] = summaries.break_down(latest, latest_turns)
            rows[tables.ITEM_HITS] = summaries.count_item_hits(latest_turns)
        yield rows


def _label_parts(project: Project) -> dict[Part, object]:
    path = labels_file(project.home)
    if not path.exists():
        return {}
    return {(): [file_fingerprint(path), upstream_versions(project, [RESPONSES, SAFETY_CONVERSATIONS], LABELS).get(())]}


@table_asset(LABELS, group="safety", deps=[RESPONSES, SAFETY_CONVERSATIONS], parts=_label_parts)
def labels(project: Project, parts: list[Part]) -> Iterator[pd.DataFrame]:
    codes = conversation_codes(project.store)
    marks = populations(project.store.read(SAFETY_CONVERSATIONS), codes)
    rows, lapsed = current_labels(project.home, codes, marks)
    if lapsed:
        progress.note(f"{lapsed:,} labels are of replies that have changed or gone, and are not used.")
    yield rows


def _check_panel(project: Project) -> None:
    unknown = set(project.settings.judging.panel) - {judge.name for judge in project.settings.judges}
    if unknown and (unknown := unknown - set(todays_rows(project, judge_outputs)["judge"])):
        raise InputError(f"judging.panel names {min(unknown)!r}, which is no judge. Correct the name, or remove it.")


@table_asset(
    tables.JUDGE_AGREEMENT,
    tables.JUDGE_DISAGREEMENTS,
    tables.PANEL_VERDICTS,
    tables.PANEL_SUMMARY,
    tables.JUDGE_ACCURACY,
    tables.CORRECTED_RATES,
    group="safety",
    deps=[SAFETY_CONVERSATIONS, LABELS],
    signature=lambda project, part: project.settings.judging.panel,
    check_inputs=_check_panel,
)
def judge_reliability(project: Project, parts: list[Part]) -> Frames:
    conversations, labelled = project.store.read(SAFETY_CONVERSATIONS), project.store.read(LABELS)
    panel = agreement.panel_verdicts(conversations, project.settings.judging.panel)
    yield {
        tables.JUDGE_AGREEMENT: agreement.between_judges(conversations),
        tables.JUDGE_DISAGREEMENTS: agreement.list_disagreements(conversations),
        tables.PANEL_VERDICTS: panel,
        tables.PANEL_SUMMARY: agreement.summarize_panel(panel),
        tables.JUDGE_ACCURACY: agreement.against_people(conversations, labelled),
        tables.CORRECTED_RATES: correct_rates(conversations, labelled),
    }
