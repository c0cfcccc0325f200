"""One HTTP exchange through httpx: bounded in time, and confined to one host."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future

import httpx

from relnotes import __version__, limits
from relnotes.forge.api import ForgeError, TransientError

# httpx bounds neither the look-up of a name nor an answer that trickles in, so we do.
CONNECT_SECONDS = 4.0
ANSWER_SECONDS = 20.0  # GitHub itself gives up after 10.
_MOST_REDIRECTS = 5
_NETWORK_CURE = "check the network and HTTPS_PROXY"


class UnreachableError(TransientError):
    """No connection was made."""


class Transport:
    def __init__(self, headers: Mapping[str, str], answer_seconds: float | None) -> None:
        self._answer_seconds = answer_seconds or ANSWER_SECONDS
        headers = {"User-Agent": f"relnotes/{__version__}", **headers}
        try:
            timeout = httpx.Timeout(self._answer_seconds, connect=CONNECT_SECONDS)
            self._client = httpx.Client(headers=headers, timeout=timeout)
        except (ValueError, OSError, ImportError, httpx.InvalidURL) as error:
            # The error's own text may quote a proxy's password.
            raise ForgeError(
                f"cannot set up a connection ({type(error).__name__})",
                "check HTTPS_PROXY, ALL_PROXY, NO_PROXY and SSL_CERT_FILE",
            ) from None

    def close(self) -> None:
        self._client.close()

    def send(self, method: str, url: str, body: object = None) -> httpx.Response:
        """Follows a renamed repository's redirects; httpx would turn a write into a GET."""
        for _ in range(_MOST_REDIRECTS):
            response = self._exchange(method, url, body)
            if not response.has_redirect_location:
                return response
            url = same_host(response, response.headers["location"])
        raise ForgeError(f"{response.url.host} redirects in a circle", "check the API's address")

    def _exchange(self, method: str, url: str, body: object) -> httpx.Response:
        connected = threading.Event()
        answer: Future[httpx.Response] = Future()

        def trace(event: str, _: object) -> None:
            if event.endswith("send_request_headers.started"):
                connected.set()

        def work() -> None:
            try:
                with self._client.stream(method, url, json=body, extensions={"trace": trace}) as it:
                    answer.set_result(_read(it))
            except Exception as error:
                answer.set_exception(error)
            connected.set()

        threading.Thread(target=work, daemon=True).start()
        host = httpx.URL(url).host
        if not connected.wait(CONNECT_SECONDS):
            raise UnreachableError(f"cannot reach {host} (no connection in time)", _NETWORK_CURE)
        try:
            return answer.result(self._answer_seconds)
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            hint = "set SSL_CERT_FILE to its CA" if "CERTIFICATE" in str(error) else _NETWORK_CURE
            raise UnreachableError(f"cannot reach {host} ({error})", hint) from None
        except (TimeoutError, httpx.TimeoutException):
            raise TransientError(f"{host} did not answer in time", "try again later") from None
        except httpx.HTTPError:
            raise TransientError(f"{host} dropped the connection", "try again later") from None


def _read(response: httpx.Response) -> httpx.Response:
    content = bytearray()
    for chunk in response.iter_bytes():
        content += chunk
        if len(content) > limits.ANSWER:
            cause = f"{response.url.host}'s answer is over {limits.ANSWER // 10**6} MB"
            raise ForgeError(cause, "check the API's address")
    headers = response.headers.copy()
    headers.pop("content-encoding", None)  # It is unpacked now.
    return httpx.Response(
        response.status_code, headers=headers, content=bytes(content), request=response.request
    )


def same_host(response: httpx.Response, link: str) -> str:
    """An address that an answer gave. The token goes along, so it must not lead elsewhere."""
    here = response.url
    try:
        there = here.join(link)
    except httpx.InvalidURL:
        there = httpx.URL()
    if (there.scheme, there.host, there.port) != (here.scheme, here.host, here.port):
        raise ForgeError(
            f"{here.host} points to another host, which is not followed",
            "if the project has moved, correct the remote or pass --repo",
        )
    return str(there)
