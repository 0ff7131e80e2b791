"""One printed reference as a record.

Styles differ in punctuation more than in order: authors, perhaps the year, the title, where it appeared, and
numbers. So the parts are peeled off from both ends, and no style is named.
"""

import re
from functools import lru_cache

from msgspec.structs import replace

from spinshelf_engine.domain import identifiers
from spinshelf_engine.domain.records import Author, Caution, Record
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.identity.published import is_bibliographic, says_unpublished
from spinshelf_engine.identity.same_paper import is_preprint_server
from spinshelf_engine.importers import limits
from spinshelf_engine.importers.documents import imprint
from spinshelf_engine.importers.documents.bylines import Byline, byline
from spinshelf_engine.parsing.names import name_from_parts

_LINK = re.compile(
    r"(?:\b(?:doi|url|retrieved(?: [\w ,.]{0,25}?)? from|available(?: online)?(?: at| from)?)\b:? ?){0,2}"
    r"(?P<link><?(?:https?://|www\.|(?:dx\.)?doi\.org/|(?<![\d.])10\.\d{4,9}/)\S+)",
    re.IGNORECASE,
)
_LABELLED = re.compile(
    r"\b(?:PubMed )?PMID:? ?\d+|\barXiv: ?[\w./-]*\d(?: ?\[[\w.-]+\])?|\babs/\d{4}\.\d{4,5}", re.IGNORECASE
)
_REMARK = re.compile(
    r" ?\[(?:online|internet|pubmed|crossref|google scholar|pmc free article|doi|j|m|c)\]"
    r"|[(\[](?:last )?(?:accessed|cited|visited)\b[^()\[\]]{0,40}[)\]]"
    r"|\b(?:accessed|viewed)(?: on)?:? (?:\w+\.? \d+,|\d+ \w+\.?) \d{4}"
    r"|\b(?:epub \d{4}[\w ]{0,8}|(?:PubMed Central )?PMCID: ?\w+|IS[SB]N:? [\dX-]+)"
    r"|\b(?:PubMed Abstract|(?:Publisher|Free) Full Text|Reference Source)\b(?: \|)?"
    r"|(?<=\. )(?:print|web)\.$",
    re.IGNORECASE,
)
_UNDATED = (
    r"n\.? ?d\.?|no date|in press|forthcoming|submitted|in prep\w*\.?|under review|unpublished|accepted"
)
_DATE = re.compile(
    rf"[.,:]? ?(?:\((?:(?P<bracketed>{imprint.YEAR})[a-z]?(?:[,/ ][^()]{{0,30}})?|(?P<state>(?i:{_UNDATED})))\)[.,:]?"
    rf"|(?:(?P<bare>{imprint.YEAR})[a-z]?|(?P<bare_state>(?i:{_UNDATED})))(?:[.,:]|(?<=\.)|(?= [A-Z‘“\"])))(?: |$)"
)
_ORGANISATION = re.compile(
    r"[^\W\d_a-z](?:[^.()“\":;\d]|(?<=\b[A-Z])\.|\([A-Z]\w+\)){1,120}?(?=[.:] |,? \(?\d{4}| \(n|, [“\"])"
)
_QUOTED = re.compile(
    r"""(?:[“"„«](?P<double>.+?)(?:[.,]["”“»]|["”“»][.,]|(?<=[?!])["”“»]|["”](?= [Ii]n\b))"""
    r"""|[‘'](?P<single>.+?)(?:[.,][’']|[’'][.,]|(?<=[?!])[’']|[’'](?= [Ii]n\b)))(?: |$)"""
)
_SENTENCE_END = re.compile(
    r"(?<!\b[A-Z])(?<!\b(?:vs|St|Dr|Mt|ca|cf|sp|al|Mr|No))(?<!\b(?:spp|var|e\.g|i\.e|cal))(?<!\.\.)\. (?![a-z]+ )"
    r"|(?<=\.[”\"]) (?=[A-Z])|(?<=\b[A-Z])\. (?=In\b|[A-Z][a-z]*\. |Journal|IEEE|Proc)"
    r"|(?<=[?!])[\"”’]?[.,]? (?![a-z]+ )"
)
_WITHIN = re.compile(r"[.,?!] (?=[Ii]n: |In [^a-z]|(?<=\. )in [^a-z]|in Proc|(?:Paper p|P)resented at )")
_NO_SUBTITLE = re.compile(r"(?:In|Proc\w*|Paper|Edited|Translated|Vol|\d+\w\w ed\w*)\b")
_NOTE = re.compile(
    r" (?:\[[^\[\]]{3,120}\]|\([^()]{3,100}, (?:Eds?|Trans)\.[^()]{0,20}\)|\((?:\d+\w\w"
    r"|[Rr]ev\.) ed[^()]{0,40}\)|\((?:Vol|pp|No)\. [^()]{1,30}\))$"
)
_SPELLINGS = {
    r"\. In(?=[A-Z\d])": ". In ",  # Google Scholar
    r" // ": ". ",
    r"(?<=\d); [A-Z][\w. ]+ \d{4}, \d+, [\d– ]+\.?$": "",  # The same paper in a journal's other edition.
    r"‑|(?<=[a-z])(?:–|- )(?=[A-Z][a-z]+,? [A-Z]+\b)": "-",
    r" u\. ?a\.(?=[,:]? )": " et al.",
    r"(?<=\. )\d+\.,? (?:[a-zäöü]+\.? ){0,4}Aufl(?:\.|age\b\.?) ": "",
    r"(?<=[a-z]: )([^:.()]+) \([^()\d]+, \d+\)\.$": r"\1.",  # Citavi puts the series after the publisher.
    r"(?<=[\d)][.,] )[SС]\. (?=\d)": "pp. ",
    r"(?<=[.,] )(?:Т|Bd|Jg)\. (?=\d)": "vol. ",
    r"(?<=[.,] )(?:№|Nr\.) ?(?=\d)": "no. ",
}
_LETTERS = re.compile(r"[^\W\d_]+|&")
_ANY_WORDS = r"[^\s,;.:()“\"\d]+(?: [^\s,;.:()“\"\d]+){0,3}?"
_THEN = r"(?:[,;]? (?:and|&) |[,;] )"
_FAMILY_NEXT = re.compile(
    rf"{_THEN}(?P<family>{_ANY_WORDS}),? "
    rf"(?P<given>(?:[A-Z]\.[ -]?){{0,3}}[A-Z]\.|[A-Z](?:[ -]?[A-Z]){{0,2}}(?=[,;.:]| \(| and ))"
)
_INITIALS_NEXT = re.compile(
    rf"{_THEN}(?P<given>[A-Z]\.(?:[ -]{{0,2}}\w\.){{0,3}}) (?P<family>(?![a-z]){_ANY_WORDS})(?=,| and | et al)"
)
_ACCEPTED = re.compile(r"in press|forthcoming|accepted|to appear", re.IGNORECASE)


