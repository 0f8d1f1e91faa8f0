"""What happened on a mock, judged: the `model` of a report, its `building`, and the `judging`."""

from simmock.mockserver.report.building import (
    build_report,
    conversation_report,
    conversation_reports,
)
from simmock.mockserver.report.model import ConversationReport, Message, Report, pass_rates

__all__ = [
    "ConversationReport",
    "Message",
    "Report",
    "build_report",
    "conversation_report",
    "conversation_reports",
    "pass_rates",
]
