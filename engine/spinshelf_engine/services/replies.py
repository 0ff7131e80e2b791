"""What comes of a request."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple

import msgspec

from spinshelf_engine.domain.errors import ServiceError
from spinshelf_engine.domain.online import Ending

Params = Mapping[str, str | int]
PROXY_LOGIN = "is behind a proxy that asks you to log in. Set HTTPS_PROXY to http://USER:PASSWORD@HOST:PORT."


class Reply(NamedTuple):
    status: int
    headers: Mapping[str, str]
    body: bytes

    def details(self) -> dict[str, Any]:
        """The JSON object in the body of an error, which may as well be HTML or nothing."""
        try:
            return msgspec.json.decode(self.body, type=dict[str, Any])
        except ValueError:
            return {}


class Unavailable(ServiceError):
    """The service cannot be used now. The same request may succeed later."""

    def __init__(self, message: str, ending: Ending = Ending.SERVICE, until: datetime | None = None) -> None:
        super().__init__(message)
        self.ending = ending
        self.until = until


class Refused(ServiceError):
    """The service will not answer this request, but may answer others."""


class Unreachable(Exception):
    """No reply came. The message follows the service's name."""

    def __init__(self, message: str, *, lasts: bool = False) -> None:
        super().__init__(message)
        self.lasts = lasts


class Partial(ValueError):
    """A reply that says that it is not the whole answer."""
