"""What one run is asked to do. The command line and Dagster's launchpad both fill this in."""

from pydantic import BaseModel, Field

from babelwatch.languages import primary_subtag
from babelwatch.tables.table import Part


class RunOptions(BaseModel):
    profile: str | None = Field(default=None, description="default or paper; the latest run's if not given")
    models: list[str] = Field(default=[], description="Only these models' cells")
    languages: list[str] = Field(default=[], description="Only these languages' cells; pt also selects pt-BR")
    snapshot: str | None = Field(default=None, description="The round of asking live models; a new name asks afresh")
    limit: int | None = Field(default=None, ge=1, description="Ask only this many prompts per suite and language")
    max_requests: int | None = Field(default=None, ge=0, description="Send at most this many requests")
    max_cost: float | None = Field(default=None, ge=0, description="Stop before spending more than this")

    def selects(self, cell: Part) -> bool:
        model, language = cell
        return (not self.models or model in self.models) and (
            not self.languages or language in self.languages or primary_subtag(language) in self.languages
        )
