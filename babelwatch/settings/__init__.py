"""babelwatch.yaml as typed values, a module per section."""
