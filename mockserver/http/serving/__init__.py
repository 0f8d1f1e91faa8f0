"""Putting the app on a socket: Uvicorn on a thread, calling Flask inline."""
