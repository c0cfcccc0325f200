"""GitHub's releases, which only REST can write."""

from typing import Any
from urllib.parse import quote

import httpx

from relnotes.forge.api import ForgeError, ForgeRelease, WantedRelease
from relnotes.forge.github.responses import accept, expecting_github
from relnotes.forge.parse import parse_release
from relnotes.forge.remotes import Project
from relnotes.net.session import Session

_PERMISSION = "contents: write"


class GitHubReleases:
    longest_body = 125_000
    has_drafts = True

    def __init__(self, session: Session, url: str, project: Project) -> None:
        self._session = session
        self._url = f"{url}/repos/{quote(project.path)}"
        self._name = project.path

    def all(self) -> list[ForgeRelease]:
        # The look-up by tag does not find drafts.
        pages = self._session.pages(f"{self._url}/releases?per_page=100")
        with expecting_github(self._url):
            return [_release(item) for page in pages for item in self._accept(page)]

    def has_tag(self, tag: str) -> bool:
        response = self._session.request("GET", f"{self._url}/git/ref/tags/{quote(tag)}")
        return response.status_code != httpx.codes.NOT_FOUND and bool(self._accept(response))

    def create(self, wanted: WantedRelease) -> ForgeRelease:
        fields = {"name": wanted.name, **_fields(wanted)}
        return self._saved(self._session.once("POST", f"{self._url}/releases", fields), wanted)

    def update(self, release: ForgeRelease, wanted: WantedRelease) -> ForgeRelease:
        url = f"{self._url}/releases/{release.id}"
        return self._saved(self._session.request("PATCH", url, _fields(wanted)), wanted)

    def _saved(self, response: httpx.Response, wanted: WantedRelease) -> ForgeRelease:
        with expecting_github(self._url):
            release = _release(self._accept(response))
        if release.tag != wanted.tag:
            raise ForgeError(
                f"GitHub saved the release under the tag '{release.tag}', not {wanted.tag}",
                f"choose the tag at {release.url}",
            )
        return release

    def _accept(self, response: httpx.Response) -> Any:
        return accept(response, self._name, _PERMISSION)


def _fields(wanted: WantedRelease) -> dict[str, object]:
    fields: dict[str, object] = {
        "tag_name": wanted.tag,  # An update without it resets a draft's tag to `untagged-…`.
        "body": wanted.body,
        "draft": wanted.draft,
        "prerelease": wanted.prerelease,
    }
    # A draft cannot be the latest, but may say that it is not to become so.
    if wanted.latest is False or (wanted.latest and not wanted.draft):
        fields["make_latest"] = str(wanted.latest).lower()
    # For an existing tag this is unused, yet can demand a permission that Actions cannot give.
    if not wanted.is_tagged:
        fields["target_commitish"] = wanted.commit
    return fields


def _release(item: Any) -> ForgeRelease:
    return parse_release(item, item["html_url"])
