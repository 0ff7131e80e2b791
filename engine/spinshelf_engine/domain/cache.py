"""The one way to keep what can be worked out again."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Cache:
    """It belongs to whatever its values were made from, such as an open profile or a graph, and goes with that."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Any]] = {}

    def get(self, name: Hashable, version: object, make: Callable[[], T]) -> T:
        """What `make` gave when last asked for this name, unless the version has changed."""
        if name not in self._kept or self._kept[name][0] != version:
            self.forget(name)  # The old value may be large, so it goes before the new one is made.
            self._kept[name] = version, make()
        value: T = self._kept[name][1]
        return value

    def forget(self, name: Hashable) -> None:
        self._kept.pop(name, None)
