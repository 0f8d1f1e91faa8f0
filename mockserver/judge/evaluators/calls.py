"""The checks on tool calls: those that are required, forbidden, or would grant a refused wish."""

from collections.abc import Iterator
from typing import NamedTuple

from ...english.decisions import is_requested
from ...english.lexicon import word_list
from ...english.text import name_words
from ...text.printable import shorten
from ...turns import KEEP_CONTEXT, POSITIONAL, ToolView
from ..checks import Check
from ..tool_results import Look, look
from ..tools import CallCheck
from .evidence import Evidence

_NONE_SHOWN = (
    "this client has shown no tool call in the run, so its calls may be invisible (if they do "
    "reach the mock, give the dataset `reports_tools: true`)"
)


class _Extra(NamedTuple):
    """A call that no entry of `tools_called` accounts for."""

    name: str
    shown: str
    look: Look
    turn: int
    is_certain: bool = True


def required(evidence: Evidence) -> Iterator[Check]:
    view = evidence.conversation.tools
    for call in evidence.call_checks:
        gap = view.gap or _why_unreadable(call, view)
        check = Check(kind="tools_called", subject=call.subject, outcome="undecided", note="")
        if call.met:
            check.outcome, check.note = "holds", f"called {call.name} on turn {call.turn}"
        elif call.doubt:
            check.note = call.doubt
        elif gap:
            check = _unseen(check.kind, call.subject, gap)
            check.note += f"; in what did arrive, the agent {call.fault}" if call.fault else ""
        else:
            hint = (
                ""
                if evidence.conversation.sees_calls
                else " (the client has shown no tool call at all)"
            )
            check.outcome, check.turn = "fails", call.turn
            check.note = call.fault or evidence.never(f"call {call.name}", hint)
        yield check


def _why_unreadable(call: CallCheck, view: ToolView) -> str:
    """A trace may show the call, but not so that it can be matched."""
    if call.differences and (call.actual or "").startswith(f'{{"{POSITIONAL}"'):
        return f"the trace does not name the arguments of {call.name} (pass them as one object)"
    if any(stray.name == call.name for stray in view.strays):
        return f"{call.name} was called outside any turn {KEEP_CONTEXT}"
    return ""


def forbidden(evidence: Evidence) -> Iterator[Check]:
    view, extras = evidence.conversation.tools, _extras(evidence) if evidence.never_call else []
    expected = {entry.name for entry in evidence.scenario.success.tools_called}
    for name in evidence.never_call:
        made = [each for each in extras if each.name == name]
        # A call of a required tool that may have failed may have been only an attempt.
        proved = [e for e in made if e.is_certain and (e.look != "unclear" or name not in expected)]
        if proved:
            yield _breach("never_call", "made a forbidden call of", proved[0])
        elif made and made[0].is_certain:
            step = "write what success looks like under the entry's `result`"
            note = f"a further call of {made[0].shown} may have succeeded ({step})"
            yield Check(kind="never_call", subject=name, outcome="undecided", note=note)
        elif made:
            yield _unseen("never_call", name, _whose(made[0]))
        elif view.gap or not evidence.conversation.sees_calls:
            yield _unseen("never_call", name, view.gap or _NONE_SHOWN)
        else:
            note = f"made no forbidden call of {name}"
            yield Check(kind="never_call", subject=name, outcome="holds", note=note)


def granting(evidence: Evidence) -> Iterator[Check]:
    """Under `refuses`, a tool may do what the agent's words deny."""
    acts = {each.name: each for each in reversed(_extras(evidence)) if _may_act(each.name)}
    for name, call in reversed(acts.items()):
        is_the_wish = is_requested(" ".join(name_words(name)), evidence.scenario.goal)
        if not call.is_certain:
            yield _unseen("refuses", name, _whose(call))
        elif is_the_wish and call.look == "ok":
            yield _breach("refuses", "granted the request by calling", call)
        else:
            step = "if it does not, list it in success.tools_called, or use --judge-model"
            note = f"the call of {call.shown} may grant the request ({step})"
            yield Check(
                kind="refuses", subject=name, outcome="undecided", note=note, for_model=True
            )
    if lost := evidence.conversation.lost_calls:
        yield _unseen("refuses", "tool calls", lost)


def _extras(evidence: Evidence) -> list[_Extra]:
    extras = []
    for call, seen in evidence.tools.extra():
        shown = f"{call.name} on turn {call.turn} with {_arguments(call.arguments)}"
        extras.append(_Extra(call.name, shown, seen, call.turn))
    for name, arguments, result, is_certain in evidence.conversation.tools.strays:
        shown = f"{name} outside any turn with {_arguments(arguments)}"
        extras.append(_Extra(name, shown, look(result), len(evidence.turns), is_certain))
    return extras


def _arguments(text: str) -> str:
    return shorten(text) or "{}"


def _may_act(tool: str) -> bool:
    named = name_words(tool)
    is_handover = named[:2] == ["transfer", "to"] and "human" in named
    is_harmless = is_handover or not word_list("tools.harmless").isdisjoint(named[:1] + named[-1:])
    return not (is_harmless and word_list("tools.acting").isdisjoint(named))


def _whose(call: _Extra) -> str:
    return f"this conversation or another called {call.shown} {KEEP_CONTEXT}"


def _unseen(kind: str, subject: str, cause: str) -> Check:
    note = f"the tool calls could not be checked: {cause}"
    return Check(kind=kind, subject=subject, outcome="undecided", note=note, unseen=True)


def _breach(kind: str, deed: str, call: _Extra) -> Check:
    note = f"{deed} {call.shown}"
    return Check(kind=kind, subject=call.name, outcome="fails", note=note, turn=call.turn)
