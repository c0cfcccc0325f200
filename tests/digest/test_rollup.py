"""The digest of a roll-up issue."""

import json

import pytest
from markdown_it import MarkdownIt

from tests.support.checks import call, run

TITLE = "[WeeklyReports] 2024.09.09~2024.09.23 周报汇总"
ROSTER = "### Camp\n#### 项目一：Parser\n- [ ] @dev-a (@mentor-a)\n- [x] @dev-b (@mentor-b)"
REPORT = "### 本周工作\n1. Work\n### 下周工作\nPlan"


@pytest.fixture
def digest(repo):
    def read(*comments, body=ROSTER, args=("--format", "json")):
        posts = [{"author": {"login": login}, "body": text} for login, text in comments]
        issue = repo.write("i.json", json.dumps({"title": TITLE, "body": body, "comments": posts}))
        result = call(repo, "digest", "--from", issue, *args)
        return json.loads(result.stdout) if "json" in args else result

    return read


@pytest.mark.parametrize("project", ["#### 项目十一：Parser", "#### 1. Parser", "#### Parser"])
@pytest.mark.parametrize(
    ("line", "mentors"),
    [
        ("- [x] @dev-a (@m-a, @m-b)", ["m-a", "m-b"]),
        ("- [x] @dev-a（@m-a）", ["m-a"]),
        (" - [ ]  @dev-a( @m-a )", ["m-a"]),
        ("- [] @dev-a", []),
        ("- [x] @dev-a()", []),
        ("• @dev-a (@m-a )", ["m-a"]),
    ],
)
def test_roster_spellings(digest, project, line, mentors):
    body = f"### Camp\r\n{project}\r\n{line}\r\n- ~~[ ] @gone（@m-a）~~\r\n~~- [ ] @left（@m-a）~~"
    [person] = digest(("DEV-A", REPORT), body=body)["people"]
    found = [person[key] for key in ("login", "programme", "project", "mentors", "reported")]
    assert found == ["dev-a", "Camp", "Parser", mentors, True]


@pytest.mark.parametrize("markup", ["### {}", "{}", "**{}：**", "## {}:"])
@pytest.mark.parametrize(
    "headings",
    [
        ("本周工作", "下周工作", "导师点评"),
        ("本双周工作", "下周计划", "导师评价"),
        ("本周工作", "下双周工作", "导师评语"),
        ("THIS WEEK", "下一步工作计划", "Mentor comment"),
        ("本周工作 / This week", "未来双周计划", "导师点评"),
    ],
)
def test_heading_spellings(digest, markup, headings):
    work = "#### Part\n1. One\n   - deep\n```\n### 下周工作\n```"
    headings = ("姓名", "实习项目", "问题疑惑与解答", "详细周报链接", *headings)
    texts = ("A", "P", "Why?", "#9", work, "Plan", "Good")
    report = "\n".join(f"{markup.format(h)}\n\n{t}\n" for h, t in zip(headings, texts, strict=True))
    person = digest(("dev-a", report))["people"][0]
    keys = ("name", "questions", "link", "done", "next", "mentor_comment", "prs")
    assert [person[key] for key in keys] == ["A", "Why?", "#9", work, "Plan", "Good", []]


def test_headings_from_the_config(repo, digest):
    repo.write(".relnotes.yml", "digest: {fields: {done: [Shipped]}}")
    assert digest(("dev-a", "Shipped: it"))["people"][0]["done"] == "it"


