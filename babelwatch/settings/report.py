"""Settings of the report."""

from pydantic import Field

from babelwatch.settings.base import Section


class ReportSettings(Section):
    text: bool = True
    """Whether the page may hold prompts, replies and the judges' quotes of them."""
    examples: int = Field(default=5, ge=0, le=100)
    """The most examples for each model, language, task and outcome."""
