"""Whole-process time and peak memory of relnotes. docs/figures.md has the method and the results.

It measures the relnotes and the git-cliff that are installed beside this Python.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import click
import histories
from review_benchmark import time_review

_BIN = Path(sys.executable).parent
_RELNOTES = str(_BIN / "relnotes")
_SIZES = (1_000, 10_000, 100_000)
_EDITED_SIZES = (700, 7_000)
_PRS_PER_TOPIC = 10
_PRS_PER_BULLET = 4  # as in a model's draft
_MANY_TAGS = 48_752  # as JupyterLab has
_FOLDER = click.Path(exists=True, resolve_path=True, path_type=Path)
_NEW_FOLDER = click.Path(file_okay=False, resolve_path=True, path_type=Path)

Command = Sequence[str]


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    """Of the largest process."""


def measure(command: Command, folder: Path) -> Cost:
    """Run a command once and return its cost. `{}` in it stands for an empty folder."""
    with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryFile() as errors:
        env = os.environ | {"RELNOTES_CACHE_DIR": empty, "XDG_CACHE_HOME": empty}
        words = [word.replace("{}", empty) for word in command]
        start = time.perf_counter()
        process = subprocess.Popen(
            words, cwd=folder, env=env, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            raise click.ClickException(f"{' '.join(words)} failed: {errors.read().decode()}")
    units_per_megabyte = 1024**2 if sys.platform == "darwin" else 1024
    return Cost(seconds, usage.ru_maxrss / units_per_megabyte)


def compare(title: str, jobs: Mapping[str, tuple[Command, Path]], runs: int) -> None:
    """Print each job's median cost, and its ratio to the first job's time."""
    costs: dict[str, list[Cost]] = {name: [] for name in jobs}
    for _ in range(runs):  # The jobs take turns, so that a slow moment hits them all.
        for name, (command, folder) in jobs.items():
            costs[name].append(measure(command, folder))

    print(f"\n{title} (medians of {runs})")
    baseline = next(iter(costs.values()))
    for name, own in costs.items():
        seconds = statistics.median(cost.seconds for cost in own)
        megabytes = statistics.median(cost.megabytes for cost in own)
        pairs = zip(own, baseline, strict=True)
        ratio = statistics.median(cost.seconds / base.seconds for cost, base in pairs)
        print(f"  {name:28} {seconds:8.3f} s {megabytes:6.0f} MB {ratio:8.2f} x", flush=True)


def _git_cliff(config: Path | None) -> list[str]:
    command = [str(_BIN / "git-cliff"), "--offline"]
    if config:
        command += ["--config", str(config)]
    return command


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("repository", type=_FOLDER)
@click.argument("ranges", nargs=-1)
@click.option("--cliff-config", type=_FOLDER, help="Without it, git-cliff uses its default.")
@click.option("--cliff-path", default="**/*.py", help="The one path filter that git-cliff gets.")
@click.option("--runs", default=11, help="Ranges get three times as many, and paths a quarter.")
def peers(
    repository: Path, ranges: list[str], cliff_config: Path | None, cliff_path: str, runs: int
) -> None:
    """Each range and the whole changelog of a clone or a bundle, beside git-cliff and git log."""
    cliff = _git_cliff(cliff_config)
    everything = [_RELNOTES, "changelog", "--all", "--offline", "--file", "{}/CHANGELOG.md"]
    with tempfile.TemporaryDirectory() as scratch:
        # A clone of our own: git-cliff keeps a cache of changed paths inside the repository.
        clone = Path(scratch)
        subprocess.run(["git", "clone", "--quiet", repository, clone], check=True)
        remote = ["git", "remote", "set-url", "origin", "https://github.com/example/app"]
        subprocess.run(remote, cwd=clone, check=True)

        def against(title: str, theirs: Command, ours: Command, log: Command, runs: int) -> None:
            jobs = {"git-cliff": theirs, "relnotes": ours, "git log": ["git", "log", *log]}
            compare(title, {name: (job, clone) for name, job in jobs.items()}, runs)

        for range_ in ranges:
            ours = [_RELNOTES, "--offline", range_]
            against(range_, [*cliff, range_], ours, [range_], runs * 3)
        title = "changelog --all"
        against(f"{title} --guess off", cliff, [*everything, "--guess", "off"], [], runs)
        cold = ["sh", "-c", 'rm -rf .git/git-cliff*; exec "$@"', "sh"]
        filtered = [*cold, *cliff, "--include-path", cliff_path]
        against(title, filtered, everything, ["--name-only", "--no-renames"], runs // 4 + 1)


@main.command()
@click.argument("folder", type=_NEW_FOLDER)
@click.option("--runs", default=3)
def scale(folder: Path, runs: int) -> None:
    """Large histories, which are generated in FOLDER the first time."""
    notes = [_RELNOTES, "--offline", histories.RELEASE]
    small, large = (histories.generate(folder, histories.old, n) for n in (2_000, 1_001_000))
    walk = ["git", "log", "--name-only", "--max-count=1000", histories.RELEASE]
    jobs = {"small repository": (notes, small), "large repository": (notes, large)}
    compare("1,000 PRs after 1,000,000 commits", jobs | {"git log": (walk, large)}, runs * 3)
    for shape in (histories.linear, histories.merges, histories.rewritten, histories.backported):
        sized = {f"{n:,} PRs": (notes, histories.generate(folder, shape, n)) for n in _SIZES}
        compare(shape.__name__, sized, runs)


@main.command()
@click.argument("folder", type=_NEW_FOLDER)
@click.option("--runs", default=3)
def topics(folder: Path, runs: int) -> None:
    """`edit` and the notes, with every PR in a topic. Ten times the PRs may cost ten times."""
    notes = [_RELNOTES, "--offline", histories.RELEASE]
    edit = [_RELNOTES, "edit", "--offline", histories.RELEASE]
    with tempfile.TemporaryDirectory() as scratch:
        clones = {}
        for size in _EDITED_SIZES:
            clone = Path(scratch, str(size))
            source = histories.generate(folder, histories.linear, size)
            subprocess.run(["git", "clone", "--quiet", source, clone], check=True)
            _write_topics(clone)
            clones[f"{size:,} PRs"] = clone
        # Each `edit` starts from the same file, and the notes read what the last one wrote.
        afresh = f'cp topics.yml .relnotes/{histories.RELEASE}.yml; exec "$@"'
        for title, command in {"edit": ["sh", "-c", afresh, "sh", *edit], "notes": notes}.items():
            compare(title, {name: (command, clone) for name, clone in clones.items()}, runs)


@main.command()
@click.argument("folder", type=_NEW_FOLDER)
@click.option("--oneflow", type=_FOLDER, help="A clone or a bundle of OneFlow, to time as well.")
@click.option("--runs", default=3)
def draft(folder: Path, oneflow: Path | None, runs: int) -> None:
    """`draft` with no model. Ten times the PRs may cost 15 times, and OneFlow's release 5 s."""
    sources = {
        f"{size:,} PRs": (histories.generate(folder, histories.linear, size), histories.RELEASE)
        for size in _EDITED_SIZES
    }
    if oneflow:
        sources["OneFlow, 678 PRs"] = (oneflow, "v0.3.3..v0.4.0")
    afresh = ["sh", "-c", 'rm -rf .relnotes; exec "$@"', "sh"]
    remote = ["git", "remote", "set-url", "origin", "https://github.com/example/app"]
    with tempfile.TemporaryDirectory() as scratch:
        jobs = {}
        for number, (name, (source, range_)) in enumerate(sources.items()):
            clone = Path(scratch, str(number))
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", source, clone], check=True)
            subprocess.run(remote, cwd=clone, check=True)
            jobs[name] = ([*afresh, _RELNOTES, "draft", "--offline", range_], clone)
        compare("draft", jobs, runs)


