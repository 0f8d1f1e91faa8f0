"""The calls that the simulated user and the judge make: chat completions that answer in JSON."""

import json
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import closing, contextmanager
from functools import partial
from threading import BoundedSemaphore, Event, Thread, Timer
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from urllib.parse import parse_qsl

from simmock.mockserver.errors import InputError
from simmock.mockserver.masking import masked, masked_value
from simmock.mockserver.models.options import ModelOptions
from simmock.mockserver.models.requests import ModelRequest
from simmock.mockserver.models.responses import ModelResponse, Unfit, fit_to_record
from simmock.mockserver.models.tally import (
    MODEL_ANSWERS,
    MODEL_NAMED,
    TAPE_ANSWERS,
    Caller,
    CallTally,
)
from simmock.mockserver.models.tape import POLL_SECONDS, RECORDING_HEADER, Claim, Tape
from simmock.mockserver.models.upstream import Upstream, trusted_roots
from simmock.mockserver.printable import shorten

if TYPE_CHECKING:
    from openai import OpenAI

T = TypeVar("T")

TURN_SECONDS = 100
"""For one line of the user's. Future AGI's SDK waits 120 seconds for it."""

_WRAPPED = re.compile(r"\s*(?:<think>.*?</think>\s*)?(?:```(?:json)?(.*)```|(.*?))\s*", re.DOTALL)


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
    ) -> None:
        """With no `upstream`, only the tape answers."""
        self._timeout = options.model_timeout
        self._concurrency = options.model_concurrency
        self._slots = BoundedSemaphore(options.model_concurrency)
        self._upstream = upstream
        self._tape = tape
        self._tally = tally
        self.keys = keys

    def ask(self, caller: Caller, prompt: Prompt, read: Callable[[dict[str, Any]], T]) -> T:
        """`read` takes the answer, or raises `Unusable`. The model then gets one more try."""
        try:
            if caller == "user" and self._upstream:
                return self._within_a_turn(partial(self._ask, caller, prompt, read))
            return self._ask(caller, prompt, read, Event())
        except InputError as error:
            self._tally.broke(TAPE_ANSWERS, f"For the {caller} model: {error}")
            raise ModelFailure("The tape could not answer or record the model's call.") from None
        except ModelFailure as failure:
            message = masked(f"The {caller} model {prompt.model} {failure}", self.keys())
            self._tally.broke(MODEL_ANSWERS, message)
            raise ModelFailure(message) from None

    def side_by_side(self, calls: Sequence[Callable[[], T]]) -> list[T]:
        """Raises the failure of the first call that has one. Replay needs no threads."""
        if self._upstream is None or len(calls) < 2:
            return [call() for call in calls]
        from multiprocessing.pool import ThreadPool  # its threads do not hold up an exit

        with ThreadPool(min(len(calls), self._concurrency)) as pool:
            pending = [pool.apply_async(call) for call in calls]
            for each in pending:
                each.wait()  # or a late failure would reach some reports and not others
            return [each.get() for each in pending]

    def warn_unnamed(self, message: str) -> None:
        self._tally.broke(MODEL_NAMED, message)

    def _within_a_turn(self, ask: Callable[[Event], T]) -> T:
        """Give up before the platform's SDK does, or the report would blame the client."""
        seconds, given_up, answer = max(TURN_SECONDS, self._timeout), Event(), Future[T]()

        def run() -> None:
            try:
                answer.set_result(ask(given_up))
            except BaseException as error:
                answer.set_exception(error)

        Thread(target=run, name="simmock-model", daemon=True).start()
        if not wait([answer], seconds).done:
            given_up.set()
            raise ModelFailure(
                f"gave no line within {seconds:g} seconds, counting retries and the wait for other "
                "calls. Run fewer conversations at once, or use a faster model."
            )
        return answer.result()

    def _ask(
        self, caller: Caller, prompt: Prompt, read: Callable[[dict[str, Any]], T], given_up: Event
    ) -> T:
        fresh: list[tuple[ModelRequest, ModelResponse]] = []

        def attempt(body: dict[str, Any]) -> T:
            request = self._request(body)
            response = self._tape.find(request) if self._tape else None
            replayed = response is not None
            if response is None:
                response = self._send(body, request, given_up)
                fresh.append((request, response))
            self._tally.answered(caller, response, replayed=replayed)
            return read(_answer_in(response))

        body = self._body(caller, prompt)
        with self._claimed(self._request(body)):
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
            for request, response in reversed(fresh) if self._tape else ():
                self._tape.add(request, response)  # type: ignore[union-attr]
                self._tally.recorded(request.digest)
        return result

    def _body(self, caller: Caller, prompt: Prompt) -> dict[str, Any]:
        # There is no temperature or token limit, since reasoning models refuse the usual ones.
        schema = {"name": caller, "strict": True, "schema": object_schema(prompt.properties)}
        return {
            "model": prompt.model,
            "messages": masked_value([dict(each) for each in prompt.messages], tuple(self.keys())),
            "response_format": {"type": "json_schema", "json_schema": schema},
            "seed": prompt.seed % 2**31,
        }

    def _request(self, body: dict[str, Any]) -> ModelRequest:
        request = ModelRequest("openai", "POST", "/v1/chat/completions", body)
        return request.cleaned((), self._tape.ignored) if self._tape else request

    @contextmanager
    def _claimed(self, request: ModelRequest) -> Iterator[None]:
        if not (self._tape and self._tape.records):
            yield
            return
        claim = Claim(self._tape, request)
        while not claim.take():
            time.sleep(POLL_SECONDS)
        try:
            yield
        finally:
            claim.release()

    def _send(self, body: dict[str, Any], request: ModelRequest, given_up: Event) -> ModelResponse:
        if self._upstream is None:
            assert self._tape
            raise InputError(self._tape.explain_miss(request))
        import openai

        headers = {RECORDING_HEADER: self._tape.id} if self._tape else {}
        where = f"at {self._upstream.url}"
        too_late = f"{where} did not answer within {self._timeout:g} seconds"
        deadline = _Deadline(self._timeout)
        try:
            with self._slots, closing(deadline), _connect(self._upstream, deadline) as client:
                if given_up.is_set():
                    raise ModelFailure("was no longer waited for.")
                # Not `chat.completions.create`: the agent's tracing may have wrapped that, and the
                # tape needs the answer's own text.
                text = client.post(
                    "/chat/completions", body=body, cast_to=str, options={"headers": headers}
                )
            return fit_to_record(200, "application/json", text.encode(), self.keys())
        except openai.APIStatusError as error:
            said = self._excerpt(error.response.text)
            raise ModelFailure(f"{where} answered {error.status_code}: {said}") from None
        except (openai.OpenAIError, UnicodeError) as error:
            if deadline.passed or isinstance(error, openai.APITimeoutError):
                raise ModelFailure(f"{too_late}. Raise --model-timeout if it is slow.") from None
            cause = self._excerpt(str(error.__cause__ or error))
            raise ModelFailure(f"{where} could not be reached: {cause}.") from None
        except Unfit as unfit:
            raise ModelFailure(
                f"{where} gave an answer that {unfit}: {self._excerpt(text)}"
            ) from None

    def _excerpt(self, text: str) -> str:
        return shorten(" ".join(masked(text, self.keys()).split()), 300)


