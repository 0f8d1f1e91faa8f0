"""The calls that the simulated user and the judge make: chat completions that answer in JSON."""

import json
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from threading import Lock
from typing import Any, NamedTuple, TypeVar

from ..errors import InputError
from ..outbound import fetch, seconds_to_wait
from ..text.decoding import without_halves
from ..text.masking import masked, masked_value
from ..text.printable import shorten
from .calls import ModelRequest, ModelResponse, Unfit, fit_to_record
from .hub import Models
from .providers import Upstream
from .tally import MODEL_ANSWERS, TAPE_ANSWERS
from .tape import RECORDING_HEADER, Caller, Entry, Origin

T = TypeVar("T")

TURN_SECONDS = 100
"""For one line of the user's. Future AGI's SDK waits 120 seconds for it."""

_JUDGE_SECONDS = 7 * 24 * 3600  # no client is waiting
_PAUSES = (0.5, 1)
"""Before each retry, unless the server names its own."""
_MOST_BRACES = 200
_FILTERED = re.compile(r"(?i)content.?(?:filter|policy)")
_THINKING = re.compile(r"\A\s*<think>.*?(?:</think>|\Z)", re.DOTALL)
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


def object_schema(properties: Mapping[str, object]) -> dict[str, object]:
    """In the form that OpenAI's strict mode demands."""
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


class ModelClient:
    """For one conversation, which gets its own answers at any concurrency. Its calls block."""

    def __init__(self, models: Models, scenario: str, seed: int) -> None:
        self._models, self._tape = models, models.tape
        self._during = frozenset([(scenario, seed)])
        self._timeout = models.options.model_timeout

    def ask(self, caller: Caller, prompt: Prompt, read: Callable[[dict[str, object]], T]) -> T:
        """`read` takes the answer, or raises `Unusable`. The model then gets one more try."""
        try:
            return self._ask(caller, prompt, read)
        except InputError as error:
            self._models.broke(TAPE_ANSWERS, f"For the {caller} model: {error}")
            raise ModelFailure("The tape could not answer or record the model's call.") from None
        except ModelFailure as failure:
            message = masked(f"The {caller} model {prompt.model} {failure}", self._models.keys())
            self._models.broke(MODEL_ANSWERS, message)
            raise ModelFailure(message) from None

    def _ask(self, caller: Caller, prompt: Prompt, read: Callable[[dict[str, object]], T]) -> T:
        models, tape = self._models, self._tape
        # Give up before the platform's SDK does, or the report would blame the client.
        seconds = max(TURN_SECONDS, self._timeout) if caller == "user" else _JUDGE_SECONDS
        deadline = time.monotonic() + seconds
        origin = Origin(caller, models.test, self._during)
        fresh: list[Entry] = []

        def attempt(body: dict[str, Any]) -> T:
            request = self._request(body, prompt.seed)
            response = replayed = tape.take(request, origin) if tape else None
            if response is None:
                if tape and not tape.records:
                    raise InputError(tape.explain_miss(request))
                response = self._send(body, deadline, seconds)
                fresh.append(Entry(*origin, 1, False, request, response))
            models.answered(caller, response, replayed=bool(replayed))
            return read(_answer_in(response, prompt.properties))

        # There is no temperature or token limit, since reasoning models refuse the usual ones.
        schema = {"name": caller, "strict": True, "schema": object_schema(prompt.properties)}
        *earlier, last = masked_value([dict(each) for each in prompt.messages], models.keys())
        body = {
            "model": prompt.model,
            "messages": [*earlier, last],
            "response_format": {"type": "json_schema", "json_schema": schema},
        }
        lock = Lock()
        if tape and tape.records:  # two runs of a conversation share a file, so the second waits
            lock = models.asking.setdefault((self._request(body, prompt.seed).digest, origin), lock)
        with lock:
            try:
                result = attempt(body)
            except Unusable as fault:
                again = f"Your last answer could not be used: {fault}. Answer again, in JSON."
                # Not as a new message, since some chat templates need the roles to alternate.
                last = last | {"content": f"{last['content']}\n\n{masked(again, models.keys())}"}
                try:
                    result = attempt(body | {"messages": [*earlier, last]})
                except Unusable as second:
                    better = second if isinstance(second, Doubtful) else fault
                    if not isinstance(better, Doubtful):
                        raise ModelFailure(f"gave an unusable answer twice: {second}.") from None
                    result = better.fallback
            # Only now, or --record could never replace a pair of unusable answers.
            if tape:
                for entry in reversed(fresh):
                    tape.add(entry)
                    models.recorded(entry)
        return result

    def _request(self, body: dict[str, Any], seed: int) -> ModelRequest:
        seeded = body | {"seed": seed % 2**31}
        request = ModelRequest("openai", "POST", "/v1/chat/completions", seeded)
        return request.cleaned((), self._tape.ignored) if self._tape else request

    def _send(self, body: dict[str, object], deadline: float, seconds: float) -> ModelResponse:
        def left() -> float:
            return max(deadline - time.monotonic(), 0)

        pauses, slots = list(_PAUSES), self._models.slots
        while left() and slots.acquire(timeout=left()):
            try:
                return self._post(self._models.upstreams["roles"], body, min(self._timeout, left()))
            except _Passing as failure:
                if pauses:
                    time.sleep(min(seconds_to_wait(failure.retry_after, pauses.pop(0)), left()))
                elif left():
                    raise
            finally:
                slots.release()
        raise ModelFailure(
            f"gave no line within {seconds:g} seconds, counting retries and the wait for other "
            "calls. Run fewer conversations at once, or use a faster model."
        )

    def _post(self, upstream: Upstream, body: dict[str, object], timeout: float) -> ModelResponse:
        keys = self._models.keys()
        headers = {"content-type": "application/json", "user-agent": "simmock"}
        headers |= upstream.key_header | ({RECORDING_HEADER: self._tape.id} if self._tape else {})
        if login := upstream.url.basic_auth:
            headers["authorization"] = login
        where, deadline = f"at {upstream.url}", time.monotonic() + timeout
        url = upstream.url.origin + upstream.url.target("/chat/completions")
        try:
            status, given, content = fetch("POST", url, headers, json.dumps(body).encode(), timeout)
        except OSError as error:
            if time.monotonic() < deadline:
                cause = _excerpt(masked(str(error), keys))
                raise _Passing(f"{where} could not be reached: {cause}.") from None
            raise _Passing(
                f"{where} did not answer within {self._timeout:g} seconds. Raise --model-timeout "
                "if it is slow."
            ) from None
        text = masked(content.decode(errors="replace"), keys)
        if status in (408, 409, 429) or status >= 500:
            retry_after = given.get("retry-after", "")
            raise _Passing(f"{where} answered {status}: {_excerpt(text)}", retry_after)
        if status >= 300:
            how = "was stopped by a content filter, with" if _FILTERED.search(text) else "answered"
            raise ModelFailure(f"{where} {how} {status}: {_excerpt(text)}")
        try:
            return fit_to_record(200, "application/json", content, keys)
        except Unfit as unfit:
            raise ModelFailure(f"{where} gave an answer that {unfit}: {_excerpt(text)}") from None


