import os
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("seeded")


def skip_outside_ci(reason):
    """A fresh clone may lack outside data and services; CI may not."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def no_leftover_instance():
    """Loading definitions asks the last instance entered for components' state, and that may be an earlier test's."""
    with patch("dagster._core.storage.defs_state.base.DefsStateStorage.get", return_value=None):
        yield


@pytest.fixture(scope="session")
def shared_data():
    """The folder of outside data, which lies beside the checkout and is never committed."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        skip_outside_ci("needs the outside data in ../shared/data")
    return folder
