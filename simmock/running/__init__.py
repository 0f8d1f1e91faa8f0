"""`simmock run`: playing datasets against a command or a function, and gating on the report."""
