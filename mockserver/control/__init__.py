"""The control API: what the pytest fixture can do, for clients in any language."""

from simmock.mockserver.control.api import CONTROL_PREFIX, control_api

__all__ = ["CONTROL_PREFIX", "control_api"]
