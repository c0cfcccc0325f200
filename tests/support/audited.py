"""The history that the tests of explain and audit share."""


def add_releases(repo):
    """Add a backport, a revert and an excluded change, up to v1.2.0."""
    repo.branch("stable")
    repo.pick(repo.commit("Fix (#1)"), "stable", "Fix (#1) (#2)")
    repo.tag("v1.0.1", "stable")
    repo.revert(repo.commit("Try (#3)"), number=4)
    repo.release(
        "v1.1.0", "[op] Add conv (#5)", "Extend (#5) (#6)", "Seven (#7)", "bump version (#8)"
    )
    repo.release("v1.2.0", "Nine (#9)")
    return repo
