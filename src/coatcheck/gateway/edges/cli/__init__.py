"""The `coatcheck` command. Commands import their flows late, so that `--help` is quick."""
