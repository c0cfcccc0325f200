"""`relnotes draft` with no writer."""

import json
import random

import pytest

from tests.support.checks import call, run

FOLD = "# Internal changes <!-- fold -->"
DAY = 24 * 60 * 60


def draft(repo, *options):
    result = call(repo, "draft", "--offline", *options)
    assert result.exit_code == 0, result.output
    [path] = (repo.path / ".relnotes").glob("*.md")
    return path.read_text(encoding="utf-8").split("---\n", 2)[2].strip()


def land(repo, *titles, first=1):
    for number, title in enumerate(titles, start=first):
        repo.commit(f"{title} (#{number})")


def bullets(text):
    return [line[2:] for line in text.splitlines() if line.startswith("- ")]


@pytest.mark.parametrize(
    ("titles", "line"),
    [
        (
            ["Add `a1` module", "add `b1` module", "Add `c1` module and tests", "Add `d1` module"],
            "Add `a1`, `b1`, `c1` and `d1` modules #1 #2 #3 #4",
        ),
        (
            ["Add `limit` argument to `Reader`", "Add `limit` argument to `Writer`"],
            "Add `limit` argument to `Reader` and `Writer` #1 #2",
        ),
        (
            ["新增 redis 插件", "新增 kafka 插件", "新增限流插件", "新增 grpc 插件"],
            "新增 redis、kafka、限流、grpc 插件 #1 #2 #3 #4",
        ),
        (
            ["图片改为本地文件（基础篇）", "图片改为本地文件（SSO篇）"],
            "图片改为本地文件（基础篇、SSO篇） #1 #2",
        ),
        (["Port the lexer (1/2)", "Port the lexer (2/2)"], "Port the lexer #1 #2"),
        (
            ["Bump zlib from 1.0 to 1.1", "Bump zlib from 1.1 to 1.2"],
            "Bump zlib from 1.0 to 1.2 #1 #2",
        ),
    ],
)
def test_like_titles_become_one_line_that_keeps_what_differs(repo, titles, line):
    land(repo, *titles)
    assert bullets(draft(repo)) == [line]


@pytest.mark.parametrize(
    "titles",
    [
        ["Fix login", "Fix export", "Fix paging", "Fix colours"],
        ["Add support for Redis", "Add support for themes"],
        ["Drop Python 3.10", "Remove what was deprecated in 7.10"],
        ["Various cleanup", "More cleanup"],
        ["修复登录问题", "修复导出问题", "修复分页问题", "修复主题问题"],
    ],
)
def test_a_shared_verb_or_general_word_is_no_relation(repo, titles):
    land(repo, *titles)
    assert len(bullets(draft(repo))) == len(titles)


def test_short_removals_become_one_list(repo):
    land(repo, "Remove CartView", "Remove old_price", "Remove `tax()`", "Remove gift cards")
    [line] = bullets(draft(repo))
    assert "Remove CartView, old_price, `tax()` and gift cards #1 #2 #3 #4" in line


def test_titles_that_say_nothing_share_their_topics_last_bullet(repo):
    land(repo, "fix", "Fix login", "fix bug")
    assert bullets(draft(repo)) == ["Fix login #2", "fix; fix bug #1 #3"]


def test_the_steps_of_a_series_stay_together_and_keep_their_details(repo):
    repo.write(".relnotes.yml", "extends: base\n")
    repo.commit("Port the lexer, part 1: strings (#1)", ["tests/lexer.c"])
    repo.commit("Port the lexer, part 2: numbers (#2)", ["src/lexer.c"])
    assert draft(repo) == "# Other\n\n- Port the lexer (strings, numbers) #1 #2"


def test_opposite_verbs_are_both_printed(repo):
    land(repo, "Enable the disk cache", "Disable the disk cache")
    text = draft(repo)
    assert "Enable the disk cache" in text
    assert "Disable the disk cache" in text


