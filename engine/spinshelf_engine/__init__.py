"""Everything that Spinshelf does, with no Qt. Front ends call `spinshelf_engine.ops`."""

__version__ = "0.3.0"
