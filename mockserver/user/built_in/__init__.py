"""The user that rules play: good at giving data, and candid about the rest."""