def parse(printed: str) -> Record | None:
    """None for text that is not understood. A reference that only an identifier explains gives that alone."""
    if len(printed) > limits.REFERENCE_CHARACTERS:
        return None
    text, named = _without_identifiers(tidy(printed))
    for spelling, usual in _SPELLINGS.items():
        text = re.sub(spelling, usual, text)
    record = _described(text, bool(named.doi or named.ids), bool(named.url))
    if record is None:
        return replace(named, url="") if named.doi or named.ids else None
    return replace(record, doi=named.doi, ids=named.ids, url=named.url)


@lru_cache(maxsize=256)
def begins_a_reference(text: str) -> bool:
    people = byline(text)
    if (
        people
        and people.is_certain
        and not re.match(r"\.? ?: [A-Z][\w &]{2,40}(?:[.,;] \d|\.?$)", text[people.end :])
    ):
        return True
    people = people or _organisation(text)
    date = people and _DATE.match(text, people.end)
    return bool(date and re.match(r"(?!pp?\.)\W?[^\W\d]", text[date.end() :]))


def opens_a_whole_reference(text: str, *, surely: bool) -> bool:
    """Tells the next reference from a line such as "J. Fen Stud. 8, 1–9", which only begins like one."""
    people = byline(text) or _organisation(text)
    if not people:
        return not text[0].isalnum()
    following = text[people.end :]
    if date := _DATE.match(following):
        title = following[date.end() :]
        is_title = re.match(r"(?!pp?\.|pages)\W?[^\W\d]", title)
        return (
            bool(is_title)
            and (people.is_certain or "(" in date[0] or not surely)
            and ("(" in date[0] or len(people.names) > 1 or not begins_a_reference(title))
        )
    has_title = len(people.names) > 1 or bool(re.match(r"[.,:]? (?:[“\"‘]|[^\d.]{20})", following))
    return has_title and not surely and not people.are_editors


def awaits_a_title(text: str) -> bool:
    people = byline(text)
    return bool(people and _DATE.fullmatch(text, people.end))


