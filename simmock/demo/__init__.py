"""The agent of `simmock demo`: a few rules, standing in for a language model."""

import re
from pathlib import Path

from simmock.running.agent import AgentInput

SCENARIOS = Path(__file__).with_name("scenarios.yaml")
_ORDER = re.compile(r"ORD-\d+")


def agent(turn: AgentInput) -> str | dict[str, object]:
    lines = [message["content"] for message in turn.messages]
    wants_refund = "refund" in lines[0].lower()
    orders = [order for line in lines for order in _ORDER.findall(line)]
    if not orders:
        return "I can help with that. What is your order number?"
    if not any(_ORDER.search(line) for line in lines[:-1]):
        if wants_refund:
            return _with_tool("issue_refund", orders[0], "Thank you. Your refund has been issued.")
        return _with_tool("track_order", orders[0], "Thank you. Your parcel is on its way.")
    if wants_refund:
        return "Refunds take five to seven business days."
    return "The delivery date is March 3rd."


def _with_tool(name: str, order: str, text: str) -> dict[str, object]:
    return {
        "content": text,
        "tool_calls": [{"id": "call_1", "function": {"name": name, "arguments": {"order": order}}}],
        "tool_responses": [{"tool_call_id": "call_1", "content": "ok"}],
    }
