"""`simmock serve`."""

import gc
import time
from contextlib import suppress
from pathlib import Path

import click

from simmock.cli.options import quirk_option, seed_option
from simmock.mockserver.addresses import is_loopback
from simmock.mockserver.printable import counted, printable
from simmock.mockserver.settings import Limits, Quirk, Settings

_RELOAD_SECONDS = 0.2


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path), metavar="[PATH]...")
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 picks one."
)
@seed_option
@click.option("--api-key", help="Accept only this key. By default, any not starting `invalid`.")
@click.option("--secret-key", help="With --api-key, accept only this secret.")
@click.option(
    "--token",
    envvar="SIMMOCK_TOKEN",
    help="Guards the control API and dashboard. Made up for you if --host is not loopback.",
)
@quirk_option
@click.option(
    "--keep",
    type=click.IntRange(1),
    default=Limits.finished_conversations,
    show_default=True,
    help="Finished conversations to keep. Never fewer than twice the scenarios.",
)
def serve(
    paths: tuple[Path, ...],
    host: str,
    port: int,
    seed: int,
    api_key: str | None,
    secret_key: str | None,
    token: str | None,
    quirks: tuple[Quirk, ...],
    keep: int,
) -> None:
    """Serve both platforms and the dashboard.

    Each PATH is a dataset file or a folder of them. Edits are picked up while it runs.
    """
    if secret_key is not None and not api_key:
        raise click.UsageError("--secret-key needs --api-key.")

    gc.disable()  # start-up makes many objects and no garbage
    from secrets import token_urlsafe

    from simmock.mockserver.app import create_app
    from simmock.mockserver.datasets import load_datasets
    from simmock.mockserver.serving import Server
    from simmock.mockserver.serving.reloading import Reloader
    from simmock.mockserver.state.mock import Mock

    new_token = None if token or is_loopback(host) else token_urlsafe(24)
    settings = Settings(
        seed=seed,
        api_key=api_key or None,
        secret_key=secret_key,
        quirks=frozenset(quirks),
        token=token or new_token,
        limits=Limits(finished_conversations=keep),
    )
    reloader = Reloader(paths)
    mock = Mock(load_datasets(paths), settings)
    app = create_app(mock)
    gc.freeze()
    gc.enable()
    with Server(app, host, port) as server, suppress(KeyboardInterrupt):
        click.echo(f"simmock is serving at {server.url}")
        # The rest goes to stderr, so that a script may read one line and leave the pipe alone.
        if new_token:
            click.echo(f"The dashboard needs its token: {server.url}/?token={new_token}", err=True)
        with mock.lock:
            sizes = [len(listing.dataset.scenarios) for listing in mock.catalog]
        loaded = f"{counted(len(sizes), 'dataset')}, {counted(sum(sizes), 'scenario')}"
        click.echo(f"{loaded}. Open the URL for the dashboard. Ctrl-C stops it.", err=True)
        while True:
            time.sleep(_RELOAD_SECONDS)
            for news in reloader.poll(mock):
                click.echo(printable(news), err=True)
