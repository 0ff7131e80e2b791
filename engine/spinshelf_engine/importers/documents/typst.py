"""What a Typst manuscript cites."""

import re
from pathlib import Path

from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers.documents.drafts import EVERY_KEY, Draft, with_included

_LABEL = r"\w(?:[\w-]|[:.](?=[\w-]))*+"
_IGNORED = re.compile(r"(?s)```.*?(?:```|\Z)|`[^`]*+`|/\*.*?(?:\*/|\Z)|(?<!:)//[^\n]*+|\\@|\"@\w+/[^\"]*+\"")
_REFERENCE = re.compile(rf"(?<![\w/])@({_LABEL})")
_CITE = re.compile(rf"\bcite\([^()<]{{0,200}}?(?:<({_LABEL})>|label\(\"([^\"]++)\"\))")
_OWN_LABEL = re.compile(rf"(?<!\()<({_LABEL})>")
_BIBLIOGRAPHY = re.compile(
    r"\bbibliography(?:\(((?:[^()]|\([^()]{0,999}\)){0,999}+)\)|(?:-file)?: *(\"[^\"]++\"))"
)
_FILE = re.compile(r"\"/?([^\"]{1,300}?\.(?:bib|ya?ml))\"")
_VALUE = r"(?:\"([^\"]{0,5000})\"|\[((?:[^\[\]]|\[[^\[\]]{0,999}\]){0,5000}+)\])"
_INCLUDE = re.compile(r"\binclude[ (]+\"/?([^\"\n]+?\.typ)\"")


def read_typst(path: Path, text: str) -> Draft:
    code, absent = with_included(path, text, lambda each: _IGNORED.sub(" ", each), _INCLUDE.findall)
    # One mark refers to works, and to the document's own figures and sections.
    keys = set(_REFERENCE.findall(code)) - set(_OWN_LABEL.findall(_CITE.sub("", code)))
    keys |= {label or named for label, named in _CITE.findall(code)}
    calls = " ".join(map("".join, _BIBLIOGRAPHY.findall(code)))
    if re.search(r"\bfull: *true", calls):
        keys.add(EVERY_KEY)
    return Draft(
        frozenset(keys),
        distinct(_FILE.findall(calls)),
        _argument("title", code),
        _argument("abstract", code),
        absent,
    )


def _argument(name: str, code: str) -> str:
    found = re.search(rf"\b{name}: *{_VALUE}", _BIBLIOGRAPHY.sub("", code))
    return tidy("".join(found.groups(""))) if found else ""
