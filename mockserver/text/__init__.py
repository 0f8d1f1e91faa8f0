"""Text from outside: decoding it, masking its secrets, and making it safe to show."""
