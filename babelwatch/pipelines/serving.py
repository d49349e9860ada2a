"""Dagster's web server and daemon on one home."""

import os
import signal
import socket
import warnings
from pathlib import Path

from dagster._cli.dev import dev_command

from babelwatch import progress
from babelwatch.errors import InputError
from babelwatch.pipelines.instance import instance_folder, open_instance
from babelwatch.pipelines.schedules import checked_schedule
from babelwatch.pipelines.sensors import take_stock
from babelwatch.project import Project
from babelwatch.store.home import HOME_VARIABLE, Home
from babelwatch.watching.report_server import LOOPBACK, REPORT_VARIABLE, serving_report

# The same as the checkout's, so that both ways to start share the state of the sensor and the schedule.
WORKSPACE = Path(__file__).with_name("workspace.yaml")


def serve(home: Home, config: Path | None, port: int) -> None:
    """Block until Ctrl-C."""
    _check_port(port)
    checked_schedule(Project(home, config))
    folder = instance_folder(home)
    with home.locks.claim("service") as is_only_service:
        if not is_only_service:
            raise InputError(f"A `babelwatch ui` is already running on {home.path}. Use that one, or stop it first.")
        _prepare(home, config)
        with serving_report(home) as report_address:
            os.environ.update({"DAGSTER_HOME": folder, HOME_VARIABLE: str(home.path)})
            os.environ.setdefault(REPORT_VARIABLE, report_address)
            # A tick reads new files, and one that is large would outlast Dagster's minute on every try.
            os.environ.setdefault("DAGSTER_SENSOR_GRPC_TIMEOUT_SECONDS", "3600")
            progress.note(f"Starting Dagster at http://{LOOPBACK}:{port}, and the report at {report_address}")
            progress.note("Stop with Ctrl-C.")
            # A shell starts background commands with this signal ignored, and Dagster stops by it.
            signal.signal(signal.SIGINT, signal.default_int_handler)
            warnings.filterwarnings("ignore", "Function `dev_command` is superseded")
            options = {"--workspace": WORKSPACE, "--host": LOOPBACK, "--port": port, "--log-level": "warning"}
            dev_command.main([f"{name}={value}" for name, value in options.items()], standalone_mode=False)


def _prepare(home: Home, config: Path | None) -> None:
    with home.locked(()), home.still(), open_instance(home) as instance:
        project = Project(home, config)
        take_stock(project, instance)
        home.update_state(config=project.config)


def _check_port(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({os.strerror(error.errno or 0)}). Choose another with --port."
        ) from None
