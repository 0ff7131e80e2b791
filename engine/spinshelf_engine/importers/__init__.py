"""Library files, pool files, Zotero and manuscripts, read into records. Each reader loads on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spinshelf_engine.importers.manuscript import read_manuscript
    from spinshelf_engine.importers.reading import Reading, read_file, read_search, read_text
    from spinshelf_engine.importers.zotero import ZoteroLibrary, read_zotero
    from spinshelf_engine.importers.zotero_folder import find_zotero, zotero_database, zotero_files

_MODULES = {
    "read_manuscript": "manuscript",
    **dict.fromkeys(("Reading", "read_file", "read_search", "read_text"), "reading"),
    **dict.fromkeys(("ZoteroLibrary", "read_zotero"), "zotero"),
    **dict.fromkeys(("find_zotero", "zotero_database", "zotero_files"), "zotero_folder"),
}
__all__ = [
    "Reading",
    "ZoteroLibrary",
    "find_zotero",
    "read_file",
    "read_manuscript",
    "read_search",
    "read_text",
    "read_zotero",
    "zotero_database",
    "zotero_files",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(name)
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
