"""Saving a release while people, and other runs, may be changing it."""

from collections.abc import Callable
from contextlib import suppress

from relnotes.commands.publish_plan import Plan, other_drafts, releases_of
from relnotes.errors import RelnotesError
from relnotes.forge.api import ForgeError, ForgeRelease, Releases, WantedRelease
from relnotes.messages import Message
from relnotes.net.errors import RateLimitError, RequestError, TransientError
from relnotes.reporter import Reporter

_TRIES = 5


def save_release(
    plan: Plan, plan_again: Callable[[], Plan], forge: Releases, reporter: Reporter
) -> tuple[Plan, ForgeRelease]:
    """Create or update the release, and return it with the plan that was carried out.

    No write is sent twice: after a fault or a wait, the release is read and planned anew.
    """
    for attempt in range(_TRIES):
        if plan.conflict:
            raise plan.conflict
        if plan.existing and plan.changes_nothing:
            return plan, plan.existing
        try:
            saved = _write(plan, forge, reporter)
        except (TransientError, RateLimitError) as error:
            if attempt == _TRIES - 1:
                raise
            forge.wait_after(error, attempt)
            saved = None
        if saved:
            return plan, saved
        tried = plan
        plan = plan_again()
        reporter.warn(*(warning for warning in plan.warnings if warning not in reporter.warnings))
        if plan.existing and plan.changes_nothing and tried.is_met_by(plan.existing):
            return tried, plan.existing  # Only the answer was lost.
        reporter.check()
    raise RelnotesError(
        Message("the release keeps changing on the forge", hint="try again when nobody edits it")
    )


def _write(plan: Plan, forge: Releases, reporter: Reporter) -> ForgeRelease | None:
    """Carry out the plan, or return None when the forge no longer has what it was made for."""
    assert plan.wanted is not None
    if plan.existing is None:
        return _create(plan.wanted, forge, reporter)
    # Any request since the plan's reading may have waited for minutes.
    if forge.read_again(plan.existing) != plan.existing:
        return None
    saved = forge.update(plan.existing, plan.wanted)
    if plan.wanted.draft and not saved.draft:
        reporter.warn(Message("{url} was published while its notes were saved", url=saved.url))
    return saved


def _create(wanted: WantedRelease, forge: Releases, reporter: Reporter) -> ForgeRelease | None:
    if _current_releases(wanted.tag, forge):
        return None
    try:
        created = forge.create(wanted)
    except ForgeError:
        if _current_releases(wanted.tag, forge):  # Another run was first.
            return None
        raise
    # GitHub takes a second draft without a word. Each run picks the same one to keep.
    try:
        found = _current_releases(wanted.tag, forge)
        is_duplicate = created.draft and created in found[1:]
        is_spare = is_duplicate and forge.read_again(created) == created
    except RequestError as error:
        reporter.warn(
            Message(
                "{tag} may have a second draft: {cause}",
                hint="look at the list of releases",
                tag=wanted.tag,
                cause=error.cause,
            )
        )
        return created
    if is_spare:
        with suppress(ForgeError):  # The next plan warns of a draft that is still there.
            forge.delete(created)
        return None
    reporter.warn(*other_drafts(wanted.tag, [other for other in found if other.id != created.id]))
    return created


def _current_releases(tag: str, forge: Releases) -> list[ForgeRelease]:
    return releases_of(tag, forge.all(tag))
