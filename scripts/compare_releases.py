"""Run two relnotes commands over real histories, and show where they differ.

Output, errors, exit codes and written files are compared byte for byte. The old command's
results are kept in the work folder: delete that if its code changes.
"""

import argparse
import datetime
import difflib
import hashlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

RELEASES = 3
DIFF_LINES = 14
FORMATS = ("markdown", "json", "html", "rst", "text")
# The counts of formats, forges and styles share no factor, so that a rotation mixes them.
FORGES = ("https://github.com", "https://gitee.com", "https://github.com", "https://gitlab.com")
STYLES = (
    "",
    "--preset conventional --lang en --contributors",
    "--lang zh --guess show",
    "--preset github --contributors",
    "--bilingual stacked --guess off",
    "--preset paddle --lang en,zh",
    "--layout flat --guess show --contributors",
    "--preset keep-a-changelog --lang en",
    "--preset oneflow --bilingual paired --layout sections --no-contributors",
)

Steps = list[str]
Result = dict[str, str]


class Case(NamedTuple):
    """Commands that run one after another in one scratch copy of a history."""

    clone: Path
    forge: str
    steps: Steps
    pulls: Path | None = None


def git(folder: Path, *args: str) -> str:
    return subprocess.check_output(["git", "-C", folder, *args], encoding="utf-8").strip()


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def stamp(file: Path) -> tuple[int, int]:
    return file.stat().st_size, file.stat().st_mtime_ns


def clone_once(bundle: Path, work: Path) -> Path:
    clone = work / "clones" / fingerprint(stamp(bundle)) / bundle.stem
    if not clone.exists():
        clone.parent.mkdir(parents=True, exist_ok=True)
        # An interrupted clone must not pass for a whole one.
        with tempfile.TemporaryDirectory(dir=work) as folder:
            git(Path(folder), "clone", "-q", "-n", "--template=", str(bundle.resolve()), "clone")
            Path(folder, "clone").rename(clone)
    return clone


def newest_tags(clone: Path) -> list[str]:
    tags = git(clone, "tag", "--sort=-creatordate").splitlines()
    return [tag for tag in tags if re.search(r"\d\.\d", tag) and tag.count("/") < 2][:RELEASES]


def notes(span: str, turn: int) -> Steps:
    format_, style = FORMATS[turn % len(FORMATS)], STYLES[turn % len(STYLES)]
    return [f"{shlex.quote(span)} --format {format_} {style}"]


def other_commands(clone: Path, tag: str, turn: int) -> list[Steps]:
    newest = git(clone, "log", "-1", "--no-merges", "--format=%H%n%cs%n%s", tag)
    commit, day, title = newest.split("\n", 2)
    start = datetime.date.fromisoformat(day) - datetime.timedelta(days=13)
    period = f"--since {start} --until {day} --timezone UTC"
    tag, style = shlex.quote(tag), STYLES[turn % len(STYLES)]
    return [
        [f"explain {commit} {tag} {style}"],
        [f"{tag} -o notes.md", f"audit notes.md {tag}"],
        [f"changelog --all --file scratch.md {style}"],
        [f"lint --title={shlex.quote(title)}"],
        [f"next-version --date {day}"],
        [f"digest {period}"],
        [f"edit {tag}", tag],
        [f"translate {tag} --to zh"],
        ["init"],
        [f"digest {period} --by section --format {FORMATS[turn % 3]}"],
    ]


def cases_of(clone: Path, args: argparse.Namespace) -> Iterator[Case]:
    # The turn is the history's place in the folder, so that --only repeats the same cases.
    turn = [bundle.stem for bundle in args.bundles].index(clone.name)
    forge = f"{FORGES[turn % len(FORGES)]}/example/{clone.name}"
    tags = newest_tags(clone) or ["HEAD"]
    formats = 1 if args.quick else len(FORMATS)
    for number, tag in enumerate(tags[:1] if args.quick else tags):
        for step in range(formats):
            yield Case(clone, forge, notes(tag, turn + number * formats + step))
    others = other_commands(clone, tags[0], turn)
    for steps in [others[turn % len(others)]] if args.quick else others:
        yield Case(clone, forge, steps)
    yield from asked_cases(clone, args)


def asked_cases(clone: Path, args: argparse.Namespace) -> Iterator[Case]:
    forge = f"{FORGES[0]}/example/{clone.name}"
    files = [Path(file).resolve() for name, file in args.pulls if name == clone.name]
    spans = [span for name, span in args.range if name == clone.name]
    if files and not spans:
        spans = newest_tags(clone)[:1]
    for span in spans:
        for pulls in (None, *files):
            for turn in range(1 if args.quick else len(STYLES)):
                yield Case(clone, forge, notes(span, turn), pulls)


def scratch_copy(clone: Path, copy: Path) -> None:
    """It borrows the clone's objects, which makes it cheap enough for every case."""
    shutil.copytree(clone, copy, ignore=shutil.ignore_patterns("pack"))
    alternates = copy / ".git/objects/info/alternates"
    alternates.write_bytes(bytes(clone / ".git/objects") + b"\n")


