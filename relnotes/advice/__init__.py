"""Answers that are not notes: a PR's faults, the next version, a config that fits."""
