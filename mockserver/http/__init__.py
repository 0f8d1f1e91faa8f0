"""All that speaks HTTP, apart from the platforms' handlers and the dashboard."""
