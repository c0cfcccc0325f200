"""The review page's actions on a real release, with its files' texts kept in memory."""

from dataclasses import replace

from relnotes.edits.po_file import PoFile
from relnotes.edits.schema import read_edits
from relnotes.pipeline.build import build
from relnotes.pipeline.compose import compose_entries
from relnotes.pipeline.outline import citation_reader
from relnotes.pipeline.ranges import find_range
from relnotes.reporter import Reporter
from relnotes.review import actions
from relnotes.review.ids import row_ids
from relnotes.workspace import open_workspace
from relnotes.written.front_matter import read_written

FRONT = "---\nrest: fold\n---\n"
NAMES = {"notes": "v1.1.0.en.md", "edits": "v1.1.0.yml", "po:zh": "v1.1.0.zh.po"}


class Acting:
    def __init__(self, repo, count=9):
        repo.release("v1.1.0", *(f"feat: Add op{n} (#{n})" for n in range(1, count + 1)))
        options = {"repo_dir": repo.path, "offline": True, "preset": "conventional"}
        with open_workspace(options, Reporter()) as workspace:
            self._built = build(workspace, find_range(workspace, "v1.1.0"))
            self._settings = workspace.run_settings
        self.start(None)

    def start(self, body, front=FRONT, edits="", po=""):
        self.texts = {"notes": "" if body is None else front + body, "edits": edits, "po:zh": po}
        return self

    @property
    def notes(self):
        return read_written(self.texts["notes"], NAMES["notes"], "en")

    @property
    def body(self):
        return self.notes.body

    @property
    def blocks(self):
        return self.notes.document.blocks

    @property
    def po(self):
        return PoFile(self.texts["po:zh"], NAMES["po:zh"])

    @property
    def release(self):
        stored = replace(self._built.stored, edits=read_edits(self.texts["edits"], NAMES["edits"]))
        return compose_entries(self._built.collected, stored, self._settings)

    def entry(self, number):
        return next(entry for entry in self.release.entries if entry.pr == number)

    def context(self):
        release = self.release
        return actions.Context(
            release=release,
            reader=citation_reader(release, self._built.collected, self._settings),
            config=self._settings.config,
            language="en",
            notes=self.notes,
            texts=self.texts,
            names=NAMES,
        )

    def id(self, word):
        """That of the first block with this word."""
        pairs = zip(row_ids(self.notes.document), self.blocks, strict=True)
        return next(id_ for id_, block in pairs if word in block.text)

    def do(self, type_, **fields):
        """Rows are named by one of their words, and changes by number."""
        for name in fields.keys() & {"row", "after", "before", "into"}:
            fields[name] = fields[name] and self.id(fields[name])
        if "rows" in fields:
            fields["rows"] = [self.id(word) for word in fields["rows"]]
        for name in fields.keys() & {"changes", "cites"}:
            fields[name] = [str(number) for number in fields[name]]
        return self.apply({"type": type_, **fields})

    def apply(self, action):
        self.outcome = actions.apply(self.context(), action)
        self.texts = {**self.texts, **self.outcome.texts}
        return self
