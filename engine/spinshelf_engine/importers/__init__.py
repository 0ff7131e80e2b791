"""Library files, pool files, Zotero and manuscripts, read into records."""

from spinshelf_engine.importers.manuscript import cited_keys, read_manuscript
from spinshelf_engine.importers.reading import Reading, read_file, read_text
from spinshelf_engine.importers.zotero import ZoteroLibrary, read_zotero
from spinshelf_engine.importers.zotero_folder import find_zotero, zotero_database, zotero_files

__all__ = [
    "Reading",
    "ZoteroLibrary",
    "cited_keys",
    "find_zotero",
    "read_file",
    "read_manuscript",
    "read_text",
    "read_zotero",
    "zotero_database",
    "zotero_files",
]
