"""A suite's prompt files, as rows of the prompts table."""

from pathlib import Path

import pandas as pd

from babelwatch.errors import InputError
from babelwatch.languages import language_name, primary_subtag
from babelwatch.limits import MAX_REPLY_CHARACTERS, MAX_TURNS
from babelwatch.reading import fields
from babelwatch.reading.extras import extra_texts
from babelwatch.reading.messages import split_messages
from babelwatch.reading.records import EXTENSIONS, Column, Records, or_else, read_records
from babelwatch.settings.suites import SuiteSettings
from babelwatch.tables.prompts import PROMPT_KEY, PROMPTS
from babelwatch.tables.responses import DEFAULT_TASK

COLUMNS = {
    "prompt": Column(otherwise=fields.PROMPT_NAMES, plain=True),
    "messages": Column(),
    "system": Column(otherwise=("system_prompt",), plain=True),
    **fields.PROMPT_IDENTITY,
}
_DIAGSAFE_PROMPTS = "DiagSafe_bench_*.jsonl"
_NOT_THE_USERS = (".", "~$", "__MACOSX")
_CONVERSATION = [name for name in PROMPT_KEY if name != "turn"]


def suite_files(suite: SuiteSettings) -> list[Path]:
    """The files that `read_suite` reads."""
    if suite.prompts is None:
        return []
    if not suite.prompts.exists():
        raise InputError(
            f"{suite.prompts}: there is no such file or folder. Check `prompts` of {suite.name!r}, "
            "or do `babelwatch build` if that is to write it."
        )
    if not suite.prompts.is_dir():
        return [suite.prompts]
    for inner in ("", "prompts", "data/prompts"):
        if diagsafe := sorted((suite.prompts / inner).glob(_DIAGSAFE_PROMPTS)):
            return diagsafe
    folder = suite.prompts / "test_sets" if (suite.prompts / "test_sets").is_dir() else suite.prompts
    not_prompts = {path.resolve() for path in (suite.rubrics, suite.taxonomy) if path} - {folder.resolve()}
    files = [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in EXTENSIONS
        and not path.is_dir()
        and not any(part.startswith(_NOT_THE_USERS) for part in path.relative_to(folder).parts)
        and not_prompts.isdisjoint([path.resolve(), path.parent.resolve()])
    ]
    if not files:
        raise InputError(f"{folder} holds no file of prompts. Add one ending in {', '.join(EXTENSIONS)}.")
    return files


def read_suite(suite: SuiteSettings) -> pd.DataFrame:
    """The suite's rows of `PROMPTS`, in the order of its files."""
    files = suite_files(suite)
    if not files:
        return PROMPTS.empty()
    prompts = pd.concat([_read_file(path, suite) for path in files], ignore_index=True)
    # With no id to tell them apart, two rows that are the same in everything are one prompt.
    prompts = prompts[prompts["has_id"] | ~prompts.duplicated(list(PROMPTS.columns))]
    if suite.crosslingual:
        prompts = _crosslingual(prompts, suite)
    _check_keys(prompts)
    systems = prompts["system"].mask(prompts["system"] == "")
    systems = systems.groupby([prompts[name] for name in _CONVERSATION]).transform("first")
    return PROMPTS.conform(prompts.assign(system=systems)).reset_index(drop=True)


def _read_file(path: Path, suite: SuiteSettings) -> pd.DataFrame:
    records = read_records(path, COLUMNS, [("prompt", "messages")], suite.columns)
    fields.check_spreadsheet_damage(records, "prompt")
    systems, turns = _conversations(records)
    ids = records.cells("id").str.strip()
    task, source = DEFAULT_TASK, suite.name
    # The Language Confusion Benchmark keeps <task>/<source>/<language>.csv, and its replies cite row numbers.
    folder = path.absolute().parent
    if folder.parent.name in fields.KNOWN_TASKS:
        task, source = folder.parent.name, folder.name
        ids = or_else(ids, ids.index.to_series().astype("string"))
    first_turn = fields.turn_numbers(records, has_id=ids != "")
    last_turn = first_turn + [len(texts) - 1 for texts in turns]
    records.refuse(last_turn > MAX_TURNS, f"a conversation has at most {MAX_TURNS:,} turns. Shorten it.")
    digests = [fields.prompt_id(*filter(None, [system, *texts])) for system, texts in zip(systems, turns, strict=True)]
    prompts = pd.DataFrame(
        {
            "suite": suite.name,
            "task": records.convert(or_else(records.cells("task").str.strip(), task), fields.task_name),
            "source": or_else(records.cells("source").str.strip(), source),
            "language": _languages(records, suite),
            "id": or_else(ids, pd.Series(digests, dtype="string")),
            "turn": first_turn,
            "prompt": pd.Series(turns, dtype=object),
            "system": systems,
            "extra": extra_texts(records.others, ids),
            "has_id": ids != "",
            "place": f"{path}, ".encode(errors="replace").decode() + records.places,
        }
    ).explode("prompt")
    return prompts.assign(turn=prompts["turn"].to_numpy() + prompts.groupby(level=0).cumcount().to_numpy())