def is_a_status(text: str) -> bool:
    """As "Under review" is, and "The year in review" is not."""
    return says_unpublished(" ".join(re.findall(r"\w+", text[:50])[:2]))


def is_dated(text: str) -> bool:
    return bool(re.search(rf"\b(?:{imprint.YEAR}(?!\d)|(?i:{_UNDATED})(?!\w))", text))


def is_only_links(text: str) -> bool:
    return not re.search(r"\w", _without_identifiers(text)[0])


def _without_identifiers(text: str) -> tuple[str, Record]:
    links = [found["link"].strip("<>.,;") for found in _LINK.finditer(text)]
    labels = [re.sub("^abs/", "arXiv:", label).removeprefix("PubMed ") for label in _LABELLED.findall(text)]
    named = Record(
        doi=next(filter(None, map(identifiers.parse_doi, links)), ""),
        ids=distinct(
            identifiers.parse_labelled(re.sub(r"(?i)^pmid ?(?=\d)", "pmid:", each)) for each in labels + links
        ),
        url=next((link for link in links if "://" in link and "doi.org/" not in link), ""),
    )
    text = _REMARK.sub("", _LABELLED.sub("", _LINK.sub("", text)))
    return re.sub(r" [.,;](?= (?!\.)|$)|\(\)|\[\]", "", tidy(text)).strip(" ,;"), named


def _organisation(text: str) -> Byline | None:
    name = _ORGANISATION.match(text)
    words = name[0].split() if name else []
    # A sentence has other lower-case words than a name has.
    if (
        not name
        or words[-1] in ("the", "in", "of")
        or sum(word.islower() and len(word) > 3 for word in words)
        or len(words) > 14
    ):
        return None
    # A script without capitals or initials gives no other sign that these are people.
    is_caseless = name[0].lower() == name[0].upper()
    return Byline(
        tuple(map(Author, re.split(r" ?[,，] ?", name[0]) if is_caseless else [name[0]])),
        name.end(),
        False,
        False,
    )


def _with_odd_names(text: str, people: Byline) -> Byline:
    """Reads on past a stray comma or a garbled letter, for as long as initials show that the list goes on."""
    following = _INITIALS_NEXT if re.match(r"\w\.", text) else _FAMILY_NEXT
    names, end = list(people.names), people.end
    if not re.search(r"\b[A-Z]{1,3}\.?$", text[:end]) and following is _FAMILY_NEXT:
        return people
    while name := following.match(text, end):
        names.append(name_from_parts(name["family"], name["given"]))
        end = name.end()
    if others := re.match(r"[,;.]? et al\b\.?", text[end:]):
        end += others.end()
    return people._replace(names=tuple(names), end=end)


def _described(text: str, is_named: bool, is_linked: bool) -> Record | None:
    people = byline(text)
    people = people and _with_odd_names(text, people)
    body = _organisation(text)
    if body and (not people or (not people.is_certain and body.end > people.end)):
        people = body
    if not people:
        return None
    date = _DATE.match(text, people.end)
    rest = text[date.end() if date else people.end :]
    by_commas = rest.startswith(",") or bool(date and date[0].endswith(", "))
    title, source = _title_and_source(rest.lstrip(".,:; "), by_commas)
    title, source = _without_notes(title, source, by_commas)
    record = imprint.parse(source, dated=bool(date))
    state = (date["state"] or date["bare_state"] or "") if date else ""
    year = date and (date["bracketed"] or date["bare"])
    record = replace(record, title=title.strip(" ,"), year=int(year) if year else record.year)
    is_placed = bool(record.kind and record.year)
    withheld = _is_withheld(f"{state} {source}", is_named)
    if not title:
        is_sound = people.is_certain and is_placed and bool(record.volume and record.pages)
    elif re.match(r"[a-z]+(?: |$)|[\W\d]*$", title) or len(title) > limits.REFERENCE_TITLE_CHARACTERS:
        # "Smith and Jones (2020) showed that" is prose.
        is_sound = bool(record.volume and record.pages and record.year) and title[0].isalpha()
    elif people.is_certain:
        is_quoted = bool(source and _QUOTED.match(rest.lstrip(", ")))
        is_sound = is_quoted or bool(
            date or is_placed or is_named or withheld or (record.year and len(source) < 120)
        )
    else:
        is_sound = is_placed or bool(date and "." in date[0]) or bool((is_named or is_linked) and record.year)
    if not is_sound:
        return None
    if withheld:
        record = replace(record, kind="manuscript")
    elif _has_remark(record, f"{state} {source}".strip()):
        record = replace(record, caution=Caution.REMARK)
    if is_preprint_server(record.venue):
        record = replace(record, venue=re.sub(r"(?i) (?:preprint|e-prints?)$", "", record.venue))
    return replace(record, **{"editors" if people.are_editors else "authors": people.names})


