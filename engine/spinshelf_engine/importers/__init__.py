"""Library files and Zotero, read into records."""
