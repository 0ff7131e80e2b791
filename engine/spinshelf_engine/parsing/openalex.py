"""OpenAlex works, from its API or its snapshot files, as records. Any field may be null."""

from typing import Any

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.people import ORCID, Person, parse_orcid
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.parsing.markup import plain
from spinshelf_engine.parsing.names import is_somebody, parse_name

Work = dict[str, Any]

_PLACEHOLDER_AUTHORS = frozenset({"", "A9999999999", "A5317838346"})
_ANCILLARY = frozenset({"erratum", "retraction", "peer-review", "supplementary-materials", "paratext"})
_KINDS = {
    "book": "book",
    "book-chapter": "chapter",
    "conference-paper": "paper-conference",
    "dataset": "dataset",
    "dissertation": "thesis",
    "preprint": "article",
    "proceedings-article": "paper-conference",
    "reference-entry": "entry-encyclopedia",
    "report": "report",
    "software": "software",
    "standard": "standard",
}


def work_to_record(work: Work) -> Record:
    """Raises `InputError` for anything that is no work."""
    try:
        return _record(work)
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise InputError("This is not an OpenAlex work: a field has the wrong shape.") from error


def author_to_person(author: Work) -> Person:
    """From an author's own record, or from a row of name completions."""
    try:
        identity, name = _short(author["id"]), plain(author["display_name"])
        orcid = parse_orcid(author.get("orcid") or author.get("external_id") or "")
        places = [place.get("display_name") or "" for place in _objects(author, "last_known_institutions")]
        subjects = [topic.get("display_name") or "" for topic in _objects(author, "topics")]
        hint = author.get("hint") or "; ".join(distinct([*places[:2], *subjects[:1]]))
        keys = distinct([f"openalex:{identity}", orcid and ORCID + orcid])
        return Person(name, plain(hint), int(author.get("works_count") or 0), keys)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError("This is not an OpenAlex author.") from error


def _record(work: Work) -> Record:
    own = identifiers.parse_openalex(work.get("id") or "")
    if not own:
        raise InputError("This is not an OpenAlex work: it has no id such as W2741809807.")
    location = work.get("primary_location") or {}
    source = location.get("source") or {}
    biblio = work.get("biblio") or {}
    free = work.get("best_oa_location") or {}
    free_url = free.get("pdf_url") or (work.get("open_access") or {}).get("oa_url")
    topics = _objects(work, "topics") or [work.get("primary_topic") or {}]
    year, cited_by = work.get("publication_year"), work.get("cited_by_count")
    # `is_retracted` is also true of a replaced article and an outdated review. Older files have only that.
    pulled = work.get("is_pulled")
    return Record(
        key=own.removeprefix("openalex:"),
        title=plain(work.get("title") or work.get("display_name") or ""),
        kind=_kind(work.get("type"), source.get("type")),
        authors=tuple(filter(is_somebody, map(_author, _objects(work, "authorships")))),
        year=int(year) if year and 0 < int(year) < 10_000 else None,
        venue=plain(source.get("display_name") or location.get("raw_source_name") or ""),
        abstract=_abstract(work.get("abstract_inverted_index") or {}),
        volume=_text(biblio.get("volume")),
        issue=_text(biblio.get("issue")),
        pages="–".join(distinct(_text(biblio.get(end)) for end in ("first_page", "last_page"))),
        publisher=_text(source.get("host_organization_name")),
        issn=_text(source.get("issn_l")),
        url=_text(location.get("landing_page_url")),
        doi=identifiers.parse_doi(work.get("doi") or ""),
        ids=(own, *_other_ids(work)),
        tags=_tags(work, topics),
        references=_names(work, "referenced_works"),
        related=_names(work, "related_works"),
        cited_by_count=None if cited_by is None else int(cited_by),
        retracted=bool(work.get("is_retracted") if pulled is None else pulled),
        ancillary=work.get("type") in _ANCILLARY or bool(work.get("is_paratext")),
        open_access_url=_text(free_url or free.get("landing_page_url")),
        venue_id=_short(source.get("id")),
        topic_ids=distinct(_short(topic.get("id")) for topic in topics),
    )


def _objects(work: Work, field: str) -> list[Work]:
    return [item for item in work.get(field) or () if item]


def _names(work: Work, field: str) -> tuple[str, ...]:
    return tuple(f"openalex:{_short(url)}" for url in work.get(field) or () if url)


def _text(value: object) -> str:
    return tidy(str(value)) if value else ""


def _short(url: str | None) -> str:
    return url.rpartition("/")[2] if url else ""


def _kind(work_type: str | None, source_type: str | None) -> str:
    if work_type in _KINDS:
        return _KINDS[work_type]
    if source_type == "conference":
        return "paper-conference"
    return "article-journal" if work_type and work_type != "other" else ""


def _author(authorship: Work) -> Author:
    person = authorship.get("author") or {}
    identity = _short(person.get("id"))
    profile_name, printed_name = person.get("display_name"), authorship.get("raw_author_name")
    if identity in _PLACEHOLDER_AUTHORS:
        return parse_name(printed_name or ("" if identity else profile_name) or "")
    author = parse_name(profile_name or printed_name or "", f"openalex:{identity}")
    return replace(author, orcid=parse_orcid(person["orcid"])) if person.get("orcid") else author


def _abstract(index: dict[str, list[int] | None]) -> str:
    words = {position: word for word, positions in index.items() for position in positions or ()}
    return plain(" ".join([words[position] for position in sorted(words)]))


def _other_ids(work: Work) -> tuple[str, ...]:
    pages = [place.get("landing_page_url") or "" for place in _objects(work, "locations")]
    pages.append((work.get("primary_location") or {}).get("landing_page_url") or "")
    preprints = [identifiers.parse_arxiv(page) for page in pages if "arxiv" in page]
    return distinct([identifiers.parse_pmid(_text((work.get("ids") or {}).get("pmid"))), *preprints])


def _tags(work: Work, topics: list[Work]) -> tuple[str, ...]:
    names = [subject.get("display_name") for subject in (*topics, *_objects(work, "keywords"))]
    names += [term.get("descriptor_name") for term in _objects(work, "mesh")]
    return distinct(filter(None, names))
