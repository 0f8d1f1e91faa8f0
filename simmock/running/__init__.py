"""`simmock run`: playing datasets against a command or a function, and gating on the report."""

NOT_LOADED = 86
"""The exit status of a function's process, if there is no such function."""
