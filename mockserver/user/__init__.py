"""Who speaks for the user: rules, a script, the built-in user or a model."""
