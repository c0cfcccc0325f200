"""`--force` replaces one release's own words, and no command loses any others."""

import random
import re

import pytest

from tests.support.checks import call

OWN = "# Log\n\n## v1.1.0\n\n- Mine\n\n"
# What surely ends a section, and what only may. `@` is a version.
SURE = ["## @", "##@", "＃＃ @", "<h2>@</h2>", '<H1 id="a">@</H1>', "**@**", "__v@__", "@\n-----"]
UNSURE = [
    "@",
    "v@ (2020-01-02)",
    "Version @:",
    "Acme Widget @",
    "版本 @",
    "【@】",
    "*@*",
    "- @",
    "* **@**: fixes",
    "- Widget @",
    "| @ | fixes |",
    "> ## @",
    "=== @ ===",
    "###@",
    "### Acme Widget @",
    "<h3>@</h3>",
    "<details><summary>@</summary>",
    "<div>\n<h2>@</h2>\n</div>",
    "2020年1月2日",
    "**March 2020**",
    "### Older releases",
    "**Initial release**",
    "Acme Widget @ released.",
    "组件 @ 正式发布。",
    "第一版",
    "- [Older releases](old.md)",
]


@pytest.fixture
def repo(repo):
    repo.release("v1.1.0", "Fix a crash (#1)")
    return repo


def changelog(repo, *args):
    return call(repo, "changelog", "--offline", "--lang", "en", "--guess", "off", *args)


def text(repo):
    return (repo.path / "CHANGELOG.md").read_bytes().decode()


@pytest.mark.parametrize(
    "below",
    [
        *(f"{title.replace('@', '1.0.3')}\n\n- Old\n" for title in SURE),
        "---\n\nA footer\n",
        "***\nA footer\n\n- with a list\n",
        "<hr>\nA footer\n",
        "[1.0.0]: http://x\n\n---\n\nA footer\n",
        '<a name="credits"></a>\n## Credits\n',
    ],
)
def test_force_stops_at_an_older_release_or_a_footer(repo, below):
    repo.write("CHANGELOG.md", OWN + below)
    said = changelog(repo, "--force").stderr
    assert text(repo).endswith(f"<!-- relnotes:end -->\n\n{below}")
    assert "Mine" not in text(repo)
    assert "replaced what a person wrote for v1.1.0, in lines 3 to 5" in said


@pytest.mark.parametrize(
    "below",
    [
        *(f"{title.replace('@', '1.0.3')}\n\n- Old\n\n## 0.9.0\n" for title in UNSURE),
        "Made by the Acme team.\n",
        "Made by the Acme team.\n\n<!-- relnotes:begin v1.0.0 -->\n<!-- relnotes:end -->\n",
        "### About\n\nMade by the Acme team.\n",
        "<!--\nHow to add a release\n-->\n",
    ],
)
def test_an_unclear_end_is_refused_until_a_rule_marks_it(repo, below):
    repo.write("CHANGELOG.md", OWN + below)
    result = changelog(repo, "--force")
    assert result.exit_code == 1
    assert "CHANGELOG.md:7: cannot tell" in result.stderr
    assert text(repo) == OWN + below

    repo.write("CHANGELOG.md", f"{OWN}---\n\n{below}")
    assert changelog(repo, "--force").exit_code == 0
    assert text(repo).endswith(below)


def test_an_ordinary_section_is_replaced_whole(repo):
    own = (
        "Mine needs Python 3.9 now.\n\n### Mine\n\n**Mine**\n\n- Bump mine from 1.2.3 to 1.2.4\n"
        "- 2.5x faster mine\n\n#12 is mine\n\n```\n## 1.0.5 mine\n---\n```\n\n"
        "**All of mine**: https://example.invalid/compare/v1.0.0...v1.1.0\n"
    )
    repo.write("CHANGELOG.md", f"## 1.1.0\n\n{own}\n## 1.0.0\n")
    assert changelog(repo, "--force").exit_code == 0
    assert "mine" not in text(repo).lower()


