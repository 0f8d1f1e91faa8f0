"""The calls that the simulated user and the judge make: chat completions that answer in JSON."""

import json
import os
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from email.utils import parsedate_to_datetime
from itertools import islice
from math import inf
from threading import BoundedSemaphore, Lock
from typing import Any, NamedTuple, Self, TypeVar
from weakref import WeakValueDictionary

from ..errors import InputError
from ..text.masking import masked, masked_value
from ..text.printable import shorten
from .entries import Entry, Origin
from .options import ModelOptions
from .providers import Upstream
from .requests import ModelRequest
from .responses import ModelResponse, Unfit, fit_to_record
from .tally import MODEL_ANSWERS, MODEL_NAMED, TAPE_ANSWERS, Caller, CallTally
from .tape import RECORDING_HEADER, Tape

T = TypeVar("T")

TURN_SECONDS = 100
"""For one line of the user's. Future AGI's SDK waits 120 seconds for it."""

_PAUSES = (0.5, 1)
"""Before each retry, unless the server names its own."""
_LONGEST_PAUSE = 60
_MOST_BRACES = 200
_FILTERED = re.compile(r"(?i)content.?(?:filter|policy)")
_THINKING = re.compile(r"\A\s*<think>.*?</think>", re.DOTALL)
_DECODER = json.JSONDecoder(strict=False)


class ModelFailure(Exception):
    """No usable answer came. The message says why, and it is already among the findings."""


class Unusable(Exception):
    """What is wrong with an answer, in words that the model is shown before it tries again."""


class Doubtful(Unusable):
    """An answer that is worth a retry, but whose `fallback` is better than a failure."""

    def __init__(self, fault: str, fallback: Any) -> None:
        super().__init__(fault)
        self.fallback = fallback


class Prompt(NamedTuple):
    model: str
    messages: Sequence[Mapping[str, str]]
    properties: Mapping[str, Any]
    """The JSON Schema of each member of the answer."""
    seed: int
    """It tells samples apart on the tape. It is not sent, since several providers refuse it."""


