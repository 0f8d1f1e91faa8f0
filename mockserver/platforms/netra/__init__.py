"""Netra's simulations. Its server is closed: the requests are known, the refusals assumed."""

from ..base import Platform
from . import datasets, runs
from .sdk import NetraSdk

NETRA = Platform(
    handlers={
        "initializeRun": runs.initialize,
        "createRun": runs.create_with_first_turns,
        "firstTurn": runs.first_turn,
        "agentResponse": runs.agent_response,
        "updateItemStatus": runs.update_item_status,
        "updateRunStatus": runs.update_run_status,
        "getRun": runs.get_results,
        "listDatasets": datasets.list_datasets,
        "createDataset": datasets.create,
        "getDatasetItems": datasets.get_items,
        "addDatasetItem": datasets.add_item,
        "downloadAttachment": runs.download,
    },
    error_body=lambda refusal: {"error": {"code": refusal.code, "message": refusal.message}},
    sdk=NetraSdk(),
    prefixes=("/evaluations/",),
    unserved=("/evaluations/(test_run|run/[^/]+/item(/[^/]+/local-evaluations)?)",),
    named_ids=runs.named_ids,
)
