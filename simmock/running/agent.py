"""Playing datasets against a function that has the contract of Future AGI's `agent_callback`.

It is a client like any other, so the mock, its rules and its reports need no second way in.
"""

import asyncio
import importlib
import inspect
import os
import pkgutil
import re
import sys
import traceback
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Timer
from typing import Any

from pydantic_core import to_jsonable_python

from simmock.contracts.reference import Answer, ClientError, FutureAgiClient
from simmock.contracts.reference.futureagi import wire_messages
from simmock.importing.messages import MessageReader, Unreadable
from simmock.mockserver.errors import InputError
from simmock.mockserver.text.decoding import without_halves
from simmock.mockserver.text.masking import masked, secrets_in_environment
from simmock.mockserver.text.printable import printable, shorten
from simmock.mockserver.turns import AgentReply
from simmock.running import NOT_LOADED

Wait = Callable[[Coroutine[Any, Any, object]], object]
"""Runs a coroutine to its end, always on the same event loop."""

_GRACE_SECONDS = 3
_REPLY_FIELDS = ("content", "tool_calls", "tool_responses", "metadata")
_OF_TOOLS = re.compile(r"(?i)tool|function")
_HOLDS_TOOL_USE = re.compile(r"(?i)(?:tool|function)[_-]?(?:(call|use)|result|response|output)s?")
_WANTED = (
    "Return text, an object or dict with `content`, `tool_calls` and `tool_responses`, or the list "
    "of messages that it added."
)


@dataclass(frozen=True)
class AgentInput:
    """What an agent is given on each turn."""

    thread_id: str
    messages: list[dict[str, str]]
    """Both sides' text so far. Future AGI's SDK gives every message the role `user`."""
    new_message: dict[str, str]
    execution_id: str


class _AgentFailed(Exception):
    """The message tells what the agent did."""


def main() -> None:
    """The process of `run --agent`. Its arguments are the function's name, and then datasets' ids.

    As with a command, a timeout can then end any agent, and the tape's variables are set before the
    agent's module is imported.
    """
    name, *dataset_ids = sys.argv[1:]
    del sys.argv[1:]  # the module may parse them as it is imported
    env = dict(os.environ)  # and it may load a `.env` file
    try:
        agent = _as_function(imported(name))
    except (Exception, SystemExit) as error:
        _print_traceback(error)
        sys.stdout.flush()
        os._exit(NOT_LOADED)
    play(agent, env, dataset_ids)
    sys.stdout.flush()
    # A function has no place to stop its threads, and Python would wait for them for ever.
    timer = Timer(_GRACE_SECONDS, os._exit, [0])
    timer.daemon = True
    timer.start()


def play(agent: object, env: Mapping[str, str], dataset_ids: Iterable[str]) -> None:
    """One conversation after another, so that a run never depends on timing."""
    with suppress(RuntimeError):
        asyncio.get_running_loop()
        raise InputError("An event loop is running here. Use `await run_async(agent)`.")
    # With a factory of its own, it leaves the thread's current event loop as it was.
    with closing(asyncio.Runner(loop_factory=asyncio.new_event_loop)) as runner:
        _Player(agent, env, runner.run).play(dataset_ids)


async def play_in_a_thread(agent: object, env: Mapping[str, str], ids: Iterable[str]) -> None:
    """The agent's coroutines come back to this loop, which its clients may be bound to."""
    loop = asyncio.get_running_loop()
    player = _Player(agent, env, lambda turn: asyncio.run_coroutine_threadsafe(turn, loop).result())
    try:
        await asyncio.to_thread(player.play, ids)
    finally:
        player.is_stopped = True  # a cancelled test must not play on into the next one


