"""How an operation is declared. Its signature is its request and its result, for every front end.

A quick question needs nothing more. One that is long, or that saves the user's work, says so with `operation`.
Nothing passes consent on: `fetch.consent` asks the open profile, to which the front end has given it.
"""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeAlias, TypeVar

from spinshelf_engine.profile.profile import Profile

P = ParamSpec("P")
T = TypeVar("T")
Operation: TypeAlias = Callable[Concatenate[Profile, P], T]


def operation(*, saves: bool = False) -> Callable[[Operation[P, T]], Operation[P, T]]:
    """A `progress` parameter is given the front end's display. What `saves` makes the daily backup due."""

    def declare(work: Operation[P, T]) -> Operation[P, T]:
        is_long = "progress" in (work.__kwdefaults__ or ())

        @wraps(work)
        def run(profile: Profile, /, *args: P.args, **kwargs: P.kwargs) -> T:
            with profile.watching() as progress:
                if is_long:
                    kwargs.setdefault("progress", progress)
                result = work(profile, *args, **kwargs)
            profile.has_saved |= saves
            return result

        return run

    return declare
