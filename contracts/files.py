from simmock.mockserver.files import write_atomically as write_text

__all__ = ["write_text"]
