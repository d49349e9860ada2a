"""Orchestration: how the assets become Dagster definitions and runs."""
