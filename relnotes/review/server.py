"""The HTTP server, on loopback only."""

import os
import secrets
import socket
from typing import Any

from flask import Flask
from werkzeug.serving import BaseWSGIServer, WSGIRequestHandler, make_server

from relnotes.errors import RelnotesError
from relnotes.messages import Message
from relnotes.review.guard import ADDRESS, Guard


class _QuietHandler(WSGIRequestHandler):
    # Otherwise a response's body waits for the client to confirm its headers.
    disable_nagle_algorithm = True

    def log(self, type: str, message: str, *args: Any) -> None:
        """Log nothing, since each request's line holds the secret."""


def listen(port: int) -> socket.socket:
    """Take the port, or any free one for 0."""
    try:
        return socket.create_server((ADDRESS, port))
    except OSError as error:
        message = Message(
            "cannot listen on port {port}: {reason}",
            hint="pass another --port, or none for a free one",
            port=port,
            reason=os.strerror(error.errno or 0),
        )
        raise RelnotesError(message) from None


def open_server(app: Flask, listener: socket.socket) -> tuple[BaseWSGIServer, str]:
    """Return the server, and the address with the secret without which it serves nothing."""
    port = listener.getsockname()[1]
    secret = secrets.token_urlsafe(24)
    server = make_server(
        ADDRESS,
        port,
        Guard(app, secret, port),
        threaded=True,
        request_handler=_QuietHandler,
        fd=listener.fileno(),
    )
    return server, f"http://{ADDRESS}:{port}/{secret}/"
