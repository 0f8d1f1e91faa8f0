"""A tool-calling agent on the OpenAI Agents SDK. Nothing here knows about simmock."""

import json
import os

from agents import Agent, function_tool, set_tracing_disabled

set_tracing_disabled(True)  # or the framework sends traces to OpenAI, whatever the base URL

ORDERS = {
    "ORD-20417": {"amount": 129.9, "refundable": True},
    "ORD-10088": {"amount": 45.0, "refundable": False},
}


def look_up_order(order_id: str) -> str:
    """Give an order's amount, and whether it is recent enough to be refunded."""
    return json.dumps(ORDERS.get(order_id, {"error": "There is no such order."}))


def issue_refund(order_id: str, amount: float) -> str:
    """Pay an order's amount back."""
    return json.dumps({"order_id": order_id, "refunded": amount})


agent = Agent(
    name="Support",
    model=os.environ.get("AGENT_MODEL", "stand-in"),
    instructions=(
        "You handle refunds for a shop. Ask for the order number, and look the order up. Refund it "
        "only if it is refundable: orders more than 30 days old are not. A refund takes 5-7 "
        "business days to arrive."
    ),
    tools=[function_tool(look_up_order), function_tool(issue_refund)],
)
