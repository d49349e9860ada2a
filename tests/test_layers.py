import pkgutil
import subprocess
import sys

import babelwatch

ORCHESTRATION = ("babelwatch.pipelines", "babelwatch.resources", "babelwatch.__main__")


def modules_loaded_by(code):
    listing = f"import sys\n{code}\nprint(*sys.modules)"
    return set(
        subprocess.run([sys.executable, "-c", listing], capture_output=True, text=True, check=True).stdout.split()
    )


def test_the_library_never_imports_dagster():
    names = [module.name for module in pkgutil.walk_packages(babelwatch.__path__, "babelwatch.")]
    loaded = modules_loaded_by("\n".join(f"import {name}" for name in names if not name.startswith(ORCHESTRATION)))
    assert "babelwatch.store.tables" in loaded
    assert "dagster" not in loaded


def test_the_library_never_imports_the_commands():
    names = [module.name for module in pkgutil.walk_packages(babelwatch.__path__, "babelwatch.")]
    outside = [name for name in names if not name.startswith((*ORCHESTRATION, "babelwatch.cli"))]
    loaded = modules_loaded_by("\n".join(f"import {name}" for name in outside))
    assert "babelwatch.report.page" in loaded
    assert "babelwatch.cli" not in loaded


def test_help_loads_nothing_slow():
    loaded = modules_loaded_by("from babelwatch.cli.main import main\nmain(['--help'], standalone_mode=False)")
    assert "babelwatch.cli.commands.run" in loaded
    assert not loaded & {"pandas", "dagster", "openai", "pydantic"}