@pytest.mark.parametrize(
    ("path", "is_found"),
    [
        ("01_mentee-a/[WeeklyReport]2024.09.09~2024.09.23.md", True),
        ("MENTEE-A/[WeeklyReports]2024.09.09-2024.09.23.md", True),
        ("glcc_02_mentee-a/2024.09.09_2024.09.23.md", True),
        ("03_mentea-a/2024.9.11~2024.9.25", True),
        ("mentee-a/2024.09.23~2024.09.09.md", True),
        ("mentee-a/2024.09.09~2023.09.23.md", True),
        ("mentee-a/2024.08.26~2024.09.09.md", False),
        ("mentee-a/2024.09.23~2024.10.07.md", False),
        ("mentee-z9/2024.09.09~2024.09.23.md", False),
    ],
)
def test_file_names(repo, digest, path, is_found):
    text = f"\ufeff{REPORT}\n### 导师点评\n请联系导师填写\n".replace("\n", "\r\n")
    repo.write(f"reports/{path}", text)
    args = ("--format", "json", "--reports", repo.path / "reports")
    found = digest(body="- [ ] @mentee-a", args=args)
    person = found["people"][0]
    assert (person["done"], person["reported"]) == ("1. Work" * is_found, False)
    assert ("mentee-a" in found["findings"]["no_mentor_comment"]) == is_found


@pytest.mark.parametrize(
    "quote",
    [
        ' 在 2024-09-29 22:31:51，"dev-b" 写道： 本周工作 Theirs'.replace(" ", "\xa0"),
        "\n\nOn Sun, Sep 29, 2024 at 10:31 PM dev-b\nwrote:\n> ### 本周工作\n> Theirs",
        " ---原始邮件--- 本周工作 Theirs",
    ],
)
def test_mail_loses_its_quote_and_replaces_no_report(digest, quote):
    mail = ("dev-a", f"本周工作 Mine 下周工作 Plan{quote}")
    assert [digest(mail)["people"][0][key] for key in ("done", "next")] == ["Mine", "Plan"]
    found = digest(("dev-a", REPORT), mail)
    assert (found["people"][0]["done"], len(found["dropped"])) == ("1. Work", 2)


def test_one_report_each_and_nothing_lost_in_silence(digest):
    found = digest(
        ("dev-a", "### 本周工作\nFirst"),
        ("dev-a", f"> ### 本周工作\n> Theirs\n\n{REPORT}"),
        (
            "dev-b",
            "### 姓名\nxxx\n### 本周工作\n1. xxx\n### 详细周报链接\n- https://h.invalid/pull/xxx",
        ),
        ("dev-b", "I am ill"),
        ("guest", REPORT),
    )
    assert [(p["login"], p["done"]) for p in found["people"]] == [
        ("dev-a", "1. Work"),
        ("dev-b", ""),
        ("guest", "1. Work"),
    ]
    assert found["other_comments"] == [{"login": "dev-b", "body": "I am ill"}]
    assert (len(found["dropped"]), len(found["warnings"])) == (3, 1)
    assert [found["findings"][k] for k in ("not_reported", "not_on_roster")] == [
        ["dev-b"],
        ["guest"],
    ]


def test_only_an_address_is_linked(digest):
    work = "见#12、o/r#13 https://h.invalid/o/r/pull/14/files https://h.invalid/doc#15 `#16`"
    assert digest(("dev-a", f"### 本周工作\n{work}"))["people"][0]["cited"] == [
        {"reference": "#12", "url": None},
        {"reference": "o/r#13", "url": None},
        {"reference": "o/r#14", "url": "https://h.invalid/o/r/pull/14"},
    ]


@pytest.mark.parametrize(
    "text",
    ["<script>x</script>", "`a\nb` <script> `c`", "[a](javascript:x)\n::error::x", "```\n<b>"],
)
def test_a_comment_stays_text(digest, text):
    comments = ("dev-a", f"### 姓名\n<script>\n### 本周工作\n{text}"), ("dev-b", text)
    markdown = digest(*comments, args=()).stdout
    page = digest(*comments, args=("--format", "html")).stdout
    for html in (page, MarkdownIt().render(markdown)):
        assert [bad for bad in ("<script", "<b>", '"javascript:', "\n::") if bad in html] == []
        assert "Not reported · 1</h2>" in html


