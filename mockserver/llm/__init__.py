"""Calls to a language model, and the tape. `http/serving/taping.py` takes the agent's own."""
