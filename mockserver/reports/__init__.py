"""The report of an agent's run.

`building` makes the `model` from a mock's state, and `merging` from the reports of shards. The
`gate`, with its `baseline`, and the `snapshots` decide whether it passes. `terminal`, `junit` and
`markdown` write it, in the `wording` that they share.
"""

from simmock.mockserver.reports.building import (
    build_report,
    conversation_report,
    conversation_reports,
    unjudged_report,
)
from simmock.mockserver.reports.model import ConversationReport, Message, Report, pass_rates

__all__ = [
    "ConversationReport",
    "Message",
    "Report",
    "build_report",
    "conversation_report",
    "conversation_reports",
    "pass_rates",
    "unjudged_report",
]
