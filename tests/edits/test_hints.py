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
