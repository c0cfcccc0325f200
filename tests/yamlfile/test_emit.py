import pytest

from relnotes.yamlfile import emit
from relnotes.yamlfile.nodes import read_yaml


@pytest.mark.parametrize(
    "text", ["a b", "null", "~", "0123456", "C #1", "[a], b", "“a”", "a:\u3000b", "\x85\x7f\n", "🛠"]
)
def test_a_text_reads_back_as_it_was(text):
    root = read_yaml(f"key: {emit.inline([text])}", "f.yml")
    assert root.pairs[0][1].items[0].value == text
