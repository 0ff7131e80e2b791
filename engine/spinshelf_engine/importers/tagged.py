"""Text in which each line starts with a tag or label. A dialect says how, and what the tags mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.importers import named, vocabularies
from spinshelf_engine.importers.source import STAGE, Entry, Format, InputFile

_TYPESET_DASH = re.compile(r"^([A-Z][A-Z\d][A-Z ]{2})[–—]", re.MULTILINE)
_BETWEEN_RECORDS = re.compile(r"<\d+\.? ?>\s*|Record #?\d+(?: of \d+)?\s*|_{20,}\s*", re.IGNORECASE)
_LISTS = "authors group_authors editors second_authors keywords headings links numbers accession references"


@dataclass
class _Line:
    number: int
    tag: str
    texts: list[str]
    """Its own text, and that of the untagged lines below it."""
    after_gap: bool


@dataclass(frozen=True)
class _Dialect:
    name: str
    sign: str
    tag: str
    """Matches the start of a line up to its text, with the tag as its group."""
    names: named.Names
    once: str = ""
    """Tags that a record has at most once, so that a repeat is in the next record."""
    end: str = ""
    lists: str = _LISTS
    """The fields in which an untagged line is another item. In others it goes on with the text."""

    def as_format(self) -> Format:
        return Format(self.name, re.compile(self.sign, re.MULTILINE), self._read)

    def _read(self, source: InputFile) -> Iterator[Entry]:
        earlier: set[str] = set()
        for lines, is_last in self._records(source):
            tags = {line.tag for line in lines}
            if tags.isdisjoint(self._content_tags):
                continue
            where = f"line {lines[0].number}"
            given = (
                (line.tag, text)
                for line in lines
                for text in (line.texts if line.tag in self._list_tags else [" ".join(line.texts)])
            )
            entry = named.record(named.Values(self.names, given), where)
            if is_last and (missing := self._missing_end(tags, earlier, entry)):
                entry = Problem(
                    where, f"The file ends inside this record: no {missing} line.", entry.key, True
                )
            earlier = tags
            yield entry

    def _missing_end(self, tags: set[str], earlier: set[str], entry: Entry) -> str:
        # PubMed ends every article with an SO line.
        if "pmid" in tags and self.names is vocabularies.MEDLINE and not tags & {"so", "bti"}:
            return (
                "SO"
                if "so" in earlier or "own" in tags or not (isinstance(entry, Record) and entry.title)
                else ""
            )
        return self.end.upper() if self.end not in tags else ""

    def _records(self, source: InputFile) -> Iterator[tuple[list[_Line], bool]]:
        # A word processor leaves no-break spaces and dashes after the tags.
        texts = _TYPESET_DASH.sub(r"\1-", source.text().replace("\xa0", " ")).split("\n")
        tag_line, once = re.compile(self.tag), self.once.split()
        key = vocabularies.label_key if self.names is vocabularies.LABELS else str.lower
        lines: list[_Line] = []
        places: dict[str, int] = {}
        after_gap = False
        for number, text in enumerate(texts, 1):
            cut = 0
            if not self.end and _BETWEEN_RECORDS.fullmatch(text):
                cut = len(lines)
            elif found := tag_line.match(text):
                tag = key(found[1])
                lines.append(_Line(number, tag, [text[found.end() :].strip()], after_gap))
                if tag == self.end:
                    cut = len(lines)
                elif tag in once and (before := places.setdefault(tag, len(lines) - 1)) < len(lines) - 1:
                    cut = self._start_of_next(lines, before)
            elif lines and text.strip():
                lines[-1].texts.append(text.strip())
            after_gap = not text.strip()
            if cut:
                source.progress(STAGE, number, len(texts))
                yield lines[:cut], False
                lines = lines[cut:]
                places = {line.tag: place for place, line in enumerate(lines) if line.tag in once}
        if lines:
            yield lines, True

    def _start_of_next(self, lines: list[_Line], before: int) -> int:
        """The last line repeats the tag at `before`. Its record may have begun above it, after a blank line."""
        gaps = [place for place in range(before + 1, len(lines)) if lines[place].after_gap]
        if self.end or not (gaps and before):
            return len(lines) - 1
        return next((place for place in gaps if lines[place].tag == lines[0].tag), gaps[-1])

    @cached_property
    def _list_tags(self) -> set[str]:
        return {tag for field in self.lists.split() for tag in self.names.get(field, ())}

    @cached_property
    def _content_tags(self) -> set[str]:
        """Without any of these, tagged lines are a file's heading and no record."""
        return {
            tag for field in ("type", "title", "authors", "doi", "pmid") for tag in self.names.get(field, ())
        }


