"""Replaying the suites against live models, into rows of `responses`."""
