from itertools import pairwise, product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from babelwatch.identification.viterbi import cheapest_paths

costs = st.lists(st.integers(0, 500), min_size=3, max_size=3)


@given(st.lists(st.lists(costs, min_size=1, max_size=5), min_size=1, max_size=4), costs)
def test_no_path_is_cheaper(lines, entry):
    home = entry.index(min(entry))

    def cost(gaps, path):
        switches = sum(entry[new] for old, new in pairwise([home, *path, home]) if new != old)
        return switches + sum(word[language] for word, language in zip(gaps, path, strict=True))

    line = np.repeat(np.arange(len(lines)), [len(gaps) for gaps in lines])
    paths = cheapest_paths(np.concatenate(lines).astype(np.int16), line, 0 * line, np.array([entry], np.int16))
    for number, gaps in enumerate(lines):
        cheapest = min(cost(gaps, path) for path in product(range(3), repeat=len(gaps)))
        assert cost(gaps, paths[line == number]) == cheapest
