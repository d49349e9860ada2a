"""The schema of every stored table, a module per subject."""
