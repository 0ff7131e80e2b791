"""Everything that Spinshelf does, with no Qt. Front ends call `spinshelf_engine.ops`."""
