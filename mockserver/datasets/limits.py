"""How much a dataset may hold. Below these, time and memory grow in step with its size."""

MAX_FILE_BYTES = 50_000_000
MAX_ATTACHMENT_BYTES = 25_000_000
MAX_SCENARIOS = 100_000
MAX_LINES = 1_000  # in one scenario's script, and in its rules
MAX_VALUES = 5_000_000
MAX_DEPTH = 32
MAX_FIELD_NAME = 200
MAX_REGEX_BYTES = 1_000_000  # once compiled
MAX_FILLED_CHARACTERS = 1_000_000  # what placeholders may add to one line

MAX_TURNS = 10
MAX_LONG_TURNS = 50
