"""The variables that point every vendor's SDK at a mock."""

import os

from ...platforms import SDKS

API_KEY = "simmock-api-key"
SECRET_KEY = "simmock-secret-key"


def sdk_environment(
    url: str, api_key: str = API_KEY, secret_key: str = SECRET_KEY, dataset: str | None = None
) -> dict[str, str]:
    """They replace the user's own, so that nothing can reach the hosted services by mistake."""
    variables = {
        # Tool calls are read from traces, which the SDKs otherwise hold back for 5 seconds.
        "OTEL_BSP_SCHEDULE_DELAY": os.environ.get("OTEL_BSP_SCHEDULE_DELAY", "200"),
        # Clients differ in which spelling they read.
        **dict.fromkeys(("NO_PROXY", "no_proxy"), _hosts_without_proxy()),
    }
    for sdk in SDKS.values():
        variables |= sdk.variables(url, api_key, secret_key)
    if dataset is not None:
        variables["SIMMOCK_DATASET"] = dataset
    return variables


def _hosts_without_proxy() -> str:
    listed = f"{os.environ.get('NO_PROXY', '')},{os.environ.get('no_proxy', '')}"
    hosts = dict.fromkeys(host.strip() for host in f"{listed},127.0.0.1,localhost".split(","))
    return "*" if "*" in hosts else ",".join(filter(None, hosts))
