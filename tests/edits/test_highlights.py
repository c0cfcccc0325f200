import pytest

import relnotes


def test_highlights_are_fitted_and_a_closing_part_goes_below(repo):
    english = (
        "Top\n===\n\n```sh\n# code\n```\n\n## Inner\n\n<!-- changes -->\n\n#### Next\n\n```\nopen"
    )
    repo.write(".relnotes/v1.1.0.en.md", english.replace("\n", "\r\n").encode("utf-8-sig"))
    assert "no 'zh' highlights" in repo.notes(lang="zh").warnings[0]
    repo.write(".relnotes/v1.1.0.zh-CN.md", "亮点")
    text = relnotes.render(repo.notes())
    assert "\n\n亮点\n\n### Top\n\n```sh\n# code\n```\n\n#### Inner\n\n### Op" in text
    assert "\n\n### Next\n\n```\nopen\n```\n\n**" in text


@pytest.mark.parametrize(
    ("message", "highlights"),
    [
        ("Release version 1.2.0", None),
        ("Widget v1.2.0\n\nFormer-commit-id: 12ab", None),
        ("发布 1.2.0 版本", None),
        (
            "v1.2.0\n\nFast now.\n\nSigned-off-by: A <a@b>\n-----BEGIN PGP SIGNATURE-----\nx",
            "Fast now.",
        ),
        (
            "Drop Python 2.7\n\nKnown-issue: <pre> `<b>`",
            "Drop Python 2.7\n\nKnown-issue: &lt;pre> `<b>`",
        ),
        ("v1.2.0 is twice as fast", "v1.2.0 is twice as fast"),
        ("::error::x\n<!-- relnotes:end -->", ": :error::x\n&lt;!-- relnotes:end -->"),
    ],
)
def test_an_annotated_tags_message(repo, message, highlights):
    repo.commit("x")
    repo.tag("v1.2.0", message=message)
    assert repo.notes().highlights.get("*") == highlights


def test_a_releases_own_highlights_replace_its_candidates(repo):
    repo.write(".relnotes/v1.1.0rc1.en.md", "Old")
    repo.write(".relnotes/v1.1.0.md", "[New][n]\n<!-- changes -->\n[n]: http://example.invalid")
    page = relnotes.render(repo.notes(), "html")
    assert "Old" not in page
    assert '<a href="http://example.invalid">New</a>' in page
