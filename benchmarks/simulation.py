"""What a turn of simulation costs, and how that grows with the size of the agent's message.

python benchmarks/simulation.py
"""

import gc
import time
import tracemalloc
from collections.abc import Callable

from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.simulation.conversation import Conversation
from simmock.mockserver.turns import AgentReply

REFUND = {
    "name": "refund",
    "goal": "The customer wants a refund for headphones that arrived damaged.",
    "user_data": {"order_number": "ORD-123456", "purchase_date": "2024-01-15"},
    "facts": {"refund_processing_time": "5-7 business days"},
    "success": {"agent_says": ["refund has been issued"]},
}
AGENT = (
    "I'm sorry to hear that, {}. Could you share your order number?",
    "Thanks, {}. When did you buy them?",
    "I found the order, {}. Shall I refund it?",
    "Your refund has been issued, {}. Is there anything else I can help with?",
    "Refunds take five to seven business days, {}.",
)
UNSCRIPTED = Scenario.model_validate(REFUND)
SCRIPTED = Scenario.model_validate(REFUND | {"script": [f"Line {n}" for n in range(6)]})
LARGE = {
    "prose": "We looked at parcel N today. Could you share the order number of parcel N? ",
    "no spaces": "a",
    "question marks": "?",
    "short questions": "N? ",
    "newlines": "\n",
    "list items": "Please provide:\n- item N\n",
    "one long question": "what is your name and N, ",
}
CONVERSATIONS = 1000


def best_seconds(work: Callable[[], float], rounds: int) -> float:
    return min(work() for _ in range(rounds))


def spelt(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def turn_seconds(scenario: Scenario) -> float:
    # No two messages are alike, so no cache of whole messages can flatter the figure.
    chats = [
        (Conversation(scenario), [AgentReply(line.format(spelt(n).title())) for line in AGENT])
        for n in range(CONVERSATIONS)
    ]
    gc.collect()
    start = time.process_time()
    for conversation, replies in chats:
        for reply in replies:
            conversation.answer(reply)
    return (time.process_time() - start) / (CONVERSATIONS * len(AGENT))


def message_seconds(unit: str, size: int) -> float:
    text = "".join(unit.replace("N", spelt(n)) for n in range(size // len(unit)))[:size]
    conversation = Conversation(UNSCRIPTED)
    start = time.process_time()
    conversation.answer(AgentReply(text))
    return time.process_time() - start


def bytes_per_open_conversation() -> float:
    tracemalloc.start()
    chats = [Conversation(UNSCRIPTED) for _ in range(CONVERSATIONS)]
    for chat in chats:
        for line in AGENT[:3]:
            chat.answer(AgentReply(line))
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size / CONVERSATIONS


def main() -> None:
    scripted = best_seconds(lambda: turn_seconds(SCRIPTED), 5)
    unscripted = best_seconds(lambda: turn_seconds(UNSCRIPTED), 5)
    print(f"scripted turn    {scripted * 1e6:6.1f} us (target 25)")
    print(f"unscripted turn  {unscripted * 1e6:6.1f} us (target 200)")
    print(f"open conversation after 3 turns: {bytes_per_open_conversation() / 1000:.1f} kB\n")
    print(f"{'message':18} {'250 kB':>8} {'1 MB':>8}  ratio (at most 4 if linear)")
    for name, unit in LARGE.items():
        small, large = (message_seconds(unit, size) for size in (250_000, 1_000_000))
        print(f"{name:18} {small:7.3f}s {large:7.3f}s  {large / max(small, 1e-6):.1f}")


if __name__ == "__main__":
    main()
