"""All that a mock remembers. It hangs off one `Mock`, and does no I/O."""
