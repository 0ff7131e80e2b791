"""One HTTP request. Only this module needs `requests`, which is slow to import, so it is loaded on first use."""

import ssl
from collections.abc import Callable, Mapping
from typing import Any

import requests
import truststore
import urllib3
from requests.adapters import HTTPAdapter

from spinshelf_engine import __version__
from spinshelf_engine.services.replies import PROXY_LOGIN, Params, Reply, Unreachable

_LARGEST_REPLY = 100 << 20


class _SystemTrust(HTTPAdapter):
    """A campus network that inspects TLS puts its certificate in the system's store, which `requests` ignores."""

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        super().init_poolmanager(*arguments, ssl_context=context, **options)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        return super().proxy_manager_for(
            proxy, ssl_context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), **options
        )


def new_session() -> requests.Session:
    http = requests.Session()
    http.mount("https://", _SystemTrust())
    http.headers["User-Agent"] = f"Spinshelf/{__version__}"
    http.auth = lambda request: request  # Or `requests` would send the logins of ~/.netrc.
    return http


class Connection:
    def __init__(self) -> None:
        self._http = new_session()

    def close(self) -> None:
        self._http.close()

    def get(
        self,
        url: str,
        params: Params,
        headers: Mapping[str, str],
        timeout: float,
        is_late: Callable[[], bool],
    ) -> Reply:
        try:
            with self._http.get(
                url, params=params, headers=headers, timeout=timeout, stream=True, allow_redirects=False
            ) as response:
                body = bytearray()
                # The time-out covers each read alone, so a reply that trickles would never meet it.
                while piece := response.raw.read1(1 << 16, decode_content=True):
                    body += piece
                    if is_late() or len(body) > _LARGEST_REPLY:
                        raise requests.Timeout
                return Reply(response.status_code, response.headers, bytes(body))
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            # The error's own text holds the whole URL, and with it a part of the library.
            raise _cause(error) from None


def _cause(error: Exception) -> Unreachable:
    if (
        isinstance(error, requests.exceptions.SSLError)
        and "certificate" in str(error).rpartition("Caused by")[2].lower()
    ):
        return Unreachable(
            "showed a certificate that this computer does not trust. If your network inspects connections, "
            "add its certificate to the system's.",
            lasts=True,
        )
    if isinstance(error, requests.exceptions.ProxyError):
        if "failed: 407" in str(error):
            return Unreachable(PROXY_LOGIN, lasts=True)
        return Unreachable(
            "cannot be reached through the proxy. Check HTTPS_PROXY or the system's proxy settings."
        )
    slow = isinstance(error, requests.Timeout | urllib3.exceptions.TimeoutError)
    cause = "did not answer in time" if slow else "cannot be reached"
    return Unreachable(f"{cause}. Check the network, then try again.", lasts=isinstance(error, ValueError))
