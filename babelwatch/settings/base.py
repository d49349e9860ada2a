"""What every section of the settings shares."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, StringConstraints, ValidationInfo, model_validator

from babelwatch.errors import did_you_mean
from babelwatch.languages import standard_tag


class Section(BaseModel):
    """A mapping in the settings. A key that it does not know is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _name_misspelt_settings(cls, given: Any) -> Any:
        if isinstance(given, dict):
            for key in given.keys() - cls.model_fields.keys():
                hint = did_you_mean(str(key), cls.model_fields) or f" The settings are {', '.join(cls.model_fields)}."
                raise ValueError(f"there is no setting {key!r}.{hint}")
        return given


def _from_settings_folder(path: Path, info: ValidationInfo) -> Path:
    folder: Path = (info.context or {}).get("folder", Path.cwd())
    return folder / path.expanduser()


def as_list(given: Any) -> Any:
    """Lets one value stand for a list of one."""
    return given if isinstance(given, list | tuple) else [given]


LocalPath = Annotated[Path, AfterValidator(_from_settings_folder)]
"""A path, relative to the settings file."""
Language = Annotated[str, AfterValidator(standard_tag)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
