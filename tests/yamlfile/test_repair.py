import random

from relnotes.yamlfile.repair import repair

PIECES = [*"：，｛｝【】{}|\n\u3000\xa0 中", "a", "a：", "a: ", "\na：｛", "｝\n", "- "]
PLAIN = str.maketrans("：，｛｝【】", ":,{}[]")


def visible(text):
    return ["".join(line.translate(PLAIN).split()) for line in text.split("\n")]


def test_it_keeps_every_visible_character_on_its_line():
    rng = random.Random(0)
    for _ in range(500):
        text = "".join(rng.choices(PIECES, k=12))
        assert visible(repair(text, "f.yml")) == visible(text)
