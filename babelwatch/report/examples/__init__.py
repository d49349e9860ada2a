"""Single replies with their marks and verdicts, as the report and `babelwatch show` give them."""
