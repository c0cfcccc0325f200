from itertools import pairwise

import pytest

from relnotes.versions import parse_version


@pytest.mark.parametrize(
    "tags",
    [
        "v0.5 v0.51 v1.9.0 v1.10.0 v2",
        "v0.5.dev1 v0.5a1 v0.5b2 v0.5rc2 v0.5rc10.dev1 v0.5rc10 v0.5 v0.5.post1 v0.5.1",
        "1.0.0-1 1.0.0-2 1.0.0-alpha 1.0.0-alpha.1 1.0.0-beta.2 1.0.0-beta.11 1.0.0-next.3 "
        "1.0.0-preview.9 1.0.0-rc.1 1.0.0 1.0.0+build.5",
        "2025.08.01 2025.08.01-1 2025.8.2 2025-09-01 20251001 2025.12",
        "1.9.0 v2.0.0 v.2.1.0 V2.2",
        "release/0.8.0 release/v0.9.0 release/0.10.0",
        "@scope/pkg@1.2.0 @scope/pkg@1.10.0",
        "py3.11-v1.2 py3.11-v1.10",
        "log4j-2.9.M1 log4j-2.9.RC1 log4j-2.9.RELEASE log4j-2.10",
    ],
)
def test_versions_are_ordered_as_numbers(tags):
    for lower, higher in pairwise(map(parse_version, tags.split())):
        assert lower.precedes(higher)
        assert not higher.precedes(lower)


@pytest.mark.parametrize("tag", ["nightly", "experiment", "grpc0", "7", "build-123", "dev2", "v"])
def test_a_word_or_a_lone_number_is_no_version(tag):
    assert parse_version(tag) is None


def test_forms_of_one_version_are_equal():
    assert parse_version("v0.5rc1") == parse_version("0.5.0-rc.1")


def test_prefixes_are_not_compared():
    assert not parse_version("a-v1.0.0").precedes(parse_version("b-v3.0.0"))


@pytest.mark.parametrize(
    ("tag", "is_final"),
    [
        ("v0.7.3.post1", True),
        ("1.0.0+b1", True),
        ("5.2.Final", True),
        ("1.0.0-1", False),
        ("1.0.dev3", False),
        ("1.0rc1.post1", False),
        ("v1.5.1-rc.1", False),
    ],
)
def test_final_releases_differ_from_pre_releases(tag, is_final):
    assert parse_version(tag).is_final is is_final
