"""Other projects' wordings, their look-alikes, and what earlier versions stored."""

import pytest

from relnotes.changelog.headings import release_name


def numbers(notes):
    return sorted(entry.pr for entry in notes.entries)


def release_with(repo, title, files=None):
    repo.release("v2.2.0")
    repo.commit("Add paging (#6)")
    repo.commit(f"{title} (#7)", files)
    repo.tag("v2.3.0")
    return repo.notes("v2.3.0")


@pytest.mark.parametrize(
    "title",
    [
        "REL: Prepare for the 2.3.0 release",
        "Post release version bump",
        "[Gradle Release Plugin] - new version commit: '2.3.1-SNAPSHOT'.",
        "Setting version to 2.3.0",
        "Version Packages (next)",
        "Update version.py to 2.3.0",
        "Bump version and update changelog",
        "Update CHANGELOG and bump version to 2.3.0",
        "Go back to development",
        "Update version",
        "Update the version to 2.3.0",
        "Update package version to 2.3.0",
        "升级 widget 版本到 2.3.0",
        "[ci] release",
        "ci: update version to 2.3.0",
        "2024-05-06, Version 2.3.0 (Current)",
        "widget2.3.0",
        "Release commit for Widget v2.3.0",
        "[2.3.x] Post-release version bump.",
        "RLS: 2.3.0",
        "chore(release): version packages",
        "[ci] release (beta)",
        "[artifactory-release] Next development version",
        "[maven-release-plugin] prepare release widget-parent-2.3.0",
        "release: cut the v2.3.0 release",
        "chore: mark v2.3.0",
        "Bump patch version",
        "Bump version for release",
        "Release/2.3.0",
        "Release 2.3.0 - 2024-05-06",
        "Automated version bump to 2.3.0",
        "Update changelog and version for v2.3.0",
        "SHOP-123 Bump version to 2.3.0",
    ],
)
def test_a_release_commit_is_left_out(repo, title):
    assert numbers(release_with(repo, title)) == [6]


@pytest.mark.parametrize(
    ("title", "path"),
    [
        ("Bump protocol version to 2.3.0", "src/wire.c"),
        ("Update schema version to 2.3", "src/schema.c"),
        ("chore(deps): bump version to 2.3.0", "package.json"),
        ("ci: publish releases", ".github/workflows/release.yml"),
        ("ci: update version", ".github/workflows/test.yml"),
        ("Bump build from 2.2.0 to 2.3.0", "requirements.txt"),
        ("Update version", "docs/install.md"),
        ("Change version", "README.md"),
        ("Update version", "requirements.txt"),
        ("Update to 3.1.2", "package.json"),
        ("Upgrade to 2.19.1", "pom.xml"),
        ("升级 spring 版本到 2.3.0", "pom.xml"),
        ("更新spring-boot版本至2.4.0", "src/a.c"),
        ("Update the spring version to 2.3.1", "build.gradle"),
        ("Bump lodash version to 2.3.0", "yarn.lock"),
        ("chore: update snapshot", "tests/__snapshots__/cart.snap"),
        ("Set up development", "docs/development.md"),
        ("New tag", "src/Tag.tsx"),
        ("Final cut", "src/cut.c"),
        ("Publish packages", ".github/workflows/release.yml"),
        ("Prepare for React 19.0.0", "package.json"),
        ("libpng 2.4.0", "Formula/libpng.rb"),
        ("nginx 2.3.0", "Dockerfile"),
        ("Tag releases", "scripts/release.sh"),
        ("Document version pinning", "docs/changes/pinning.md"),
        ("Add news post", "content/news/2024-05-06-launch.md"),
    ],
)
def test_a_look_alike_is_listed(repo, title, path):
    assert numbers(release_with(repo, title, [path])) == [6, 7]


@pytest.mark.parametrize(
    "title",
    [
        "Bump go toolchain to 1.22.6",
        "go version bump from 1.21.1 to 1.21.2",
        "Bump the npm group with 3 updates",
    ],
)
def test_an_upgrade_is_a_dependency(repo, title):
    sections = {entry.pr: entry.section for entry in release_with(repo, title).entries}
    assert sections[7] == "dependencies"


