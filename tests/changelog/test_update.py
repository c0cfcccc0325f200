import errno
import os
import re
import subprocess
import sys

import pytest

from tests.support.checks import Rendered, call

SECTION = re.compile(
    r"(?:#+ |Version )[^\r\n]*1\.1\.0[^\r\n]*\s+(?:-+\s+)?"
    r"<!-- relnotes:begin.*?relnotes:end -->\r?\n",
    re.DOTALL,
)


@pytest.fixture
def repo(repo):
    repo.release("v1.1.0", "Fix a crash (#1)")
    return repo


def write(repo, *args, code=0):
    result = call(repo, "changelog", "--offline", "--lang", "en", *args)
    assert result.exit_code == code, result.stderr
    return result


def text(repo):
    return (repo.path / "CHANGELOG.md").read_bytes().decode()


def headings(repo):
    return [line.split()[0] for tag, line in Rendered(text(repo)).lines if tag == "h2"]


def retitle(repo):
    return "--pulls", repo.write("p.json", '[{"number": 1, "title": "Fix the crash"}]')


def test_a_new_file_and_the_same_update_again(repo):
    write(repo, "--check", code=1)
    assert not (repo.path / "CHANGELOG.md").exists()
    write(repo)
    first = text(repo)
    assert first.startswith("# Changelog\n\n## v1.1.0 (15/11/2023)\n\n<!-- relnotes:begin v1.1.0 ")
    assert Rendered(first).items() == ["Fix a crash #1"]
    assert "nothing to change" in write(repo).stderr
    write(repo, "--check")
    assert "+- Fix the crash" in write(repo, "--check", *retitle(repo), code=1).stdout
    assert text(repo) == first


@pytest.mark.parametrize(
    "layout",
    [
        "---\ntitle: 1.0.0\n---\n# Log\n\n## [Unreleased]\n\n- soon\n\n"
        "@## [1.0.0] - 2023-11-14\n\n- a\n\n[guide]: http://x\n",
        "@## 1.0.0\n- a",
        "@# 1.0.0\n",
        "Log\n===\n\n@Version 1.0\n-----------\n",
        "# Log\n\n```\n## 1.0.5\n<!-- relnotes:end -->\n```\n\n@## v1.0.0\n",
        "## 2.0.0\n\n## Highlights\n\n### Python 1.0 is gone\n\n### 1.0 notes\n\n@## 1.0.0\n",
        "## 2.0.0\n\n- a\n\n@[guide]: http://x\n",
        '# Log\n\n@<a name="1.0.0"></a>\n## [1.0.0](http://x/0.9...1.0) (2023-11-14)\n',
        "# [2.0.0]\n\n@### [1.0.1]\n",
        "# 更新日志\n\n@### 2023-11-14 ｖ1.0.0 发布\n",
        "## widget 0.9.0\n\n## widget 1.0.0\n\n@## widget 2.0.0\n",
        "# Widget v1 release notes\n\n@## Acme Widget 1.0.0\n",
        "## Nov 20, 2023: v2.0.0\n\n@## Nov 14, 2023: v1.0.0\n",
        "# Log\n\n@## 2023-11-14\n",
        "# Log\x0c\u2028 \n\n@## 1.0.0  \n",
    ],
)
@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n")])
def test_the_section_goes_in_its_place_and_every_other_byte_stays(repo, layout, mark, newline):
    above, below = (mark + layout.replace("\n", newline)).split("@")
    repo.write("CHANGELOG.md", above + below)
    write(repo)
    (section,) = SECTION.findall(text(repo))
    assert text(repo) == above + section + newline + below
    assert section.count("\n") == section.count(newline)
    write(repo, *retitle(repo))
    assert text(repo) == above + SECTION.search(text(repo))[0] + newline + below
    assert "Fix the crash" in text(repo)


