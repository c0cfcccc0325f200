"""What people and forges mean by the words in commits and PRs."""
