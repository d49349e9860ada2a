PYTHON ?= python3
PYTEST_OPTIONS ?= --numprocesses 2 --dist loadfile
INSTALLED := .venv/.installed

.PHONY: example test lint install

example: $(INSTALLED)
	.venv/bin/babelwatch run --config examples/babelwatch.yaml --home .babelwatch-example

test: $(INSTALLED)
	.venv/bin/pytest $(PYTEST_OPTIONS)

lint: $(INSTALLED)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --requirement requirements.txt
	.venv/bin/pip install --quiet --no-deps --editable .
	touch $@
