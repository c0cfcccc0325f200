"""Loading Jinja, Babel and the template while git is read. That is a third of a small run.

The library does neither: threads and processes are its caller's business.
"""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relnotes.model import Format, Release

_MOST_TO_SEND = 3000  # With more entries, copying them costs more than the head start saves.


@contextmanager
def renderer(format_: "Format") -> Iterator[Callable[["Release"], str]]:
    """A function that renders one release, in a process that gets ready on another core.

    Without such a core, and whenever that process fails, it renders here.
    """
    import pickle
    from dataclasses import replace

    from relnotes.cli.cores import elsewhere, usable_cores
    from relnotes.model import Release  # Loaded once, for both processes.
    from relnotes.resources import TEMPLATES

    def here(release: Release) -> str:
        from relnotes.api import render

        return render(release, format_)

    if format_ == "json" or usable_cores() < 2:
        if format_ != "json":
            warm_up_renderer()
        yield here
        return
    reading, writing = os.pipe()

    def there() -> str:
        from relnotes.rendering.document import render_document, warm_up
        from relnotes.rendering.formats import FORMATS

        os.close(writing)
        warm_up(FORMATS[format_])
        with os.fdopen(reading, "rb") as pipe:
            release = pickle.load(pipe)
        return render_document(release, release.style, FORMATS[format_])

    with elsewhere(there) as collect, os.fdopen(writing, "wb") as pipe:
        os.close(reading)

        def render(release: Release) -> str:
            template = release.style.template
            # A user's template is read only once: it may come from a pipe.
            if (template and template.parent != TEMPLATES) or len(release.entries) > _MOST_TO_SEND:
                return here(release)
            with suppress(OSError), pipe:
                # What is left out can be most of a release, and no template of ours prints it.
                pickle.dump(replace(release, left_out=()), pipe)
            return collect() or here(release)

        yield render


def warm_up_renderer(*modules: str) -> None:
    """Load them and `modules` on a second thread, which gains only while the first waits."""
    threading.Thread(target=_load_renderer, args=modules).start()


def _load_renderer(*modules: str) -> None:
    with suppress(Exception):  # The real rendering reports it.
        from relnotes.rendering.document import warm_up

        warm_up()
        for module in modules:
            import_module(module)
