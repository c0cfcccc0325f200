"""Advice that names the next command, in a form that can be pasted."""

import shlex

import click

from relnotes.messages import Message

_FLAGS_THAT_NAME_A_RELEASE = {
    "name": "--name",
    "package": "--package",
    "tag_prefix": "--tag-prefix",
}


def for_this_release(command: str) -> str:
    """Return that command's line for this run's release. Bare, it would take the one at HEAD."""
    given = click.get_current_context().params
    words = ["relnotes", command]
    if given.get("range_"):
        words.append(given["range_"])
    for key, flag in _FLAGS_THAT_NAME_A_RELEASE.items():
        if given.get(key):
            words += [flag, given[key]]
    return shlex.join(words)


def review_hint() -> Message:
    return Message(
        "read and accept them in `{review}`, or read them with `{accept} --list`, "
        "then run `{accept}`",
        review=for_this_release("review"),
        accept=for_this_release("accept"),
    )
