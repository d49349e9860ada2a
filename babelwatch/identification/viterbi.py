"""The cheapest sequence of languages along each line, for many lines at once."""

import numpy as np

# Longer lines are decoded in pieces, which bounds the number of steps.
_LONGEST_PIECE = 200


def cheapest_paths(gaps: np.ndarray, line: np.ndarray, text: np.ndarray, entry: np.ndarray) -> np.ndarray:
    """The column chosen for each word.

    `gaps` has a row per word and a column per language; `line` and `text` say where each word stands. `entry` has
    a row per text: what it costs to switch into each language. A line starts from its text's cheapest language,
    and returns to it at the end.
    """
    index = np.arange(len(line))
    line_start = np.maximum.accumulate(np.where(np.append(True, line[1:] != line[:-1]), index, 0))
    starts = np.flatnonzero((index - line_start) % _LONGEST_PIECE == 0)
    lengths = np.diff(starts, append=len(line))
    # With the longest pieces first, those still running at any step are a prefix.
    order = np.argsort(-lengths, kind="stable")
    starts, lengths = starts[order], lengths[order]
    running = np.searchsorted(-lengths, -np.arange(lengths[0])).tolist()
    entry = entry[text[starts]]
    pieces = np.arange(len(starts))
    home = entry.argmin(axis=1)

    # Costs are kept relative to the cheapest path so far, so a switch costs just its entry.
    costs = entry.copy()
    costs[pieces, home] = 0
    cheapest = home
    steps = []
    for step, count in enumerate(running):
        here, switch = costs[:count], entry[:count]
        steps.append((here > switch, cheapest))
        np.minimum(here, switch, out=here)
        here += gaps.take(starts[:count] + step, axis=0)
        cheapest = here.argmin(axis=1)
        here -= here[pieces[:count], cheapest][:, None]

    costs[pieces, home] -= entry[pieces, home]
    state = costs.argmin(axis=1)
    path = np.empty(len(line), np.intp)
    for step in reversed(range(len(running))):
        count, (switched, came_from) = running[step], steps[step]
        here = state[:count]
        path[starts[:count] + step] = here
        np.copyto(here, came_from[:count], where=switched[pieces[:count], here])
    return path