@pytest.mark.parametrize(("path", "count"), [("src/new.c", 1), ("src/old.c", 2)])
def test_a_later_fix_joins_only_a_feature_that_was_never_released(repo, path, count):
    repo.commit("Begin", ["src/old.c"])
    repo.tag("v1.1.0")
    first = repo.commit("Add a Parquet exporter (#1)", [path])
    later = repo.made[first].authored + 40 * DAY
    repo.commit("Fix empty rows in Parquet files (#2)", [path], committed=later)
    assert len(bullets(draft(repo))) == count


def test_related_changes_keep_every_title(repo):
    repo.commit("Add a Parquet exporter (#1)", ["src/parquet.c"])
    repo.commit("Fix empty rows in Parquet files (#2)", ["src/parquet.c"])
    line = "- Add a Parquet exporter; Fix empty rows in Parquet files #1 #2"
    assert draft(repo) == f"# Features\n\n{line}"


@pytest.mark.parametrize(
    ("title", "path", "is_folded"),
    [
        ("Fix the cache key", ".github/workflows/ci.yml", True),
        ("feat: cover the parser", "tests/test_parser.py", True),
        ("Refactor the parser", "src/a.c", True),
        ("Remove unused imports", "src/a.c", True),
        ("ci: fix the upload", "scripts/upload.sh", True),
        ("chore: sort the imports", "src/a.c", True),
        ("重构解析器", "src/a.c", True),
        ("linux: remove unused wrappers", "src/a.c", True),
        ("Fix unit test failure on Windows", "src/a.c", True),
        ("Fix a stale comment", "src/a.c", True),
        ("Fix some compiler warnings", "src/a.c", True),
        ("Enable stricter mypy checks", "src/a.py", True),
        ("Update README.md", "README.md", True),
        ("Add an owner", "CODEOWNERS", True),
        ("Add a mypy plugin", "src/a.py", False),
        ("Fix deleted comments", "src/a.c", False),
        ("Do not report `shadowing` in tests", "src/a.c", False),
        ("Remove brackets from `unused_import` hints", "src/a.c", False),
        ("Replace the daemon with a service", "src/a.c", False),
        ("Refactor the parser and add a strict mode", "src/a.c", False),
        ("refactor: LoginModel -> LoginOptions", "src/a.c", False),
        ("refactor: 超时的默认值为 30 秒", "src/a.c", False),
        ("重构解析器，增加严格模式", "src/a.c", False),
        ("Refactor the parser and fix a crash", "src/a.c", False),
        ("重构解析器，修复内存泄漏", "src/a.c", False),
        ("refactor: rename `load` to `read`", "src/a.c", False),
        ("Simplify the proxy settings", "src/a.c", False),
        ("Remove the `--fast` flag", "src/a.c", False),
        ("build: require CMake 3.20", "CMakeLists.txt", False),
        ("chore: drop Python 3.8", "setup.py", False),
        ("Add a parser and tests", "src/a.c", False),
        ("[security] Pin the runner", ".github/workflows/ci.yml", False),
    ],
)
def test_only_internal_work_is_folded(repo, title, path, is_folded):
    repo.commit(f"{title} (#1)", [path])
    assert draft(repo, "--lang", "en").startswith(FOLD) == is_folded


def test_a_breaking_change_stands_open_and_first(repo):
    land(repo, "feat: add themes", "refactor!: split the client")
    assert draft(repo).startswith("# Breaking changes\n\n- split the client #2\n")


def test_a_scope_that_the_title_lacks_is_printed(repo):
    land(repo, "fix(Picker): keep the value")
    assert bullets(draft(repo)) == ["Picker: keep the value #1"]


def test_a_short_scope_inside_a_longer_word_is_printed(repo):
    land(repo, "fix(ui): rebuild the index", "fix(cli): keep the CLI quiet")
    assert bullets(draft(repo)) == ["ui: rebuild the index #1", "keep the CLI quiet #2"]


@pytest.mark.parametrize("prefixes", [("linux:", "linux:"), ("fix(linux):", "fix(Linux):")])
def test_a_bullet_names_its_area_once(repo, prefixes):
    repo.commit(f"{prefixes[0]} poll the ring (#1)", ["src/ring.c"])
    repo.commit(f"{prefixes[1]} stop ring overflows (#2)", ["src/ring.c"])
    assert bullets(draft(repo)) == ["linux: poll the ring; stop ring overflows #1 #2"]


