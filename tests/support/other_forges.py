"""Stand-ins for GitLab, Gitea and Gitee, from their documentation.

They keep their data as the GitHub stand-in does, so that one suite can fill and read all four.
"""

import re
from urllib.parse import parse_qs, urlsplit

from tests.support.github import NOT_FOUND, TOKEN, GitHub
from tests.support.server import Reply


class _Rest(GitHub):
    """Gitea's and Gitee's routes, which are mostly GitHub's with numbered pages."""

    sub_path = ""
    size_key, largest_page, needs = "per_page", 100, ()

    def answer(self, request):
        route = re.fullmatch(rf"{self.sub_path}{self.root()}(/.*|)", urlsplit(request.target).path)
        token = self.token_of(request.headers)
        if not route:
            return NOT_FOUND
        if request.method == "GET":
            return self.read(request, route[1])
        if not all(key in request.body for key in self.needs):
            return Reply(400, {"message": "a field is missing"})
        taken = [release["tag_name"] for release in self.releases]
        if request.method == "POST" and request.body["tag_name"] in taken:
            return Reply(409, {"message": "Release already exists"})
        return self.write(request, route[1]) if token == TOKEN else Reply(403, {})

    def token_of(self, headers):
        return headers.get("authorization", "").partition(" ")[2]

    def read(self, request, route):
        if route == "/releases":
            return self._page(request, self.releases)
        for release in self.releases:
            if route == f"/releases/{release['id']}":
                return Reply(200, release)
        return self._read(request, route)

    def write(self, request, route):
        if request.method == "POST":
            return Reply(201, self.release(**request.body))
        (release,) = (r for r in self.releases if route == f"/releases/{r['id']}")
        release.update(request.body)
        return Reply(200, release)

    def _page(self, request, items):
        size = min(int(request.query.get(self.size_key, 20)), self.largest_page)
        start = (int(request.query.get("page", 1)) - 1) * size
        return Reply(200, items[start : start + size])


class Gitea(_Rest):
    sub_path, size_key, largest_page = "/git", "limit", 50
    is_on_mysql = True
    unloadable = ()  # Forgejo gives `null` for these PRs.

    def root(self):
        return f"/api/v1/repos/{self.name}"

    def write(self, request, route):
        if self.is_on_mysql and len(request.body["body"].encode()) > 65_535:
            return Reply(500, {"message": "Data too long for column 'note' at row 1"})
        return super().write(request, route)

    def _rest_pull(self, pull):
        return None if pull["number"] in self.unloadable else super()._rest_pull(pull)

    def read(self, request, route):
        if route == "/issues/1/comments":  # It ignores paging here.
            return Reply(200, self.comments)
        if route.removeprefix("/tags/") in self.tags:
            return Reply(200, {"name": route})
        if commit := re.fullmatch(r"/commits/(\w+)/pull", route):
            last = [p for p in self.pulls.values() if p["commits"][-1:] == [commit[1]]]
            return Reply(200, self._rest_pull(last[0])) if last else NOT_FOUND
        if re.fullmatch(r"/pulls/\d+/commits", route):
            return Reply(200, [])
        return super().read(request, route)


class Gitee(_Rest):
    needs = ("tag_name", "name", "body", "target_commitish")

    def root(self):
        return f"/api/v5/repos/{self.name}"

    def read(self, request, route):
        if route == "/tags":
            return self._page(request, [{"name": tag} for tag in sorted(self.tags)])
        return super().read(request, route)


class GitLab(_Rest):
    sub_path = "/lab"

    def root(self):
        return f"/api/v4/projects/{self.name.replace('/', '%2F')}"

    def token_of(self, headers):
        return headers.get("private-token") or headers.get("job-token", "")

    def read(self, request, route):
        # As before 18.8, which let a job's token read a single tag.
        if "job-token" in request.headers and re.fullmatch(r"|/issues/.*|.*/tags/.*", route):
            return Reply(403, {"message": "403 Forbidden"})
        if route == "/repository/tags":
            found = [tag for tag in sorted(self.tags) if request.query.get("search", "") in tag]
            return self._page(request, [{"name": tag} for tag in found])
        if route == "/releases":
            return self._page(request, [self._as_release(release) for release in self.releases])
        for release in self.releases:
            if route == f"/releases/{release['tag_name']}":
                return Reply(200, self._as_release(release))
        if route == "/issues/1":
            return Reply(200, {"title": self.issue["title"], "description": self.issue["body"]})
        if route == "/issues/1/notes":
            notes = [
                {**c, "user": None, "author": {"username": c["user"]["login"]}}
                for c in self.comments
            ]
            return self._page(request, [{"system": True, "body": "closed"}, *notes])
        if route.removeprefix("/repository/tags/") in self.tags or not route:
            return Reply(200, {"name": route})
        return self._read_merge_requests(request, route)

    def _read_merge_requests(self, request, route):
        if commit := re.fullmatch(r"/repository/commits/(\w+)/merge_requests", route):
            return Reply(200, [self._merge_request(p) for p in self.pulls_holding(commit[1])])
        if route == "/merge_requests":
            asked = parse_qs(urlsplit(request.target).query).get("iids[]")
            pulls = (p for n, p in reversed(self.pulls.items()) if asked is None or str(n) in asked)
            return self._page(request, [self._merge_request(pull) for pull in pulls])
        pull = next((p for n, p in self.pulls.items() if route == f"/merge_requests/{n}"), None)
        return Reply(200, self._merge_request(pull)) if pull else NOT_FOUND

    def write(self, request, route):
        fields = {"body" if key == "description" else key: v for key, v in request.body.items()}
        if request.method == "POST":
            return Reply(201, self._as_release(self.release(**fields)))
        (release,) = (r for r in self.releases if route == f"/releases/{r['tag_name']}")
        release.update(fields)
        return Reply(200, self._as_release(release)) if request.method == "PUT" else Reply(405, {})

    def _as_release(self, release):
        return {
            "tag_name": release["tag_name"],
            "name": release["name"],
            "description": release["body"],
        }

    def _merge_request(self, pull):
        return {
            "id": 9000 + pull["number"],
            "iid": pull["number"],
            "title": pull["title"],
            "description": pull["body"] or None,
            "labels": pull["labels"],
            "author": {"username": pull["author"]},
            "state": "merged" if pull["merged"] else "opened",
            "squash_commit_sha": pull["commits"][-1] if pull["commits"] else None,
        }
