"""Python's garbage collector."""

import gc


def collect_less_often() -> None:
    """By default it searches the libraries' many lasting objects again and again. Only for processes that are ours."""
    gc.set_threshold(50_000, 20, 100)