def test_a_link_definition_stays_for_other_sections(repo):
    repo.write("CHANGELOG.md", f"{OWN}[guide]: http://x\n\n- More\n\n## 1.0.0\n\n[guide]\n")
    changelog(repo, "--force")
    assert text(repo).endswith("-->\n\n[guide]: http://x\n\n## 1.0.0\n\n[guide]\n")


def test_a_paragraph_that_an_underline_joins_to_the_heading_is_not_taken(repo):
    repo.write("CHANGELOG.md", "## 2.0.0\n\nNewer words\n1.1.0\n-----\n\n- Mine\n")
    assert "CHANGELOG.md:3: cannot tell" in changelog(repo, "--force").stderr


def test_an_older_release_between_the_markers_is_not_taken(repo):
    changelog(repo)
    edited = text(repo).replace("<!-- relnotes:end", "## 1.0.3\n\n- Old\n\n<!-- relnotes:end")
    repo.write("CHANGELOG.md", edited)
    line = edited.split("\n").index("## 1.0.3") + 1
    assert f"CHANGELOG.md:{line}: this line is between" in changelog(repo, "--force").stderr
    assert text(repo) == edited


def test_force_says_that_it_replaced_edits_between_the_markers(repo):
    changelog(repo)
    repo.write("CHANGELOG.md", text(repo).replace("Fix a crash", "Mine"))
    assert "a person wrote for v1.1.0, in lines 5 to " in changelog(repo, "--force").stderr


class Writer:
    """Types words into a changelog, and remembers which release's `--force` may take each."""

    def __init__(self, repo, chance):
        self.repo = repo
        self.chance = chance
        self.owners = {}

    def word(self, owner=None):
        word = f"word{len(self.owners)}z"
        self.owners[word] = owner
        return word

    def start(self):
        parts = [f"# Log\n\n{self.word()}\n", f"## v1.1.0\n\n- {self.word('v1.1.0')}\n"]
        for patch in range(self.chance.randrange(3), 0, -1):
            title = self.chance.choice(SURE + UNSURE).replace("@", f"1.0.{patch}")
            parts.append(f"{title}\n\n- {self.word()}\n")
        footer = self.chance.choice(["---\n\n@", "@", "### About\n\n@", "[@]: http://x", "<p>@"])
        parts.append(footer.replace("@", self.word()) + "\n")
        newline = self.chance.choice(["\n", "\r\n"])
        self.repo.write("CHANGELOG.md", "\n".join(parts).replace("\n", newline).encode())

    def type_near_a_marker(self):
        old = text(self.repo)
        blocks = list(re.finditer(r"(?s)<!-- relnotes:begin (\S+).*?(<!-- relnotes:end -->)", old))
        if not blocks:
            return
        block = self.chance.choice(blocks)
        place = self.chance.choice([block.start(), block.start(2), block.end()])
        owner = block[1] if place == block.start(2) else None
        new = f"{old[:place]}\n\n- {self.word(owner)}\n\n{old[place:]}"
        self.repo.write("CHANGELOG.md", new.encode())


@pytest.mark.parametrize("seed", range(12))
def test_no_sequence_of_edits_commits_and_commands_loses_a_word(repo, seed):
    chance = random.Random(seed)
    writer = Writer(repo, chance)
    writer.start()
    tags = ["v1.1.0"]
    for number in range(2, 12):
        if chance.random() < 0.5:
            writer.type_near_a_marker()
        if chance.random() < 0.4:
            repo.commit(f"Add part {number} (#{number})")
            if chance.random() < 0.5:
                tags.append(f"v1.{number}.0")
                repo.tag(tags[-1])
        tag = chance.choice(tags)
        # Each command, and the releases whose own words it may replace.
        args, forced = chance.choice(
            [
                ([], []),
                ([tag], []),
                ([tag, "--layout", "flat"], []),
                (["--all"], []),
                ([tag, "--force"], [tag]),
                (["--all", "--force"], tags),
            ]
        )
        before = text(repo)
        result = changelog(repo, *args)
        if result.exit_code:
            assert re.search(r"error: \S*CHANGELOG\.md:\d+: ", result.stderr)
            assert text(repo) == before
        for word, owner in writer.owners.items():
            if word in before and word not in text(repo):
                assert owner in forced, before
                assert f"replaced what a person wrote for {owner}," in result.stderr
