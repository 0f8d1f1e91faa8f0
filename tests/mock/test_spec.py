"""openapi.yaml is valid, complete, and in charge."""

import tomllib

import jsonschema_rs
import pytest
import yaml
from openapi_spec_validator import validate

from simmock.mockserver.spec import Spec, bundled_spec
from tests.support import ROOT, scripted
from tests.support.conformance import violation

TEXT = (ROOT / "openapi.yaml").read_text(encoding="utf-8")
SPEC = bundled_spec()


@pytest.mark.parametrize("file", ["openapi.yaml", "mockserver/http/control/paths.yaml"])
def test_a_spec_has_the_packages_version(file):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert f"\n  version: {project['version']}\n" in (ROOT / file).read_text(encoding="utf-8")


def edited(old, new):
    assert old in TEXT
    return Spec(TEXT.replace(old, new))


def walk(node):
    if isinstance(node, dict):
        yield node
        node = list(node.values())
    if isinstance(node, list):
        for child in node:
            yield from walk(child)


def test_it_passes_a_standard_validator():
    validate(yaml.safe_load(TEXT))


def test_it_is_served_without_credentials(api):
    api.http.headers.clear()
    assert api.get("/openapi.yaml").content.decode() == TEXT


def test_every_example_fits_its_schema():
    media = [node for node in walk(SPEC._resolved(SPEC.document["paths"])) if "schema" in node]
    examples = [(node, node["example"]) for node in media if "example" in node]
    examples += [(node, e["value"]) for node in media for e in node.get("examples", {}).values()]
    assert len(examples) > 30
    for node, example in examples:
        jsonschema_rs.validate(node["schema"], example, validate_formats=True)


def test_every_link_leads_to_an_operation():
    links = [link for node in walk(SPEC.document) for link in node.get("links", {}).values()]
    assert {link["operationId"] for link in links} <= SPEC.operations.keys()
    assert len(links) > 15


def test_no_operation_has_a_default_response_or_a_server_error():
    statuses = {status for each in SPEC.operations.values() for status in each.responses}
    assert all(status.isdigit() and int(status) < 500 for status in statuses)


def test_editing_a_constraint_changes_what_is_refused(serve):
    spec = edited(
        "          type: [array, 'null']\n          items: {$ref: '#/components/schemas/AgentM",
        "          maxItems: 1\n          items: {$ref: '#/components/schemas/AgentM",
    )
    two_messages = {"messages": [{"role": "user", "content": "Hi"}] * 2}
    statuses = []
    for api in (serve(scripted()), serve(scripted(), spec=spec)):
        [call] = api.calls()
        api.initiate(call)
        statuses.append(api.send(call, two_messages).status_code)
    assert statuses == [200, 400]


def test_editing_a_path_moves_the_route(serve):
    api = serve(scripted(), spec=edited("/get-id-by-name/", "/by-name/"))
    assert api.look_up().status_code == 404
    assert api.get("/simulate/run-tests/by-name/plain/").status_code == 200


def test_editing_the_security_changes_the_headers(serve):
    api = serve(scripted(), spec=edited("name: x-secret-key", "name: x-password"))
    assert api.look_up().status_code == 401
    api.http.headers["x-password"] = "open"
    assert api.look_up().status_code == 200


def test_a_mismatch_between_operations_and_handlers_stops_the_start(serve):
    with pytest.raises(
        LookupError, match=r"takeBatch has no handler.*fetchBatch .* not in the spec"
    ):
        serve(spec=edited("operationId: fetchBatch", "operationId: takeBatch"))


@pytest.mark.parametrize(
    ("status", "content_type", "body"),
    [(418, "application/json", b"{}"), (200, "text/html", b""), (200, "application/json", b"{}")],
)
def test_the_check_on_every_answer_can_fail(status, content_type, body):
    path = "/simulate/run-tests/get-id-by-name/x/"
    assert violation("GET", path, status, {"content-type": content_type}, body)
