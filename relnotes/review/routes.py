"""The page's files and its JSON interface."""

import json
import mimetypes
from typing import Any, TypeVar

from flask import Flask, Response, request, send_file
from werkzeug.exceptions import HTTPException

from relnotes import limits
from relnotes.errors import RelnotesError, UsageError
from relnotes.messages import Message
from relnotes.resources import TEMPLATES
from relnotes.review import details
from relnotes.review.actions import StaleError
from relnotes.review.jobs import Jobs
from relnotes.review.rows import Json
from relnotes.review.session import Session
from relnotes.review.words import page_words
from relnotes.ui_language import localized

T = TypeVar("T")

_PAGE = TEMPLATES / "review"
_STATUSES = {StaleError: 409, UsageError: 400, RelnotesError: 500}


def make_app(session: Session, jobs: Jobs) -> Flask:
    """Return the application. It must stand behind a `Guard`."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise.
    app = Flask(__name__, static_folder=_PAGE, static_url_path="/static")
    app.config["MAX_CONTENT_LENGTH"] = limits.FILE
    app.url_map.merge_slashes = False  # Its redirect would lack the secret.
    app.register_error_handler(RelnotesError, _refusal)
    app.register_error_handler(HTTPException, _http_error)
    _add_questions(app, session)
    _add_commands(app, session, jobs)
    return app


def _add_questions(app: Flask, session: Session) -> None:
    @app.get("/")
    def page() -> Response:
        return send_file(_PAGE / "index.html")

    @app.get("/api/words")
    def words() -> Json:
        return page_words()

    @app.get("/api/state")
    def state() -> Json:
        return session.poll(request.args.get("since", type=int))

    @app.get("/api/left-out")
    def left_out() -> Json:
        offset = max(request.args.get("offset", 0, type=int), 0)
        return session.left_out(request.args.get("q", ""), offset)

    @app.get("/api/change/<key>")
    def change(key: str) -> Json:
        with session.reading() as reading:
            return details.describe_change(reading, key)

    @app.get("/api/search")
    def search() -> Json:
        with session.reading() as reading:
            return details.search_paths(reading, request.args.get("path", ""))

    @app.get("/api/preview")
    def preview() -> Json:
        with session.reading() as reading:
            pass  # The rendering is slow, and keeps no action waiting.
        return details.preview(reading, request.args.get("lang"))


def _add_commands(app: Flask, session: Session, jobs: Jobs) -> None:
    @app.post("/api/action")
    def action() -> Json:
        since = _since()
        select = session.act(_field("action", dict))
        return {**session.state(since), "select": list(select)}

    @app.post("/api/undo")
    def undo() -> Json:
        since = _since()
        session.undo()
        return {**session.state(since), "select": []}

    @app.post("/api/redo")
    def redo() -> Json:
        since = _since()
        session.redo()
        return {**session.state(since), "select": []}

    @app.post("/api/language")
    def language() -> Json:
        session.choose_language(_field("language", str))
        return session.state(_since())

    @app.post("/api/draft")
    def draft() -> Json:
        jobs.draft(use_writer=_body().get("use_writer") is True)
        return session.state(_since())

    @app.post("/api/translate")
    def translate() -> Json:
        jobs.translate(_field("language", str))
        return session.state(_since())


def _body() -> dict[str, Any]:
    """Flask refuses any other type than JSON, which no form of another site can send."""
    try:
        body = request.get_json()
        json.dumps(body, ensure_ascii=False).encode()  # No file can hold half a character.
    except (UnicodeEncodeError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise UsageError(Message("the request must be a JSON object of whole characters"))
    return body


def _field(name: str, kind: type[T]) -> T:
    value = _body().get(name)
    if not isinstance(value, kind):
        raise UsageError(Message("the request lacks '{name}'", name=name))
    return value


def _since() -> int | None:
    since = _body().get("since")
    return since if isinstance(since, int) else None


def _refusal(error: RelnotesError) -> tuple[Json, int]:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    failure = {"message": localized(error.message), "stale": isinstance(error, StaleError)}
    return {"error": failure}, status


def _http_error(error: HTTPException) -> tuple[Json, int]:
    """Flask also hands a crash to this, after it has logged it."""
    return {"error": {"message": error.name, "stale": False}}, error.code or 500
