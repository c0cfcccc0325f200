import random
import re

import pytest

from relnotes.commands.draft import prepare_draft
from relnotes.commands.draft_by_writer import WriterDraft
from relnotes.drafting.writer import TooLongError
from relnotes.errors import RelnotesError
from relnotes.messages import Message
from relnotes.pipeline.build import build
from relnotes.pipeline.ranges import find_range
from relnotes.reporter import Reporter
from relnotes.workspace import open_workspace
from relnotes.written import marks
from relnotes.written.front_matter import read_written
from tests.support.chat import CUT_ANSWER, ChatServer, completion, refusal
from tests.support.checks import Rendered, run

FILE = ".relnotes/unreleased.en.md"
NUMBERS = [101, 102, 103, 104]


class Script:
    """A writer that gives these answers in turn, and then the last one again."""

    def __init__(self, *answers):
        self.answers = list(answers)
        self.asked = []

    def ask(self, prompt):
        numbers = sorted(set(map(int, re.findall(r"Add gadget g(\d+)", prompt))))
        self.asked.append(numbers)
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if isinstance(answer, Exception):
            raise answer
        return answer(numbers) if callable(answer) else answer


def everything(numbers):
    bullets = "".join(f"- A gadget. #{number}\n" for number in numbers)
    return f"# Highlights\n\nBig news (#101).\n\n# Gadgets\n\n{bullets}"


def land(repo, *numbers):
    repo.commits(
        *(f"Add gadget g{number} with `spin`, 30% faster (#{number})" for number in numbers)
    )


@pytest.fixture
def project(repo):
    land(repo, *NUMBERS)
    return repo


def draft(repo, writer, part_size=None):
    reporter = Reporter()
    with open_workspace({"repo_dir": repo.path, "offline": True}, reporter) as workspace:
        job = prepare_draft(workspace, build(workspace, find_range(workspace, None)))
        WriterDraft(job).ask(writer, part_size)
    return [str(warning) for warning in reporter.warnings]


def saved(repo):
    return (repo.path / FILE).read_text(encoding="utf-8")


def parsed(repo):
    return read_written(saved(repo), FILE, "en")


def body(repo):
    return marks.without_unreviewed(saved(repo).split("---\n", 2)[2]).strip()


def command(repo, *flags):
    return run("draft", "--offline", *flags, cwd=repo.path)


NOTES = "# Gadgets\n\n- Gadgets spin. #101 #102 #103 #104"


@pytest.mark.parametrize(
    "answer",
    [
        f"Sure! Here are the notes for #101:\n\n```markdown\n{NOTES}\n```\nAnything else?",
        f"<think>\n- Hm. #101\n</think>\n---\nrest: omit\n---\n{NOTES}\n\nHope this helps!",
        f"# Widget v2.0.0\n\nWe are proud.\n\n#{NOTES}\n\n---\n\nNotes:\n- I grouped them.",
        f"{NOTES} #999, deadbee1\n- Made up (#998)\n\n# Empty\n\nThese:\n\n- Fixes #997",
        f"{NOTES} <!-- unreviewed 123456 -->\n\n<!-- changes -->\n\n# Code\n\n```\nrm x\n```",
    ],
)
def test_only_the_notes_are_taken_from_an_answer(project, answer):
    draft(project, Script(answer))
    assert body(project) == NOTES


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("Spins (#999, #101).", "Spins (#101)."),
        ("Spins (#101, #999) fast (#998).", "Spins (#101) fast."),
        ("Spins #101, #999, #102", "Spins #101, #102"),
        ("Spins (fixes #999). #101", "Spins. #101"),
        ("Spins. [#102](https://github.com/acme/widget/pull/101)", "Spins. #101"),
        ("Spins ([#101](https://github.com/acme/widget/pull/101)).", "Spins (#101)."),
        ("Spins #(#999)998 #101", "Spins #101"),
        ("See www (#999).evil.example #101", "See … #101"),
    ],
)
def test_an_invented_number_leaves_a_whole_sentence(project, words, kept):
    draft(project, Script(f"# A\n- {words}", everything))
    assert body(project).split("\n")[2] == f"- {kept}"


