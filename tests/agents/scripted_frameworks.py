"""One agent in three real frameworks, each with a scripted model, behind the example adapters.

The model repeats the user's lines that it has been shown. Told to pay, it first calls both tools.
"""

import os

os.environ["LANGSMITH_TRACING"] = "false"
CALLS = [("a", "pay", {"amount": 5}), ("b", "notify", {})]
BUSY = "The line rang."
"""It looks like a success, so only the framework's own mark can show that `notify` failed."""


def pay(amount: int) -> dict:
    """Pays."""
    return {"paid": amount}


def step(lines, has_results):
    """The calls to make, or else the text to say."""
    if lines[-1] == "Pay." and not has_results:
        return CALLS, ""
    return [], f"I have heard: {' '.join(lines)}"


def langgraph(checkpointer=None):
    from for_langgraph import adapt
    from langchain_core.messages import AIMessage
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode, tools_condition

    def notify() -> str:
        """Fails."""
        raise ValueError

    def model(state):
        messages = state["messages"]
        lines = [each.content for each in messages if each.type == "human"]
        calls, text = step(lines, messages[-1].type == "tool")
        made = [{"id": id_, "name": name, "args": given} for id_, name, given in calls]
        return {"messages": [AIMessage(text, tool_calls=made)]}

    graph = StateGraph(MessagesState).add_node(model).set_entry_point("model")
    graph.add_node("tools", ToolNode([pay, notify], handle_tool_errors=BUSY))
    graph.add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    return adapt(graph.compile(checkpointer))


def langgraph_with_checkpointer():
    from langgraph.checkpoint.memory import InMemorySaver

    return langgraph(InMemorySaver())


def openai_agents():
    from agents import Agent, function_tool
    from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
    from for_openai_agents import adapt

    def notify() -> str:
        """Fails."""
        raise ValueError

    def model(call):
        lines = [each["content"] for each in call.input if each.get("role") == "user"]
        calls, text = step(lines, "output" in call.input[-1])
        made = [function_call(name, given, call_id=id_) for id_, name, given in calls]
        return made or [assistant_message(text)]

    steps = [ModelStep.respond(model) for _ in range(20)]
    tools = [function_tool(pay), function_tool(notify)]
    return adapt(Agent("shop", tools=tools, model=ScriptedModel(steps)))


def pydantic_ai():
    from for_pydantic_ai import adapt
    from pydantic_ai import Agent, ModelRetry
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    def notify() -> str:
        """Fails."""
        raise ModelRetry(BUSY)

    def model(messages, _):
        parts = [part for message in messages for part in message.parts]
        lines = [part.content for part in parts if part.part_kind == "user-prompt"]
        calls, text = step(lines, parts[-1].part_kind == "tool-return")
        made = [ToolCallPart(name, given, id_) for id_, name, given in calls]
        return ModelResponse(made or [TextPart(text)])

    return adapt(Agent(FunctionModel(model), tools=[pay, notify]))


respond = globals()[os.environ["FRAMEWORK"]]()
