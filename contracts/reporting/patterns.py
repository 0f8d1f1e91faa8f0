from simmock.contracts.reporting.policy import matching_names

__all__ = ["matching_names"]