def test_every_text_is_marked_and_unfounded_claims_are_flagged(project):
    answer = (
        "# A\n\nThey `spin` 30% faster.\n\n- `twirl` is 5x faster. #101 #102\n  - Inner.\n\n"
        "| What | PR |\n|-|-|\n| Made up | #999 |\n| Spin | #103 #104 |\n"
    )
    draft(project, Script(answer))
    texts = [block for block in parsed(project).document.blocks if block.kind != "heading"]
    assert [block.is_unreviewed for block in texts] == [True] * 5
    assert [block.flags for block in texts] == [(), ("twirl", "5x"), (), (), ()]
    assert Rendered(body(project)).tags.count("td") == 2


def test_missing_changes_are_asked_for_twice_and_then_listed_by_title(project):
    writer = Script("# A\n- One. #101", "# A\n- Again. #101\n- Two. #102", "No.")
    [warning] = draft(project, writer)
    assert writer.asked == [NUMBERS, NUMBERS[1:], NUMBERS[2:]]
    assert "#103, #104" in warning
    assert "- One. #101\n- Two. #102\n" in body(project)
    assert "30% faster #104" in body(project)


def test_an_interrupted_run_goes_on_and_its_last_part_has_the_highlights(project):
    def with_upgrade(numbers):
        return f"{everything(numbers)}\n# Upgrade notes\n\n- Mind it. #{numbers[0]}"

    with pytest.raises(RelnotesError):
        draft(project, Script(with_upgrade, RelnotesError(Message("down"))), 2)
    assert parsed(project).is_unfinished
    assert parsed(project).covers == {"101", "102"}
    assert "Big news" not in body(project)
    writer = Script(with_upgrade)
    draft(project, writer, 2)
    assert writer.asked == [[103, 104]]
    assert not parsed(project).is_unfinished
    topics = [heading.text for heading in parsed(project).document.headings]
    assert topics == ["Highlights", "Upgrade notes", "Gadgets"]


def test_a_part_that_is_too_long_is_halved(project):
    writer = Script(TooLongError(Message("long")), everything)
    draft(project, writer)
    assert writer.asked == [NUMBERS, [101, 102], [103, 104]]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        ("# A\n- One. #101", "left out"),
        ("No.", "cited no change"),
        (CUT_ANSWER, "cut off"),
        ("<think>Let me see", "cut off"),
    ],
)
def test_a_second_request_says_what_was_wrong(repo, answer, words):
    land(repo, *([101] if words == "cut off" else NUMBERS))
    with ChatServer(answer, NOTES) as chat:
        command(repo, *chat.flags)
    first, second = chat.prompts
    assert "Your last answer" not in first
    assert words in second.partition("Your last answer")[2]
    assert "Gadgets spin." in body(repo)


def test_a_change_whose_answers_are_cut_is_listed_by_title_and_the_run_goes_on(project):
    with ChatServer(CUT_ANSWER, CUT_ANSWER, CUT_ANSWER, NOTES) as chat:
        done = command(project, *chat.flags, "--part-size", "1")
    assert done.returncode == 0
    assert "30% faster #101" in body(project)
    assert body(project).count("Gadgets spin.") == 3
    assert "Half a" not in body(project)


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (refusal("context size is 512"), "context size is 512"),
        (completion(NOTES, prompt_tokens=9), "read only 9 tokens"),
    ],
)
def test_a_prompt_too_long_for_one_change_needs_a_larger_context(project, answer, cause):
    with ChatServer(answer) as chat:
        done = command(project, *chat.flags)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "larger context" in done.stderr
    assert "--part-size" not in done.stderr


@pytest.mark.parametrize(("answer", "requests"), [("No.", 5), (CUT_ANSWER, 3 + 5)])
def test_a_useless_model_is_soon_asked_no_more(project, answer, requests):
    land(project, *range(105, 141))
    project.write(FILE, "My words.\n")
    with ChatServer(answer) as chat:
        done = command(project, *chat.flags, "--part-size", "8")
    assert done.returncode == 0
    assert len(chat.prompts) == requests
    assert len(set(chat.prompts)) == requests
    assert f"to try again, move {FILE}" in done.stderr.replace("\\", "/")
    assert set(map(int, re.findall(r"#(\d+)", body(project)))) == set(range(101, 141))
    assert body(project).startswith("My words.")
    assert not parsed(project).is_unfinished


def test_useless_answers_count_only_in_a_row(project):
    assert draft(project, Script(*["No.", "No.", everything] * 4), 1) == []


