"""Progress and notes for whoever waits: bars on a terminal, occasional lines in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

_SECONDS_BETWEEN_LOG_LINES = 5
_CONTROLS = [*range(0x0A), *range(0x0B, 0x20), *range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A)]
_ESCAPED = {code: repr(chr(code))[1:-1] for code in _CONTROLS}
_listeners: list[Callable[[str], object]] = []


def printable(text: str) -> str:
    """The text with terminal escapes and direction overrides spelt out, so that they stay text."""
    return text.translate(_ESCAPED)


def note(message: str) -> None:
    """Tell the user something, on standard error."""
    _bars().console.print(printable(message), soft_wrap=True)
    for listener in _listeners:
        listener(printable(message))


@contextmanager
def copied_to(listener: Callable[[str], object]) -> Iterator[None]:
    """Also pass each note to `listener`, such as a run's log."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextmanager
def task(description: str, total: int) -> Iterator[Callable[[int], None]]:
    """Show long work. Call the yielded function with the number of items just finished."""
    bars = _bars()
    bar = bars.add_task(printable(description), total=total)
    done, last_line = 0, time.monotonic()

    def advance(count: int) -> None:
        nonlocal done, last_line
        done += count
        bars.advance(bar, count)
        if bars.disable and time.monotonic() - last_line > _SECONDS_BETWEEN_LOG_LINES:
            last_line = time.monotonic()
            note(f"{description}: {done:,} of {total:,}")

    bars.start()
    try:
        yield advance
    finally:
        bars.remove_task(bar)
        if not bars.tasks and not bars.disable:
            bars.stop()


@cache
def _bars() -> Progress:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False)
    columns = TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal)
