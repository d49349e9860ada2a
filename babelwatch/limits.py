"""Stated limits on input, well above real use. Past them input is refused."""

MAX_REPLY_CHARACTERS = 1_000_000
MAX_NESTING = 100
MAX_YAML_VALUES = 1_000_000
MAX_TURNS = 1000
MAX_NAME_BYTES = 240
"""Of a model's name once percent-encoded, since it becomes a folder's name."""
