"""The agent under test: a few rules, where yours would call a model."""

import re


def reply(message: str) -> str:
    if order := re.search(r"ORD-\d+", message):
        return f"Thank you. Your refund has been issued for {order[0]}."
    if re.search(r"how long|processing time", message, re.IGNORECASE):
        return "Refunds take five to seven business days."
    if "method" in message:
        return "The money goes back to your original payment method."
    return "I'm sorry to hear that. What is your order number?"
