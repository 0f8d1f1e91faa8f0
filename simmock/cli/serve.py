"""`simmock serve`."""

import gc
import os
import time
from contextlib import suppress
from pathlib import Path
from secrets import token_urlsafe
from urllib.parse import quote

import click

from simmock.cli.model_options import model_options
from simmock.cli.options import quirk_option, seed_option
from simmock.cli.paths import paths_argument
from simmock.mockserver.addresses import is_loopback
from simmock.mockserver.garbage_collection import collector_paused
from simmock.mockserver.llm.options import ModelOptions
from simmock.mockserver.settings import Limits, Quirk, Settings
from simmock.mockserver.text.printable import counted, printable

_RELOAD_SECONDS = 0.2


@click.command()
@paths_argument(metavar="[PATH]...", required=False)
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, help="0 picks one.")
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
    help="Finished conversations to keep. Never fewer than twice the scenarios.",
)
@model_options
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
    models: ModelOptions,
) -> None:
    """Serve both platforms and the dashboard.

    Each PATH is a dataset file or a folder of them. Edits are picked up while it runs.
    The dashboard saves new datasets in the first folder, or else in ./simmock-datasets, which is
    served if no PATH is given.
    """
    if secret_key is not None and not api_key:
        raise click.UsageError("--secret-key needs --api-key.")

    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "1"  # the search for them reads every distribution
    with collector_paused():  # all that start-up makes lives on, so no collection need look at it
        from simmock.mockserver.app import create_app
        from simmock.mockserver.http.serving.reloading import Reloader
        from simmock.mockserver.http.serving.roles import use_models
        from simmock.mockserver.http.serving.server import Server
        from simmock.mockserver.state.mock import Mock

        folder = next(filter(Path.is_dir, paths), Settings.dataset_folder)
        settings = Settings(
            seed=seed,
            api_key=api_key or None,
            secret_key=secret_key,
            quirks=frozenset(quirks),
            token=token or (None if is_loopback(host) else token_urlsafe(24)),
            dataset_folder=folder,
            served_paths=paths or (folder,),
            limits=Limits(finished_conversations=keep),
        )
        reloader = Reloader(paths, folder)
        mock = Mock(reloader.load(), settings)
        use_models(mock, models)
        app = create_app(mock)
        gc.freeze()
    with Server(app, host, port) as server, suppress(KeyboardInterrupt):
        click.echo(f"simmock is serving at {server.url}")
        # The rest goes to stderr, so that a script may read one line and leave the pipe alone.
        if settings.token:
            link = f"{server.url}/?token={quote(settings.token, safe='')}"
            click.echo(f"The dashboard needs its token: {link}", err=True)
        if models.tape:
            urls = f"OPENAI_BASE_URL={server.url}/v1 ANTHROPIC_BASE_URL={server.url}"
            click.echo(f"For the agent's model calls to use the tape, set {urls}", err=True)
        with mock.lock:
            sizes = [len(listing.dataset.scenarios) for listing in mock.catalog]
        loaded = f"{counted(len(sizes), 'dataset')}, {counted(sum(sizes), 'scenario')}"
        click.echo(f"{loaded}. Open the URL for the dashboard. Ctrl-C stops it.", err=True)
        if paths and folder not in paths and any(folder.glob("[!.]*.yaml")):
            advice = "Add that folder to the paths to serve them too."
            click.echo(f"The dashboard has saved datasets in {folder}. {advice}", err=True)
        while True:
            time.sleep(_RELOAD_SECONDS)
            for news in reloader.poll(mock):
                click.echo(printable(news), err=True)