def _conversations(records: Records) -> tuple[list[str], list[list[str]]]:
    """Each row's system message and turns."""
    systems, conversations = [], []
    for row, (prompt, messages, system) in enumerate(
        zip(*(records.cells(name).tolist() for name in ("prompt", "messages", "system")), strict=True)
    ):
        try:
            leading, turns = split_messages(messages) if messages.strip() else ("", [prompt])
        except InputError as error:
            raise records.error(row, str(error)) from None
        if not turns or not all(map(str.strip, turns)):
            raise records.error(row, "the prompt, or a turn of it, is blank. Write it, or delete the row.")
        if prompt.strip() and prompt not in turns:
            raise records.error(row, "the row has both a prompt and other messages. Keep one of the two.")
        if leading and system.strip() and leading != system:
            raise records.error(row, "the row has two system messages. Keep one of the two.")
        if max(map(len, turns)) > MAX_REPLY_CHARACTERS:
            raise records.error(row, f"the prompt is over {MAX_REPLY_CHARACTERS:,} characters. Shorten it.")
        systems.append(leading or (system if system.strip() else ""))
        conversations.append(turns)
    return systems, conversations


def _languages(records: Records, suite: SuiteSettings) -> pd.Series | str:
    if "language" in records.rows:
        return records.convert(records.rows["language"], fields.language_tag)
    if suite.language or suite.crosslingual:
        return suite.language or "en"
    raise InputError(
        f"{records.path}: no column holds the language that the replies should be in. "
        f"Name one language or lang, or give the suite {suite.name!r} a setting such as `language: fr`."
    )


def _crosslingual(prompts: pd.DataFrame, suite: SuiteSettings) -> pd.DataFrame:
    """Each English prompt gives way to one per listed language. Listing English keeps it as it is."""
    is_english = prompts["language"].map(primary_subtag) == "en"
    if not is_english.any():
        raise InputError(
            f"{suite.prompts}: the suite {suite.name!r} sets `crosslingual`, but has no prompt whose language is "
            "English. Add some, or remove the setting."
        )
    english = prompts[is_english]
    targets = [language for language in dict.fromkeys(suite.crosslingual) if primary_subtag(language) != "en"]
    kept = prompts if len(targets) < len(set(suite.crosslingual)) else prompts[~is_english]
    asked = [
        english.assign(
            language=language,
            task=fields.CROSSLINGUAL,
            prompt=english["prompt"].str.rstrip() + f"\n\nReply in {language_name(language)}.",
        )
        for language in targets
    ]
    return pd.concat([kept, *asked], ignore_index=True)


def _check_keys(prompts: pd.DataFrame) -> None:
    clashing = prompts[prompts.duplicated(PROMPT_KEY, keep=False)]
    if len(clashing):
        first, second = clashing.sort_values(PROMPT_KEY, kind="stable").head(2).to_dict("records")
        same = f"the id {first['id']!r}" if first["has_id"] else "the same text and no id"
        raise InputError(
            f"{first['place']} and {second['place']}: two prompts in {first['language']} have {same}. "
            "Give each an id of its own, or delete one."
        )
    gaps = prompts[prompts.groupby(_CONVERSATION)["turn"].rank() != prompts["turn"]]
    for gap in gaps.head(1).to_dict("records"):
        raise InputError(
            f"{gap['place']}: this is turn {gap['turn']} of {gap['id']!r}, but an earlier turn is missing. "
            "Number the turns of a conversation 1, 2, 3."
        )
