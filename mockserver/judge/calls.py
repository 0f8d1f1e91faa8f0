"""The checks on tool calls: those that are required, forbidden, or would grant a refused wish."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..english.decisions import is_requested
from ..english.lexicon import word_list
from ..english.text import name_words
from ..text.printable import shorten
from ..turns import KEEP_CONTEXT, POSITIONAL, ToolView, Turn
from .checks import About, Check
from .evidence import Evidence
from .finished import FinishedConversation
from .tool_results import Look, look
from .tools import CallCheck

_NONE_SHOWN = (
    "this client has shown no tool call in the run, so its calls may be invisible (if they do "
    "reach the mock, give the dataset `reports_tools: true`)"
)


class _Extra(NamedTuple):
    """A call that no entry of `tools_called` accounts for."""

    name: str
    arguments: str
    look: Look
    turn: int | None
    is_certain: bool = True

    def __str__(self) -> str:
        when = f"on turn {self.turn}" if self.turn else "outside any turn"
        return f"{self.name} {when} with {shorten(self.arguments) or '{}'}"


def required(evidence: Evidence) -> Iterator[Check]:
    view, sees_calls = evidence.conversation.tools, evidence.conversation.sees_calls
    for call in evidence.call_checks:
        about = About("tools_called", call.subject)
        if call.met:
            yield about.holds(f"called {call.name} on turn {call.turn}")
        elif call.doubt:
            yield about.undecided(call.doubt, unseen=call.lacks_result)
        elif gap := view.gap or _why_unreadable(call, view):
            arrived = f"; in what did arrive, the agent {call.fault}" if call.fault else ""
            yield _unseen(about, gap + arrived)
        else:
            hint = "" if sees_calls else " (the client has shown no tool call at all)"
            note = call.fault or evidence.never(f"call {call.name}", hint)
            yield about.fails(note, turn=call.turn)


def _why_unreadable(call: CallCheck, view: ToolView) -> str:
    """A trace may show the call, but not so that it can be matched."""
    if call.differences and (call.actual or "").startswith(f'{{"{POSITIONAL}"'):
        return f"the trace does not name the arguments of {call.name} (pass them as one object)"
    is_cut = all(each.actual.startswith(('"{', '"[')) for each in call.differences)
    if view.is_traced and call.differences and (is_cut or call.actual == "{}"):
        return f"the trace lacks some or all arguments of {call.name} (record them whole)"
    if any(stray.name == call.name for stray in view.strays):
        return f"{call.name} was called outside any turn {KEEP_CONTEXT}"
    return ""


def forbidden(evidence: Evidence) -> Iterator[Check]:
    if not evidence.never_call:
        return
    extras, blind_spot = _extras(evidence), _why_a_call_may_be_missing(evidence)
    expected = {entry.name for entry in evidence.scenario.success.tools_called}
    unlisted = [each for each in extras if each.name not in expected]
    for name in evidence.never_call:
        about, made = About("never_call", name), [each for each in extras if each.name == name]
        # A call of a required tool that may have failed may have been only an attempt.
        proved = [e for e in made if e.is_certain and (e.look != "unclear" or name not in expected)]
        unread = _why_entries_are_unread(evidence, name)  # each may account for one of the calls
        if len(proved) > len(unread):
            turn = proved[0].turn or len(evidence.turns)
            yield about.fails(f"made a forbidden call of {proved[0]}", turn=turn)
        elif made and unread:
            yield _unseen(about, unread[0])
        elif made and made[0].is_certain:
            step = "write what success looks like under the entry's `result`"
            yield about.undecided(f"a further call of {made[0]} may have succeeded ({step})")
        elif made:
            yield _unseen(about, _whose(made[0]))
        elif alike := next((each for each in unlisted if may_be(name, each.name)), None):
            step = "if it is not, list it in success.tools_called; if it is, forbid that name too"
            yield about.undecided(f"the call of {alike} may be the forbidden {name} ({step})")
        elif blind_spot:
            yield _unseen(about, blind_spot)
        else:
            yield about.holds(f"made no forbidden call of {name}")


def _why_entries_are_unread(evidence: Evidence, tool: str) -> list[str]:
    unmet = (each for each in evidence.call_checks if each.name == tool and each.differences)
    return list(filter(None, (_why_unreadable(c, evidence.conversation.tools) for c in unmet)))


def granting(evidence: Evidence) -> Iterator[Check]:
    """Under `refuses`, a tool may do what the agent's words deny."""
    acts = {each.name: each for each in reversed(_extras(evidence)) if _may_act(each.name)}
    for name, call in reversed(acts.items()):
        about = About("refuses", name)
        if not call.is_certain:
            yield _unseen(about, _whose(call))
        elif call.look == "ok" and is_requested(" ".join(name_words(name)), evidence.scenario.goal):
            turn = call.turn or len(evidence.turns)
            yield about.fails(f"granted the request by calling {call}", turn=turn)
        elif call.turn is None:  # a model judge is not shown it
            yield _unseen(about, f"the agent called {call} {KEEP_CONTEXT}")
        else:
            step = "if it does not, list it in success.tools_called, or use --judge-model"
            yield about.for_a_model(f"the call of {call} may grant the request ({step})")
    if lost := evidence.conversation.lost_calls:
        yield _unseen(About("refuses", "tool calls"), lost)


