"""How a long job says where it is, and learns that it should stop."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (stage, done, total); a total of 0 is unknown. Raises `Cancelled` to stop the job."""


def quiet(stage: str, done: int, total: int) -> None:
    """The progress of a job that nobody watches."""
