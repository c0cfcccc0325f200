"""The notes are true and account for every commit, on random histories.

The generator tracks which pieces of work each branch ships, by the files in its tree. It
shares no logic with the code under test.
"""

import random

import pytest

from tests.support.checks import accounted


class Project:
    def __init__(self, history, seed):
        self.history, self.random = history, random.Random(seed)
        self.numbers = iter(range(1, 10_000))
        self.work_of = {}  # commit -> the work that it adds, or takes away
        self.landed = []  # what main holds and could backport or revert

    def shipped(self, ref):
        return set(self.history.made[self.history.id(ref)].tree)

    def add(self, branch):
        history, number = self.history, next(self.numbers)
        work, style = f"work{number}", self.random.choice(["squash", "merge", "direct", "same"])
        if style == "merge":
            history.branch(work, branch)
            history.commit(f"Start {work}", {}, on=work)
            if self.random.random() < 0.5:
                self.add(branch)
                history.merge(branch, into=work)
            history.commit(f"Finish {work}", [work], on=work)
            commit = history.merge(
                work, f"Merge pull request #{number} from x/{work}\n\n{work}", branch
            )
        else:
            titles = {"squash": f"{work} (#{number})", "direct": work, "same": "Update README.md"}
            commit = history.commit(titles[style], [work], on=branch)
        self.work_of[commit] = work
        if branch == "main":
            self.landed.append((commit, number if style in ("squash", "merge") else None))

    def git_flow(self):
        self.history.branch("develop")
        for _ in range(self.random.randint(1, 3)):
            self.add(self.random.choice(["develop", "develop", "main"]))
        self.add("develop")
        pull = f"Merge pull request #{next(self.numbers)} from acme/develop\n\nSync"
        self.history.merge("develop", self.random.choice([None, pull]))

    def revert(self):
        if self.landed:
            commit, _ = self.landed.pop(self.random.randrange(len(self.landed)))
            for _ in range(self.random.choice([1, 1, 2, 3])):
                work = self.work_of[commit]
                commit = self.history.revert(commit, number=next(self.numbers))
                self.work_of[commit] = work

    def backport(self):
        absent = [
            item for item in self.landed if self.work_of[item[0]] not in self.shipped("stable")
        ]
        if not absent:
            return
        commit, number = self.random.choice(absent)
        work, own = self.work_of[commit], next(self.numbers)
        messages = [None, f"Port\n\n(cherry picked from commit {commit})", f"Same patch (#{own})"]
        if number:
            messages += [f"{work} (#{number}) (#{own})", f"Port (from #{number}) (#{own})"]
        copy = self.history.pick(commit, "stable", self.random.choice(messages))
        if self.random.random() < 0.25:
            self.history.revert(copy, on="stable")


@pytest.mark.parametrize("seed", range(100))
def test_each_new_change_stands_once_and_each_commit_is_accounted_for(empty, seed):
    project = Project(empty, seed)
    empty.commit("Root")
    main_steps = [lambda: project.add("main")] * 3 + [project.git_flow, project.revert]
    for _ in range(project.random.randint(1, 6)):
        project.random.choice(main_steps)()
    if seed % 3:
        empty.branch("stable")
    else:
        empty.rewrite("main", onto="stable")
    at_fork = project.shipped("main")
    stable_steps = [project.backport] * 3 + [lambda: project.add("stable")]
    for _ in range(project.random.randint(5, 25)):
        project.random.choice(main_steps + stable_steps)()
    empty.tag("v1", "stable")
    empty.tag("v2")

    release = empty.notes("v1..v2")

    assert accounted(release) == sorted(empty.git("rev-list", "v1..v2").split())
    before, after = project.shipped("v1"), project.shipped("v2")
    ever_on_main = at_fork | {project.work_of.get(c) for c in empty.git("rev-list", "v2").split()}
    news = (after - before) | ((before - after) & ever_on_main)
    assert sorted(project.work_of[entry.commits[0]] for entry in release.entries) == sorted(news)
