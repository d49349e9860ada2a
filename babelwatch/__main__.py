from babelwatch.cli.main import main

main(prog_name="babelwatch")
