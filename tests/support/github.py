"""A stand-in for GitHub, with the drafts' traps, the paging and the limits that it documents."""

import re
import time
from itertools import count
from urllib.parse import urlencode

from tests.support import github_graphql
from tests.support.builder import START
from tests.support.server import Reply, Server

TOKEN, READ_ONLY_TOKEN = "SECRET-writer", "SECRET-reader"
JOB_TOKEN = "ghs_SECRET-job"
NOT_FOUND = Reply(404, {"message": "Not Found"})
RELEASE_FIELDS = {
    "tag_name": str,
    "name": str,
    "body": str,
    "draft": bool,
    "prerelease": bool,
    "make_latest": str,
    "target_commitish": str,
}


def stamp(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


def is_write(request):
    return request.method != "GET" and "graphql" not in request.path


class GitHub(Server):
    """Each of `overrides` takes the place of one answer: a Reply, None, or f(request, answer)."""

    def __init__(self, name="acme/widget", tls=None):
        super().__init__(self._serve, tls)
        self.name, self.old_name = name, None
        self.pulls, self.issues, self.forbidden, self.tags = {}, set(), set(), set()
        self.releases, self.overrides, self.foreign_pulls = [], [], []
        self.issue, self.comments = {}, []
        self.has_search = True
        self.has_immutable_releases = False
        self.has_stacks = True
        self.anonymous_left = 60
        self._ids = count(1)

    def pull(self, number, title=None, labels=(), **details):
        """`details`: author, body, merged, commits (its merge commit last), at, repository."""
        pull = {"number": number, "title": title or f"PR {number}", "labels": list(labels)}
        pull |= {"author": "dev-a", "body": "", "merged": True, "commits": [], "repository": None}
        pull |= {"at": START, **details}
        if pull["repository"]:
            self.foreign_pulls.append(pull)
        else:
            self.pulls[number] = pull

    def pulls_holding(self, commit):
        return [p for p in (*self.foreign_pulls, *self.pulls.values()) if commit in p["commits"]]

    def release(self, tag_name, **fields):
        release = {"id": next(self._ids), "tag_name": tag_name, "name": tag_name, "body": None}
        release |= {"draft": False, "prerelease": False, **fields}
        release["html_url"] = f"{self.url}/{self.name}/releases/{release['id']}"
        self.releases.insert(0, release)
        return release

    def writes(self):
        return [request for request in self.requests if is_write(request)]

    def on_next(self, matches, override):
        """Let `override(request, answer)` answer the next request that matches."""

        def wait_for_it(request, answer):
            if matches(request):
                return override(request, answer)
            self.overrides.insert(0, wait_for_it)
            return answer(request)

        self.overrides.append(wait_for_it)

    def _serve(self, request):
        override = self.overrides.pop(0) if self.overrides else None
        return (
            override(request, self.answer)
            if callable(override)
            else override or self.answer(request)
        )

    def answer(self, request):
        token = request.headers.get("authorization", "").partition(" ")[2]
        if token == JOB_TOKEN:
            token = TOKEN
        path = request.path.removeprefix("/api").removeprefix("/v3")
        if "user-agent" not in request.headers:
            return Reply(403, {"message": "A User-Agent is required"})
        if token not in (TOKEN, READ_ONLY_TOKEN) and (token or path == "/graphql"):
            return Reply(401, {"message": "Bad credentials"})
        if path == "/graphql":
            return Reply(200, github_graphql.execute(self, request.body))
        if path == "/search/issues":
            return self._search(request) if self.has_search else NOT_FOUND
        if not token:
            self.anonymous_left -= 1
        if self.anonymous_left < 0 and not token:
            limit = {"x-ratelimit-remaining": 0, "x-ratelimit-reset": int(time.time()) + 1800}
            return Reply(403, {"message": "API rate limit exceeded"}, limit)
        if self.old_name and path.startswith(f"/repos/{self.old_name}"):
            moved = request.target.replace(f"/repos/{self.old_name}", "/repositories/1")
            return Reply(
                301 if request.method == "GET" else 307, {}, {"Location": self.url + moved}
            )
        route = re.fullmatch(rf"/(?:repos/{self.name}|repositories/1)(/.*|)", path)
        if route and route[1].startswith("/releases"):
            return self._releases(request, route[1].removeprefix("/releases"), token)
        return self._read(request, route[1]) if route else NOT_FOUND

    def _read(self, request, route):
        if route == "":
            return Reply(200, {"full_name": self.name})
        if route == "/issues/1":
            return Reply(200, self.issue)
        if route == "/issues/1/comments":
            return self._page(request, self.comments)
        if route == "/pulls":
            pulls = sorted(self.pulls.values(), key=lambda p: (p["at"], p["number"]), reverse=True)
            return self._page(request, [self._rest_pull(pull) for pull in pulls])
        if (one := re.fullmatch(r"/pulls/(\d+)", route)) and int(one[1]) in self.pulls:
            return Reply(200, self._rest_pull(self.pulls[int(one[1])]))
        if commit := re.fullmatch(r"/commits/(\w+)/pulls", route):
            return Reply(200, [self._rest_pull(pull) for pull in self.pulls_holding(commit[1])])
        if route.removeprefix("/git/ref/tags/") in self.tags:
            return Reply(200, {"ref": route.replace("/git/ref", "refs")})
        return NOT_FOUND

    def _rest_pull(self, pull):
        return {
            **{key: pull[key] for key in ("number", "title", "body")},
            "labels": [{"name": name} for name in pull["labels"]],
            "user": {"login": pull["author"] or "ghost"},
            "merged_at": stamp(pull["at"]) if pull["merged"] else None,
            "updated_at": stamp(pull["at"]),
            "merge_commit_sha": pull["commits"][-1] if pull["commits"] else None,
            "head": {"sha": pull.get("head")},
            "stack": {"size": len(pull["stack"])} if pull.get("stack") else None,
            "base": {"repo": {"full_name": pull["repository"] or self.name}},
        }

    def _search(self, request):
        asked = re.fullmatch(
            r"repo:(\S+) is:pr is:merged merged:(\S+)\.\.(\S+)", request.query["q"]
        )
        if asked[1] != self.name:
            return Reply(422, {"message": "Validation Failed"})
        items = [self._rest_pull(p) for p in self.pulls.values() if p["merged"]]
        items = [item for item in items if asked[2] <= item["merged_at"] <= asked[3]]
        for item in items:
            item["pull_request"] = {"merged_at": item.pop("merged_at")}
        reply = self._page(request, items[:1000])
        reply.body = {"total_count": len(items), "items": reply.body}
        return reply

    def _page(self, request, items):
        """By cursor, so that only a client that follows `Link` gets on."""
        start = int(request.query.get("after", 0))
        stop = start + min(int(request.query.get("per_page", 30)), 100)
        path = request.path.replace(f"/repos/{self.name}", "/repositories/1")
        link = f'<{self.url}{path}?{urlencode(request.query | {"after": stop})}>; rel="next"'
        return Reply(200, items[start:stop], {"Link": link} if stop < len(items) else {})

    def _releases(self, request, route, token):
        visible = [r for r in self.releases if token == TOKEN or not r["draft"]]
        by_route = {f"/{r['id']}": r for r in visible}
        by_route |= {f"/tags/{r['tag_name']}": r for r in visible if not r["draft"]}
        if request.method == "GET" and not route:
            if int(request.query.get("after", 0)) >= 1000:
                return Reply(422, {"message": "Only the first 1000 results are available."})
            return self._page(request, visible)
        if request.method == "GET":
            return Reply(200, by_route[route]) if route in by_route else NOT_FOUND
        if token != TOKEN:
            needs = {"X-Accepted-GitHub-Permissions": "contents=write"}
            return Reply(403, {"message": "Resource not accessible by integration"}, needs)
        if route and route not in by_route:
            return NOT_FOUND
        if request.method == "DELETE":
            self.releases.remove(by_route[route])
            return Reply(204, b"")
        return self._save(request, by_route.get(route), by_route)

    def _save(self, request, release, by_route):
        fields = request.body
        if not all(isinstance(value, RELEASE_FIELDS.get(key, ())) for key, value in fields.items()):
            return Reply(422, {"message": "Invalid request"})
        if len(fields.get("body", "")) > 125_000:
            return Reply(
                422, {"message": "Validation Failed", "errors": [{"message": "body is too long"}]}
            )
        published = by_route.get(f"/tags/{fields.get('tag_name')}")
        if published not in (None, release) and not fields.get(
            "draft", release and release["draft"]
        ):
            error = {"resource": "Release", "code": "already_exists", "field": "tag_name"}
            return Reply(422, {"message": "Validation Failed", "errors": [error]})
        if release and release.get("immutable") and fields.get("draft"):
            return Reply(422, {"message": "state cannot be changed when release is immutable"})
        if release:
            release.update({"tag_name": "untagged-0a1b"} | fields)
        else:
            release = self.release(**fields)
        release["immutable"] = self.has_immutable_releases and not release["draft"]
        return Reply(201 if request.method == "POST" else 200, release)
