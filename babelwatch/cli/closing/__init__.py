"""What a run prints at its end. Each module here has a `show(project, console)` and a `POSITION` among the others."""

import pkgutil
from importlib import import_module

from rich.console import Console

from babelwatch.project import Project

# A log has no edge, and cutting a figure short would change it.
_LOG_WIDTH = 400


def show_results(project: Project) -> None:
    console = plain_console()
    sections = [import_module(f"{__name__}.{module.name}") for module in pkgutil.iter_modules(__path__)]
    for section in sorted(sections, key=lambda section: section.POSITION):
        section.show(project, console)


def plain_console() -> Console:
    """Standard output, on which users' text is never read as markup."""
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _LOG_WIDTH
    return console
