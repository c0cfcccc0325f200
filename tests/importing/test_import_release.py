import random
import shutil

import pytest

from tests.forge.test_contract import forge  # noqa: F401
from tests.support.checks import call

FILE = ".relnotes/v1.1.0.en.md"
WRITTEN = "---\nrest: fold\n---\n# Tensors\n\n- Slices #1\n- Loading #2\n"


@pytest.fixture
def hub(repo, github):
    for number in range(1, 5):
        github.pull(number, f"Change {number}")
    github.tags.add("v1.1.0")
    return github


def do(repo, *args, code=0):
    result = call(repo, *args)
    assert result.exit_code == code, result.stderr
    return result


def edit(server, old="", new="", above="", below=""):
    """As a browser saves it."""
    release = server.releases[0]
    field = "body" if "body" in release else "description"
    text = above + release[field].replace("\r\n", "\n").replace(old, new) + below
    release[field] = text.replace("\n", "\r\n")


def text_of(server):
    return server.releases[0].get("body") or server.releases[0]["description"]


def test_all_words_come_home_and_stand_once_on_each_forge(repo, forge):  # noqa: F811
    forge.land(7, title="Fuse add")
    repo.tag("v1.2.0")
    forge.tags.add("v1.2.0")
    publish = ["publish", "--final", "--update-published"]
    do(repo, *publish)
    edit(forge, "Fuse add", "Fused adding", above="Welcome!\n\n", below="\nGoodbye.\n")
    do(repo, "import", "--release")
    do(repo, *publish)
    file = (repo.path / ".relnotes/v1.2.0.en.md").read_text("utf-8")
    for words in ("Welcome!", "Fused adding", "Goodbye."):
        assert file.count(words) == 1
        assert text_of(forge).count(words) == 1
    assert "relnotes:" not in file
    assert "up to date" in do(repo, *publish).stderr


def test_a_release_without_markers(repo, hub):
    hub.release("v1.1.0", body="All by hand #1", draft=True)
    do(repo, "import", "--release")
    do(repo, "publish")
    assert text_of(hub).count("All by hand") == 1


@pytest.mark.parametrize("later", [{"old": "Views", "new": "Later"}, {"above": "Later\n\n"}])
def test_words_typed_after_the_import_are_protected(repo, hub, later):
    repo.write(FILE, WRITTEN)
    do(repo, "publish")
    edit(hub, "Slices", "Views", above="Welcome!\n\n")
    do(repo, "import", "--release")
    edit(hub, **later)
    assert "import --release" in do(repo, "publish", code=1).stderr
    do(repo, "import", "--release")
    do(repo, "publish")
    assert text_of(hub).count("Later") == 1
    assert text_of(hub).count("Welcome!") == 1


def test_new_words_around_the_markers_stay_there(repo, hub):
    do(repo, "publish")
    edit(hub, "Change 1", "Views")
    do(repo, "import", "--release")
    edit(hub, below="\nLater\n")
    do(repo, "publish")
    assert text_of(hub).rstrip().endswith("Later")


def test_a_deleted_bullet_goes_though_another_machine_published(repo, hub, cache_dir):
    repo.write(FILE, WRITTEN)
    do(repo, "publish")
    shutil.rmtree(cache_dir)
    edit(hub, "- Loading [#2](https://github.com/acme/widget/pull/2)\n", "")
    do(repo, "import", "--release")
    assert "Loading" not in (repo.path / FILE).read_text("utf-8")


def test_folds_that_did_not_fit_the_release_stay(repo, hub):
    chores = "".join(f"- Chore {number} {'x' * 1000} #4\n" for number in range(130))
    repo.write(FILE, f"{WRITTEN}\n# Chores <!-- fold -->\n\n{chores}")
    do(repo, "publish")
    do(repo, "import", "--release")
    file = (repo.path / FILE).read_text("utf-8")
    assert chores in file
    assert "For the full notes" not in file


def test_no_release(repo, hub):
    assert "no release for v1.1.0" in do(repo, "import", "--release", code=1).stderr


@pytest.mark.parametrize("seed", range(6))
def test_no_word_is_lost_or_doubled(repo, hub, seed):
    """People write here and on the forge, between imports and publishings, and never force."""
    rng = random.Random(seed)
    path = repo.write(FILE, WRITTEN)
    do(repo, "publish")
    words = []
    for step in range(12):
        word = f"word{step}x"
        action = rng.choice(["file", "above", "between", "below", "import", "import", "publish"])
        if action == "file":
            text = path.read_text("utf-8")
            repo.write(FILE, text.replace("- Loading", f"- {word}\n- Loading"))
        elif action == "between":
            edit(hub, "- Slices", f"- {word}\n- Slices")
        elif action in ("above", "below"):
            edit(hub, **{action: f"\n{word}\n\n"})
        else:
            call(repo, *(["import", "--release"] if action == "import" else ["publish"]))
        if action not in ("import", "publish"):
            words.append(word)
        file, release = path.read_text("utf-8"), text_of(hub)
        counts = {one: max(file.count(one), release.count(one)) for one in words}
        assert counts == dict.fromkeys(words, 1)
