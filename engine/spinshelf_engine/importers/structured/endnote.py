"""EndNote's record inside a Word document."""

from spinshelf_engine.importers.structured.xml import endnote_record as record

__all__ = ["record"]
