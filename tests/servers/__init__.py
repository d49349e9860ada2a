"""Loopback servers for tests and benchmarks. A folder's conftest.py imports the fixtures that it needs."""
