"""The names that `simmock` offers."""

from contracts.reference import Answer, ClientError, FutureAgiClient, NetraClient
from mockserver.datasets import Dataset, Scenario, load_datasets
from mockserver.errors import InputError
from mockserver.faults import Fault
from mockserver.report import ConversationReport, Message, Report
from mockserver.rules import Finding
from mockserver.simulation.turns import ToolCall, ToolResult
from mockserver.simulation.verdict import FinishedConversation, Score
from mockserver.state.journal import JournalEntry
from simmock.mock_server import MockServer

__all__ = [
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
    "load_datasets",
]