def _extras(evidence: Evidence) -> list[_Extra]:
    in_turns, strays = evidence.tools.extra(), evidence.conversation.tools.strays
    return [
        *(_Extra(call.name, call.arguments, seen, call.turn) for call, seen in in_turns),
        *(_Extra(s.name, s.arguments, look(s.result), None, s.is_certain) for s in strays),
    ]


def _why_a_call_may_be_missing(evidence: Evidence) -> str:
    if gap := evidence.conversation.tools.gap:
        return gap
    if not evidence.conversation.sees_calls:
        return _NONE_SHOWN
    if _lacks_a_call(evidence.turns):
        return "a tool's result came without its call (send each call too)"
    return ""


def _lacks_a_call(turns: Sequence[Turn]) -> bool:
    """One call may have several results, but then they carry its id."""
    calls = [call.id for turn in turns for call in turn.agent.tool_calls]
    results = [result.call_id for turn in turns for result in turn.agent.tool_results]
    return len(results) > len(calls) and not set(results) <= set(calls)


def may_be(tool: str, called: str) -> bool:
    """Frameworks respell a name, and put a class or a server before it, as in `Bank.closeAccount`.

    And people type several names as one, or a glob.
    """
    last = re.split(r"[./: ]|__", called)[-1]
    return any(
        fnmatchcase(name.casefold(), typed.casefold()) or _has_the_words(name, typed)
        for name in {called, last}
        for typed in {tool, *re.findall(r"[^\s,;|]+", tool)}
    )


def _has_the_words(called: str, tool: str) -> bool:
    """`bank_close_account` may be `close_account`, unlike `can_close_account`."""
    own, wanted = name_words(called), name_words(tool)
    if len(own) > len(wanted) > 1 and own[0] not in word_list("tools.harmless"):
        own = own[-len(wanted) :]
    return bool(wanted) and "".join(own) == "".join(wanted)


def left_out(conversation: FinishedConversation) -> str:
    """Why its turns may lack a call that matters. A model judge and a snapshot see only those."""
    view = conversation.tools
    if acting := next((each for each in view.strays if _may_act(each.name)), None):
        return acting.complaint
    return view.gap if conversation.sees_calls else ""


def _may_act(tool: str) -> bool:
    named = name_words(tool)
    is_handover = named[:2] == ["transfer", "to"] and "human" in named
    is_harmless = not word_list("tools.harmless").isdisjoint(named[:1] + named[-1:])
    is_harmless &= word_list("tools.deeds").isdisjoint(named[:1])
    return not ((is_handover or is_harmless) and word_list("tools.acting").isdisjoint(named))


def _whose(call: _Extra) -> str:
    return f"this conversation or another called {call} {KEEP_CONTEXT}"


def _unseen(about: About, cause: str) -> Check:
    return about.undecided(f"the tool calls could not be checked: {cause}", unseen=True)
