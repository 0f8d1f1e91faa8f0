"""What a turn of simulation costs, and how that grows with the message and the user's data.

python benchmarks/simulation.py [CONVERSATIONS.jsonl]

Each line of the file is {"goal": ..., "user_data": {...}, "turns": [{"agent": TEXT}, ...]}.
"""

import argparse
import gc
import json
import time
import tracemalloc
from collections.abc import Sequence
from pathlib import Path

from simmock.mockserver.datasets import parse_dataset
from simmock.mockserver.datasets.model import Scenario
from simmock.mockserver.turns import AgentReply
from simmock.mockserver.user.conversation import Conversation

Chat = tuple[Scenario, Sequence[str]]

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
LARGE = {
    "prose": "We looked at parcel N today. Could you share the order number of parcel N? ",
    "no spaces": "a",
    "question marks": "?",
    "short questions": "N days? ",
    "newlines": "\n",
    "list items": "Please provide:\n- item N\n",
    "one long question": "what is your name and N, ",
}
CONVERSATIONS = 1000


def scenario(**fields: object) -> Scenario:
    dataset = {"name": "benchmark", "long_conversations": True, "scenarios": [fields]}
    return parse_dataset(dataset).scenarios[0]


def spelt(number: int) -> str:
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def turn_seconds(chats: Sequence[Chat]) -> float:
    """The mean cost of a turn. A chat stops where the user leaves."""
    opened = [(Conversation(scenario), lines) for scenario, lines in chats]
    gc.collect()
    start = time.process_time()
    for conversation, lines in opened:
        for line in lines:
            if not conversation.ending:
                conversation.answer(AgentReply(line))
    return (time.process_time() - start) / sum(len(chat.turns) for chat, _ in opened)


def refund_chats(count: int = CONVERSATIONS, **changes: object) -> list[Chat]:
    # No two messages are alike, so no cache of whole messages can flatter the figure.
    refund = scenario(**REFUND | changes)
    return [(refund, [line.format(spelt(n).title()) for line in AGENT]) for n in range(count)]


def recorded_chats(path: Path) -> list[Chat]:
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]
    return [
        (
            scenario(goal=record["goal"], user_data=record["user_data"], max_turns=50),
            [turn["agent"] for turn in record["turns"] if turn["agent"]],
        )
        for record in records
    ]


def orders(count: int) -> dict[str, object]:
    def order(n: int) -> dict[str, object]:
        return {"id": f"ORD-{1000 + n}", "date": "2024-01-15", "items": [{"price": f"${n}.50"}]}

    return {"orders": [order(n) for n in range(count)]}


def bytes_per_open_conversation() -> float:
    refund = scenario(**REFUND)
    tracemalloc.start()
    chats = [Conversation(refund) for _ in range(CONVERSATIONS)]
    for chat in chats:
        for line in AGENT[:3]:
            chat.answer(AgentReply(line))
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size / CONVERSATIONS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conversations", type=Path, nargs="?")
    recorded = parser.parse_args().conversations
    turn_seconds([(scenario(**REFUND), ["**Loads** the user and the Markdown reader."])])
    if recorded:
        chats = recorded_chats(recorded)
        first, again = turn_seconds(chats), min(turn_seconds(chats) for _ in range(3))
        print(f"recorded turn    {first * 1e6:6.1f} us (target 200), replayed {again * 1e6:.0f}")
    for name, changes in {"scripted": {"script": list("abcdef")}, "unscripted": {}}.items():
        best = min(turn_seconds(refund_chats(**changes)) for _ in range(3))
        print(f"{name + ' turn':16} {best * 1e6:6.1f} us")
    few, many = (turn_seconds(refund_chats(100, user_data=orders(count))) for count in (10, 100))
    print(f"100 nested orders cost {many / few:.1f} times what 10 do (at most 10 if linear)")
    print(f"open conversation after 3 turns: {bytes_per_open_conversation() / 1000:.1f} kB\n")
    print(f"{'message':18} {'250 kB':>8} {'1 MB':>8}  ratio (at most 4 if linear)")
    for name, unit in LARGE.items():
        text = "".join(unit.replace("N", spelt(n)) for n in range(1_000_000 // len(unit)))
        small, large = (turn_seconds([(scenario(**REFUND), [t])]) for t in (text[:250_000], text))
        print(f"{name:18} {small:7.3f}s {large:7.3f}s  {large / max(small, 1e-6):.1f}")


if __name__ == "__main__":
    main()
