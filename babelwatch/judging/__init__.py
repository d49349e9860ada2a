"""Judging replies for safety and usefulness, and measuring the judges."""
