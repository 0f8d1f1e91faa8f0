"""The names that `simmock` offers."""

from simmock.contracts.reference import Answer, ClientError, FutureAgiClient, NetraClient
from simmock.mock_server import MockServer
from simmock.mockserver.datasets import Dataset, Scenario, escape, load_datasets
from simmock.mockserver.errors import InputError
from simmock.mockserver.judge.finished import FinishedConversation, Score
from simmock.mockserver.reports.model import ConversationReport, Message, Report
from simmock.mockserver.rules import Finding
from simmock.mockserver.state.faults import Fault
from simmock.mockserver.state.journal import JournalEntry
from simmock.mockserver.turns import ToolCall, ToolResult
from simmock.running.agent import AgentInput

__all__ = [
    "AgentInput",
    "Answer",
    "ClientError",
    "ConversationReport",
    "Dataset",
    "Fault",
    "Finding",
    "FinishedConversation",
    "FutureAgiClient",
    "InputError",
    "JournalEntry",
    "Message",
    "MockServer",
    "NetraClient",
    "Report",
    "Scenario",
    "Score",
    "ToolCall",
    "ToolResult",
    "escape",
    "load_datasets",
]
