"""An agent's message, read once for both the simulated user and the judge."""
