import pytest

from tests.support import checked


@pytest.fixture
def api(serve):
    """Its dataset has a check, so a report that nothing spoils has `passed: true`."""
    return serve(checked())
