"""Whether the agent stated each fact, contradicted it, or did neither."""
