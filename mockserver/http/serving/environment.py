"""The variables that point both vendors' SDKs at a mock."""

import os

API_KEY = "simmock-api-key"
SECRET_KEY = "simmock-secret-key"


def sdk_environment(
    url: str, api_key: str = API_KEY, secret_key: str = SECRET_KEY, dataset: str | None = None
) -> dict[str, str]:
    """They replace the user's own, so that nothing can reach the hosted services by mistake."""
    variables = {
        "FI_BASE_URL": url,
        "FI_GRPC_URL": url,
        "FI_API_KEY": api_key,
        "FI_SECRET_KEY": secret_key,
        # agent-learning-kit prefers these to the FI_ ones.
        "HARNESS_PLATFORM_URL": url,
        "HARNESS_PLATFORM_API_KEY": api_key,
        "HARNESS_PLATFORM_SECRET_KEY": secret_key,
        "NETRA_OTLP_ENDPOINT": url,
        "NETRA_API_KEY": api_key,
        "NETRA_HEADERS": "",  # may hold a real key, which would take the place of ours
        # Tool calls are read from traces, which the SDKs otherwise hold back for 5 seconds.
        "OTEL_BSP_SCHEDULE_DELAY": os.environ.get("OTEL_BSP_SCHEDULE_DELAY", "200"),
        # Clients differ in which spelling they read.
        **dict.fromkeys(("NO_PROXY", "no_proxy"), _hosts_without_proxy()),
    }
    if dataset is not None:
        variables["SIMMOCK_DATASET"] = dataset
    return variables


def _hosts_without_proxy() -> str:
    listed = f"{os.environ.get('NO_PROXY', '')},{os.environ.get('no_proxy', '')}"
    hosts = dict.fromkeys(host.strip() for host in f"{listed},127.0.0.1,localhost".split(","))
    return "*" if "*" in hosts else ",".join(filter(None, hosts))