@pytest.mark.parametrize(
    ("config", "title", "listed"),
    [
        ("extends: base", "Backport of #12", [13]),
        ("extends: none", "Backport of #12", [13]),
        ("extends: base", "Workaround until backport of #12", [12, 13]),
        ("extends: base", "Prepare backport of #12", [12, 13]),
        ("extends: base", "Fix backport of #12 on Windows", [12, 13]),
        ("extends: base", "fix: backport #12", [13]),
        ("extends: base", "Uplift of #12", [12, 13]),
        ("backports: {words: [uplift]}", "Uplift of #12", [13]),
    ],
)
def test_the_words_of_a_backport(repo, config, title, listed):
    repo.write(".relnotes.yml", config)
    repo.release("v2.2.0")
    repo.branch("stable")
    repo.commit("Cache the prices (#12)", ["cache.c"])
    repo.commit(f"{title} (#20)", ["cache.c"], on="stable", author="Back Porter")
    repo.tag("v2.2.1", "stable")
    repo.release("v2.3.0", "Add paging (#13)")
    assert numbers(repo.notes("v2.3.0")) == listed


@pytest.mark.parametrize(
    ("config", "title", "listed"),
    [
        ("extends: none", 'Revert "Cache the prices (#12)"', []),
        ("extends: base", "Take back #12", [12, 20]),
        ("reverts: {words: [take back]}", "Take back #12", []),
    ],
)
def test_the_words_of_a_revert(repo, config, title, listed):
    repo.write(".relnotes.yml", config)
    repo.release("v2.2.0")
    repo.revert(repo.commit("Cache the prices (#12)"), f"{title} (#20)")
    assert numbers(repo.notes()) == listed


@pytest.mark.parametrize("config", ["extends: none", "replace: [titles]"])
def test_a_configs_own_prefixes_are_cut_off(repo, config):
    repo.write(".relnotes.yml", f"{config}\nlabels: {{prefixes: [fix]}}")
    repo.commit("fix(cart): round the total (#7)")
    assert repo.notes().entries[0].title == "round the total"


def test_a_config_that_extends_nothing_knows_a_dev_tag(repo):
    repo.write(".relnotes.yml", "extends: none")
    for tag in ("v3.4.0", "v3.5.dev0", "v3.5.0rc0"):
        repo.release(tag)
    assert repo.notes("v3.5.0rc0").previous == "v3.4.0"


LONGER = [
    ("[cart] 🐛 Round totals", "🐛 Round totals"),
    ("[2.2] BUG: Round totals", "BUG: Round totals"),
    ("[2.2] Backport PR #3: Round totals", "Backport PR #3: Round totals"),
    ("fix: Round totals (backport #3)", "Round totals (backport #3)"),
    ("[release-2.2] Round totals (#3)", "Round totals (#3)"),
]


@pytest.mark.parametrize(("subject", "stored"), LONGER)
def test_was_may_hold_a_longer_form_of_the_title(repo, subject, stored):
    repo.write(".relnotes/v2.3.0.yml", f"7: {{title: Mine, was: '{stored}'}}")
    assert release_with(repo, subject).warnings == ()


def test_was_with_other_words_still_warns(repo):
    repo.write(".relnotes/v2.3.0.yml", "7: {title: Mine, was: Round totals up}")
    assert "is now 'Round totals'" in release_with(repo, "BUG: Round totals").warnings[0]


@pytest.mark.parametrize(("subject", "stored"), LONGER)
def test_a_translation_of_a_longer_form_is_kept(repo, subject, stored):
    repo.write(".relnotes/v2.3.0.zh.po", f'msgid "{stored}"\nmsgstr "总额取整"\n')
    assert release_with(repo, subject).translations["zh"]["Round totals"] == "总额取整"


@pytest.mark.parametrize(
    ("heading", "name"),
    [
        ("r9", "r9"),
        ("[r9] - 2024-05-06", "r9"),
        ("Release build-12", "build-12"),
        ("S3", None),
        ("Support for r9", None),
    ],
)
def test_a_heading_may_name_a_counted_tag(heading, name):
    assert release_name(heading, is_inner=False) == name


@pytest.mark.parametrize(
    ("title", "listed"),
    [
        ("Backport of #12 broke the build (#20)", [12]),
        ("Backport #12 to 2.5 broke the build (#20)", [12]),
        ("Backport of #12 leaks a file (#20)", [12]),
        ("Backport PR 12 caused a crash (#20)", [12]),
        ("Mend the build (#20)\n\nBackport of #12 was wrong.", [12]),
        ("Backport of #12 to the stable branch (#20)", []),
        ("Backport of #12 to 2.5 (#20)", []),
        ("Backport #12 round the tax (#20)", []),
        ("[2.5] Fix tax (GH-12)", []),
        ("[2.5] Fix tax (GH-12) (#20)", []),
        ("[2.5] Fix tax (GH-12) (GH-20)", []),
        ("[2.5] Fix tax (PR #12) (#20)", []),
    ],
)
def test_what_ships_a_pr(repo, title, listed):
    repo.branch("stable")
    repo.commit("Fix tax (#12)")
    repo.release("v1.0.1", title, on="stable")
    assert numbers(repo.notes("v1.0.1..main")) == listed


