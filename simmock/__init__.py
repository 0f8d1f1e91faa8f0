"""Offline chat simulations, and contract checks for their clients and servers.

pytest imports this package in every run, so each name is loaded only when it is first used.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simmock._api import *  # noqa: F403
else:

    def __getattr__(name):
        # Tools probe modules for private names, and that must not load the whole API.
        if name.startswith("_") and name != "__all__":
            raise AttributeError(f"module 'simmock' has no attribute {name!r}")
        return getattr(import_module("simmock._api"), name)