class _Deadline:
    """The library's timeout is for each read, and some servers send a space now and then."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self.passed = False
        self._timers: list[Timer] = []

    def watch(self, response: Any) -> None:
        def cut_off() -> None:
            self.passed = self.passed or not response.is_closed
            response.close()

        self._timers.append(timer := Timer(self.seconds, cut_off))
        timer.daemon = True
        timer.start()

    def close(self) -> None:
        for timer in self._timers:
            timer.cancel()


def _connect(upstream: Upstream, deadline: _Deadline) -> "OpenAI":
    """The library retries twice after a timeout, a 429 or a 5xx, and honours Retry-After."""
    import openai

    return openai.OpenAI(
        base_url=upstream.url,
        api_key=upstream.key or "no-key",  # a local server needs none, but the library does
        timeout=deadline.seconds,
        default_query=dict(parse_qsl(upstream.query)),
        default_headers={"Authorization": upstream.basic_auth} if upstream.basic_auth else None,
        http_client=openai.DefaultHttpxClient(
            verify=trusted_roots(),
            trust_env=not upstream.is_local,
            follow_redirects=False,
            event_hooks={"response": [deadline.watch]},
        ),
    )


def _answer_in(response: ModelResponse) -> dict[str, Any]:
    try:
        choice = json.loads(response.body)["choices"][0]
        if "finish_reason" in choice and choice["finish_reason"] == "length":
            raise Unusable("it was cut off at the server's limit of tokens")
        content = choice["message"]["content"]
        # A server that ignores the response format leaves the model's own wrapping on.
        inner = _WRAPPED.fullmatch(content)
        answer = json.loads(inner[1] or inner[2], strict=False) if inner else None
        json.dumps(answer, ensure_ascii=False).encode()  # half of a surrogate pair is no text
    except (ValueError, LookupError, TypeError, RecursionError):
        answer = None
    if not isinstance(answer, dict):
        raise Unusable("it was not a JSON object")
    return answer
