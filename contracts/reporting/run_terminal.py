from simmock.contracts.reporting.terminal import one_line

__all__ = ["one_line"]