def environment(scratch: Path) -> dict[str, str]:
    """No CI variable, token or git config of the caller's changes a result."""
    kept = ("PATH", "SYSTEMROOT")  # With PYTHONPATH, both commands would run the same code.
    return {name: os.environ[name] for name in kept if name in os.environ} | {
        "HOME": str(scratch),
        "RELNOTES_CACHE_DIR": str(scratch / "cache"),
        "GIT_CONFIG_NOSYSTEM": "1",
        "LC_ALL": "C.UTF-8",
        "TZ": "UTC",
    }


def arguments(case: Case, step: str) -> list[str]:
    pulls = ["--pulls", str(case.pulls)] if case.pulls else []
    return [*shlex.split(step), "--offline", "--repo", case.forge, *pulls]


def run(command: list[str], case: Case) -> Result:
    found = {}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        copy = scratch / case.clone.name
        scratch_copy(case.clone, copy)
        for number, step in enumerate(case.steps, 1):
            line = [*command, *arguments(case, step)]
            done = subprocess.run(
                line, cwd=copy, env=environment(scratch), input=b"", capture_output=True
            )
            found[f"exit code {number}"] = b"%d" % done.returncode
            found[f"stdout {number}"] = done.stdout
            found[f"stderr {number}"] = done.stderr
        for file in copy.rglob("*"):
            if file.is_file() and not file.is_relative_to(copy / ".git"):
                found[f"file {file.relative_to(copy)}"] = file.read_bytes()
    # The scratch folder's name is the only thing that may differ.
    return {
        name: data.replace(bytes(scratch), b"SCRATCH").decode(errors="surrogateescape")
        for name, data in found.items()
    }


def run_once(command: list[str], case: Case, work: Path) -> Result:
    inputs = [stamp(Path(file)) for file in (__file__, command[0], case.pulls) if file]
    key = fingerprint(command, case, inputs)
    saved = work / "results" / f"{key}.json"
    if not saved.exists():
        saved.parent.mkdir(exist_ok=True)
        partial = saved.with_suffix(f".{os.getpid()}")
        partial.write_text(json.dumps(run(command, case)), encoding="ascii")
        partial.replace(saved)
    return json.loads(saved.read_text(encoding="ascii"))


def differences(old: Result, new: Result) -> Iterator[str]:
    for name in sorted(old.keys() | new.keys()):
        if name not in old or name not in new:
            yield f"  {name}: only the {'old' if name in old else 'new'} command wrote it"
        elif old[name] != new[name]:
            yield f"  {name}:"
            lines = difflib.unified_diff(old[name].split("\n"), new[name].split("\n"), n=0)
            yield from (f"    {line.rstrip()[:200]}" for line in list(lines)[2 : 2 + DIFF_LINES])


def compare(case: Case, args: argparse.Namespace) -> tuple[bool, bool]:
    """Whether the commands differ, and whether the old one failed, which proves less."""
    old = run_once(args.old, case, args.work)
    lines = list(differences(old, run(args.new, case)))
    codes = [code for name, code in old.items() if name.startswith("exit code")]
    failed = any(code != "0" for code in codes)
    steps = " && ".join(shlex.join(arguments(case, step)) for step in case.steps)
    if lines:
        print("\n".join([f"DIFFERS {case.clone.name}: {steps}", *lines, ""]), flush=True)
    elif failed:
        print(f"both exit {', '.join(codes)} {case.clone.name}: {steps}", flush=True)
    return bool(lines), failed


def command_line(text: str) -> list[str]:
    """The program's path is made absolute, since it runs in another folder."""
    name, *rest = shlex.split(text)
    program = shutil.which(name)
    if not program:
        raise argparse.ArgumentTypeError(f"there is no program '{name}'")
    return [str(Path(program).absolute()), *rest]


def named(text: str) -> tuple[str, str]:
    name, value = text.split(":", 1)
    return name, value


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("old", type=command_line, help="the command whose results are right")
    add("new", type=command_line, help="the command to check")
    add("folder", type=Path, help="a folder of NAME.bundle files")
    add("--quick", action="store_true", help="two cases for each history")
    add("--only", action="append", default=[], metavar="NAME", help="only this history")
    add("--range", action="append", default=[], type=named, metavar="NAME:A..B")
    add("--pulls", action="append", default=[], type=named, metavar="NAME:FILE")
    add("--work", type=Path, default=Path.home() / ".cache/relnotes-compare", metavar="DIR")
    add("--jobs", type=int, default=2)
    args = parser.parse_args()
    args.work = args.work.resolve()
    args.bundles = sorted(args.folder.glob("*.bundle"))
    if not args.bundles:
        parser.error(f"there is no bundle in {args.folder}")
    for name in (*args.only, *dict(args.range), *dict(args.pulls)):
        if args.folder / f"{name}.bundle" not in args.bundles:
            parser.error(f"there is no {name}.bundle in {args.folder}")
    return args


def main() -> int:
    args = parse_arguments()
    bundles = [bundle for bundle in args.bundles if not args.only or bundle.stem in args.only]
    cases = [case for bundle in bundles for case in cases_of(clone_once(bundle, args.work), args)]
    with ThreadPoolExecutor(args.jobs) as pool:
        outcomes = list(pool.map(lambda case: compare(case, args), cases))
    different = sum(differs for differs, _ in outcomes)
    failed = sum(failed for _, failed in outcomes)
    print(f"{len(cases)} cases, {different} differ; the old command exits non-zero in {failed}")
    return 1 if different else 0


if __name__ == "__main__":
    sys.exit(main())