class _Player(FutureAgiClient):
    def __init__(self, agent: object, env: Mapping[str, str], wait: Wait) -> None:
        super().__init__(env["FI_BASE_URL"], env["FI_API_KEY"], env["FI_SECRET_KEY"])
        self._function = _as_function(agent)
        self.is_stopped = False
        self._wait = wait
        self._shown: set[tuple[type, str]] = set()

    def play(self, dataset_ids: Iterable[str]) -> None:
        with self._session.running():
            for call_id in (each for id_ in dataset_ids for each in self._calls(id_)):
                try:
                    self._converse(call_id)
                except (_AgentFailed, ClientError) as error:
                    with suppress(ClientError):  # it is then unfinished, which fails too
                        self._report(call_id, without_halves(_without_keys(str(error))))

    def _converse(self, call_id: str) -> None:
        turn = self._send(call_id, {"initiate_chat": True})
        while not turn["chat_ended"]:
            said = (each for each in turn["message_history"] if each["role"] != "tool")
            messages = [{"role": "user", "content": each["content"]} for each in said]
            returned = self._ask(AgentInput(call_id, messages, dict(messages[-1]), call_id))
            turn = self._send(call_id, {"messages": wire_messages(_answer(returned))})

    def _result(self, method: str, path: str, body: object = None) -> object:
        if self.is_stopped:
            raise asyncio.CancelledError
        return super()._result(method, path, body)

    def _ask(self, turn: AgentInput) -> object:
        try:
            returned = self._function(turn)
            if inspect.isawaitable(returned):
                returned = self._wait(_awaited(returned))
            if isinstance(returned, SystemExit):
                raise returned
        except (Exception, SystemExit, asyncio.CancelledError) as error:
            if self.is_stopped:
                raise
            cause = type(error).__name__
            with suppress(Exception):  # its `__str__` may raise too
                cause = f"{cause}: {error}".removesuffix(": ")
            frames = _users_frames(error)
            place = f" ({Path(frames[-1].filename).name}:{frames[-1].lineno})" if frames else ""
            if (type(error), place) not in self._shown:
                self._shown.add((type(error), place))
                _print_traceback(error)
            raise _AgentFailed(f"the agent raised {cause}{place}") from None
        return returned


async def _awaited(result: Awaitable[object]) -> object:
    try:
        return await result
    except SystemExit as request:  # raised in a task, it would stop the loop
        return request


def _answer(returned: object) -> Answer:
    reader = MessageReader()
    try:
        given = _messages(returned)
        messages = [reader.read(each) for each in given]
        has_calls = any(content.tool_calls for _, content in messages)
        for fields, (role, content) in zip(given, messages, strict=True):
            if role == "agent" or not has_calls:  # a result may repeat the call that it answers
                _refuse_what_was_not_read(fields, content)
    except Unreadable as found:
        raise _AgentFailed(f"the agent's reply has {found}. {_WANTED}") from None
    if any(role == "user" and content.text for role, content in messages):
        raise _AgentFailed(f"the agent returned a message of the user's. {_WANTED}")
    replies = [content for _, content in messages]
    text = "\n".join(each.text for each in replies if each.text)
    if not text.strip():
        raise _AgentFailed("the agent returned no text. Even a turn that calls tools needs some.")
    # The platform takes no blank message, and a result that is not sent counts as a blank one does.
    results = [result for each in replies for result in each.tool_results if result.content.strip()]
    results += reader.failures()
    calls = [call for each in replies for call in each.tool_calls]
    # Nor does it take blank arguments, which is how many models call a tool that has none.
    calls = [call if call.arguments.strip() else call._replace(arguments="{}") for call in calls]
    steps = list(_steps(replies)) if isinstance(returned, list) else reader.steps
    return Answer(text, calls, results, steps)


def _steps(messages: list[AgentReply]) -> Iterator[int | None]:
    """Calls were asked for together if their results all come after the last of them."""
    step, waiting = 0, {result.call_id for each in messages for result in each.tool_results}
    for each in messages:
        step += bool(each.tool_results)
        waiting -= {result.call_id for result in each.tool_results}
        yield from (step if call.id in waiting else None for call in each.tool_calls)


def _refuse_what_was_not_read(message: dict[str, Any], read: AgentReply) -> None:
    """A call that was not found would pass `never_call`, and a failed one would seem to succeed."""
    sent = message.get("additional_kwargs")  # LangChain's place for what a provider sent
    for key, held in [*message.items(), *(sent.items() if isinstance(sent, dict) else ())]:
        found = held and _HOLDS_TOOL_USE.fullmatch(str(key))
        if found and not (read.tool_calls if found[1] else read.tool_results):
            raise Unreadable(f"the unknown key {key!r}")


