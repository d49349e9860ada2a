"""A module per command, holding a click command of the module's name.

Each imports the library inside its function, so that `--help` answers at once.
"""
