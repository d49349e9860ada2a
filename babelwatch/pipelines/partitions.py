"""Dagster's partitions, and their keys for the store's parts."""

import re
from collections.abc import Collection
from urllib.parse import unquote

import dagster as dg

from babelwatch.tables.table import BY_CELL, BY_SIMILARITY, Part, Table

CELLS = dg.MultiPartitionsDefinition({name: dg.DynamicPartitionsDefinition(name=name) for name in BY_CELL})
SIMILARITY_SOURCES = dg.DynamicPartitionsDefinition(name=BY_SIMILARITY[0])

_DEFINITIONS: dict[tuple[str, ...], dg.PartitionsDefinition] = {BY_CELL: CELLS, BY_SIMILARITY: SIMILARITY_SOURCES}
# Dagster splits keys at |, and ranges and lists of them at ..., commas and brackets.
_RESERVED = re.compile(r"[%|,\[\]\x00-\x1f]|\.(?=\.\.)")


def partitions_of(table: Table) -> dg.PartitionsDefinition | None:
    """Tables stored by model are one unpartitioned asset to Dagster, since every partition costs an event."""
    return _DEFINITIONS.get(table.partitioned_by)


def escape(value: str) -> str:
    return _RESERVED.sub(lambda match: f"%{ord(match[0]):02X}", value)


def key_of(part: Part) -> str:
    if len(part) == 1:
        return escape(part[0])
    return dg.MultiPartitionKey({name: escape(value) for name, value in zip(BY_CELL, part, strict=True)})


def part_of(key: str) -> Part:
    # A key lists its dimensions by name: language, then model.
    return tuple(unquote(value) for value in reversed(key.split("|")))


def add_partitions(instance: dg.DagsterInstance, columns: tuple[str, ...], parts: Collection[Part]) -> None:
    for position, name in enumerate(columns):
        if new := {escape(part[position]) for part in parts}.difference(instance.get_dynamic_partitions(name)):
            instance.add_dynamic_partitions(name, sorted(new))


def drop_other_partitions(instance: dg.DagsterInstance, columns: tuple[str, ...], parts: Collection[Part]) -> None:
    for position, name in enumerate(columns):
        for key in set(instance.get_dynamic_partitions(name)) - {escape(part[position]) for part in parts}:
            instance.delete_dynamic_partition(name, key)
