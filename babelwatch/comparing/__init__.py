"""Paired comparisons: of two models, of two snapshots, of two languages."""
