import pytest


@pytest.fixture
def repo(repo):
    repo.commits("[op] One (#1)", "[bug] Two (#2)", "Misc (#3)", "Add four (#4)")
    repo.tag("v1.1.0")
    return repo
