"""Putting the app on a socket: Uvicorn on a thread, calling Flask inline."""

from simmock.mockserver.serving.environment import sdk_environment
from simmock.mockserver.serving.server import Server

__all__ = ["Server", "sdk_environment"]
