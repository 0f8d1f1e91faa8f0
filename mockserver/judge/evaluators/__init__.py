"""Scoring a finished conversation, by the eight built-in rules and by users' own functions."""
