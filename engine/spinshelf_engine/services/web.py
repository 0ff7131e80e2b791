"""Asking a service politely: pacing, time-outs, back-off and Retry-After, in one place."""

import os
import time
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, TypeVar
from urllib.parse import urljoin, urlsplit

from spinshelf_engine.domain.online import Ending
from spinshelf_engine.domain.records import Record
from spinshelf_engine.domain.text import tidy
from spinshelf_engine.services.replies import (
    PROXY_LOGIN,
    Params,
    Partial,
    Refused,
    Reply,
    Unavailable,
    Unreachable,
)

if TYPE_CHECKING:
    from spinshelf_engine.services.transport import Connection

T = TypeVar("T")

TIMEOUT_SECONDS = 30.0
_PATIENCE_SECONDS = 90
"""No reply is read, no Retry-After is sat out and no request is tried again for longer than this."""
_MOST_REDIRECTS = 3


class Clock:
    """The time, apart from the clients so that tests need not wait."""

    def now(self) -> datetime:
        return datetime.now(UTC)

    def seconds(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


CLOCK = Clock()


class Service:
    """The client of one service. A subclass states the facts below, and inherits from `abilities`."""

    name: ClassVar[str]
    addresses: ClassVar[tuple[str, ...]]
    variable: ClassVar[str]
    """The environment variable that replaces all of its addresses."""
    sent: ClassVar[str]
    """What it is told, as the user reads it before consenting."""
    interval: float
    """Seconds between one reply and the next request."""
    optional = True
    """A fetch is whole without it."""
    attempts = 6
    patience: float = _PATIENCE_SECONDS
    credits = 0
    """Of its budget, those that this client has used."""
    credits_left: int | None = None

    def __init__(
        self, clock: Clock, on_wait: Callable[[], None] = lambda: None, home: Path | None = None
    ) -> None:
        self.requests = 0
        self._home = home
        self._clock = clock
        self._on_wait = on_wait
        self._ready_at = 0.0
        self._connection: Connection | None = None

    @classmethod
    def replacement(cls) -> str:
        return os.environ.get(cls.variable, "").strip().rstrip("/")

    @classmethod
    def addresses_in_use(cls) -> tuple[str, ...]:
        return (cls.replacement(),) if cls.replacement() else cls.addresses

    @classmethod
    def serves(cls, library: Sequence[Record]) -> bool:
        """Whether it is of use to this library. If not, it is asked nothing."""
        return True

    def check(self) -> str:
        """Makes one small request about nothing of the user's, and describes the reply or raises."""
        raise NotImplementedError

    def close(self) -> None:
        if self._connection:
            self._connection.close()

    def get(
        self,
        url: str,
        params: Params,
        parse: Callable[[bytes], T],
        *,
        if_missing: Callable[[], T] | None = None,
        attempts: int | None = None,
    ) -> T:
        """The parsed reply. One that `parse` rejects with a ValueError is asked for again."""
        give_up_at = self._clock.seconds() + self.patience
        for attempt in range(attempts or self.attempts):
            try:
                reply = self._follow(url, params)
                self._inspect(reply)
                if reply.status == 200:
                    return parse(reply.body)
                if reply.status == 404 and if_missing:
                    return if_missing()
                trouble = self._passing_fault(reply)
            except Unreachable as cause:
                trouble = Unavailable(f"{self.name} {cause}", Ending.NETWORK)
                if cause.lasts:
                    break
            except Partial:
                trouble = Unavailable(f"{self.name} is overloaded, and sent only a part. Try again later.")
            except ValueError:
                trouble = Unavailable(f"{self.name} sent a reply that cannot be read. Try again later.")
            self._hold(0.5 * 2**attempt)
            if self._clock.seconds() > give_up_at:
                break
        raise trouble

    def _credentials(self) -> dict[str, str]:
        """The headers that carry a key."""
        return {}

    def _inspect(self, reply: Reply) -> None:
        """Sees every reply first, for the headers and errors that are particular to the service."""

    def _retry_after(self, reply: Reply) -> timedelta:
        value = reply.headers.get("Retry-After", "0").strip()
        try:
            if value[:1].isdigit():
                return timedelta(seconds=min(float(value), 86_400))
            return parsedate_to_datetime(value) - self._clock.now()
        except (ValueError, TypeError):
            return timedelta()

    def _is_long(self, wait: timedelta) -> bool:
        return wait.total_seconds() > _PATIENCE_SECONDS

    def _complaint(self, reply: Reply) -> str:
        details = reply.details()
        said = details.get("message") or details.get("error")
        return f"HTTP {reply.status}" + (f": {tidy(said)}" if isinstance(said, str) else "")

    def _passing_fault(self, reply: Reply) -> Unavailable:
        """Raises instead, if asking again soon would not help."""
        if reply.status == 407:
            raise Unreachable(PROXY_LOGIN, lasts=True)
        complaint = self._complaint(reply)[:160]
        # An error page that is not the service's own JSON comes from a proxy on the way, and may pass.
        deliberate = reply.status in (400, 414) or bool(reply.details())
        if 400 <= reply.status < 500 and reply.status not in (408, 429) and deliberate:
            raise Refused(f"{self.name} refused the request ({complaint}).")
        fault = Unavailable(f"{self.name} is failing or busy ({complaint}). Try again later.")
        wait = self._retry_after(reply)
        if wait.total_seconds() > self.patience:
            fault.until = self._clock.now() + wait
            raise fault
        self._hold(wait.total_seconds())
        return fault

    def _follow(self, url: str, params: Params) -> Reply:
        """Follows redirects only inside the service: the user agreed to no other recipient."""
        reply = self._send(url, params)
        for _ in range(_MOST_REDIRECTS):
            if not (300 <= reply.status < 400 and "Location" in reply.headers):
                break
            target = urljoin(url, reply.headers["Location"])
            if urlsplit(target)[:2] != urlsplit(url)[:2]:
                raise Refused(f"{self.name} pointed to another host, which was not asked.")
            reply = self._send(target, {})
        return reply

    def _send(self, url: str, params: Params) -> Reply:
        from spinshelf_engine.services.transport import Connection

        self._connection = self._connection or Connection()
        headers = self._credentials()
        self._wait_for_turn()
        self.requests += 1
        deadline = self._clock.seconds() + _PATIENCE_SECONDS
        try:
            return self._connection.get(
                url, params, headers, TIMEOUT_SECONDS, lambda: self._clock.seconds() > deadline
            )
        finally:
            self._hold(self.interval)

    def _hold(self, seconds: float) -> None:
        self._ready_at = max(self._ready_at, self._clock.seconds() + seconds)

    def _wait_for_turn(self) -> None:
        self._on_wait()
        while (left := self._ready_at - self._clock.seconds()) > 0:
            self._clock.sleep(min(max(left, 0.001), 0.25))
            self._on_wait()