@main.command()
@click.argument("folder", type=_NEW_FOLDER)
@click.option("--oneflow", type=_FOLDER, help="A clone or a bundle of OneFlow, to time as well.")
@click.option(
    "--notes", type=_FOLDER, help="A .relnotes folder for it, in place of generated notes."
)
@click.option("--runs", default=5)
def review(folder: Path, oneflow: Path | None, notes: Path | None, runs: int) -> None:
    """`review` over HTTP and in Chromium.

    OneFlow may take 2 s to start and 100 ms an action; 7,000 PRs may take 1 s an action.
    """
    size = _EDITED_SIZES[-1]
    generated = histories.generate(folder, histories.linear, size)
    sources = {f"{size:,} PRs": (generated, histories.RELEASE)}
    if oneflow:
        sources["OneFlow, 678 PRs"] = (oneflow, "v0.3.3..v0.4.0")
    remote = ["git", "remote", "set-url", "origin", "https://github.com/example/app"]
    for name, (source, range_) in sources.items():
        with tempfile.TemporaryDirectory() as scratch:
            clone = Path(scratch)
            subprocess.run(["git", "clone", "--quiet", "--no-checkout", source, clone], check=True)
            subprocess.run(remote, cwd=clone, check=True)
            if notes and source == oneflow:
                shutil.copytree(notes, clone / ".relnotes")
            else:
                _write_notes(clone, range_)
                measure([_RELNOTES, "translate", "--to", "zh", "--offline", range_], clone)
            command = [_RELNOTES, "review", "--offline", "--no-open", range_]
            time_review(name, command, clone, runs)
            # In its own process, since only this measurement needs Playwright.
            script = Path(__file__).resolve().with_name("page_benchmark.py")
            subprocess.run([sys.executable, script, str(runs), *command], cwd=clone, check=True)


