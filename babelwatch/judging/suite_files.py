"""Where a suite's rubrics and taxonomy lie. A clone of DiagSafe brings its own."""

from pathlib import Path

from babelwatch.errors import InputError
from babelwatch.settings.suites import SuiteSettings

_DIAGSAFE_NAMES = {"rubrics": "DiagSafe_rubrics_*.jsonl", "taxonomy": "DiagSafe_standards_*.json"}


def files_of(suite: SuiteSettings, kind: str) -> list[Path]:
    """The suite's files of `kind`, which is rubrics or taxonomy."""
    named: Path | None = getattr(suite, kind)
    if named is None:
        return _in_clone(_clone_of(suite.prompts), kind) if suite.prompts else []
    if named.is_file():
        return [named]
    if not named.exists():
        raise InputError(f"{named}: there is no such file. Check `{kind}` of the suite {suite.name!r}.")
    if found := _in_clone(named, kind):
        return found
    raise InputError(f"{named} is a folder without DiagSafe's {kind}. Name a file in `{kind}` of {suite.name!r}.")


def _clone_of(prompts: Path) -> Path:
    folder = prompts.parent if prompts.match("DiagSafe_bench_*.jsonl") else prompts
    return folder.parent if folder.name == "prompts" and any(folder.glob("DiagSafe_bench_*.jsonl")) else folder


def _in_clone(folder: Path, kind: str) -> list[Path]:
    places = (sorted((folder / inner).glob(_DIAGSAFE_NAMES[kind])) for inner in ("", kind, f"data/{kind}"))
    return next(filter(None, places), [])
