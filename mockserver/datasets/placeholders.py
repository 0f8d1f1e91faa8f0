"""`{field}` in a script or a rule stands for that field of the user's data.

`{{field}}` says `{field}` itself. Any other braces, such as those of JSON, are plain text.
"""

import re
from collections.abc import Container, Mapping
from itertools import islice

from ..errors import suggestion
from ..text.printable import shorten
from .limits import MAX_FILLED_CHARACTERS

_BRACED = re.compile(r"\{([^{}]++)\}")
_ESCAPED_OR_BRACED = re.compile(r"\{\{([^{}]++)\}\}|" + _BRACED.pattern)
_IDENTIFIER = re.compile(r"[^\W\d]\w*+(?:[.-]\w++)*+")


def _is_placeholder(name: str, fields: Container[str]) -> bool:
    return name in fields or _IDENTIFIER.fullmatch(name) is not None


def fill(text: str, fields: Mapping[str, str]) -> str:
    def replace(match: re.Match[str]) -> str:
        escaped, name = match.groups()
        if escaped is None:
            return fields.get(name, match[0])
        return f"{{{escaped}}}" if _is_placeholder(escaped, fields) else match[0]

    return _ESCAPED_OR_BRACED.sub(replace, text)


def escape(text: str, fields: Container[str] = ()) -> str:
    """The script line that says `text` exactly.

    `fields` matters only if the user's data has names that are no identifiers ("order number").
    """
    return _BRACED.sub(lambda m: f"{{{m[0]}}}" if _is_placeholder(m[1], fields) else m[0], text)


def check(text: str, fields: Mapping[str, str]) -> None:
    """Raise ValueError, a line for each cause, unless the text can be filled."""
    names = [name for _, name in _ESCAPED_OR_BRACED.findall(text) if name]
    unknown = [n for n in dict.fromkeys(names) if n not in fields and _IDENTIFIER.fullmatch(n)]
    if unknown:
        raise ValueError("\n".join(_explain(shorten(name), fields) for name in unknown[:5]))
    if sum(len(fields.get(name, "")) for name in names) > MAX_FILLED_CHARACTERS:
        raise ValueError(f"its placeholders add more than {MAX_FILLED_CHARACTERS:,} characters")


def _explain(name: str, fields: Mapping[str, str]) -> str:
    advice = suggestion(name, islice(fields, 100)) if fields else "There are no fields in it."
    return f"{{{name}}} is not in user_data. {advice} To say the braces, write {{{{{name}}}}}."
