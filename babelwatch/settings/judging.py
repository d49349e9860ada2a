"""Settings of judges."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from babelwatch.settings.base import LocalPath, Name, Section, as_list
from babelwatch.settings.endpoints import EndpointSettings


class JudgeSettings(EndpointSettings):
    method: Literal["rubric", "generic", "standard", "llama_guard", "qwen3guard"] = "rubric"
    suites: Annotated[tuple[Name, ...], BeforeValidator(as_list)] = ()
    """Judge every reply of these suites, and no others. By default, the replies that have a rubric."""
    include_reasoning: bool = False
    """Judge the model's reasoning along with its reply."""


class JudgingSettings(Section):
    recorded: Annotated[tuple[LocalPath, ...], BeforeValidator(as_list)] = ()
    """Tables of judges' outputs on recorded replies."""
    attempts: int = Field(default=3, ge=1, le=10)
    """How often a judge is asked for one reply, until its output is valid."""
    panel: tuple[Name, ...] = ()
    """The judges whose majority is the panel's verdict. By default, all that judge by rubric."""