def _messages(returned: object) -> list[Any]:
    if isinstance(returned, str):
        return [{"role": "assistant", "content": returned}]
    if isinstance(returned, list):
        return list(_plain(returned))
    fields = returned if isinstance(returned, dict) else _attributes(returned)
    for key, held in fields.items():
        if key not in _REPLY_FIELDS and _OF_TOOLS.match(str(key)) and held:
            raise Unreadable(f"the unknown key {key!r}")
    content, calls, results, metadata = (_plain(fields.get(name)) for name in _REPLY_FIELDS)
    sent = fields.get("additional_kwargs")  # only its keys matter, and its values may not be JSON
    if not (isinstance(content, str | list) or (content is None and calls)):
        what = shorten(repr(returned)) if isinstance(returned, dict | None) else type(returned)
        raise _AgentFailed(f"the agent returned {what}. {_WANTED}")
    if not results and isinstance(metadata, dict):
        results = metadata.get("tool_outputs")  # the SDK's older name for them
    if not (isinstance(results, list | None) and all(isinstance(r, dict) for r in results or ())):
        raise Unreadable("`tool_responses` that are not a list of objects")
    if results and isinstance(calls, list) and len(results) < len(calls):
        results = [{"id": "unknown"} | each for each in results]  # their order proves nothing
    return [
        {"role": "assistant", "content": content, "tool_calls": calls, "additional_kwargs": sent},
        *(each | {"role": "tool"} for each in results or ()),
    ]


def _attributes(reply: object) -> dict[str, Any]:
    """Those that may hold a reply. LangChain's chunks only repeat its calls."""
    of_tools = (name for name in dir(reply) if _OF_TOOLS.match(name) and name != "tool_call_chunks")
    data = (name for name in of_tools if not callable(getattr(reply, name, None)))
    names = (*_REPLY_FIELDS, "additional_kwargs", *data)
    return {name: getattr(reply, name, None) for name in names}


def _plain(value: object) -> Any:
    """A framework's own objects become the JSON that they stand for."""
    try:
        return to_jsonable_python(value, fallback=lambda it: getattr(it, "__dict__", str(it)))
    except Exception as error:  # reading a generator runs the agent's code
        raise Unreadable(f"a value that is not JSON ({error})") from None


def imported(name: str) -> object:
    """What MODULE:NAME or FILE.py:NAME names. It raises whatever importing does."""
    place, colon, attribute = name.rpartition(":")
    file = Path(place) if place.endswith(".py") else None
    if file and not file.is_file():
        raise FileNotFoundError(f"There is no file {file}")
    sys.path.insert(0, str(file.absolute().parent if file else Path.cwd()))
    return pkgutil.resolve_name(f"{file.stem}{colon}{attribute}" if file else name)


def _as_function(agent: object) -> Callable[[AgentInput], object]:
    function = agent if callable(agent) else getattr(agent, "call", None)  # the SDK's wrappers
    if not callable(function):
        raise TypeError(f"An agent is a function or has a `call` method, unlike {type(agent)}.")
    return function


def _print_traceback(error: BaseException) -> None:
    shown = traceback.TracebackException.from_exception(error)
    shown.stack = traceback.StackSummary.from_list(_users_frames(error))
    print(printable(_without_keys("".join(shown.format()))).rstrip(), file=sys.stderr)


def _without_keys(text: str) -> str:
    return masked(text, secrets_in_environment(os.environ))


def _users_frames(error: BaseException) -> list[traceback.FrameSummary]:
    """Those below the last of ours, less Python's own for importing."""
    frames = traceback.extract_tb(error.__traceback__)
    last = max(number for number, each in enumerate(frames) if each.filename == __file__)
    importing = ("<frozen importlib", importlib.__file__, pkgutil.__file__)
    return [each for each in frames[last + 1 :] if not each.filename.startswith(importing)]