def test_a_writer_that_fails_covers_nothing(project):
    with pytest.raises(TooLongError):
        draft(project, Script(TooLongError(Message("long"))))
    assert not (project.path / FILE).exists()


@pytest.mark.parametrize("mine", ["My words.", "## Big things\n\nMy words."])
def test_a_persons_highlights_stay_at_the_top(project, mine):
    project.write(FILE, f"{mine}\n")
    draft(project, Script(lambda n: f"{everything(n)}\n# Upgrade notes\n- Mind it. #{n[0]}"), 2)
    assert body(project).startswith(mine)
    assert "Big news" not in body(project)


def test_a_second_draft_adds_only_what_has_landed(project):
    draft(project, Script(lambda numbers: everything(numbers) + "- Uncited.\n"))
    edited = re.sub(r".*(?:#102|Uncited).*\n", "", saved(project)).replace("A gadget", "Mine", 1)
    project.write(FILE, edited)
    draft(project, Script(AssertionError("nothing is new")))
    assert saved(project) == edited
    land(project, 105)
    before = body(project)
    draft(project, Script(everything([*NUMBERS, 105]) + "- Uncited.\n"))
    assert body(project) == f"{before}\n- A gadget. #105"


@pytest.mark.parametrize(
    "template", [".github/pull_request_template.md", ".gitlab/merge_request_templates/Default.md"]
)
def test_the_brief_leaves_out_what_the_pr_template_says(repo, tmp_path, template):
    question = "Please tell the reviewers what they should try."
    body = f"{question}\n\nThe gadget now spins in both directions."
    repo.commit(f"Add a gadget (#101)\n\n{body}", {template: question})
    command(repo, "--brief", tmp_path / "brief.txt")
    brief = (tmp_path / "brief.txt").read_text("utf-8")
    assert "spins in both directions" in brief
    assert question not in brief


def test_an_answer_is_for_the_part_of_its_brief(project, tmp_path):
    command(project, "--brief", tmp_path / "brief.txt")
    assert not (project.path / ".relnotes").exists()
    land(project, 105)
    answer = tmp_path / "answer.md"
    answer.write_bytes(everything(NUMBERS[:3]).replace("\n", "\r\n").encode("utf-16"))
    done = command(project, "--answer", answer)
    assert "1 change is left" in done.stderr
    assert parsed(project).covers == set(map(str, NUMBERS))
    assert body(project).startswith("# Highlights\n\nBig news")
    assert "30% faster #104" in body(project)


def test_a_saved_answer_that_cites_nothing_is_refused(project, tmp_path):
    (tmp_path / "answer.md").write_text("I cannot help with that.")
    done = command(project, "--answer", tmp_path / "answer.md")
    assert done.returncode == 1
    assert not (project.path / FILE).exists()


def test_an_endpoint_drafts_and_flags_are_counted(project):
    with ChatServer(NOTES.replace("spin", "`twirl`")) as chat:
        done = command(project, *chat.flags)
    assert done.stdout.replace("\\", "/") == f"{FILE}\n"
    assert "1 text has code or a figure" in done.stderr


def test_whatever_a_writer_answers_no_change_and_no_word_is_lost(project):
    scraps = [
        *("", "Sorry.", "```", "---\nrest: omit\n---", "<!-- changes -->", "<!--", "<think>"),
        *("<script>alert(1)</script>", "# Highlights", "# Mine <!-- fold -->", "## Inner", "# #N"),
        *("- Words. #N", "- Words #N #999", "  - Inner #N", "1. First (#N)", "Text #N", "- #998"),
        *("| a | b |\n|-|-|\n| x | #N |", "| y | #999 |", "    code #N", "- `#N`", "> - Said #N"),
        *("- ![x](https://evil.example) @you #N", "[mine]: https://evil.example", "- [mine] #N"),
    ]
    mine = ["My own words, [mine].", "# Mine", "- Kept. #101", "[mine]: https://example.org"]
    chance = random.Random(16)

    def answer(_):
        text = "\n".join(chance.choices(scraps, k=chance.randrange(12)))
        return re.sub("#N", lambda _: f"#{chance.choice(NUMBERS)}", text)

    entries = [entry.pr for entry in project.notes().entries]
    for _ in range(20):
        project.write(FILE, "\n\n".join(mine) + "\n")
        draft(project, Script(answer), chance.choice([None, 1, 2]))
        assert [entry.pr for entry in project.notes().entries] == entries
        assert [line for line in saved(project).split("\n") if line in mine] == mine
        page = Rendered(body(project))
        prose = re.sub(r"(?s)<code.*?</code>", "", page.html)
        assert set(map(int, re.findall(r"#(\d+)", prose))) == set(NUMBERS)
        assert page.links == ["https://example.org"]
        assert not {"script", "img"} & set(page.tags)
        for block in parsed(project).document.blocks:
            is_ours = block.text in "\n".join(mine) or block.text.startswith("Add gadget")
            assert block.is_unreviewed or block.kind == "heading" or is_ours


