"""One draft for each tag on the forge: what it should hold."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from relnotes.changelog import markers
from relnotes.commands.publish_limit import body_limit, render_within_limit
from relnotes.errors import RelnotesError
from relnotes.files import line_end
from relnotes.forge.api import ForgeRelease, Releases, WantedRelease
from relnotes.importing.receipt import NOTHING, Receipt, ReleaseText
from relnotes.messages import Message
from relnotes.model import Release
from relnotes.rendering.document import release_name
from relnotes.versions import parse_version


@dataclass(frozen=True, kw_only=True)
class PublishOptions:
    """The flags of `relnotes publish`, and what it must know of the written files."""

    final: bool = False
    force: bool = False
    update_published: bool = False
    words: str | None = None
    """Their fingerprint, by which an import tells whether they have changed since."""
    imported: tuple[Receipt, ...] = ()
    """The texts of the release that they have taken."""


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The release that the forge has, and the one that it should have."""

    existing: ForgeRelease | None
    wanted: WantedRelease | None
    """None when a published release is left alone."""
    warnings: tuple[Message, ...] = ()
    conflict: RelnotesError | None = None
    """Why it must not be saved: it would overwrite what a person wrote."""
    between_markers: str | None = None
    """What stood between the markers."""

    @property
    def changes_nothing(self) -> bool:
        old = self.existing
        new = self.wanted
        if new is None:
            return True
        if old is None or not new.is_tagged:
            return False
        same_text = old.tag == new.tag and old.body == new.body
        return same_text and old.draft == new.draft and old.prerelease == new.prerelease

    @property
    def publishes(self) -> bool:
        """Whether it makes the release public."""
        if self.wanted is None or self.wanted.draft:
            return False
        return self.existing is None or self.existing.draft

    def is_met_by(self, release: ForgeRelease) -> bool:
        """Return whether the release has the text and the state that were planned."""
        wanted = self.wanted
        return wanted is not None and wanted.body == release.body and wanted.draft == release.draft


def plan_release(
    release: Release,
    tags: Collection[str],
    forge: Releases,
    options: PublishOptions,
    first: Plan | None = None,
    history: Sequence[str] = (),
) -> Plan:
    """Work out what the forge's release should hold, without changing it.

    `first` is the run's first plan. `--force` does not cover an edit that was made since.
    `history` names the releases, oldest first, where their versions do not tell that order.
    """
    tag = release.tag or release.version
    everything = forge.all(tag)
    found = releases_of(tag, everything)
    warnings = other_drafts(tag, found[1:])
    existing = None
    if found:
        existing = forge.read_again(found[0]) or found[0]  # The list may lag behind.
    is_published = existing is not None and not existing.draft
    if is_published and not options.update_published:
        return Plan(existing=existing, wanted=None, warnings=tuple(warnings))

    if not (forge.has_drafts or options.final or is_published):
        raise RelnotesError(
            Message(
                "this forge has no drafts, so the release would be public at once",
                hint="read it with --final --dry-run, then pass --final alone",
            )
        )
    is_pushed = is_published or forge.has_tag(tag)
    warnings += _check_tag(release, tags, forge, is_pushed=is_pushed, is_final=options.final)

    body = _Body(existing, tag, options)
    limit = body_limit(forge, existing.body if existing else "")
    text, dropped = render_within_limit(release, lambda text: limit.allows(body.holding(text)))
    if dropped:
        warnings.append(limit.warning(dropped))
    between_markers = body.block.text if body.block else None
    is_forced = options.force and (first is None or first.between_markers == between_markers)
    new_body = body.holding(text)
    conflict = None
    release_words = release.tag or f"--name {tag}"
    if existing and body.changed_since_import and not is_forced:
        conflict = RelnotesError(
            Message(
                "{url} was edited after it was imported",
                hint="run `relnotes import --release {release}` again",
                release=release_words,
                url=existing.url,
            )
        )
    elif existing and body.block and body.is_edited and not is_forced:
        if body.block.was_made_from(text):
            new_body = existing.body
            warnings.append(
                Message("the text between the markers was edited; it is kept, as nothing is new")
            )
        elif markers.checksum(body.block.text) != markers.checksum(text):
            conflict = RelnotesError(
                Message(
                    "the text between the markers of {url} was edited",
                    hint="keep the edits with `relnotes import --release {release}`, or see them "
                    "with --dry-run and overwrite them with --force",
                    release=release_words,
                    url=existing.url,
                )
            )

    published = [other.tag for other in everything if not other.draft and not other.prerelease]
    prerelease = _is_prerelease(tag, existing)
    is_highest = _is_highest(tag, history, [*tags, *published])
    wanted = WantedRelease(
        tag=tag,
        name=release_name(release),
        body=new_body,
        draft=not (options.final or is_published),
        prerelease=prerelease,
        latest=None if is_published else not prerelease and is_highest,
        commit=release.commit,
        is_tagged=is_pushed,
    )
    return Plan(
        existing=existing,
        wanted=wanted,
        warnings=tuple(warnings),
        conflict=conflict,
        between_markers=between_markers,
    )


