"""Searching for a plan that a client fails, shrinking it, and saving it."""
