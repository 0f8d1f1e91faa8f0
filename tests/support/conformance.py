"""Holds every answer that any mock gives during the tests to openapi.yaml.

It runs inside the app, so it sees the real SDKs' traffic too. Run as a script, it is the
`simmock` command with the check switched on.
"""

import json
import os
import re
from functools import cache
from pathlib import Path

import jsonschema_rs

from simmock.mockserver.app import _MockApp
from simmock.mockserver.http.gateway.response import FAULT
from simmock.mockserver.spec import bundled_spec
from simmock.mockserver.state.selection import EVERYTHING

VIOLATIONS_FILE = "SIMMOCK_TEST_VIOLATIONS"
_ROUTES = [
    (re.compile(re.sub(r"\{\w+\}", "[^/]+", route.path).rstrip("/") + "/?"), route)
    for route in bundled_spec().routes
]


@cache
def _validator(operation_id, status, content_type):
    declared = bundled_spec().operations[operation_id].responses[status]["content"][content_type]
    if "schema" in declared:
        return jsonschema_rs.Draft202012Validator(declared["schema"], validate_formats=True)
    return None


def violation(method, path, status, headers, body):
    """What is wrong with an answer, or None."""
    is_preflight = method == "OPTIONS" and headers.get("content-type") == "text/plain"
    route = next((route for pattern, route in _ROUTES if pattern.fullmatch(path)), None)
    if route is None or method == "HEAD" or is_preflight:
        return None
    operation = route.operations.get(method) or next(iter(route.operations.values()))
    declared = operation.responses.get(str(status))
    if declared is None:
        return f"{operation.id} does not list {status}"
    if missing := [name for name in declared.get("headers", ()) if name.lower() not in headers]:
        return f"{operation.id} {status} lacks {missing}"
    if "content" not in declared:
        return None
    if headers["content-type"] not in declared["content"]:
        return f"{operation.id} {status} does not list {headers['content-type']}"
    validator = _validator(operation.id, str(status), headers["content-type"])
    error = validator and next(validator.iter_errors(json.loads(body)), None)
    return f"{operation.id} {status}: {error}" if error else None


def _off_contract_on_purpose(mock, environ, status):
    quirks = mock.settings.quirks
    return (
        FAULT in environ
        or mock.rewrite
        or mock.spec is not bundled_spec()
        or "camel-case" in quirks
        or not all(mock.selection.places(each.dataset) for each in _narrowed(mock))
        or (status == 500 and "send-fails-call" in quirks)
    )


def _narrowed(mock):
    """A dataset of which nothing was chosen gives an empty run, which no real server sends."""
    return [] if mock.selection == EVERYTHING else list(mock.catalog)


def install():
    serve = _MockApp.wsgi_app

    def checked(app, environ, start_response):
        head = []

        def start(status, headers, *rest):
            head.extend((int(status[:3]), {name.lower(): value for name, value in headers}))
            return start_response(status, headers, *rest)

        body = b"".join(serve(app, environ, start))
        if not _off_contract_on_purpose(app._mock, environ, head[0]):
            problem = violation(environ["REQUEST_METHOD"], environ["PATH_INFO"], *head, body)
            if problem:
                with Path(os.environ[VIOLATIONS_FILE]).open("a", encoding="utf-8") as file:
                    print(problem, file=file)
        return [body]

    _MockApp.wsgi_app = checked


if __name__ == "__main__":
    from simmock.cli import main

    install()
    main(prog_name="simmock")
