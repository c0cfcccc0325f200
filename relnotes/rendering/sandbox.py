"""Running templates in Jinja's sandbox, with every value escaped unless it is marked safe."""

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
    def __init__(self, main: Path, escape: Callable[[str], str]) -> None:
        self._main = main
        self._sources: set[str] = set()

        def finalize(value: object) -> Markup:
            if isinstance(value, Markup):
                return value
            return Markup("" if value is None else escape(str(value)))

        # Autoescaping is on only so that blocks and macros return Markup, which is not
        # escaped again. The escaping itself is `finalize`.
        self._environment = _Sandbox(
            optimized=False,  # Folding constants takes longer than it saves.
            loader=jinja2.FunctionLoader(self._read),
            autoescape=True,
            finalize=finalize,
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            keep_trailing_newline=True,
        )

    def compile(self) -> jinja2.Template:
        return self._environment.get_template(str(self._main.absolute()))

    def render(self, context: Mapping[str, object]) -> str:
        try:
            template = self.compile()
            if self._main.parent != TEMPLATES:
                self._check_blocks()
            return template.render(context)
        except RelnotesError:
            raise
        except Exception as error:  # A template is a program, and can fail in any way.
            raise UsageError(f"{self._where(error)}: {_describe(error, context)}") from None

    def _check_blocks(self) -> None:
        """Jinja passes over a block that the extended template does not have."""
        tree = self._parse(str(self._main.absolute()))
        known, parent = self._inherited_blocks(tree), tree.find(nodes.Extends)
        for node in tree.body if parent and known else ():
            if isinstance(node, nodes.Block) and node.name not in known:
                hint = suggest(node.name, sorted(known))
                raise UsageError(
                    f"{self._main}:{node.lineno}: there is no block '{node.name}'; {hint}"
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
        return self._environment.parse(source[0] if source else "", filename=source and source[1])

    def _read(self, name: str) -> tuple[str, str, None] | None:
        """A template may use its neighbours and ours, and no other file."""
        if name == str(self._main.absolute()):
            path = self._main
        else:
            own = self._main.parent / name
            is_own = own.is_file() and own != self._main and is_inside(own, self._main.parent)
            path = own if is_own else TEMPLATES / name.removeprefix(_BUILT_IN)
            if not is_own and not (path.is_file() and is_inside(path, TEMPLATES)):
                return None
        self._sources.add(str(path))
        # Jinja drops the line end after a tag, but not when spaces come before it.
        return re.sub(r"(?<=[%#]\})[ \t]+$", "", read_text(path), flags=re.M), str(path), None

    def _where(self, error: Exception) -> str:
        if isinstance(error, jinja2.TemplateSyntaxError):
            return f"{error.filename}:{error.lineno}"
        frames = traceback.extract_tb(error.__traceback__)
        ours = [f"{f.filename}:{f.lineno}" for f in frames if f.filename in self._sources]
        return ours[-1] if ours else str(self._main)


def _describe(error: Exception, context: Mapping[str, object]) -> str:
    if isinstance(error, jinja2.TemplateNotFound):
        built_in = ", ".join(sorted(path.name for path in TEMPLATES.glob("*.j2")))
        return f"there is no template '{error.name}'; use one from the same folder, or {built_in}"
    if isinstance(error, jinja2.exceptions.SecurityError):
        return f"templates run in a sandbox ({error}); use the variables in docs/templates.md"
    if isinstance(error, jinja2.UndefinedError):
        name = str(error).split("'")[-2] if "'" in str(error) else ""
        likely = closest(name, context) if name not in context else None
        hint = f"did you mean '{likely}'?" if likely else "docs/templates.md lists the variables"
        return f"{error}; {hint}"
    cause = error.message if isinstance(error, jinja2.TemplateSyntaxError) else error
    return f"{str(cause).rstrip('.')}; correct the template"
