"""Making a short-lived process quick. The library leaves such settings to its caller."""

import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from relnotes.model import Style


def warm_up_renderer(style: "Style", *modules: str) -> None:
    """Load Jinja, Babel and `modules` on a second thread, while the first waits for git."""
    # The first thread needs the interpreter back after every pipeful of git's output.
    sys.setswitchinterval(0.001)
    threading.Thread(target=_load_renderer, args=[style, modules]).start()


def _load_renderer(style: "Style", modules: tuple[str, ...]) -> None:
    with suppress(Exception):  # The real rendering reports it.
        from relnotes.rendering.document import warm_up

        warm_up(style)
        for module in modules:
            import_module(module)
