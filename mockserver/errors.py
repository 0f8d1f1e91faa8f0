class InputError(ValueError):
    """Something the user gave is unusable. The message is complete: show it with no traceback."""
