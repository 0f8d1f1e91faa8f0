"""Conversations and their verdicts. Nothing here knows HTTP or a platform."""