def other_drafts(tag: str, others: Iterable[ForgeRelease]) -> list[Message]:
    """Return a warning for each of the tag's drafts that is not used."""
    return [
        Message("{tag} has another draft, which is left alone: {url}", tag=tag, url=other.url)
        for other in others
    ]


def push_publishes(tag: str) -> Message:
    return Message(
        "the tag {tag} is not on the forge, and pushing it will make this draft public",
        hint="push it only when the notes are ready, or delete the draft first",
        tag=tag,
    )


def _check_tag(
    release: Release, tags: Collection[str], forge: Releases, *, is_pushed: bool, is_final: bool
) -> list[Message]:
    """Refuse a tag that the release cannot have, and warn of one that is not pushed yet."""
    tag = release.tag or release.version
    if not release.tag and (is_pushed or tag in tags):
        raise RelnotesError(
            Message(
                "{tag} is already a tag, and may be on another commit",
                hint="run `git fetch --tags`, then `relnotes publish {tag}`",
                tag=tag,
            )
        )
    if is_pushed or not release.tag:
        return []
    if is_final:
        raise RelnotesError(
            Message(
                "the tag {tag} is not on the forge",
                hint="push it with `git push origin {tag}`",
                tag=tag,
            )
        )
    if forge.tag_publishes_draft:
        return [push_publishes(tag)]
    warning = Message(
        "the tag {tag} is not on the forge",
        hint="push it with `git push origin {tag}` before you publish the draft",
        tag=tag,
    )
    return [warning]


class _Body:
    """A release's text, around the place where the notes go."""

    def __init__(self, existing: ForgeRelease | None, tag: str, options: PublishOptions) -> None:
        self._text = existing.body if existing else ""
        self._tag = tag
        self._fields = {"words": options.words} if options.words else {}
        parts = ReleaseText(self._text, tag, existing.url if existing else "")
        self.block = parts.block
        now = parts.receipt
        never = Receipt(now.generated, NOTHING, NOTHING, NOTHING)
        taken = next((r for r in options.imported if r.generated == now.generated), never)
        # What was imported is in the notes now, and would stand twice.
        self._above = "" if now.above == taken.above != NOTHING else parts.above
        self._below = "" if now.below == taken.below != NOTHING else parts.below
        self._is_whole = (self._above, self._below) == (parts.above, parts.below)
        is_imported = taken is not never and now.between == taken.between
        self.is_edited = bool(self.block and self.block.is_edited and not is_imported)
        around = ((now.above, taken.above), (now.below, taken.below))
        self.changed_since_import = any(
            NOTHING not in sums and sums[0] != sums[1] for sums in around
        )

    def holding(self, notes: str) -> str:
        """Return the release's text with these notes between its markers."""
        block = self.block
        newline = line_end(self._text)
        new = markers.wrap(self._tag, notes, **self._fields).replace("\n", newline)
        if block is None:
            return f"{self._above}{newline * 2}{new}" if self._above.strip() else new
        is_same = block.name == self._tag and block.was_made_from(notes) and not block.is_edited
        if is_same and self._is_whole:
            return self._text
        return self._above + new + self._below


def releases_of(tag: str, releases: Sequence[ForgeRelease]) -> list[ForgeRelease]:
    """Return the tag's releases, best first.

    That is the published one, then drafts with our markers, of those first the ones that a person
    wrote in, and then the oldest.
    """
    begin = markers.wrap(tag, "").partition(" sum=")[0] + " "

    def lost_its_tag(release: ForgeRelease) -> bool:
        return release.draft and release.tag.startswith("untagged-") and begin in release.body

    found = [release for release in releases if release.tag == tag or lost_its_tag(release)]
    return sorted(found, key=lambda r: (r.draft, markers.END not in r.body, _is_bare(r), r.id))


def _is_bare(release: ForgeRelease) -> bool:
    """Return whether a release holds generated text and nothing else."""
    begin, _, rest = release.body.strip().partition("\n")
    return f"sum={markers.checksum(rest.removesuffix(markers.END))}" in begin


def _is_prerelease(tag: str, existing: ForgeRelease | None) -> bool:
    version = parse_version(tag)
    if existing and (existing.prerelease or not existing.draft):  # A person's tick stays.
        return existing.prerelease
    return version is not None and not version.is_final


def _is_highest(tag: str, history: Sequence[str], others: Iterable[str]) -> bool:
    version = parse_version(tag)
    if tag in history:
        later = map(parse_version, history[history.index(tag) + 1 :])
        if any(other is None or other.is_final for other in later):
            return False
        if version is None:  # It is the last of a run such as `r9`, `r10`.
            return True
        others = set(others).difference(history)
    finals = (other for other in map(parse_version, others) if other and other.is_final)
    return version is not None and version.is_final and not any(map(version.precedes, finals))
