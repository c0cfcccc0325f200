import re

from tests.support.checks import call, labels
from tests.support.editing import edited


def test_edit_tells_a_guess_from_a_real_label(repo):
    repo.commits("Fix the crash when… (#6)", "[op] Add five (#5)")
    repo.git("tag", "-f", "v1.1.0")
    call(repo, "edit", "--offline")
    text = (repo.path / ".relnotes/v1.1.0.yml").read_text(encoding="utf-8")
    assert '# 5: {was: "Add five", labels: [feature, op]}  # guessed: feature\n' in text
    assert '# 6: {was: "Fix the crash when…", labels: [bug]}  # guessed: bug\n' in text
    release = edited(repo, text.replace("# 5:", "5:"))
    assert labels(release.entries[0]) == {"feature": "edited", "op": "edited"}


def test_edit_lists_what_to_check_and_only_ever_appends(repo):
    path = repo.path / ".relnotes/v1.1.0.yml"
    assert call(repo, "edit", "--offline").stdout.strip().endswith(".relnotes/v1.1.0.yml")
    text = path.read_text(encoding="utf-8")
    assert '## Poor or cut titles\n# 3: {was: "Misc", labels: []}\n' in text
    assert '## Guessed labels\n# 4: {was: "Add four", labels: [feature]}\n' in text
    mine = (
        (text.replace("# 4:", "4:") + "# mine\n2:   {hide: yes}")
        .replace("\n", "\r\n")
        .encode("utf-16")
    )
    path.write_bytes(mine)
    call(repo, "edit", "--offline")
    assert path.read_bytes() == mine
    assert labels(repo.notes().entries[0]) == {"feature": "edited"}
    repo.commit("Odd (#5)")
    repo.git("tag", "-f", "v1.1.0")
    call(repo, "edit", "--offline")
    assert path.read_bytes().startswith(mine)
    assert path.read_text(encoding="utf-16").endswith('# 5: {was: "Odd", labels: []}\n')


def listed(repo, *options):
    result = call(repo, "edit", "--offline", *options)
    text = (repo.path / ".relnotes/v1.1.0.yml").read_text(encoding="utf-8")
    return [int(number) for number in re.findall(r"^# (\d+):", text, re.MULTILINE)], result.stderr


def add(repo, titles):
    repo.commits(*titles)
    repo.git("tag", "-f", "v1.1.0")


def test_edit_lists_the_worst_first_and_counts_the_guesses(repo):
    add(repo, ["feat!: drop it (#5)", *(f"Add thing{n} (#{n})" for n in range(10, 40))])
    numbers, said = listed(repo)
    assert numbers == [5, 3]
    assert "left 31 entries unlisted, 31 of them" in said
    assert "--all" in said
    assert len(listed(repo, "--all")[0]) == 33


def test_edit_lists_more_only_as_the_listed_are_dealt_with(repo):
    add(repo, [f"fix (#{n})" for n in range(10, 40)])
    assert len(listed(repo)[0]) == 20
    assert len(listed(repo)[0]) == 20
    path = repo.path / ".relnotes/v1.1.0.yml"
    path.write_text(path.read_text(encoding="utf-8") + "39: {title: Good}\n", encoding="utf-8")
    assert len(listed(repo)[0]) == 21


def test_what_written_notes_cite_needs_no_attention(repo):
    repo.write(".relnotes/v1.1.0.en.md", "---\nrest: fold\n---\n- Tidied. #3\n")
    assert listed(repo)[0] == [4]


def test_a_title_that_is_noted_in_a_comment_still_warns_when_it_changes(repo):
    release = edited(repo, '3: {title: Mine}\n## Guessed labels\n# 3: {was: "Old", labels: []}\n')
    assert "the title of 3 is now 'Misc'" in release.warnings[0]
    assert listed(repo)[0] == [3, 4]
