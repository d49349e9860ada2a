"""Which files a home knows, and a copy of their rows that outlives a move."""

import io
from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import count
from pathlib import Path

import pandas as pd
import pyarrow as pa

from babelwatch import progress
from babelwatch.errors import InputError
from babelwatch.fingerprints import file_fingerprint, fingerprint, rows_fingerprint
from babelwatch.reading.replies import read_replies
from babelwatch.recorded.conflicts import refuse_conflicts
from babelwatch.recorded.entry import RecordedCell, RecordedFile
from babelwatch.settings.recorded import ReadOptions
from babelwatch.store.atomic import write_atomically
from babelwatch.store.batches import split_into_batches
from babelwatch.store.home import Home
from babelwatch.store.places import Place, readable
from babelwatch.store.tables import part_positions
from babelwatch.tables.responses import DEFAULT_SUITE, REPLY_KEY, RESPONSES
from babelwatch.tables.table import BY_CELL, Part

# Raise this when the same file would be read into other rows.
_READER_VERSION = 2
_ROWS_PER_GROUP = 10_000


class Register:
    """Changes stay in memory until `save`, so bad input leaves the home as it was."""

    def __init__(self, home: Home) -> None:
        self._home = home
        state = home.read_state()
        self.files = state.files
        self._removed = set(state.removed)
        self._unsaved: dict[str, bytes] = {}

    def update(
        self, given: Mapping[Path, ReadOptions | None], prompts: pd.DataFrame, check_language: Callable[[str], None]
    ) -> None:
        """Add the `given` files (None keeps a known file's options), and read every file that is new or changed."""
        self._add(given)
        changed = self._find_changed(prompts)
        with progress.task("Reading files", len(changed)) as advance:
            for file, suite_prompts in changed:
                self._read(file, suite_prompts, check_language)
                advance(1)
        fresh: set[Part] = {(cell.model, cell.language) for file, _ in changed for cell in file.cells}
        shared = {cell: shares for cell, shares in self.cells().items() if cell in fresh and len(shares) > 1}
        for batch in split_into_batches(_sizes(shared)):
            refuse_conflicts(self._rows(batch))

    def forget(self, path: Path) -> None:
        kept = [file for file in self.files if file.path != path]
        if len(kept) == len(self.files):
            known = "".join(f"\n  {file.path}" for file in self.files) or " none"
            raise InputError(f"{path} is not a file that this home remembers. It remembers:{known}")
        self.files = kept

    def save(self) -> None:
        for file in self.files:
            if file.reading in self._unsaved:
                write_atomically(self._copy(file), self._unsaved.pop(file.reading))
        self._home.update_state(files=self.files)
        present = {path.name for path in self._home.recorded.glob("*")}
        for unused in present - {self._copy(file).name for file in self.files}:
            if unused.endswith((".rows.parquet", ".partial")):
                (self._home.recorded / unused).unlink()

    def cells(self) -> dict[Part, list[RecordedCell]]:
        """For each cell of a model that is not removed, every file's share of it."""
        return {cell: shares for cell, shares in self._shares().items() if cell[0] not in self._removed}

    def all_replies(self) -> Iterator[pd.DataFrame]:
        """Some cells at a time, also those of removed models, which other files may still speak of."""
        return map(self.replies, split_into_batches(_sizes(self._shares())))

    def replies(self, cells: Collection[Part]) -> pd.DataFrame:
        """The recorded rows of `responses`. A reply that two files hold counts once, in its fuller form."""
        rows = self._rows(cells)
        fullest_first = rows.isna().sum(axis="columns").sort_values(kind="stable").index
        return RESPONSES.conform(rows.loc[fullest_first].drop_duplicates(REPLY_KEY))

    def _shares(self) -> dict[Part, list[RecordedCell]]:
        shares: dict[Part, list[RecordedCell]] = {}
        for file in self.files:
            for cell in file.cells:
                shares.setdefault((cell.model, cell.language), []).append(cell)
        return shares

    def _add(self, given: Mapping[Path, ReadOptions | None]) -> None:
        known = {file.path: file for file in self.files}
        for path, options in given.items():
            if not path.is_file() and path not in known:
                cause = "is a folder. Name the files in it" if path.is_dir() else "does not exist. Check the path"
                raise InputError(f"{path} {cause}.")
            if path not in known:
                self.files.append(RecordedFile(path=path, stem=path.stem, label="", options=options or ReadOptions()))
            elif options is not None:
                known[path].options = options

    def _find_changed(self, prompts: pd.DataFrame) -> list[tuple[RecordedFile, pd.DataFrame | None]]:
        """Take the digest of every file, drop copies, follow moves, and give the files to read with their prompts."""
        present = [file for file in self.files if file.path.is_file()]
        for file in present:
            file.digest = file_fingerprint(file.path)
        self._merge_copies()
        suites = {str(name): rows for name, rows in prompts.groupby("suite")}
        suite_prints = {name: rows_fingerprint(rows) for name, rows in suites.items()}
        changed = []
        for file in self.files:
            file.label = file.label or self._free_label(file.stem)
            suite = file.options.suite or DEFAULT_SUITE
            options = file.options.model_dump(exclude_defaults=True)
            reading = fingerprint(_READER_VERSION, file.digest, file.label, options, suite_prints.get(suite))
            if file.path.is_file() and (reading != file.reading or not self._copy(file).is_file()):
                file.reading = reading
                changed.append((file, suites.get(suite)))
        return changed

    def _merge_copies(self) -> None:
        kept: dict[str, list[RecordedFile]] = {}
        for file in self.files:
            twins = kept.setdefault(file.digest, [])
            # The same content under options of its own, such as another model's name, is meant to count.
            is_plain_newcomer = not file.label and file.options == ReadOptions()
            original = next((twin for twin in twins if is_plain_newcomer or twin.options == file.options), None)
            if original is None:
                twins.append(file)
            elif original.path.is_file():
                progress.note(f"{file.path} has the same content as {original.path}, and counts once.")
            else:
                original.path = file.path
        self.files = [file for twins in kept.values() for file in twins]

    def _free_label(self, stem: str) -> str:
        taken = {file.label for file in self.files}
        return next(label for n in count(1) if (label := stem if n == 1 else f"{stem}~{n}") not in taken)

    def _read(self, file: RecordedFile, prompts: pd.DataFrame | None, check_language: Callable[[str], None]) -> None:
        options = file.options.model_copy(update={"model": file.options.model or file.stem})
        rows = read_replies(file.path, options, file.label, prompts)
        for language, place in rows.drop_duplicates("language")[["language", "place"]].to_numpy():
            try:
                check_language(language)
            except InputError as error:
                raise InputError(f"{file.path}, {place}: {error}") from error
        rows = rows.sort_values(list(dict.fromkeys([*BY_CELL, *REPLY_KEY])), ignore_index=True)
        values = pa.Table.from_pandas(rows.drop(columns="place"), preserve_index=False, nthreads=1)
        pieces = {cell: values[start:stop] for cell, start, stop in part_positions(rows, list(BY_CELL))}
        file.cells = [
            RecordedCell(model, language, rows_fingerprint(piece), piece.nbytes)
            for (model, language), piece in pieces.items()
        ]
        self._unsaved[file.reading] = rows.to_parquet(index=False, row_group_size=_ROWS_PER_GROUP)

    def _rows(self, cells: Collection[Part]) -> pd.DataFrame:
        wanted = set(cells)
        pieces = [RESPONSES.empty()]
        for file in sorted(self.files, key=lambda file: file.label):
            languages: dict[str, list[str]] = {}
            for cell in file.cells:
                if (cell.model, cell.language) in wanted:
                    languages.setdefault(cell.model, []).append(cell.language)
            if languages:
                unsaved = self._unsaved.get(file.reading)
                source = io.BytesIO(unsaved) if unsaved else readable(self._copy(file))
                filters = [[("model", "==", model), ("language", "in", tags)] for model, tags in languages.items()]
                pieces.append(pd.read_parquet(source, filters=filters).assign(file=str(file.path)))
        return pd.concat(pieces, ignore_index=True)

    def _copy(self, file: RecordedFile) -> Place:
        return self._home.recorded / f"{file.reading}.rows.parquet"


def _sizes(cells: Mapping[Part, list[RecordedCell]]) -> dict[Part, int]:
    return {cell: sum(share.size for share in shares) for cell, shares in cells.items()}
