"""Estimates with intervals, shared by every summary."""
