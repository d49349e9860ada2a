# shellcheck shell=bash
# Source this from the checkout to gather what tests/test_install.py installs, so that the test needs no network.
# It exports TEST_WHEELS, a folder, and TEST_NEWEST_PYTHON, the newest Python that Dagster runs on.

wheels_cache="${XDG_CACHE_HOME:-$HOME/.cache}/babelwatch-ci"

gather_wheels() {
    export TEST_WHEELS="$wheels_cache/wheels" TEST_NEWEST_PYTHON="$wheels_cache/python/bin/python"
    if [ ! -x "$TEST_NEWEST_PYTHON" ]; then
        micromamba create --quiet --yes --prefix "$wheels_cache/python" --channel conda-forge 'python=3.14' pip || return
    fi
    # These are not pinned, since a user's install is not either.
    for python in .venv/bin/python "$TEST_NEWEST_PYTHON"; do
        "$python" -m pip wheel --quiet --wheel-dir "$TEST_WHEELS" . hatchling || return
    done
    rm "$TEST_WHEELS"/babelwatch-*.whl
}

gather_wheels
