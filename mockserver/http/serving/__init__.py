"""Putting the app on a socket: an event loop on a thread, calling Flask inline."""
