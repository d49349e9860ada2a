"""The Dagster instance that lives in a home."""

import json
import os
import shutil
from collections.abc import Mapping
from pathlib import Path

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager
from dagster._serdes import ConfigurableClassData

from babelwatch.errors import InputError
from babelwatch.pipelines.event_log import KeptOpenStorage
from babelwatch.resources.project import home_for
from babelwatch.store.home import DATABASE_VARIABLE, Home

INSTANCE_SETTINGS = """\
instance_class:
  module: babelwatch.pipelines.instance
  class: HomeInstance

telemetry:
  enabled: false

nux:
  enabled: false

# Runs take turns on a home, so more would only wait and fill the memory. The second starts up meanwhile.
concurrency:
  runs:
    max_concurrent_runs: 2

# Otherwise every event of a run is also printed on the terminal.
python_logs:
  python_log_level: INFO

run_monitoring:
  enabled: true
"""


class HomeInstance(dg.DagsterInstance):
    """Named in dagster.yaml. Wherever that file lies, the storage is the home's, and no path is written down."""

    @classmethod
    def config_schema(cls) -> dict[str, object]:
        return {}

    @staticmethod
    def config_defaults(base_dir: str) -> Mapping[str, ConfigurableClassData | None]:
        home = home_for(base_dir)
        _create_if_missing(home)
        location = json.dumps({"base_dir": str(home.dagster)}, ensure_ascii=False)
        return {
            **InstanceRef.config_defaults(str(home.dagster)),
            "storage": ConfigurableClassData(KeptOpenStorage.__module__, KeptOpenStorage.__name__, location),
            # Capturing output would take the terminal from the progress bars.
            "compute_logs": ConfigurableClassData(NoOpComputeLogManager.__module__, "NoOpComputeLogManager", "{}"),
        }


def open_instance(home: Home) -> dg.DagsterInstance:
    return dg.DagsterInstance.from_config(instance_folder(home))


def instance_folder(home: Home) -> str:
    """The folder of the home's dagster.yaml."""
    if not home.database:
        _create_if_missing(home)
        return str(home.dagster)
    folder = os.environ.get("DAGSTER_HOME", "")
    if not (folder and Path(folder, "dagster.yaml").is_file()):
        raise InputError(f"With {DATABASE_VARIABLE}, set DAGSTER_HOME to the folder of the cluster's dagster.yaml.")
    return folder


def _create_if_missing(home: Home) -> None:
    """Build the databases aside and move them in at once: Dagster cannot open ones that a kill left half made."""
    if home.exists() and home.dagster.is_dir():
        return
    with home.locked():
        home.update_state()
        if home.dagster.is_dir():
            return
        draft = home.path / ".dagster.partial"
        shutil.rmtree(draft, ignore_errors=True)
        KeptOpenStorage(str(draft)).dispose()
        (draft / "dagster.yaml").write_text(INSTANCE_SETTINGS, encoding="utf-8")
        draft.rename(home.dagster)
