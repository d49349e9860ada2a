"""Settings of OpenAI-compatible endpoints."""

from babelwatch.settings.base import Name, Section


class EndpointSettings(Section):
    name: Name
    base_url: str
    model: Name
    api_key_env: str | None = None
    concurrency: int = 8


class ModelSettings(EndpointSettings):
    """A model under test."""