def test_a_feature_is_not_filed_under_its_fixes(repo):
    titles = ["Fix Parquet dates", "Add a Parquet exporter", "Fix empty rows in Parquet"]
    for number, title in enumerate(titles, start=1):
        repo.commit(f"{title} (#{number})", ["src/parquet.c"])
    line = "- Add a Parquet exporter; Fix Parquet dates; Fix empty rows in Parquet #2 #1 #3"
    assert draft(repo) == f"# Features\n\n{line}"


def test_a_fix_is_not_filed_under_its_docs(repo):
    repo.commit("docs: note the armv7 stall (#1)", ["docs/issues.md"])
    repo.commit("fix: end the armv7 stall (#2)", ["src/arm.c"])
    assert draft(repo) == "# Bug fixes\n\n- end the armv7 stall; note the armv7 stall #2 #1"


def test_equal_titles_share_one_bullet_however_many(repo):
    land(repo, *["Sync translations"] * 25)
    [line] = bullets(draft(repo))
    assert line.startswith("Sync translations #1 #2 ")


def test_an_article_is_no_part_of_a_name(repo):
    land(repo, "Close leaked socket in proxy", "Close another leaked socket in proxy")
    assert " and " not in draft(repo)


def test_a_branch_is_no_scope(repo):
    land(repo, "[release-1.0] Keep the value")
    assert bullets(draft(repo)) == ["Keep the value #1"]


def test_the_config_adds_internal_work(repo):
    repo.write(".relnotes.yml", "draft:\n  internal:\n    - {section: build, paths: [infra]}\n")
    repo.commit("Add a region (#1)", ["infra/main.tf"])
    repo.commit("Cover the parser (#2)", ["tests/parser.py"])
    expected = f"{FOLD}\n\n## Build\n\n- Add a region #1\n\n## Tests\n\n- Cover the parser #2"
    assert draft(repo) == expected


def test_a_long_topic_is_split_by_its_labels(repo):
    land(repo, *(f"fix({('cli', 'web')[n % 2]}): mend thing{n}" for n in range(42)))
    headings = [line for line in draft(repo).splitlines() if line.startswith("#")]
    assert headings == ["# Bug fixes", "## cli", "## web"]


def test_a_second_draft_adds_under_the_same_topics(repo):
    land(repo, "Add themes", "Refactor the parser")
    draft(repo)
    land(repo, "Add paging", "Refactor the lexer", first=3)
    assert draft(repo) == (
        f"# Features\n\n- Add themes #1\n- Add paging #3\n\n{FOLD}\n\n"
        "## Refactoring and clean-up\n\n- Refactor the parser #2\n- Refactor the lexer #4"
    )


def test_any_titles_are_each_cited_once_and_alike_in_every_run(repo):
    choose = random.Random(16)
    pool = [
        "Add",
        "fix",
        "Refactor",
        "module",
        "`a`",
        "`",
        "#3",
        "<b>",
        "<!--",
        "fold",
        "-->",
        "新增",
        "插件",
        "(",
        ")",
        "1.",
        "-",
        "*",
        "cache",
        "[x]",
        "\\",
    ]
    land(repo, *(" ".join(choose.choices(pool, k=choose.randint(1, 5))) for _ in range(150)))
    texts = set()
    for seed in "12":
        for old in repo.path.glob(".relnotes/*.md"):
            old.unlink()
        done = run("draft", "--offline", cwd=repo.path, env={"PYTHONHASHSEED": seed})
        texts.add((repo.path / done.stdout.strip()).read_bytes())
    assert len(texts) == 1
    release = json.loads(call(repo, "--offline", "--format", "json").stdout)
    cited = [pr for bullet in release["bullets"] for pr in bullet["prs"]]
    assert sorted(cited) == sorted(entry["pr"] for entry in release["entries"])
