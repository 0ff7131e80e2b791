"""A list of DOIs or arXiv ids, pasted or saved as text."""

import re
from collections.abc import Iterator

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.importers import fields
from spinshelf_engine.importers.source import STAGE, Entry, InputFile

# An old DOI may end in ";2-x". One with a comma is so rare that a comma always separates.
_SEPARATOR = re.compile(r"[\s\"|,]+|;(?!\d-)")
_DECORATION = re.compile(r"^\W*\d{1,5}(?:[.)\]]?\s)|\s#\s.*|\bdoi:? | \[[a-z-]+(?:\.[\w-]+)?]", re.IGNORECASE)
_SPACED_LABEL = re.compile(r"\b(arxiv|pmid):? ", re.IGNORECASE)
_HEADING = re.compile(r"\W*+(?:(?:dois?|arxiv|ids?|identifiers?)\W*+)*+|\s*#.*", re.IGNORECASE)
_LINES_TO_JUDGE = 200


def is_id_list(opening: str) -> bool:
    """Whether most lines hold identifiers and nothing else. In other text they may be of cited works."""
    lines = [line for line in opening.split("\n") if not _HEADING.fullmatch(line)][:_LINES_TO_JUDGE]
    bare = [bool(_papers(line)) for line in lines]
    is_one_under_a_title = bare == [False, True] and not identifiers.parse_doi(lines[0])
    return 2 * sum(bare) > len(bare) or is_one_under_a_title


def read_id_list(source: InputFile) -> Iterator[Entry]:
    lines = source.text().split("\n")
    for number, line in enumerate(lines, 1):
        source.progress(STAGE, number, len(lines))
        if papers := _papers(line):
            yield from (fields.finished(paper, f"line {number}") for paper in papers)
        elif not _HEADING.fullmatch(line):
            yield Problem(f"line {number}", "It is no DOI or arXiv id, or holds other text too.")


def _papers(line: str) -> list[Record]:
    papers = []
    for word in _SEPARATOR.split(_SPACED_LABEL.sub(r"\1:", _DECORATION.sub(" ", line))):
        bare = word.strip(".,;()[]<>'")
        if doi := identifiers.parse_doi(word):
            papers.append(Record(key=doi, doi=doi))
        elif name := identifiers.parse_arxiv(bare) or identifiers.parse_labelled(bare):
            papers.append(Record(key=name, ids=(name,)))
        elif re.search(r"\w", word):
            return []
    return papers
