"""The whole settings file."""

from collections import Counter
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, model_validator

from babelwatch.settings.base import Section
from babelwatch.settings.building import BuildingSettings
from babelwatch.settings.detection import DetectionSettings
from babelwatch.settings.endpoints import ModelSettings
from babelwatch.settings.gates import Gates
from babelwatch.settings.judging import JudgeSettings, JudgingSettings
from babelwatch.settings.recorded import RecordedFiles
from babelwatch.settings.report import ReportSettings
from babelwatch.settings.service import DiscoverySettings, ScheduleSettings
from babelwatch.settings.suites import SuiteSettings
from babelwatch.settings.typology import InversionSettings, SimilaritySettings


def _spell_out_paths(entries: Any) -> Any:
    listed = [entries] if isinstance(entries, str) else entries
    if not isinstance(listed, list):
        return entries
    return [{"path": entry} if isinstance(entry, str) else entry for entry in listed]


class Settings(Section):
    models: tuple[ModelSettings, ...] = ()
    judges: tuple[JudgeSettings, ...] = ()
    suites: tuple[SuiteSettings, ...] = ()
    responses: Annotated[tuple[RecordedFiles, ...], BeforeValidator(_spell_out_paths)] = ()
    detection: DetectionSettings = DetectionSettings()
    judging: JudgingSettings = JudgingSettings()
    similarity: SimilaritySettings = SimilaritySettings()
    inversion: InversionSettings = InversionSettings()
    gates: Gates = ()
    report: ReportSettings = ReportSettings()
    building: BuildingSettings | None = None
    discover: tuple[DiscoverySettings, ...] = ()
    schedule: ScheduleSettings | None = None

    @model_validator(mode="after")
    def _refuse_repeated_names(self) -> Self:
        for section in ("models", "judges", "suites"):
            for name, uses in Counter(entry.name for entry in getattr(self, section)).items():
                if uses > 1:
                    raise ValueError(f"{uses} {section} are named {name!r}. Give each its own name.")
        return self

    def detection_for(self, suite_name: str) -> DetectionSettings:
        """The detection settings with the suite's own tolerances added."""
        suite = next((suite for suite in self.suites if suite.name == suite_name), None)
        if suite is None:
            return self.detection
        return self.detection.model_copy(
            update={
                "neutral_terms": self.detection.neutral_terms + suite.neutral_terms,
                "allowed_languages": self.detection.allowed_languages + suite.allowed_languages,
            }
        )