@pytest.mark.parametrize(
    ("title", "files", "listed"),
    [
        ("chore: update versions", ".changeset/a.md a/package.json a/CHANGELOG.md", [6]),
        ("chore: publish packages", "a/package.json a/CHANGELOG.md", [6]),
        ("Release cart 1.2.0, tax 0.3.0", "cart/Cargo.toml cart/CHANGELOG.md", [6]),
        ("Update package versions", ".changeset/a.md a/package.json pnpm-lock.yaml", [6, 7]),
        ("Add a release note", "releasenotes/notes/paging-1a2b.yaml", [6]),
        ("Changelog for #6", ".changelog/6.txt", [6]),
        ("Added release date for 2.3.0.", "docs/releases/2.3.0.txt", [6]),
        ("Document how 2.3.0 was released", "docs/releases/howto.md", [6, 7]),
    ],
)
def test_the_files_tell_a_release_commit(repo, title, files, listed):
    assert numbers(release_with(repo, title, files.split())) == listed


@pytest.mark.parametrize(
    "body", ["Backport of {} from main.", "commit {} upstream.", "[ Upstream commit {} ]"]
)
def test_a_backport_may_name_its_source_in_other_words_than_gits(repo, body):
    repo.branch("stable")
    source = repo.commit("Fix tax (#12)")
    repo.release("v1.0.1", f"Round the tax\n\n{body.format(source)}", on="stable")
    assert numbers(repo.notes("v1.0.1..main")) == []


def test_a_released_title_is_noticed_inside_its_wrapper(repo):
    repo.branch("stable")
    repo.commit("Fix the tax (#12)")
    repo.release("v1.0.1", "Fix the tax (backport release-1.0.x) (#20)", on="stable")
    assert "#12 (as #20)" in repo.notes("v1.0.1..main").warnings[0]


@pytest.mark.parametrize("title", ["Reverts {}", "Automated rollback of commit {}"])
def test_a_revert_may_name_its_commit_in_the_title(repo, title):
    cache = repo.commit("Cache the prices (#12)")
    repo.revert(cache, title.format(cache))
    assert repo.notes().entries == ()


def test_a_reland_that_names_its_commit_is_no_revert(repo):
    cache = repo.commit("Cache the prices (#12)", ["cache.c"])
    repo.revert(cache, number=13)
    repo.commit(f"Reland {cache} (#14)", ["cache.c"])
    assert numbers(repo.notes()) == [14]


@pytest.mark.parametrize(
    ("title", "listed"),
    [
        ("Revert #12 and fix the key", [12, 20]),
        ('Revert "Cache the prices (#12)" and use an index', [12, 20]),
        ("Revert drag and drop (#12)", []),
    ],
)
def test_a_revert_that_does_other_work_in_the_same_files_is_listed(repo, title, listed):
    repo.commit("Cache the prices (#12)", ["cache.c"])
    repo.commit(f"{title} (#20)", ["cache.c"])
    assert numbers(repo.notes()) == listed


def test_so_is_a_merged_pr_whose_description_repeats_the_revert(repo):
    cache = repo.commit("Cache the prices (#12)", ["cache.c"])
    message = f"Index the prices\n\nThis reverts commit {cache}."
    repo.branch("topic")
    repo.commit(message, ["cache.c"], on="topic")
    repo.merge("topic", f"Auto merge of #20 - kim:index, r=lee\n\n{message}")
    assert numbers(repo.notes()) == [12, 20]


@pytest.mark.parametrize(
    "message",
    [
        "Merge pull request #20 from kim\n\n* pr/20:\n  Polish\n  Add paging",
        "Merge pull request #20 from kim/paging [skip ci]\n\nAdd paging",
        "Rollup merge of acme/widget#20 - kim:paging, r=lee\n\nAdd paging",
        "feature #20 Add paging (kim)\n\nThis PR was merged into the 2.2 branch.",
    ],
)
def test_a_merge_in_other_words_is_one_pr(repo, message):
    repo.branch("topic")
    repo.commits("Add paging", "Polish", on="topic")
    repo.merge("topic", message)
    assert [(entry.pr, entry.title) for entry in repo.notes().entries] == [(20, "Add paging")]
