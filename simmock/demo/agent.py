"""A support agent made of a few rules, standing in for one made of a language model."""

import json
import re
from collections.abc import Sequence

from simmock.contracts.reference import Answer
from simmock.mockserver.turns import ToolCall, ToolResult

_ORDER = re.compile(r"ORD-\d+")


def support_agent(lines: Sequence[str]) -> str | Answer:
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


def _with_tool(name: str, order: str, text: str) -> Answer:
    call = ToolCall("call_1", name, json.dumps({"order": order}))
    return Answer(text, [call], [ToolResult(call.id, "ok")])
