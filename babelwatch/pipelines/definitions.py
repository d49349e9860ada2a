"""The module that workspace.yaml loads."""

from babelwatch.pipelines.building import build_definitions

definitions = build_definitions()