def test_a_file_without_a_last_line_end(repo):
    repo.write("CHANGELOG.md", "## 2.0.0\n- a")
    write(repo)
    assert text(repo).startswith("## 2.0.0\n- a\n\n## 1.1.0")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_is_kept(repo, encoding):
    path = repo.write("Changelog.md", "\ufeff# 日志\r\n".encode(encoding))
    write(repo)
    assert path.read_bytes().decode(encoding).startswith("\ufeff# 日志\r\n\r\n## v1.1.0")


def test_gbk_is_refused_by_name(repo):
    path = repo.write("CHANGELOG.md", "# 更新日志\n".encode("gbk"))
    assert "GBK" in write(repo, code=2).stderr
    assert path.read_bytes() == "# 更新日志\n".encode("gbk")


def test_words_under_the_heading_and_a_changed_heading_survive_an_update(repo):
    write(repo)
    write(repo, "--date", "2024-01-02")
    mine = text(repo).replace("(02/01/2024)\n", "(02/01/2024)\n\n## Highlights\n\nMine\n")
    repo.write("CHANGELOG.md", mine.replace("(02/01/2024)", "The big one") + "\nThanks\n")
    write(repo, *retitle(repo))
    assert text(repo).startswith("# Changelog\n\n## v1.1.0 The big one\n\n## Highlights\n\nMine\n")
    assert text(repo).endswith("-->\n\nThanks\n")
    assert Rendered(text(repo)).items() == ["Fix the crash #1"]


def test_an_edit_between_the_markers_is_not_overwritten_unasked(repo):
    write(repo)
    edited = text(repo).replace("Fix a crash", "Mine")
    repo.write("CHANGELOG.md", edited)
    write(repo, "--check")
    assert "--force" in write(repo, *retitle(repo), code=1).stderr
    assert text(repo) == edited
    write(repo, "--force")
    assert "Mine" not in text(repo)


def test_a_hand_written_section_is_left_alone_unless_forced(repo):
    mine = "## 1.1.0\n\nMine\n\n## 1.0.0\n\nOld\n"
    repo.write("CHANGELOG.md", mine)
    assert "hand-written" in write(repo).stderr
    assert text(repo) == mine
    write(repo, "--force")
    assert SECTION.sub("", text(repo)) == "\n## 1.0.0\n\nOld\n"


def test_a_release_takes_the_place_of_the_generated_unreleased_section(repo):
    write(repo)
    repo.commit("Add export (#2)")
    write(repo)
    assert headings(repo) == ["Unreleased", "v1.1.0"]
    repo.tag("v1.2.0")
    write(repo)
    assert (headings(repo), text(repo).count("Add export")) == (["v1.2.0", "v1.1.0"], 1)


def test_a_template_without_a_heading(repo):
    template = repo.write("t.j2", "{{ release.entries[0].title }}")
    write(repo, "--template", template)
    write(repo, "--template", template, *retitle(repo))
    assert Rendered(text(repo)).lines == [("h1", "Changelog"), ("p", "Fix the crash")]


def test_format_1_of_the_markers_opens(repo):
    repo.write(
        "CHANGELOG.md",
        "## v1.1.0\n\n<!-- relnotes:begin v1.1.0 sum=bca97160f4e1 heading=0 later=x -->\n\n"
        "Old\n\n<!-- relnotes:end -->\n",
    )
    write(repo)
    assert Rendered(text(repo)).items() == ["Fix a crash #1"]


