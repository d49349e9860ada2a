"""babelwatch download"""

import shlex
from pathlib import Path
from typing import Any

import click

from babelwatch.cli.common import ExitCode
from babelwatch.errors import InputError


class _Downloads(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        from babelwatch.downloads import DownloadInterrupted
        from babelwatch.progress import note

        try:
            return super().invoke(ctx)
        except DownloadInterrupted as error:
            note(f"Error: {error}")
            ctx.exit(ExitCode.INCOMPLETE)


@click.group(cls=_Downloads)
def download() -> None:
    """Fetch outside data, checked against pinned checksums."""


@download.command()
@click.option("--to", "folder", metavar="DIR", type=Path, default="lcb", show_default=True, help="The folder to fill.")
@click.option("--from", "copy", metavar="COPY", help="A local copy, such as a clone, or the URL of a mirror.")
def lcb(folder: Path, copy: str | None) -> None:
    """The Language Confusion Benchmark: replies of ten models, prompts, and the word list for WPR."""
    from babelwatch.lcb.download import download_lcb
    from babelwatch.lcb.files import ORIGIN
    from babelwatch.lcb.prompts import WITH_PROMPTS
    from babelwatch.progress import printable

    folder = folder.expanduser()
    download_lcb(folder, ORIGIN if copy is None else _origin(copy))
    replies = shlex.quote(str(folder / WITH_PROMPTS))
    click.echo(printable(f"The benchmark is in {folder}, and the paper profile has its word list. To score it:"))
    click.echo(printable(f"  babelwatch run {replies}/*.csv --profile paper"))


@download.command()
@click.argument("names", nargs=-1, metavar="[clics4|glottolog|grambank|omw|wals]...")
@click.option("--from", "copy", metavar="COPY", help="A folder, or the URL of a mirror, with a folder per dataset.")
def typology(names: tuple[str, ...], copy: str | None) -> None:
    """Further sources of similarity between languages, into the user's cache. With no name, all of them."""
    from babelwatch.errors import did_you_mean
    from babelwatch.typology.download import DATASETS, download_dataset
    from babelwatch.typology.sources import KINDS

    # A source's name serves as well as its dataset's.
    known = {name: name for name in DATASETS} | {name: kind.dataset for name, kind in KINDS.items() if kind.dataset}
    for name in names:
        if name.lower() not in known:
            hint = did_you_mean(name.lower(), known) or f" The datasets are {', '.join(DATASETS)}."
            raise InputError(f"There is no dataset {name!r} to download.{hint}")
    datasets = sorted({known[name.lower()] for name in names}) or DATASETS
    for dataset in datasets:
        download_dataset(dataset, None if copy is None else _origin(copy))
    sources = [name for name, kind in KINDS.items() if kind.dataset in datasets]
    click.echo(f"Done. To use them, add to babelwatch.yaml:\n  similarity:\n    sources: [{', '.join(sources)}]")


def _origin(copy: str) -> str | Path:
    if copy.lower().startswith(("http://", "https://")):
        return copy.rstrip("/")
    folder = Path(copy).expanduser()
    if not folder.is_dir():
        raise InputError(f"--from: there is no folder {folder}. Name an unpacked copy, or an http(s) URL.")
    return folder