def _has_remark(record: Record, source: str) -> bool:
    """Whether any word may be a remark. Nothing sets one apart, so it may have been taken for the venue or title."""
    if not (record.pages or re.match(r"In\b|Proc|.*\bJournal\b", source)) or _SENTENCE_END.search(
        record.title
    ):
        return True
    names = " ".join([record.venue, record.publisher, *(editor.name for editor in record.editors)])
    # Only a word with a capital is surely part of a name.
    known = {word for word in _LETTERS.findall(names) if not word.islower()} | {"In", *imprint.SMALL_WORDS}
    return not is_bibliographic(_LETTERS.sub(lambda word: "" if word[0] in known else word[0], source))


def _without_notes(title: str, source: str, by_commas: bool) -> tuple[str, str]:
    """Moves an edition, or a remark such as "(in preparation)", from the end of the title to the source."""
    remark = re.search(rf"(?:[.{',' * by_commas}] | [(\[])[^.,()\[\]]{{4,50}}[)\]]?$", title)
    note = remark if remark and is_a_status(remark[0]) else _NOTE.search(title)
    if not note:
        return title, source
    is_telling = note is remark or "[" in note[0]
    return title[: note.start()], f"{source} {note[0]}" if is_telling else source


def _is_withheld(remarks: str, is_named: bool) -> bool:
    """A paper in press that already has a DOI is public."""
    return says_unpublished(_ACCEPTED.sub("", remarks) if is_named else remarks)


def _title_and_source(text: str, by_commas: bool) -> tuple[str, str]:
    if quoted := _QUOTED.match(text):
        title = quoted["double"] or quoted["single"]
        # A title may itself begin with a quotation.
        if not re.search(r"[”\"]:? ", title) or re.search('[“"]', title):
            return title, text[quoted.end() :]
    if within := _WITHIN.search(text):
        return text[: within.start() + (within[0][0] in "?!")], text[within.end() :]
    numbers = imprint.numbers_in(text)
    words = text[: numbers.start()].rstrip(" ,.") if numbers else text
    ends = list(_SENTENCE_END.finditer(words))
    # Where commas part the fields, a title would end in one.
    is_one_name = by_commas and re.fullmatch(r"(?:[A-Z][\w&-]*(?:\.,?)?(?: |$)){1,7}", words)
    if numbers and (is_one_name or imprint.is_journal_name(words)):
        return "", text
    # "Title, Publisher, City, 2021" and "Title; Publisher: City, 2021".
    book = imprint.publisher_in(words, ",;" if by_commas or not ends else ";")
    if book and not numbers and (not ends or book < ends[0].start()):
        return text[:book], text[book + 2 :]
    if by_commas and ", " in words and (not ends or _is_in_a_journal_name(words, ends[0].start())):
        title = words.rpartition(", ")[0] if numbers else words.partition(", ")[0]
        return title, text[len(title) + 2 :]
    if not ends:
        comma = words.rfind(", ") if numbers else -1
        if comma > 0:
            return text[:comma], text[comma + 2 :]
        # Nothing but a year or pages follows the title, as in "A book about moths (2021)".
        closing = re.search(r"\. (?=[^.]*$)" if numbers else rf"(?:[.,] \(?| \(){imprint.YEAR}\)?\.?$", text)
        return (text[: closing.start()], text[closing.start() :]) if closing else (text.rstrip("."), "")
    end = ends[0]
    for following in ends[1:]:
        part = words[end.end() : following.start()]
        if not (numbers or text[end.start() - 1] in "?!") or not _is_subtitle(part, text[end.start() - 1]):
            break
        end = following
    return re.sub(r"\.(?=[”\"]$)", "", text[: end.start()]), text[end.end() :]


def _is_in_a_journal_name(words: str, position: int) -> bool:
    comma = words.rfind(", ")
    return comma < position or imprint.is_journal_name(words[comma + 2 :])


def _is_subtitle(part: str, after: str) -> bool:
    """Whether a sentence between the title's first and the venue's last belongs to the title."""
    words = part.split()
    if re.match(r"(?:Part|PART) \w+|(?:[IVX]{2,4}|\d)$", part):
        return True
    if _NO_SUBTITLE.match(part) or imprint.names_a_venue(part):
        return False
    return any(word.islower() and len(word) > 3 for word in words) or len(words) > (2 if after in "?!" else 3)