def object_schema(properties: Mapping[str, Any]) -> dict[str, Any]:
    """In the form that OpenAI's strict mode demands."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


class ModelClient:
    """Its calls block, and any thread may make them."""

    def __init__(
        self,
        options: ModelOptions,
        upstream: Upstream | None,
        tape: Tape | None,
        tally: CallTally,
        keys: Callable[[], Sequence[str]],
        test: str,
    ) -> None:
        """With no `upstream`, only the tape answers."""
        self._timeout = options.model_timeout
        self._turn_seconds = max(TURN_SECONDS, options.model_timeout)
        self._slots = BoundedSemaphore(options.model_concurrency)
        self._upstream = upstream
        self._tape = tape
        self._tally = tally
        self.keys = keys
        self._test = test
        self._conversation = "", 0
        self._asking = WeakValueDictionary[tuple[str, Origin], Any]()
        self._lock = Lock()

    def during(self, scenario: str, seed: int) -> Self:
        """A client for one conversation, which gets its own answers at any concurrency."""
        client = copy(self)
        client._conversation = scenario, seed
        return client

    def ask(self, caller: Caller, prompt: Prompt, read: Callable[[dict[str, Any]], T]) -> T:
        """`read` takes the answer, or raises `Unusable`. The model then gets one more try."""
        try:
            return self._ask(caller, prompt, read)
        except InputError as error:
            self._tally.broke(TAPE_ANSWERS, f"For the {caller} model: {error}")
            raise ModelFailure("The tape could not answer or record the model's call.") from None
        except ModelFailure as failure:
            message = masked(f"The {caller} model {prompt.model} {failure}", self.keys())
            self._tally.broke(MODEL_ANSWERS, message)
            raise ModelFailure(message) from None

    def warn_unnamed(self, message: str) -> None:
        self._tally.broke(MODEL_NAMED, message)

    def _ask(self, caller: Caller, prompt: Prompt, read: Callable[[dict[str, Any]], T]) -> T:
        # Give up before the platform's SDK does, or the report would blame the client.
        deadline = time.monotonic() + self._turn_seconds if caller == "user" else inf
        origin = Origin(caller, frozenset([self._conversation]), self._test)
        fresh: list[Entry] = []

        def attempt(body: dict[str, Any]) -> T:
            request = self._request(body, prompt.seed)
            response = self._tape.take(request, origin) if self._tape else None
            replayed = response is not None
            if response is None:
                response = self._send(body, request, deadline)
                fresh.append(Entry.new(request, response, origin, 1))
            self._tally.answered(caller, response, replayed=replayed)
            return read(_answer_in(response, prompt.properties))

        body = self._body(caller, prompt)
        with self._turn_to_ask(self._request(body, prompt.seed), origin):
            try:
                result = attempt(body)
            except Unusable as fault:
                again = f"Your last answer could not be used: {fault}. Answer again, in JSON."
                *earlier, last = body["messages"]  # some chat templates need the roles to alternate
                last = last | {"content": f"{last['content']}\n\n{masked(again, self.keys())}"}
                try:
                    result = attempt(body | {"messages": [*earlier, last]})
                except Unusable as second:
                    better = second if isinstance(second, Doubtful) else fault
                    if not isinstance(better, Doubtful):
                        raise ModelFailure(f"gave an unusable answer twice: {second}.") from None
                    result = better.fallback
            # Only now, or --record could never replace a pair of unusable answers.
            if self._tape:
                for entry in reversed(fresh):
                    self._tape.add(entry)
                    self._tally.recorded(entry.request.digest)
        return result

    def _body(self, caller: Caller, prompt: Prompt) -> dict[str, Any]:
        # There is no temperature or token limit, since reasoning models refuse the usual ones.
        schema = {"name": caller, "strict": True, "schema": object_schema(prompt.properties)}
        return {
            "model": prompt.model,
            "messages": masked_value([dict(each) for each in prompt.messages], tuple(self.keys())),
            "response_format": {"type": "json_schema", "json_schema": schema},
        }

    def _request(self, body: dict[str, Any], seed: int) -> ModelRequest:
        seeded = body | {"seed": seed % 2**31}
        request = ModelRequest("openai", "POST", "/v1/chat/completions", seeded)
        return request.cleaned((), self._tape.ignored) if self._tape else request

    def _turn_to_ask(self, request: ModelRequest, origin: Origin) -> Any:
        """Two runs of one conversation share a file, so the second waits for the first's answer."""
        with self._lock:
            return (
                self._asking.setdefault((request.digest, origin), Lock()) if self._tape else Lock()
            )

    def _send(self, body: dict[str, Any], request: ModelRequest, deadline: float) -> ModelResponse:
        if self._upstream is None:
            assert self._tape
            raise InputError(self._tape.explain_miss(request))
        pauses = list(_PAUSES)
        while (left := deadline - time.monotonic()) > 0:
            if not self._slots.acquire(timeout=None if left == inf else left):
                break
            try:
                left = max(deadline - time.monotonic(), 0.001)
                return self._post(self._upstream, body, min(self._timeout, left))
            except _Passing as failure:
                left = deadline - time.monotonic()
                if left <= 0:
                    break
                if not pauses:
                    raise
                time.sleep(min(_seconds_to_wait(failure.retry_after, pauses.pop(0)), left))
            finally:
                self._slots.release()
        raise ModelFailure(
            f"gave no line within {self._turn_seconds:g} seconds, counting retries and the wait "
            "for other calls. Run fewer conversations at once, or use a faster model."
        )

    def _post(self, upstream: Upstream, body: dict[str, Any], timeout: float) -> ModelResponse:
        import requests  # slow to load, and replay needs none of it
        import urllib3

        headers = {RECORDING_HEADER: self._tape.id} if self._tape else {}
        headers |= upstream.key_header
        if login := upstream.url.basic_auth:
            headers["authorization"] = login
        where, deadline, content = f"at {upstream.url}", time.monotonic() + timeout, b""
        try:
            with requests.Session() as session:
                session.trust_env = not upstream.url.is_local
                answer = session.post(
                    upstream.url.origin + upstream.url.target("/chat/completions"),
                    json=body,
                    headers=headers,
                    auth=lambda request: request,  # or an entry in .netrc would replace the key
                    verify=os.environ.get("SSL_CERT_FILE") or True,
                    timeout=timeout,
                    allow_redirects=False,
                    stream=True,
                )
                # That timeout is for each read, and some servers send a space now and then.
                with answer:
                    while piece := answer.raw.read1(decode_content=True):
                        content += piece
                        if time.monotonic() > deadline:
                            raise TimeoutError
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            if time.monotonic() < deadline:
                cause = _excerpt(masked(str(error), self.keys()))
                raise _Passing(f"{where} could not be reached: {cause}.") from None
            raise _Passing(
                f"{where} did not answer within {self._timeout:g} seconds. Raise --model-timeout "
                "if it is slow."
            ) from None
        status, text = answer.status_code, masked(content.decode(errors="replace"), self.keys())
        if status in (408, 409, 429) or status >= 500:
            retry_after = answer.headers.get("retry-after", "")
            raise _Passing(f"{where} answered {status}: {_excerpt(text)}", retry_after)
        if status >= 300:
            how = "was stopped by a content filter, with" if _FILTERED.search(text) else "answered"
            raise ModelFailure(f"{where} {how} {status}: {_excerpt(text)}")
        try:
            return fit_to_record(200, "application/json", content, self.keys())
        except Unfit as unfit:
            raise ModelFailure(f"{where} gave an answer that {unfit}: {_excerpt(text)}") from None


class _Passing(ModelFailure):
    """A failure that is worth a retry."""

    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.retry_after = retry_after


def _seconds_to_wait(retry_after: str, otherwise: float) -> float:
    try:
        seconds = float(retry_after)
    except ValueError:
        seconds = otherwise
        with suppress(ValueError):
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
    return min(seconds, _LONGEST_PAUSE) if seconds >= 0 else otherwise


def _excerpt(text: str) -> str:
    return shorten(" ".join(text.split()), 300)


def _answer_in(response: ModelResponse, properties: Mapping[str, Any]) -> dict[str, Any]:
    match json.loads(response.body):
        case {"choices": [{"finish_reason": str(reason)}, *_]} if _FILTERED.search(reason):
            raise ModelFailure("was stopped by a content filter.")
        case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal:
            raise ModelFailure(f"refused to answer: {_excerpt(refusal)}")
        case {"choices": [{"finish_reason": "refusal"}, *_]}:
            raise ModelFailure("refused to answer.")
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise Unusable("it was cut off at the server's limit of tokens")
        case {"choices": [{"message": {"content": str(content)}}, *_]}:
            # A server that ignores the response format leaves the model's own wrapping on.
            objects = list(_objects_in(_THINKING.sub("", content)))
            answers = [each for each in objects if each.keys() & properties.keys()] or objects
            if answers and any(each != answers[0] for each in answers):
                raise Unusable("it held more than one JSON object")
            if answers:
                return answers[0]
    raise Unusable("it was not a JSON object")


def _objects_in(text: str) -> Iterator[dict[str, Any]]:
    end = 0
    for brace in islice(re.finditer("{", text), _MOST_BRACES):
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = _DECODER.raw_decode(text, brace.start())
                # Half of a surrogate pair is no text, and cannot be encoded.
                json.dumps(found, ensure_ascii=False).encode()
                yield found
