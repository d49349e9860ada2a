"""The report: one page that leads from each figure to the replies behind it."""
