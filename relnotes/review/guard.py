"""What keeps the page private. It stands before the application, which never sees the secret."""

import hmac
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.wrappers import Response

ADDRESS = "127.0.0.1"

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
    "X-Frame-Options": "DENY",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
}
_HTTP_PORT = 80


class Guard:
    """It passes on only the requests that have the secret, and come from the page itself."""

    def __init__(self, application: WSGIApplication, secret: str, port: int) -> None:
        self._application = application
        self._prefix = f"/{secret}/".encode()
        ending = "" if port == _HTTP_PORT else f":{port}"
        self._hosts = {ADDRESS + ending, f"localhost{ending}"}

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        response = self._answer(environ)
        response.headers.update(_HEADERS)
        return response(environ, start_response)

    def _answer(self, environ: WSGIEnvironment) -> Response:
        host = environ.get("HTTP_HOST", "").lower()
        origin = f"http://{host}"
        if host not in self._hosts or environ.get("HTTP_ORIGIN", origin) != origin:
            return Response(status=403)
        path = environ["PATH_INFO"]
        length = len(self._prefix)
        if not hmac.compare_digest(path[:length].encode(), self._prefix):
            return Response(status=404)
        inner = {**environ, "PATH_INFO": path[length - 1 :]}
        return Response.from_app(self._application, inner)
