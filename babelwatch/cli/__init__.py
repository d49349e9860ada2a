"""The `babelwatch` command."""