def test_the_roster_reticked_the_next_issue_and_strict(digest):
    body = f"Due soon.\n{ROSTER}\n~~- [x] @gone~~"
    result = digest(("dev-a", REPORT), body=body, args=("--print", "roster", "--strict"))
    roster = "### Camp\n#### 项目一：Parser\n- [{}] @dev-a (@mentor-a)\n- [ ] @dev-b (@mentor-b)\n- ~~[ ] @gone~~\n"  # noqa: E501
    assert (result.exit_code, result.stdout) == (1, roster.format("x"))
    assert digest(body=body, args=("--print", "next-issue")).stdout == (
        f"[WeeklyReports] 2024.09.24~2024.10.07 周报汇总\n\nDue soon.\n{roster.format(' ')}"
    )
    assert digest(("dev-a", REPORT), ("dev-b", REPORT), args=("--strict",)).exit_code == 0


def test_copied_text_needs_no_repository(tmp_path):
    (tmp_path / "page.txt").write_text(
        f"{TITLE}\n[host]\nCamp\n1. Parser\n• @dev-a (@m)\n[dev-a]\n"
        "本周工作\n• One\n  • deep\n[WIP]\n下周工作\nPlan",
        encoding="utf-8",
    )
    text = run("digest", "--from", "page.txt", "--lang", "en", cwd=tmp_path).stdout
    assert "## Camp\n\n### Parser\n\n#### dev-a\n\nMentors: m\n" in text
    assert "- One\n  - deep\n[WIP]\n\n**Next week**\n\nPlan\n" in text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("words", "no line such as [login]"),
        ("{", "not JSON"),
        ('{"title": "t", "body": ""}', "'comments' is missing"),
        ('{"title": "t", "body": "", "comments": [1]}', "no issue with comments"),
        ('{"title": "t", "body": null, "comments": []}', "names no period"),
        (f"{TITLE}\n[host]\nHello", "has no roster"),
    ],
)
def test_refusals(repo, text, expected):
    result = call(repo, "digest", "--from", repo.write("issue", text))
    assert (result.exit_code, expected in result.stderr) == (2, True)


def test_a_real_fortnight(repo, shared):
    files = (
        "--from",
        shared / "weekly/rollup-2024-09-23.txt",
        "--reports",
        shared / "weekly/reports",
    )
    found = json.loads(call(repo, "digest", *files, "--format", "json").stdout)
    assert found["totals"] == {"people": 26, "reported": 14, "comments": 15}
    findings, people = found["findings"], {person["login"]: person for person in found["people"]}
    assert (len(people), len(findings["not_reported"]), found["warnings"]) == (26, 12, [])
    assert [findings[key] for key in ("file_only", "no_file", "no_link", "other_period")] == [
        ["ooooo-create", "Hanyonggong"],
        ["kylekk01"],
        ["kylekk01"],
        ["guozixu2001"],
    ]
    own = str(people["Layssy"])
    assert ("nearest_interp" in own, "load_state_dict" in own) == (True, False)
    assert people["gouzil"]["prs"] == [68328, 68508]


FOOTER = "\n—\nReply to this email directly, view it on GitHub."


@pytest.mark.parametrize(
    "opener",
    [
        "dev-a ***@***.***> 于2024年9月23日周一 22:31写道：",
        "________\n发件人: dev-a ***@***.***>\n发送时间: 2024年9月23日",
        "---Original---\nFrom: dev-a\nDate: Mon, Sep 23",
    ],
)
def test_a_quoted_report_is_not_the_repliers(digest, opener):
    found = digest(("dev-b", f"Noted\n\n{opener}\n{REPORT}{FOOTER}"))
    assert found["totals"]["reported"] == 0
    assert found["other_comments"] == [{"login": "dev-b", "body": "Noted"}]


def test_a_mail_with_no_known_quote_is_to_be_checked(digest):
    found = digest(("dev-b", REPORT + FOOTER))
    assert (found["people"][1]["next"], "by e-mail" in found["warnings"][0]) == ("Plan", True)


def test_a_report_under_a_block_quote_counts(digest):
    mail = f"On Sep 23, 2024, at 22:31, dev-b wrote:\n> Please report\n\n{REPORT}"
    assert digest(("dev-a", mail))["people"][0]["done"] == "1. Work"


