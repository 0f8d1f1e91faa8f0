"""An agent that puts one odd value into every place that it can, in each conversation."""

import os

from tests.support.api import Api

VALUES = [
    '"\\ud83d"',
    '{"\\ude00": "\\u0000"}',
    '"\x1b\ufffe\x85"',
    "9" * 5000,
    "0x" + "f" * 5000,
    "0." + "9" * 5000,
    "1e999999999",
    "-1e-99999999999999999999999",
    "NaN",
    "-Infinity",
    "[" * 900 + "]" * 900,
    '{"a": ' * 5000 + "1" + "}" * 5000,
    "{(1, 2): b'x', 3: {4j}}",
]
METRICS = [{"latency": 1.7e308, "tokens": 1.7e308}, {"latency": 10**400}, {"tokens": 5e-324}]


def answers(api):
    """Returns the ids of the calls."""
    calls = api.calls("odd")
    for number, (call, value) in enumerate(zip(calls, VALUES, strict=True)):
        as_json, as_python = f'{{"a": {value}}}', f"{{'a': {value}}}"
        sent = [("pay", as_json), ("look", as_python), ("close", value), (value, as_json)]
        made = [
            {"id": f"{n}{value}", "type": "function", "function": {"name": name, "arguments": text}}
            for n, (name, text) in enumerate(sent)
        ]
        results = [
            {"role": "tool", "tool_call_id": each["id"], "content": each["function"]["arguments"]}
            for each in made
        ]
        text = f"The fee is ${value}. It takes {value} days, or {value}%, from May {value}."
        said = {"role": "user", "content": text, "tool_calls": made, "metadata": {"model": value}}
        api.initiate(call)
        body = {"messages": [said, *results], "metrics": METRICS[number % len(METRICS)]}
        response = api.send(call, body)
        assert response.status_code == 200, response.text
        ending = {"status": "completed", "ended_reason": value}
        api.request("PATCH", f"/simulate/call-executions/{call}/", ending).raise_for_status()
    return calls


if __name__ == "__main__":
    answers(Api(os.environ["FI_BASE_URL"], os.environ["FI_API_KEY"], os.environ["FI_SECRET_KEY"]))