class _Passing(ModelFailure):
    """A failure that is worth a retry."""

    def __init__(self, message: str, retry_after: str = "") -> None:
        super().__init__(message)
        self.retry_after = retry_after


def _excerpt(text: str) -> str:
    return shorten(" ".join(without_halves(text).split()), 300)


def _answer_in(response: ModelResponse, properties: Mapping[str, object]) -> dict[str, object]:
    match json.loads(response.content):
        case {"choices": [{"finish_reason": str(reason)}, *_]} if _FILTERED.search(reason):
            raise ModelFailure("was stopped by a content filter.")
        case {"choices": [{"message": {"refusal": str(refusal)}}, *_]} if refusal:
            raise ModelFailure(f"refused to answer: {_excerpt(refusal)}")
        case {"choices": [{"finish_reason": "refusal"}, *_]}:
            raise ModelFailure("refused to answer.")
        case {"choices": [{"finish_reason": "length"}, *_]}:
            raise Unusable("it was cut off at the server's limit of tokens")
        case {"choices": [{"finish_reason": "error"}, *_]}:
            raise Unusable("the server broke it off with an error")
        case {"choices": [{"message": {"content": str(content)}}, *_]}:
            # A server that ignores the response format leaves the model's own wrapping on.
            objects = list(_objects_in(_THINKING.sub("", content)))
            answers = [each for each in objects if each.keys() & properties.keys()] or objects
            if answers and any(each != answers[0] for each in answers):
                raise Unusable("it held more than one JSON object")
            if answers:
                return answers[0]
    raise Unusable("it was not a JSON object")


def _objects_in(text: str) -> Iterator[dict[str, object]]:
    end = 0
    for brace in islice(re.finditer("{", text), _MOST_BRACES):
        if brace.start() >= end:
            with suppress(ValueError, RecursionError):
                found, end = _DECODER.raw_decode(text, brace.start())
                # Half of a surrogate pair is no text, and cannot be encoded.
                json.dumps(found, ensure_ascii=False).encode()
                yield found