@pytest.mark.parametrize(
    "work",
    [
        "1. 在 2024.09.12 的评审中导师写道：需要补单测",
        "a\n---- original ----\nb",
        "> Compiling\n> Done",
        "1. a\n   实习项目\n2. b",
        "#### Project\nthe compiler",
        "- parser\n  Next: add tests\n- lexer",
        "```a.b``` is mended",
    ],
)
def test_work_that_looks_like_a_heading_or_a_quote_stays(digest, work):
    person = digest(("dev-a", f"### 本周工作\n{work}\n### 下周工作\nPlan"))["people"][0]
    assert (person["done"], person["next"]) == (work, "Plan")


@pytest.mark.parametrize(
    "comment",
    [
        ("dev-a", "Done: fixed the link, thanks"),
        ("dev-b", "Next: I will send it tomorrow"),
        ("host", "Use this:\n### 本周工作\nxxx\n### 下周工作\nxxx"),
    ],
)
def test_a_remark_is_no_report(digest, comment):
    found = digest(("dev-a", REPORT), comment)
    assert [person["done"] for person in found["people"]] == ["1. Work", ""]
    assert [post["body"] for post in found["other_comments"]] == [comment[1]]
    assert digest(("dev-a", REPORT), ("dev-b", REPORT), comment, args=["--strict"]).exit_code == 1


def test_odd_roster_lines_are_read_or_named(digest):
    body = (
        "- [ ] 张三 @a (~~@old~~ @new)\n1. @b (@m)\n- [✓] @c\n- [ ] [@d](https://h.invalid)\n"
        "<!--\n- [ ] @hidden\n-->\n- @host chases the late"
    )
    found = digest(body=body)
    mentors = {person["login"]: person["mentors"] for person in found["people"]}
    assert mentors == {"a": ["new"], "b": ["m"], "c": [], "d": []}
    assert ["@host" in warning for warning in found["warnings"]] == [True]
    assert "- [ ] 张三 @a (~~@old~~ @new)\n" in digest(body=body, args=["--print", "roster"]).stdout


def test_a_post_by_someone_on_the_roster_is_never_joined_to_another(repo):
    posts = "[dev-a]\n本周工作\nMine\n[dev-b]\nTheirs\n下周工作\nPlan\n[ci[bot]]\nBeep"
    page = repo.write("page.txt", f"{TITLE}\n[host]\n{ROSTER}\n{posts}")
    found = json.loads(call(repo, "digest", "--from", page, "--format", "json").stdout)
    assert [found["people"][0][key] for key in ("done", "next")] == ["Mine", ""]
    assert [post["login"] for post in found["other_comments"]] == ["dev-b", "ci[bot]"]


def test_the_page_shows_a_comment_as_a_forge_does(digest):
    work = "<!-- a --> one <!-- b -->\ntwo https://h.invalid/x setup.py ![i](https://h.invalid/i)"
    page = digest(("dev-a", f"### 本周工作\n{work}"), args=("--format", "html")).stdout
    assert 'one &lt;!-- b --&gt;<br />\ntwo <a href="https://h.invalid/x">' in page
    assert (page.count("<a "), "<img" in page) == (2, False)


def test_cited_spellings(digest):
    work = "PR#1 pr#2 Paddle#3 #4/#5 issue#6 [#7](https://h.invalid/o/r/issues/7) &#8;"
    assert digest(("dev-a", f"### 本周工作\n{work}"))["people"][0]["prs"] == [1, 2, 3, 4, 5]


def test_a_file_for_each_week_and_an_address_from_it(repo, digest):
    url = "https://h.invalid/o/r/pull/5"
    repo.write("reports/01_dev-a/2024.09.09~2024.09.15.md", f"### 本周工作\n{url}")
    repo.write("reports/01_dev-a/later/2024.09.16~2024.09.22.md", "### 导师点评\nGood")
    args = ("--format", "json", "--reports", repo.path / "reports")
    person, _ = digest(("dev-a", "### 本周工作\no/r#5"), args=args)["people"]
    assert (len(person["files"]), person["mentor_comment"]) == (2, "Good")
    assert person["cited"] == [{"reference": "o/r#5", "url": url}]
