"""Netra's simulations. Its server is closed: the requests are known, the refusals assumed."""

from collections.abc import Iterable

from ..base import Exchange, Platform
from . import attachments, datasets, results, runs


def _named_ids(exchange: Exchange) -> Iterable[str]:
    turn_id = exchange.body.get("turnId") if isinstance(exchange.body, dict) else None
    return [runs.item_id_of(turn_id)] if isinstance(turn_id, str) else exchange.args.values()


NETRA = Platform(
    handlers={
        "initializeRun": runs.initialize,
        "createRun": runs.create_with_first_turns,
        "firstTurn": runs.first_turn,
        "agentResponse": runs.agent_response,
        "updateItemStatus": runs.update_item_status,
        "updateRunStatus": runs.update_run_status,
        "getRun": results.get_results,
        "listDatasets": datasets.list_datasets,
        "createDataset": datasets.create,
        "getDatasetItems": datasets.get_items,
        "addDatasetItem": datasets.add_item,
        "downloadAttachment": attachments.download,
    },
    error_body=lambda refusal: {"error": {"code": refusal.code, "message": refusal.message}},
    prefixes=("/evaluations/",),
    named_ids=_named_ids,
)
