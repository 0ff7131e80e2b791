"""Learning from the library and the ratings."""

from spinshelf_engine.profile.learning import needs_preparing, prepare, train

__all__ = ["needs_preparing", "prepare", "train"]
