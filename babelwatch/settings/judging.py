"""Settings of judges."""

from babelwatch.settings.base import Section
from babelwatch.settings.endpoints import EndpointSettings


class JudgeSettings(EndpointSettings):
    pass


class JudgingSettings(Section):
    pass
