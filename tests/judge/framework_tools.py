"""Runs tools in a real agent framework, with a scripted model, and prints each result as JSON.

A call's id names what it tries. The results are what an adapter would send as `tool_responses`.
"""

import asyncio
import json
import os
import sys
from dataclasses import dataclass

from pydantic import BaseModel

os.environ |= {"LANGSMITH_TRACING": "false", "OPENAI_AGENTS_DISABLE_TRACING": "true"}
SECONDS = 0.01


@dataclass
class Refund:
    id: str
    error: str | None = None


class Outcome(BaseModel):
    amount: int
    success: bool


async def pays(amount: int):
    """Returns a dict."""
    return {"id": "re_1", "amount": amount, "errors": []}


async def returns_object(amount: int):
    """Returns a dataclass."""
    return Refund("re_1")


async def declines(amount: int):
    """Returns a model that says that it failed."""
    return Outcome(amount=amount, success=False)


async def raises(amount: int):
    """Raises."""
    raise ValueError("the bank is closed")


async def hangs(amount: int):
    """Never returns."""
    await asyncio.Event().wait()


async def needs_approval(amount: int):
    """Is turned down by a person."""
    return "paid"


def calls(*more):
    """Each as its id, its tool and its arguments."""
    names = ("pays", "returns_object", "declines", "raises", "hangs", *more)
    right = [(name, name, {"amount": 500}) for name in names]
    return [*right, ("bad_arguments", "pays", {"amount": "lots"})]


async def openai_agents():
    from agents import Agent, Runner, function_tool
    from agents.testing import ScriptedModel, assistant_message, function_call

    tools = [
        *map(function_tool, (pays, returns_object, declines, raises)),
        function_tool(hangs, timeout=SECONDS),
        function_tool(needs_approval, needs_approval=True),
    ]
    made = [function_call(name, given, call_id=id_) for id_, name, given in calls("needs_approval")]
    agent = Agent("shop", tools=tools, model=ScriptedModel([made, [assistant_message("Done.")]]))
    paused = await Runner.run(agent, "Pay.")
    state = paused.to_state()
    state.reject(*paused.interruptions)
    items = (await Runner.run(agent, state)).to_input_list()
    return {item["call_id"]: item["output"] for item in items if "output" in item}


async def langgraph():
    from langchain_core.messages import AIMessage
    from langchain_core.tools import tool
    from langgraph.graph import MessagesState, StateGraph
    from langgraph.prebuilt import ToolNode

    @tool("hangs")
    async def times_out(amount: int):
        """LangGraph has no time limit for one tool."""
        await asyncio.wait_for(hangs(amount), SECONDS)

    def model(_):
        made = [{"id": id_, "name": name, "args": given} for id_, name, given in calls("unknown")]
        return {"messages": [AIMessage("", tool_calls=made)]}

    tools = ToolNode([pays, returns_object, declines, raises, times_out], handle_tool_errors=True)
    graph = StateGraph(MessagesState).add_sequence([("model", model), ("tools", tools)])
    state = await graph.set_entry_point("model").compile().ainvoke({"messages": ["Pay."]})
    return {each.tool_call_id: each.content for each in state["messages"] if each.type == "tool"}


async def pydantic_ai():
    from pydantic_ai import Agent, DeferredToolRequests, DeferredToolResults, ModelRetry, Tool
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
    from pydantic_ai.models.function import FunctionModel

    async def asks_for_a_retry(amount: int):
        raise ModelRetry("the bank is closed")  # any other exception ends the run

    made = [
        ToolCallPart(name, given, id_) for id_, name, given in calls("unknown", "needs_approval")
    ]
    answers = iter([made, [TextPart("Done.")]])
    tools = [
        *(pays, returns_object, declines),
        Tool(asks_for_a_retry, name="raises"),
        Tool(hangs, timeout=SECONDS),
        Tool(needs_approval, requires_approval=True),
    ]
    model = FunctionModel(lambda *_: ModelResponse(next(answers)))
    agent = Agent(model, tools=tools, output_type=[str, DeferredToolRequests])
    paused = await agent.run("Pay.")
    denied = DeferredToolResults(approvals={"needs_approval": False})
    run = await agent.run(message_history=paused.all_messages(), deferred_tool_results=denied)
    parts = [part for message in run.all_messages() for part in message.parts]
    return {p.tool_call_id: p.model_response_str() for p in parts if isinstance(p, ToolReturnPart)}


if __name__ == "__main__":
    frameworks = {each.__name__: each for each in (openai_agents, langgraph, pydantic_ai)}
    print(json.dumps(asyncio.run(frameworks[sys.argv[1]]())))