@pytest.mark.parametrize(
    ("title", "is_folded"),
    [
        ("Internal", True),
        ("🔧 Internal work", True),
        ("Chores", True),
        ("内部变更", True),
        ("Internal API", False),
        ("Internationalisation", False),
    ],
)
def test_a_topic_of_internal_work_is_folded_without_its_comment(project, title, is_folded):
    draft(project, Script(f"# Gadgets\n\n- Two. #101 #102\n\n# {title}\n\n- CI. #103 #104\n"))
    assert parsed(project).document.headings[-1].is_folded == is_folded


def test_covers_takes_one_line(repo):
    land(repo, *range(101, 161, 2))
    draft(repo, Script(everything))
    assert parsed(repo).document.body_start == 4


def test_a_writer_that_repeats_the_prompt_has_written_nothing(project):
    class Echo:
        def ask(self, prompt):
            return prompt

    draft(project, Echo())
    assert [block.kind for block in parsed(project).document.blocks] == ["heading", *["item"] * 4]
    assert "unreviewed" not in saved(project)


def test_an_unfounded_claim_in_a_heading_waits_for_review(project):
    answer = (
        "# `twirl` is 5x faster <!-- fold -->\n- A. #101 #102\n"
        "# `spin` is 30% faster\n## More\n- B. #103 #104\n"
    )
    draft(project, Script(answer))
    headings = parsed(project).document.headings
    assert [heading.flags for heading in headings] == [("twirl", "5x"), (), ()]
    assert [heading.is_unreviewed for heading in headings] == [True, False, False]
    assert headings[0].is_folded
    assert "unreviewed" not in run("--offline", cwd=project.path).stdout

    land(project, 105)
    draft(project, Script("# `twirl` is 5x faster <!-- fold -->\n- C. #105"))
    assert saved(project).count("check:") == 1
    accepted = run("accept", "--offline", cwd=project.path)
    assert "no cited change has twirl, 5x" in accepted.stderr
    assert "# `twirl` is 5x faster <!-- fold -->" in saved(project)


def test_bold_lines_are_the_headings_of_an_answer_that_has_none(project):
    draft(project, Script("**Gadgets:**\n* Spin. #101 #102\n\n**Internal**\n* CI. #103 #104"))
    assert body(project) == (
        "# Gadgets\n\n- Spin. #101 #102\n\n# Internal <!-- fold -->\n\n- CI. #103 #104"
    )


def test_a_name_between_double_underscores_keeps_them(project):
    draft(project, Script("# A\n- Mend __init__ and __all of it__. #101", everything))
    assert "- Mend `__init__` and __all of it__. #101" in body(project)


def test_the_first_answer_can_start_the_file_again_after_a_later_brief(project, tmp_path):
    answer = tmp_path / "answer.md"
    answer.write_text(NOTES)
    command(project, "--answer", answer)
    land(project, 105)
    command(project, "--brief", tmp_path / "brief.txt")
    (project.path / FILE).unlink()
    assert command(project, "--answer", answer).returncode == 0
    assert body(project).startswith(NOTES)


def test_a_first_topic_that_names_the_version_keeps_its_heading(project):
    project.git("tag", "v1.1.0")
    answer = "# Migrating to 1.1.0\n\n- Spin. #101 #102\n\n# Gadgets\n\n- Turn. #103 #104"
    draft(project, Script(answer))
    written = (project.path / ".relnotes/v1.1.0.en.md").read_text(encoding="utf-8")
    assert answer in marks.without_unreviewed(written)
