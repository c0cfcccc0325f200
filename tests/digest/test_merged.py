"""The digest of a history."""

import datetime
import json

import pytest

from relnotes.digest.period import parse_period
from tests.support.builder import History
from tests.support.checks import call

PERIOD = ("--since", "2024.09.09~2024.09.23", "--timezone", "Asia/Shanghai")


def at(moment):
    return int(datetime.datetime.fromisoformat(f"2024-09-{moment}+08:00").timestamp())


def digest(repo, *args):
    return call(repo, "digest", "--offline", *args)


def people(repo, *args):
    found = json.loads(digest(repo, *PERIOD, "--format", "json", *args).stdout)["people"]
    return {person["login"] or person["name"]: person["prs"] for person in found}


@pytest.mark.parametrize(
    ("since", "until"),
    [
        ("2024-09-10", "2024.9.23"),
        ("2024/09/10", "2024年9月23日"),
        ("２０２４.０９.１０～2024.09.23", None),
        ("2024-09-10-2024-09-23", None),
        ("2w", None),
        ("14D", "2024-09-23"),
    ],
)
def test_periods(since, until):
    assert str(parse_period(since, until, datetime.date(2024, 9, 23))) == "2024-09-10~2024-09-23"


def test_both_end_dates_count_in_the_zone(repo):
    moments = ["08T23:59:59", "09T00:00:00", "23T23:59:59", "24T00:00:00"]
    for number, moment in enumerate(moments, 1):
        repo.commit(f"Work (#{number})", committed=at(moment))
    assert people(repo) == {"Dev One": [2, 3]}
    text = digest(repo, *PERIOD, "--lang", "en").stdout
    assert text.startswith("# Digest 2024-09-09~2024-09-23 (Asia/Shanghai)\n")
    assert "- 2 changes\n- 2 pull requests\n- 1 person\n" in text


def test_a_merge_counts_on_its_day_for_its_author_and_a_revert_erases_nothing(repo):
    repo.branch("topic")
    repo.commit("Old work", on="topic", author="Dev Two", committed=at("01T10:00"))
    repo.merge("topic", "Merge pull request #1 from two/topic\n\nWork", committed=at("10T10:00"))
    undone = repo.commit("Try (#2)", {"a": "1"}, committed=at("11T10:00"))
    message = f'Revert "Try (#2)" (#3)\n\nThis reverts commit {undone}.'
    repo.commit(message, {"a": None}, committed=at("30T10:00"))
    assert people(repo) == {"Dev One": [2], "Dev Two": [1]}


def test_identities_merge_across_repositories_and_bots_stand_apart(repo, tmp_path):
    repo.write(".mailmap", "Dev One <dev.one@example.invalid> <old@example.invalid>\n")
    repo.write(".relnotes.yml", "digest: {aliases: {dev-a: [Dev One, NICK@example.invalid]}}")
    repo.commit("Fix a (#1)", author="Old", committed=at("10T10:00"))
    repo.commit("Bump b (#2)", author="renovate[bot]", committed=at("11T10:00"))
    other = History(tmp_path / "other", remote="https://github.com/acme/other")
    other.commit("Add c (#7)", author="Nick", committed=at("12T10:00"))
    other.write(".relnotes.yml", (repo.path / ".relnotes.yml").read_text())
    assert people(repo, "-C", other.path) == {"dev-a": [1, 7]}
    text = digest(repo, *PERIOD, "-C", other.path, "--by", "section").stdout
    other.close()
    assert "## 新功能 / Features · 1\n\n- Add c [acme/other#7](" in text
    assert text.endswith("Bots, not counted\n\n- renovate[bot] · 1\n")


def test_a_draft_of_one_persons_report(repo):
    repo.commit("Fuse <b> (#1)", committed=at("10T10:00"))
    repo.commit("Theirs (#2)", author="Dev Two", committed=at("11T10:00"))
    assert digest(repo, *PERIOD, "--author", "dev one", "--lang", "zh").stdout == (
        "### 姓名\n\nDev One\n\n### 本周工作\n\n"
        "- Fuse \\<b> [#1](https://github.com/acme/widget/pull/1)\n\n### 下周工作\n"
    )


@pytest.mark.parametrize(
    ("args", "said"),
    [
        ([], "name a period"),
        (["--since", "09/10/2024"], "cannot read --since"),
        (["--since", "2024-09-10", "--until", "2024-09-01"], "ends before it starts"),
        (["--since", "2w", "--until", "0001-01-01"], "out of range"),
        (["--since", "2w", "--timezone", "Mars"], "no time zone"),
        (["--since", "2w", "--author", "nobody"], "nothing by 'nobody'"),
        (["--since", "2w", "--print", "roster"], "needs --issue"),
        (["--issue", "1"], "--offline does not go with --issue"),
    ],
)
def test_refusals(repo, args, said):
    result = digest(repo, *args)
    assert (result.exit_code, said in result.stderr) == (2, True)


def test_a_wrong_clock_hides_nothing(repo):
    for number, day in enumerate(["10", "11", "02", "12"], 1):
        repo.commit(f"Work (#{number})", committed=at(f"{day}T12:00:00"))
    assert people(repo) == {"Dev One": [1, 2, 4]}


def test_a_login_is_known_from_before_the_period(repo):
    email = "1+two@users.noreply.github.com"
    repo.commit("Old (#1)", committed=at("01T12:00:00"), author="Dev Two", email=email)
    repo.commit("New (#2)", committed=at("12T12:00:00"), author="Dev Two")
    assert people(repo, "--author", "two") == {"two": [2]}