def test_an_empty_range_a_full_disk_and_a_kill_leave_the_old_file(repo, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    repo.write("CHANGELOG.md", "# Old\n")
    write(repo, "v1.1.0..v1.1.0")
    dies = "import os, relnotes.__main__ as m; os.fsync = lambda _: os._exit(9); m.run()"
    command = [sys.executable, "-c", dies, "changelog", "--offline"]
    assert subprocess.run(command, cwd=repo.path, capture_output=True, check=False).returncode == 9
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in write(repo, code=1).stderr
    assert text(repo) == "# Old\n"


def test_all_writes_each_final_and_replaces_its_pre_releases(repo):
    repo.branch("stable")
    repo.release("v2.0.0rc1", "A (#2)")
    repo.release("v1.1.1", "C (#4)", on="stable")
    write(repo, "--all")
    assert headings(repo) == ["v2.0.0rc1", "v1.1.1", "v1.1.0", "v1.0.0"]
    repo.release("v2.0.0", "B (#3)")
    repo.tag("2.0")
    write(repo, "--all")
    assert headings(repo) == ["v2.0.0", "v1.1.1", "v1.1.0", "v1.0.0"]
    assert Rendered(text(repo)).items()[:4] == ["B #3", "A #2", "C #4", "Fix a crash #1"]
    for tag in headings(repo):
        write(repo, tag, "--check")
    write(repo, "--all", "--check")


def test_all_gives_a_misplaced_tag_a_warning_and_no_entries(repo):
    repo.release("v1.3.0", "A (#2)")
    repo.release("v1.2.0", "B (#3)")
    repo.release("v1.4.0", "C (#4)")
    assert "v1.2.0 is on a newer commit than v1.3.0" in write(repo, "--all").stderr
    assert headings(repo) == ["v1.4.0", "v1.3.0", "v1.2.0", "v1.1.0", "v1.0.0"]
    assert Rendered(text(repo)).items()[:3] == ["C #4", "B #3", "A #2"]
    assert text(repo).count("#3]") == 1


def test_all_asks_the_forge_once_for_every_release(repo, github):
    for number in range(2, 9):
        repo.release(f"v1.{number}.0", f"x (#{number})")
        github.pull(number)
    assert call(repo, "changelog", "--all").exit_code == 0
    assert ("PR 8" in text(repo), len(github.requests)) == (True, 2)


def test_force_replaces_only_the_releases_own_section(repo):
    repo.write("CHANGELOG.md", "## 1.1.0\n\n### Mine\n\n## Credits\n\nThanks\n")
    write(repo, "--force")
    assert SECTION.sub("", text(repo)) == "\n## Credits\n\nThanks\n"


@pytest.mark.parametrize("heading", ["### Version 1.0.0", "### 2021-3-12 @v1.0.0"])
def test_a_deep_hand_written_section_is_not_written_again(repo, heading):
    repo.write("CHANGELOG.md", f"{heading}\n")
    write(repo, "--all")
    write(repo, "--all", "--check")
    assert text(repo).count("relnotes:begin") == 1


def test_a_heading_that_lost_its_version_stays_with_its_text(repo):
    write(repo)
    repo.write("CHANGELOG.md", text(repo).replace("## v1.1.0", "## Spring"))
    repo.release("v1.2.0")
    write(repo)
    assert text(repo).index("Work for v1.2.0") < text(repo).index("## Spring")


def test_unreleased_work_stays_when_no_release_holds_it(repo):
    repo.commit("Later (#2)")
    write(repo)
    write(repo, "--all")
    assert headings(repo) == ["Unreleased", "v1.1.0", "v1.0.0"]


@pytest.mark.parametrize("name", [None, "v1.2.0"])
def test_committing_the_changelog_leaves_it_up_to_date(repo, name):
    repo.commit("Later (#2)")
    write(repo, *(["--name", name] if name else []))
    repo.commit("Update the changelog", ["CHANGELOG.md"])
    if name:
        repo.tag(name)
    write(repo, "--check")


def test_an_outage_does_not_make_a_section_poorer(repo, github):
    github.pull(1, "From the PR")
    call(repo, "changelog")
    github.name = "acme/gone"
    repo.write("../cache/pulls-v1.sqlite3", "")
    assert "keeps its sections for v1.1.0" in call(repo, "changelog").stderr
    assert "cannot tell" in call(repo, "changelog", "--check").stderr
    assert "From the PR" in text(repo)
