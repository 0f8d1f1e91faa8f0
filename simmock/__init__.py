"""Offline chat simulations, and contract checks for their clients and servers."""
