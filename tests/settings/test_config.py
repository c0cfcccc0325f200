import pytest

from relnotes import UsageError
from relnotes.resources import PRESETS
from relnotes.settings.loading import Source, load_settings, preset_names
from tests.support.checks import titles

CLEAN = """\
languages: [en, zh]
layout: flat
labels:
  hidden: [wip, 1.10, no]
sections:
  - id: web
    title: {zh: 前端, en: Web}
"""


def load(tmp_path, text):
    return load_settings(Source(text, tmp_path / "c.yml", tmp_path))


@pytest.mark.parametrize("name", preset_names())
def test_every_preset_has_both_languages_and_one_place_for_the_rest(name):
    sections = load_settings(preset=name).sections
    assert [section.id for section in sections if "*" in section.labels] == ["other"]
    assert all(set(section.title) in ({"zh", "en"}, {"*"}) for section in sections)


@pytest.mark.parametrize("name", preset_names())
def test_every_preset_passes_the_checks_that_only_a_users_file_gets(name, tmp_path):
    text = (PRESETS / f"{name}.yml").read_text(encoding="utf-8")
    assert len(load(tmp_path, text).sections) == len(load_settings(preset=name).sections)


def test_values_mean_what_they_say(tmp_path):
    settings = load(tmp_path, CLEAN + "guess: {mode: off}")
    assert settings.labels.hidden[:3] == ("wip", "1.10", "no")
    assert settings.guess.mode == "off"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("  ", "\t"),
        CLEAN.replace("  ", "\u3000"),
        CLEAN.replace(": ", "：").replace(", ", "，"),
        CLEAN.replace("[en, zh]", "【en、zh】"),
        CLEAN.replace("layout: flat", "Layout: FLAT"),
        CLEAN.replace("flat", "“flat”"),
        CLEAN.replace("[en, zh]", "en, zh"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(repo, saved):
    repo.commit("[web][wip] A")
    repo.write(".relnotes.yml", CLEAN)
    expected = repo.notes()
    assert expected.style.layout == "flat"
    assert expected.sections[0].title["zh"] == "前端"
    repo.write(".relnotes.yml", saved)
    assert repo.notes() == expected


@pytest.mark.parametrize(
    ("text", "line", "says"),
    [
        ("layout: flat\nsectons: []", 2, "did you mean 'sections'?"),
        ("sections:\n  - id: a\n    lables: [x]", 3, "did you mean 'labels'?"),
        ("layout: flatt", 1, "did you mean 'flat'?"),
        ("\nextends: onefow", 2, "did you mean 'oneflow'?"),
        ("extends: missing.yml", 1, "does not exist"),
        ("timezone: Asia/Shangai", 1, "did you mean 'Asia/Shanghai'?"),
        ("timezone: UTC+8", 1, "use one like Asia/Shanghai"),
        ("sections: [op, sytem]", 1, "did you mean 'system'?"),
        ("sections:\n- op\n- op", 3, "already at"),
        ("sections:\n- title: Lonely", 2, "nothing selects"),
        ("sections:\n- id: a\n  title: Fix crash #4110", 3, "in quotes"),
        ("sections:\n- id: a\n  title: [bug] x\n- op", 3, "quotes"),
        ("sections:\n- id: a\n  title: {en: One, two}", 3, "language code"),
        ("layout: flat\nlayout: sections", 2, "already set"),
        ("labels: [bug]", 1, "key: value"),
        ("exclude:\n  titles: ['(']", 2, "regular expression"),
        ("guess:\n  rules:\n  - {label: bgu, words: x}", 3, "did you mean 'bug'?"),
        ("guess:\n  rules:\n  - {label: bug}", 3, "nothing to go on"),
        ("guess:\n  rules:\n  - {label: bug, paths: x, share: 50}", 3, "from 0 to 1"),
        ("replace: [exclude.title]", 1, "did you mean 'exclude.titles'?"),
        ("date_format: YYYY-MM-DD", 1, "yyyy-MM-dd"),
        ("date_format: {en: '%Y-%m-%d'}", 1, "yyyy-MM-dd"),
        ("exclude: {titles: ['[WIP]']}", 1, r"'\[WIP\]'"),
        ("sections: [{id: bug, title: {cn: 修复}}]", 1, "did you mean 'zh'?"),
        ("guess: {rules: [{label: bug, words: x, tree: ../x}]}", 1, "no path in the repository"),
        ("version: 2", 1, "upgrade relnotes"),
        ("template: ../outside.j2", 1, "outside the repository"),
        ("template: .git/config", 1, "outside the repository"),
        ("labels:\n  hidden: [a]\n\ttypes: [b]", 3, "tabs and spaces"),
        ("layout: !!python/object/apply:os.getcwd []", 1, "takes text"),
    ],
)
def test_a_mistake_gives_the_file_the_line_and_a_hint(tmp_path, text, line, says):
    with pytest.raises(UsageError) as caught:
        load(tmp_path, text)
    assert str(caught.value).startswith(f"{tmp_path / 'c.yml'}:{line}: ")
    assert says in str(caught.value)


@pytest.mark.parametrize(
    "text",
    [
        "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12)),
        "a: &a [*a]",
        "a: " + "[" * 200 + "]" * 200,
    ],
    ids=["alias bomb", "cycle", "nesting"],
)
def test_a_hostile_file_is_refused(tmp_path, text):
    with pytest.raises(UsageError, match=r"too far|levels deep"):
        load(tmp_path, text)


def test_lists_add_to_the_presets_unless_replaced(repo):
    repo.commits("bump version", "wip", "A")
    repo.write(".relnotes.yml", "exclude: {titles: [^wip]}")
    assert titles(repo.notes()) == ["A"]
    repo.write(".relnotes.yml", "exclude: {titles: [^wip]}\nreplace: [exclude.titles]")
    assert titles(repo.notes()) == ["A", "bump version"]


def test_an_inherited_section_keeps_what_the_config_does_not_set(tmp_path):
    sections = load(tmp_path, "sections: [{id: op, title: {en: Operators}}]").sections
    assert [section.id for section in sections] == ["breaking", "op", "other"]
    assert dict(sections[1].title) == {"zh": "Op 修复和性能优化", "en": "Operators"}


def test_a_config_can_extend_a_file_but_not_itself(repo):
    repo.write("team/shared.yml", "layout: flat")
    repo.write(".relnotes.yml", "extends: team/shared.yml")
    assert repo.notes().style.layout == "flat"
    repo.write("team/shared.yml", "extends: ../.relnotes.yml")
    with pytest.raises(UsageError, match="circle"):
        repo.notes()


def test_options_win_over_the_config(repo):
    repo.commit("[op] A")
    repo.write(".relnotes.yml", "layout: sections")
    release = repo.notes(config=repo.write("other.yml", CLEAN), lang="zh")
    assert release.style.layout == "flat"
    assert release.style.languages == ("zh",)
    assert repo.notes(preset="base").entries[0].section == "other"


def test_an_empty_config_is_the_default(tmp_path):
    empty, default = load(tmp_path, "# nothing yet\n").sections, load_settings().sections
    assert [vars(section) for section in empty] == [vars(section) for section in default]
