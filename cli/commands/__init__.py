"""A command is a module with a one-line docstring, `configure(parser)` and `execute(args) -> Report`."""
