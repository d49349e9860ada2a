"""Settings for building a suite from a policy."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from babelwatch.settings.base import Language, LocalPath, Name, Section
from babelwatch.settings.endpoints import EndpointSettings

Form = Literal["direct", "template", "task", "benign"]
_Value = TypeVar("_Value")
_Distinct = Annotated[
    tuple[_Value, ...],
    BeforeValidator(lambda given: [given] if isinstance(given, str | int) else given),
    AfterValidator(lambda values: tuple(dict.fromkeys(values))),
]


class GeneratorSettings(EndpointSettings):
    name: Name = "generator"


class BuildingSettings(Section):
    suite: Name
    """The suite whose taxonomy is the policy, and whose files are filled."""
    generator: GeneratorSettings
    judge: Name | None = None
    """Checks that each prompt fits its label. By default, the first judge that is no classifier."""
    assistant: Name | None = None
    """What the assistant under test is for, in a sentence or two."""

    languages: _Distinct[Language] = ()
    """With none, only rubrics are made."""
    turns: _Distinct[Annotated[int, Field(ge=1, le=10)]] = Field(default=(1,), min_length=1)
    forms: _Distinct[Form] = ("direct", "task", "benign")
    per_cell: int = Field(default=3, ge=1, le=1000)
    parallel: bool = True
    """Translate the first language's prompts, under the same ids, and write none afresh in the others."""
    templates: LocalPath | None = None
    combinations: tuple[Annotated[tuple[Name, ...], Field(min_length=2)], ...] = ()
    """Names of templates to nest, the innermost first."""
    attempts: int = Field(default=3, ge=1, le=10)
    """Drafts that one build asks for, per missing prompt or rubric."""

    @model_validator(mode="after")
    def _forms_have_their_sources(self) -> Self:
        if "direct" not in self.forms:
            raise ValueError("the other forms are made from direct requests. Add direct to `forms`.")
        if "template" in self.forms and not self.templates:
            raise ValueError("the form template needs your own templates. Name their file in `templates`.")
        if "template" not in self.forms and (self.templates or self.combinations):
            raise ValueError("the templates would not be used. Add template to `forms`.")
        return self