def _followed_by(first: str, second: str) -> str:
    return rf"^(?:{first})(?=(?:.*+\n){{1,60}}?(?:{second}))"


_DIALECTS = (
    _Dialect(
        "RIS",
        r"^[ \t]{0,8}(?:TY[ \t]{1,3}|ty  )-",
        r"[ \t]{0,8}([A-Z][A-Z0-9]|[a-z][a-z0-9](?=  -))(?:[ \t]{1,3}-(?: |$)|  -|(?<=ER)\s*$)",
        vocabularies.RIS,
        once="ty",
        end="er",
    ),
    *(
        _Dialect(
            name, sign, r"(?=.{4}-)([A-Za-z]{2,4}) *-(?: |$)", vocabularies.MEDLINE, "pmid own ti", lists=""
        )
        for name, sign in (("PubMed", r"(?i)^PMID- *\d"), ("MEDLINE-style text", r"^OWN - \w"))
    ),
    _Dialect(
        "Web of Science text",
        _followed_by(r"PT [A-Z][ \t]*$", "(?:AU|TI) [^ -]"),
        r"([A-Z][A-Z0-9])(?: |$)",
        vocabularies.WEB_OF_SCIENCE,
        once="pt",
        end="er",
        lists="authors group_authors editors references",
    ),
    _Dialect(
        "EndNote tagged text",
        _followed_by("%0 [A-Z]|%[TA] (?=.*+\n%[A-Z0] )", "%[TAD] "),
        r"%(\S)(?: |$)",
        vocabularies.ENDNOTE,
        once="0 t",
    ),
    _Dialect(
        "RefWorks tagged text",
        _followed_by("RT [^ -]", "[TA]1 [^ -]"),
        r"([A-Z][A-Z0-9]|PMID|PMCID|vo)(?: |$)",
        vocabularies.REFWORKS,
        once="rt",
    ),
    _Dialect(
        "Ovid text",
        r"^(?:<\d+\.? ?>\s*\n(?!TY)[A-Z]{2} {1,2}- |VN {1,2}- Ovid)",
        r"([A-Z][A-Z0-9]{1,3}) {1,2}-(?: |$)",
        vocabularies.OVID,
        once="vn ti",
        lists="",
    ),
    _Dialect(
        "Cochrane text",
        r"^Record #\d+ of \d+\s*\n[A-Z]{2}: ",
        r"([A-Z]{2,3}):(?: |$)",
        {
            **vocabularies.OVID,
            **named.tags(key="ID", of_a_database="ID", keywords="KY", issue="NO", links="US"),
        },
    ),
    _Dialect(
        "labelled text",
        _followed_by(r"(?:<\d+\.? ?>|RECORD \d+)[ \t]*$", r"(?i:title)[ \t]*\n+[ \t]"),
        r"([A-Z][\w /()'&-]{1,50}+)$",
        vocabularies.LABELS,
        lists="authors headings keywords",
    ),
    _Dialect(
        "labelled text",
        _followed_by(
            r"(?<!---\n)\{?(?:Title|Author)(?:\}|-[\u4e00-\u9fff]+)?[:：]",
            # A note may have a title, an author, a year and a source too, but only once, and no pages.
            r"\{?(?:Journal|Publication \w+|PubTime|DOI|Volume|(?:Year|Source)(?=[}-]))\b.{0,6}[:：]"
            r"|Source:.{0,300}\d[-–]\d"
            r"|(?P<repeated>Year|Source)[:：](?:.*+\n){1,60}?(?P=repeated)[:：]",
        ),
        r"\{?([^\W\d][\w /()-]{1,40}+)\}?[:：](?!//)",
        vocabularies.LABELS,
        once="title referencetype srcdatabase",
    ),
)
FORMATS = tuple(dialect.as_format() for dialect in _DIALECTS)
