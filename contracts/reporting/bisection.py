from simmock.contracts.fuzzing import shorter_lists as with_less

__all__ = ["with_less"]
