"""One agent in three real frameworks, each with a scripted model, behind the example adapters.

The model repeats the user's lines that it has been shown. Some lines first make it call tools.
"""

import os
from itertools import count

os.environ["LANGSMITH_TRACING"] = "false"
PAY, CHECK = ("pay", {"amount": 5}), ("check", {})
PLANS = {
    "Pay.": [[PAY, ("notify", {})]],
    "Check, then pay.": [[CHECK], [PAY]],
    "Check and pay at once.": [[CHECK, PAY]],
    "Have it paid.": [[CHECK], [("clerk", {"input": "Pay."})]],
    "Close it.": [[("close", {})]],
}
"""For each line, the calls of each step. `clerk` is the agent itself. `close` needs an approval."""
HOSTED = "Have the provider pay."
BUSY = "The line rang."
"""It looks like a success, so only the framework's own mark can show that `notify` failed."""
IDS = (f"call-{number}" for number in count())


def pay(amount: int) -> dict:
    """Pays."""
    return {"paid": amount}


def check() -> None:
    """Returns nothing."""


def step(lines, results):
    """The calls to make after so many results, and the text to say."""
    for calls in PLANS.get(lines[-1], []):
        if results == 0:
            text = "One moment." if lines[-1] == "Close it." else ""
            return [(next(IDS), name, given) for name, given in calls], text
        results -= len(calls)
    return [], f"I have heard: {' '.join(lines)}"


def since_last(kinds, user, *results):
    return sum(kind in results for kind in kinds[len(kinds) - kinds[::-1].index(user) :])


def langgraph(checkpointer=None):
    from for_langgraph import adapt
    from langchain_core.messages import AIMessage
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition
    from langgraph.types import interrupt

    def notify() -> str:
        """Fails."""
        raise ValueError

    def close() -> str:
        """Waits."""
        return interrupt("May I?")

    async def clerk(input: str) -> str:
        """Delegates."""
        await graph.compile().ainvoke({"messages": [input]})
        return "Done"

    def model(state):
        messages = state["messages"]
        lines = [each.content for each in messages if each.type == "human"]
        calls, text = step(lines, since_last([each.type for each in messages], "human", "tool"))
        made = [{"id": id_, "name": name, "args": given} for id_, name, given in calls]
        if lines[-1] == HOSTED:
            text = [
                {"type": "server_tool_call", "id": "h", "name": "pay", "args": PAY[1]},
                {"type": "server_tool_result", "tool_call_id": "h", "status": "success"},
                {"type": "text", "text": text},
            ]
        return {"messages": [AIMessage(text, tool_calls=made)]}

    graph = StateGraph(MessagesState).add_node(model).set_entry_point("model")
    graph.add_node("tools", ToolNode([pay, check, notify, close, clerk], handle_tool_errors=BUSY))
    graph.add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return adapt(graph.compile(checkpointer))


def langgraph_with_checkpointer():
    from langgraph.checkpoint.memory import InMemorySaver

    return langgraph(InMemorySaver())


def openai_agents():
    from agents import Agent, function_tool
    from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
    from for_openai_agents import adapt
    from openai.types.responses.response_output_item import McpCall

    def notify() -> str:
        """Fails."""
        raise ValueError

    def close() -> str:
        """Waits."""
        return "Closed"

    def model(call):
        lines = [each["content"] for each in call.input if each.get("role") == "user"]
        kinds = [each.get("role") or each["type"] for each in call.input]
        calls, text = step(lines, since_last(kinds, "user", "function_call_output"))
        made = [function_call(name, given, call_id=id_) for id_, name, given in calls]
        if lines[-1] == HOSTED:
            hosted = {"name": "pay", "arguments": '{"amount": 5}', "server_label": "bank"}
            made = [McpCall(type="mcp_call", id="h", output="Paid", **hosted)]
        return made + [assistant_message(text)] * bool(text)

    scripted = ScriptedModel([ModelStep.respond(model) for _ in range(100)])
    tools = [*map(function_tool, (pay, check, notify)), function_tool(close, needs_approval=True)]
    clerk = Agent("clerk", tools=tools, model=scripted).as_tool("clerk", "Delegates.")
    return adapt(Agent("shop", tools=[*tools, clerk], model=scripted))


def pydantic_ai():
    from for_pydantic_ai import adapt
    from pydantic_ai import Agent, DeferredToolRequests, ModelRetry, Tool, messages
    from pydantic_ai.models.function import FunctionModel

    def notify() -> str:
        """Fails."""
        raise ModelRetry(BUSY)

    def close() -> str:
        """Waits."""
        return "Closed"

    async def clerk(input: str) -> str:
        """Delegates."""
        await agent.run(input)
        return "Done"

    def model(history, _):
        parts = [part for message in history for part in message.parts]
        lines = [part.content for part in parts if part.part_kind == "user-prompt"]
        kinds = [part.part_kind for part in parts]
        calls, text = step(lines, since_last(kinds, "user-prompt", "tool-return", "retry-prompt"))
        made = [messages.ToolCallPart(name, given, id_) for id_, name, given in calls]
        if lines[-1] == HOSTED:
            made = [
                messages.NativeToolCallPart(*PAY, "h"),
                messages.NativeToolReturnPart("pay", "Paid", "h"),
            ]
        return messages.ModelResponse(made + [messages.TextPart(text)] * bool(text))

    tools = [pay, check, notify, clerk, Tool(close, requires_approval=True)]
    agent = Agent(FunctionModel(model), tools=tools, output_type=[str, DeferredToolRequests])
    return adapt(agent)


respond = globals()[os.environ["FRAMEWORK"]]()