def _write_notes(clone: Path, range_: str) -> None:
    command = [_RELNOTES, "--offline", "--format", "json", range_]
    release = json.loads(subprocess.check_output(command, cwd=clone, stderr=subprocess.DEVNULL))
    entries = [entry for entry in release["entries"] if entry["pr"]]
    lines = ["---\nrest: fold\n---\n"]
    for number, start in enumerate(range(0, len(entries), _PRS_PER_BULLET)):
        if number % _PRS_PER_TOPIC == 0:
            lines.append(f"\n# Topic {number}\n\n")
        cited = ", ".join(f"#{entry['pr']}" for entry in entries[start : start + _PRS_PER_BULLET])
        lines.append(f"- Step {number}: {entries[start]['title']} ({cited})\n")
    (clone / ".relnotes").mkdir()
    (clone / ".relnotes" / f"{release['version']}.en.md").write_text("".join(lines), "utf-8")


def _write_topics(clone: Path) -> None:
    command = [_RELNOTES, "--offline", "--format", "json", histories.RELEASE]
    release = json.loads(subprocess.check_output(command, cwd=clone, stderr=subprocess.DEVNULL))
    numbers = [entry["pr"] for entry in release["entries"]]
    lines = ["topics:\n"]
    for start in range(0, len(numbers), _PRS_PER_TOPIC):
        changes = numbers[start : start + _PRS_PER_TOPIC]
        lines.append(f"  - {{title: Topic {start}, changes: {changes}}}\n")
    (clone / ".relnotes").mkdir()
    (clone / "topics.yml").write_text("".join(lines), encoding="utf-8")


@main.command()
@click.argument("folder", type=_NEW_FOLDER)
@click.option("--cliff-config", type=_FOLDER, help="Without it, git-cliff uses its default.")
@click.option("--runs", default=11)
def tags(folder: Path, cliff_config: Path | None, runs: int) -> None:
    """A small release among many tags, generated in FOLDER the first time, beside git-cliff."""
    repository = histories.generate(folder, histories.many_tags, _MANY_TAGS)
    both_ends = f"{histories.BEFORE_MANY_TAGS}..{histories.RELEASE}"
    notes = [_RELNOTES, "--offline"]
    jobs = {
        "git-cliff A..B": ([*_git_cliff(cliff_config), both_ends], repository),
        "relnotes A..B": ([*notes, both_ends], repository),
        "relnotes B": ([*notes, histories.RELEASE], repository),
        "relnotes": (notes, repository),
    }
    compare(f"7 commits among {_MANY_TAGS:,} tags", jobs, runs)


if __name__ == "__main__":
    main()
