import pytest


@pytest.fixture
def repo(repo):
    repo.release(
        "v1.1.0",
        "feat: add slicing (#1)",
        "fix: mend the crash in `load` (#2)",
        "feat!: drop the old loader (#3)\n\nBREAKING CHANGE: call `load` instead",
        "ci: cache the wheels (#4)",
    )
    return repo
