import pytest

from tests.support.written import TITLES


@pytest.fixture
def repo(repo):
    repo.release("v1.1.0", *TITLES)
    return repo
