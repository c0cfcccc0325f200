"""Notes made with an editing file."""

import relnotes
from tests.support.checks import Rendered


def edited(repo, text, span="v1.1.0", name="v1.1.0.yml"):
    repo.write(f".relnotes/{name}", text)
    return repo.notes(span)


def lines(release, lang="en"):
    return [text for _, text in Rendered(relnotes.render(release, lang=lang)).lines]
