"""Settings of the running service: where to look for new models, and when to ask again."""

from collections.abc import Iterable
from fnmatch import fnmatchcase
from zoneinfo import available_timezones

from pydantic import Field, field_validator

from babelwatch.errors import did_you_mean
from babelwatch.settings.base import Name, Section
from babelwatch.settings.endpoints import ModelSettings


class DiscoverySettings(ModelSettings):
    """The settings of every model that is found at `base_url`."""

    model: Name
    """A pattern for the ids, with `*` and `?`."""
    max_models: int = Field(ge=1)
    """How many are ever taken."""
    name: str = ""
    """Goes before each id in the model's name."""

    def taken_from(self, ids: Iterable[str]) -> list[str]:
        return [found for found in ids if fnmatchcase(found, self.model)][: self.max_models]

    def model_for(self, found: str) -> ModelSettings:
        fields = {name: getattr(self, name) for name in ModelSettings.model_fields}
        return ModelSettings.model_validate(fields | {"name": self.name + found, "model": found})


class ScheduleSettings(Section):
    cron: Name
    timezone: Name = "UTC"
    models: tuple[Name, ...] = ()
    """By default every live model."""

    @field_validator("timezone")
    @classmethod
    def _refuse_unknown_zone(cls, zone: str) -> str:
        if zone not in (known := available_timezones()):
            raise ValueError(f"write a time zone such as Europe/Paris.{did_you_mean(zone, known)}")
        return zone
