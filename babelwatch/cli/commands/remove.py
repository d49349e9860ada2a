"""babelwatch remove"""

from pathlib import Path

import click

from babelwatch.cli.common import home_option


@click.command()
@click.argument("models", nargs=-1, required=True, metavar="MODEL...")
@click.option("--delete-replies", is_flag=True, help="Also delete the replies that were paid for. This is final.")
@click.option("--undo", is_flag=True, help="Let removed models back in.")
@home_option
def remove(models: tuple[str, ...], delete_replies: bool, undo: bool, home: Path | None) -> None:
    """Take models out of the results and the report.

    They stay out, also if the settings or a file still have them. Their paid replies are kept.
    """
    from babelwatch import progress
    from babelwatch.cli.results import existing_home
    from babelwatch.pipelines.launching import bring_up_to_date
    from babelwatch.project import Project
    from babelwatch.watching.removal import delete_paid_replies, remove_models, restore_models

    if undo and delete_replies:
        raise click.UsageError("Give --undo or --delete-replies, not both.")
    found = existing_home(home)
    with found.locked():
        if undo:
            restore_models(found, models)
            progress.note("Restored. `babelwatch run` brings their results back.")
            return
        remove_models(found, models)
        deleted = delete_paid_replies(found, models) if delete_replies else None
        bring_up_to_date(Project(found), summaries_only=True)
    replies = "Paid replies are kept" if deleted is None else f"{deleted:,} paid replies are deleted"
    progress.note(f"Removed {', '.join(models)}. {replies}.")
