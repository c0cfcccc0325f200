"""Running templates, a user's in Jinja's sandbox. A value is escaped unless it is marked safe."""

import re
import traceback
from collections.abc import Callable, Mapping
from pathlib import Path

import jinja2
from jinja2 import nodes
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from relnotes.errors import RelnotesError, UsageError, closest, suggest
from relnotes.files import is_inside, read_text
from relnotes.messages import Location, Message, joined
from relnotes.resources import TEMPLATES

# Names a built-in template even when the user's has the same name.
_BUILT_IN = "relnotes/"
_LONGEST_CHAIN = 10
_READABLE_MODULES = ("builtins", "datetime", "jinja2", "markupsafe", "relnotes.model")


class _Sandbox(ImmutableSandboxedEnvironment):
    def is_safe_attribute(self, obj: object, attr: str, value: object) -> bool:
        """Only plain data is open. Jinja alone would allow `read_text` on any path it can reach."""
        is_plain = type(obj).__module__.startswith(_READABLE_MODULES)
        return is_plain and super().is_safe_attribute(obj, attr, value)


class Templates:
    """A main template, and those that it may extend or include."""

    def __init__(self, main: Path, escape: Callable[[str], str]) -> None:
        self._main = main
        self._sources: set[str] = set()

        def finalize(value: object) -> Markup:
            if isinstance(value, Markup):
                return value
            return Markup("" if value is None else escape(str(value)))

        # The sandbox checks each attribute and call, which our own templates do not need.
        environment = jinja2.Environment if main.parent == TEMPLATES else _Sandbox
        # Autoescaping is on only so that blocks and macros return Markup, which is not
        # escaped again. The escaping itself is `finalize`.
        self._environment = environment(
            optimized=False,  # Folding constants takes longer than it saves.
            loader=jinja2.FunctionLoader(self._read),
            autoescape=True,
            finalize=finalize,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )

    def render(self, context: Mapping[str, object]) -> str:
        """Run the main template. Any failure is a UsageError that names its line."""
        try:
            template = self._environment.get_template(str(self._main.absolute()))
            if self._main.parent != TEMPLATES:
                self._check_blocks()
            return template.render(context)
        except RelnotesError:
            raise
        except Exception as error:  # A template is a program, and can fail in any way.
            raise UsageError(_describe(error, context).placed(self._locate(error))) from None

    def _check_blocks(self) -> None:
        """Jinja passes over a block that the extended template does not have."""
        tree = self._parse(str(self._main.absolute()))
        known = self._inherited_blocks(tree)
        if not known:
            return
        for node in tree.body:
            if isinstance(node, nodes.Block) and node.name not in known:
                raise UsageError(
                    Message(
                        "there is no block '{name}'",
                        hint=suggest(node.name, sorted(known)),
                        at=Location(str(self._main), node.lineno),
                        name=node.name,
                    )
                )

    def _inherited_blocks(self, tree: nodes.Template) -> set[str]:
        names: set[str] = set()
        for _ in range(_LONGEST_CHAIN):
            parent = tree.find(nodes.Extends)
            if parent is None or not isinstance(parent.template, nodes.Const):
                break
            tree = self._parse(parent.template.value)
            names |= {block.name for block in tree.find_all(nodes.Block)}
        return names

    def _parse(self, name: str) -> nodes.Template:
        source = self._read(name)
        if source is None:
            return self._environment.parse("")
        text, filename, _ = source
        return self._environment.parse(text, filename=filename)

    def _read(self, name: str) -> tuple[str, str, None] | None:
        """Load a template for Jinja: its text, its file's name, and no check for changes."""
        path = self._find(name)
        if path is None:
            return None
        self._sources.add(str(path))
        # Jinja drops the line end after a tag, but not when spaces come before it.
        text = re.sub(r"(?<=[%#]\})[ \t]+$", "", read_text(path), flags=re.M)
        return text, str(path), None

    def _find(self, name: str) -> Path | None:
        """A template may use its neighbours and ours, and no other file."""
        if name == str(self._main.absolute()):
            return self._main
        own = self._main.parent / name
        if own.is_file() and own != self._main and is_inside(own, self._main.parent):
            return own
        built_in = TEMPLATES / name.removeprefix(_BUILT_IN)
        if built_in.is_file() and is_inside(built_in, TEMPLATES):
            return built_in
        return None

    def _locate(self, error: Exception) -> Location:
        if isinstance(error, jinja2.TemplateSyntaxError):
            return Location(str(error.filename), error.lineno)
        for frame in reversed(traceback.extract_tb(error.__traceback__)):
            if frame.filename in self._sources:
                return Location(frame.filename, frame.lineno)
        return Location(str(self._main))


def _describe(error: Exception, context: Mapping[str, object]) -> Message:
    if isinstance(error, jinja2.TemplateNotFound):
        return Message(
            "there is no template '{name}'",
            hint="use one from the same folder, or {built_in}",
            name=error.name,
            built_in=joined(sorted(path.name for path in TEMPLATES.glob("*.j2"))),
        )
    if isinstance(error, jinja2.exceptions.SecurityError):
        return Message(
            "templates run in a sandbox ({error})",
            hint="use the variables in docs/templates.md",
            error=str(error),
        )
    if isinstance(error, jinja2.UndefinedError):
        return Message("{error}", hint=_undefined_hint(error, context), error=str(error))
    cause = error.message if isinstance(error, jinja2.TemplateSyntaxError) else error
    return Message("{error}", hint="correct the template", error=str(cause).rstrip("."))


def _undefined_hint(error: jinja2.UndefinedError, context: Mapping[str, object]) -> Message:
    # Jinja gives the name only in its text, as the last thing in quotes.
    name = str(error).split("'")[-2] if "'" in str(error) else ""
    likely = closest(name, context)
    if likely and name not in context:
        return Message("did you mean '{likely}'?", likely=likely)
    return Message("docs/templates.md lists the variables")
