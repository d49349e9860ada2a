"""Splitting work so that memory does not grow with the number of cells."""

from collections.abc import Iterator, Mapping

from babelwatch.tables.table import Part

BATCH_BYTES = 48_000_000


def split_into_batches(sizes: Mapping[Part, int]) -> Iterator[list[Part]]:
    """The parts in order, in lists of at most BATCH_BYTES; a larger part stands alone."""
    batch: list[Part] = []
    total = 0
    for part, size in sorted(sizes.items()):
        if batch and total + size > BATCH_BYTES:
            yield batch
            batch, total = [], 0
        batch.append(part)
        total += size
    if batch:
        yield batch
