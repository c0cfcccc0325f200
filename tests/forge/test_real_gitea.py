"""The whole job on a real Gitea, on loopback."""

import os

from tests.support.builder import git
from tests.support.checks import Rendered, run
from tests.support.gitea import eventually


def test_labelled_prs_of_each_merge_style_make_one_draft(gitea, tmp_path):
    api, address, token = gitea

    def post(route, **body):
        return api.post(f"/repos/dev/demo/{route}", json=body).raise_for_status().json()

    api.post("/user/repos", json={"name": "demo", "auto_init": True, "default_branch": "main"})
    post("tags", tag_name="v1.0.0", target="main")
    for style, label in (("squash", "op"), ("merge", "system"), ("rebase", "eager")):
        label_id = post("labels", name=label, color="#336699")["id"]
        post(
            f"contents/{style}1",
            content="eA==",
            message=f"{style} one",
            branch="main",
            new_branch=style,
        )
        post(f"contents/{style}2", content="eA==", message=f"{style} two", branch=style)
        number = post("pulls", head=style, base="main", title=f"By {style}", labels=[label_id])[
            "number"
        ]
        eventually(lambda: api.post(f"/repos/dev/demo/pulls/{number}/merge", json={"Do": style}))  # noqa: B023
    post("tags", tag_name="v1.1.0", target="main")
    git(
        tmp_path,
        "clone",
        "-q",
        f"{address}/dev/demo.git",
        env=os.environ | {"GIT_ALLOW_PROTOCOL": "http"},
    )

    def publish():
        done = run(
            "publish",
            "--strict",
            cwd=tmp_path / "demo",
            env={"GITEA_SERVER_URL": address, "GITEA_TOKEN": token},
        )
        assert done.returncode == 0, done.stderr
        (draft,) = api.get("/repos/dev/demo/releases").json()
        return draft

    draft = publish()
    page = Rendered(draft["body"])
    assert page.items() == ["[op] By squash #1", "[system] By merge #2", "[eager] By rebase #3"]
    assert (draft["draft"], page.links[0]) == (True, f"{address}/dev/demo/pulls/1")
    api.patch(
        f"/repos/dev/demo/releases/{draft['id']}", json={"body": f"Typed.\r\n\r\n{draft['body']}"}
    )
    api.patch("/repos/dev/demo/pulls/1", json={"title": "Renamed"})
    lines = [text for _, text in Rendered(publish()["body"]).lines]
    assert (lines[0], "[op] Renamed #1" in lines) == ("Typed.", True)
