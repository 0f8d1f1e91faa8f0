"""Files that a scenario names, served only from its dataset's own folder."""

import mimetypes
from contextlib import suppress
from pathlib import PurePath

from werkzeug.wsgi import get_host

from ...spec import Json
from ...state.logical import derived_id
from ...state.runs import Chat
from ..base import Exchange, HttpError


def offered(exchange: Exchange, chat: Chat, turn: int) -> list[Json]:
    """A download carries no key, so each file gets an id here. No URL ever holds a path."""
    entries = []
    for attachment in chat.scenario.attachments:
        if attachment.turn == turn:
            file_id = derived_id(chat.run.listing.id, attachment.file)
            exchange.mock.attachments[file_id] = (chat.run.listing.dataset, attachment)
            name = PurePath(attachment.file).name
            entries.append(
                {
                    "fileName": name,
                    "downloadUrl": f"http://{get_host(exchange.environ)}/files/{file_id}",
                    "contentType": mimetypes.guess_type(name)[0] or "application/octet-stream",
                    "description": attachment.description,
                }
            )
    return entries


def download(exchange: Exchange) -> bytes:
    if found := exchange.mock.attachments.get(exchange.args["file_id"]):
        dataset, attachment = found
        # Checked again now: the file may have become a link to elsewhere since it was loaded.
        with suppress(OSError):
            if path := dataset.attachment_path(attachment):
                return path.read_bytes()
    raise HttpError(404, "File not found. Use a turn's `downloadUrl` as it was given.")
