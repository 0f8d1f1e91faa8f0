"""`python -m simmock.reference`: the reference client, with an agent that echoes."""

import argparse
import os
import sys
from collections.abc import Mapping

from simmock.contracts.reference import ClientError, FutureAgiClient, NetraClient
from simmock.mockserver.settings import PLATFORM_NAMES


def run(env: Mapping[str, str]) -> None:
    """The whole adapter protocol. It raises if any conversation could not be finished."""
    client: FutureAgiClient | NetraClient
    if env.get("SIMMOCK_PLATFORM") == "netra":
        client = NetraClient(env["NETRA_OTLP_ENDPOINT"], env["NETRA_API_KEY"])
    else:
        client = FutureAgiClient(env["FI_BASE_URL"], env["FI_API_KEY"], env["FI_SECRET_KEY"])
    client.run(env["SIMMOCK_DATASET"], lambda lines: f"You said: {lines[-1]}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m simmock.reference", description=__doc__)
    parser.add_argument(
        "--platform",
        choices=PLATFORM_NAMES,
        default=os.environ.get("SIMMOCK_PLATFORM", "futureagi"),
    )
    env = os.environ | {"SIMMOCK_PLATFORM": parser.parse_args().platform}
    try:
        run(env)
    except KeyError as missing:
        parser.error(f"{missing} is not set. Run this under `simmock check-client` or `run`.")
    except ClientError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
