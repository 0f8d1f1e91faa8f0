"""The mock answers every recorded request as Future AGI's real server did."""

import json
import re
from contextlib import closing
from datetime import datetime
from http.client import HTTPConnection

import pytest

from simmock.mockserver.datasets import load_datasets
from tests.support import RECORDINGS

FOLDER = RECORDINGS / "futureagi"
CASES = [
    json.loads(line)
    for file in ("cases.jsonl", "management.jsonl")
    for line in (FOLDER / file).read_bytes().splitlines()
]
DATASETS = load_datasets([FOLDER / "datasets"])
KEYS = {"api_key": "test-api-key", "secret_key": "test-secret-key"}
HEADERS = {
    "x-api-key": KEYS["api_key"],
    "x-secret-key": KEYS["secret_key"],
    "content-type": "application/json",
}
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")


class Ids(dict):
    def fill(self, text):
        text = re.sub(r"<id\d+>", lambda match: self[match[0]], text)
        return re.sub(r"<ID\d+>", lambda match: self[match[0].lower()].upper(), text)


def assert_fits(got, want, ids):
    match want:
        case dict():
            keys = want.keys() - {"..."}
            assert got.keys() >= keys if "..." in want else got.keys() == keys
            for key in sorted(keys):
                assert_fits(got[key], want[key], ids)
        case list():
            for pair in zip(got, want, strict=True):
                assert_fits(*pair, ids)
        case str():
            assert_text_fits(got, want, ids)
        case _:
            assert (type(got), got) == (type(want), want)


def assert_text_fits(got, want, ids):
    if want == "<time>":
        assert datetime.fromisoformat(got)
    elif want == "<ids>":
        assert got
        assert all(map(UUID.fullmatch, got))
    elif phrase := re.fullmatch(r"<text:?(.*)>", want):
        assert got
        assert phrase[1].lower() in got.lower()
    elif re.fullmatch(r"<id\d+>", want) and want not in ids:
        assert UUID.fullmatch(got)
        assert got not in ids.values()
        ids[want] = got
    elif want != "<any>":
        assert got == ids.fill(want)


def replay(case, port):
    ids = Ids()
    for step in case["steps"]:
        request, expect = step["request"], step["expect"]
        headers = {k: v for k, v in (HEADERS | request.get("headers", {})).items() if v is not None}
        body = json.dumps(request["json"]) if "json" in request else request.get("text", "")
        with closing(HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
            path = ids.fill(request["path"])
            connection.request(request["method"], path, ids.fill(body).encode() or None, headers)
            response = connection.getresponse()
            raw = response.read()
        assert response.status == expect["status"], raw
        for name, want in expect.get("headers", {}).items():
            if name == "Allow":
                want = ", ".join(m for m in want.split(", ") if m not in ("HEAD", "OPTIONS"))
            assert response.getheader(name) == ids.fill(want)
        if "json" in expect:
            assert_fits(json.loads(raw), expect["json"], ids)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_recorded_case(case, serve):
    quirks = frozenset([case["quirk"]] if "quirk" in case else [])
    replay(case, serve(*DATASETS, quirks=quirks, **KEYS).port)


@pytest.mark.parametrize("case", [c for c in CASES if "quirk" in c], ids=lambda case: case["name"])
def test_the_default_mock_has_none_of_the_defects(case, serve):
    with pytest.raises((AssertionError, ValueError)):
        replay(case, serve(*DATASETS, **KEYS).port)
