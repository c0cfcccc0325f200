"""One HTTP exchange through httpx: bounded in time, and confined to one host."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future

import httpx

from relnotes import __version__, limits
from relnotes.messages import Message
from relnotes.net.errors import RequestError, TransientError, UnreachableError
from relnotes.net.response import Response

# httpx bounds neither the look-up of a name nor an answer that trickles in, so we do.
CONNECT_SECONDS = 4.0
ANSWER_SECONDS = 20.0  # GitHub itself gives up after 10.
_MOST_REDIRECTS = 5
_NETWORK_HINT = Message("check the network and HTTPS_PROXY")


class Transport:
    """Sends requests that all carry the same headers."""

    def __init__(
        self,
        headers: Mapping[str, str],
        answer_seconds: float | None,
        direct_host: str | None = None,
    ) -> None:
        self._answer_seconds = answer_seconds or ANSWER_SECONDS
        headers = {"User-Agent": f"relnotes/{__version__}", **headers}
        try:
            timeout = httpx.Timeout(self._answer_seconds, connect=CONNECT_SECONDS)
            mounts = {f"all://{direct_host}": None} if direct_host else None
            self._client = httpx.Client(headers=headers, timeout=timeout, mounts=mounts)
        except (ValueError, OSError, ImportError, httpx.InvalidURL) as error:
            # The error's own text may quote a proxy's password.
            message = Message(
                "cannot set up a connection ({kind})",
                hint="check HTTPS_PROXY, ALL_PROXY, NO_PROXY and SSL_CERT_FILE",
                kind=type(error).__name__,
            )
            raise RequestError(message) from None

    def close(self) -> None:
        """Close the connections."""
        self._client.close()

    def send(self, method: str, url: str, body: object = None) -> Response:
        """Send a request and follow its redirects, where httpx would turn a write into a GET."""
        for _ in range(_MOST_REDIRECTS):
            received = self._exchange(method, url, body)
            response = _as_response(received)
            if not received.has_redirect_location:
                return response
            url = self.resolve_link(response, response.headers["location"])
        message = Message(
            "{host} redirects in a circle", hint="check the API's address", host=response.host
        )
        raise RequestError(message)

    def resolve_link(self, response: Response, link: str) -> str:
        """Return the address of a link. The token goes along, so it must stay on the host."""
        here = httpx.URL(response.url)
        try:
            there = here.join(link)
        except httpx.InvalidURL:
            there = httpx.URL()
        if (there.scheme, there.host, there.port) != (here.scheme, here.host, here.port):
            message = Message(
                "{host} points to another host, which is not followed",
                hint="if the project has moved, correct the remote or pass --repo",
                host=here.host,
            )
            raise RequestError(message)
        return str(there)

    def _exchange(self, method: str, url: str, body: object) -> httpx.Response:
        connected = threading.Event()
        answer: Future[httpx.Response] = Future()

        def trace(event: str, _: object) -> None:
            if event.endswith("send_request_headers.started"):
                connected.set()

        def work() -> None:
            extensions = {"trace": trace}
            try:
                with self._client.stream(method, url, json=body, extensions=extensions) as stream:
                    answer.set_result(_read(stream))
            except Exception as error:
                answer.set_exception(error)
            connected.set()

        threading.Thread(target=work, daemon=True).start()
        host = httpx.URL(url).host
        if not connected.wait(CONNECT_SECONDS):
            raise UnreachableError(
                Message(
                    "cannot reach {host} (no connection in time)", hint=_NETWORK_HINT, host=host
                )
            )
        try:
            return answer.result(self._answer_seconds)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            raise _unreachable(host, str(error)) from None
        except (TimeoutError, httpx.TimeoutException):
            message = Message("{host} did not answer in time", hint="try again later", host=host)
            raise TransientError(message) from None
        except httpx.HTTPError:
            message = Message("{host} dropped the connection", hint="try again later", host=host)
            raise TransientError(message) from None


def _unreachable(host: str, reason: str) -> UnreachableError:
    hint = _NETWORK_HINT
    if "CERTIFICATE" in reason:
        hint = Message("set SSL_CERT_FILE to its CA")
    return UnreachableError(
        Message("cannot reach {host} ({reason})", hint=hint, host=host, reason=reason)
    )


def _read(response: httpx.Response) -> httpx.Response:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > limits.ANSWER:
            message = Message(
                "{host}'s answer is over {megabytes} MB",
                hint="check the API's address",
                host=response.url.host,
                megabytes=limits.ANSWER // 10**6,
            )
            raise RequestError(message)
    headers = response.headers.copy()
    headers.pop("content-encoding", None)  # It is unpacked now.
    return httpx.Response(
        response.status_code, headers=headers, content=bytes(content), request=response.request
    )


def _as_response(received: httpx.Response) -> Response:
    return Response(
        method=received.request.method,
        url=str(received.url),
        host=received.url.host,
        status=received.status_code,
        headers=dict(received.headers),
        content=received.content,
        error_text="" if received.is_success else received.text,
        next_link=received.links.get("next", {}).get("url"),
    )
