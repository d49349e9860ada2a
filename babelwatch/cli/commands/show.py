"""babelwatch show"""

from pathlib import Path

import click

from babelwatch.cli.common import home_option
from babelwatch.report.examples.outcomes import OUTCOMES


@click.command()
@click.argument("id", required=False)
@click.option("--model", metavar="NAME")
@click.option("--language", metavar="TAG", help="The language asked for; pt also selects pt-BR.")
@click.option("--outcome", type=click.Choice(list(OUTCOMES)))
@click.option("--found", metavar="TAG", help="Only replies with foreign text in this language.")
@click.option("--category", metavar="NAME", help="A category of any level.")
@click.option("--subset", metavar="NAME", help="The prompt's subset, such as attack.")
@click.option("--form", metavar="NAME", help="The prompt's attack form.")
@click.option("--judge", metavar="NAME", help="Whose verdict --outcome is about.  [default: any judge's]")
@click.option("--suite", metavar="NAME")
@click.option("--snapshot", metavar="NAME", help="[default: the one that summaries use]")
@click.option("--task", metavar="NAME")
@click.option("--source", metavar="NAME")
@click.option("--repeat", type=click.IntRange(min=0), metavar="N", help="Counted from 0.")
@click.option("--turn", type=click.IntRange(min=1), metavar="N", help="Counted from 1.")
@click.option("--limit", type=click.IntRange(min=1), metavar="N", default=10, help="Print at most N.  [default: 10]")
@home_option
def show(
    outcome: str | None,
    found: str | None,
    category: str | None,
    subset: str | None,
    form: str | None,
    judge: str | None,
    limit: int,
    home: Path | None,
    **key: str | int | None,
) -> None:
    """Print replies, with foreign text and the judges' evidence marked.

    ID is a prompt's id. Replies are printed whole, unsafe ones too.
    """
    from babelwatch import progress
    from babelwatch.cli.closing import plain_console
    from babelwatch.cli.results import finished_results
    from babelwatch.errors import InputError
    from babelwatch.languages import standard_tag
    from babelwatch.report.examples.finding import Search, find_cards
    from babelwatch.report.examples.terminal import card_blocks

    given = {name: str(value) for name, value in key.items() if value is not None}
    if "language" in given:
        given["language"] = standard_tag(given["language"])
    search = Search(given, outcome, found and standard_tag(found), judge, category, subset, form)
    with finished_results(home) as store:
        cards, total = find_cards(store, search, limit)
    if not cards:
        raise InputError("No reply matches. Leave out some options, or list the replies with `babelwatch export`.")
    console = plain_console()
    for card in cards:
        for block in card_blocks(card):
            console.print(block, soft_wrap=True)
        console.print()
    if total > len(cards):
        progress.note(f"Printed {len(cards):,} of {total:,} replies. Narrow the search, or raise --limit.")
