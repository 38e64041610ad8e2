"""One module per command, with `add_arguments` and `run`. The module's docstring is the help text."""
