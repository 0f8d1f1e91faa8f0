from simmock.contracts.fuzzing import temporary_hypothesis_storage

__all__ = ["temporary_hypothesis_storage"]
