from typing import Any

MAX_NESTING = 64


def is_too_deep(value: Any) -> bool:
    """Whether parsed JSON nests so deeply that code which recurses over it might overflow."""
    level = [value]
    for _ in range(MAX_NESTING):
        level = [
            child
            for node in level
            if isinstance(node, dict | list)
            for child in (node.values() if isinstance(node, dict) else node)
            if isinstance(child, dict | list)
        ]
    return bool(level)
