"""What each format calls the CSL item types of `Record.kind`. The first name of a kind is the one written."""

import re

PREPRINT = "article"


class Vocabulary:
    def __init__(self, other: str, names: dict[str, str]) -> None:
        self._other = other
        self._names = {kind: spellings.split()[0] for kind, spellings in names.items()}
        self._kinds = {name.lower(): kind for kind, spellings in names.items() for name in spellings.split()}

    def kind(self, name: str) -> str:
        """The CSL type, or "" for a name that says nothing."""
        return self._kinds.get("".join(name.lower().split()), "")

    def name(self, kind: str) -> str:
        return self._names.get(kind, self._other)


BIBTEX = Vocabulary(
    "misc",
    {
        "article-journal": "article",
        "book": "book mvbook collection mvcollection proceedings mvproceedings reference booklet",
        "chapter": "incollection inbook bookinbook suppbook suppcollection",
        "dataset": "dataset",
        "entry-encyclopedia": "inreference",
        "manuscript": "unpublished",
        "paper-conference": "inproceedings conference",
        "patent": "patent",
        "report": "techreport report manual",
        "software": "software",
        "thesis": "phdthesis mastersthesis thesis",
        "webpage": "online electronic www webpage web_page",
    },
)

RIS = Vocabulary(
    "GEN",
    {
        PREPRINT: "UNPB",
        "article-journal": "JOUR EJOUR JFULL INPR ABST",
        "article-magazine": "MGZN",
        "article-newspaper": "NEWS",
        "book": "BOOK EBOOK EDBOOK",
        "chapter": "CHAP ECHAP",
        "dataset": "DATA",
        "entry-dictionary": "DICT",
        "entry-encyclopedia": "ENCYC",
        "manuscript": "MANSCPT",
        "paper-conference": "CONF CPAPER",
        "patent": "PAT",
        "post-weblog": "BLOG",
        "report": "RPRT GOVDOC",
        "software": "COMP",
        "standard": "STAND",
        "thesis": "THES",
        "webpage": "ELEC WEB",
    },
)

ZOTERO = Vocabulary(
    "document",
    {
        PREPRINT: "preprint",
        "article-journal": "journalArticle",
        "article-magazine": "magazineArticle",
        "article-newspaper": "newspaperArticle",
        "book": "book",
        "chapter": "bookSection",
        "dataset": "dataset",
        "entry-dictionary": "dictionaryEntry",
        "entry-encyclopedia": "encyclopediaArticle",
        "legal_case": "case",
        "legislation": "statute",
        "manuscript": "manuscript",
        "paper-conference": "conferencePaper",
        "patent": "patent",
        "post-weblog": "blogPost",
        "report": "report",
        "software": "computerProgram",
        "speech": "presentation",
        "standard": "standard",
        "thesis": "thesis",
        "webpage": "webpage",
    },
)

ENDNOTE = Vocabulary(
    "Generic",
    {
        "article-journal": "JournalArticle ElectronicArticle",
        "article-magazine": "MagazineArticle",
        "article-newspaper": "NewspaperArticle",
        "book": "Book EditedBook ElectronicBook",
        "chapter": "BookSection ElectronicBookSection",
        "dataset": "Dataset",
        "entry-encyclopedia": "Encyclopedia",
        "manuscript": "Manuscript UnpublishedWork",
        "paper-conference": "ConferencePaper ConferenceProceedings",
        "patent": "Patent",
        "report": "Report GovernmentDocument",
        "software": "ComputerProgram",
        "standard": "Standard",
        "thesis": "Thesis",
        "webpage": "WebPage",
    },
)


_RARE_KINDS = re.compile(
    r"bill|broadcast|classic|collection|entry|event|figure|graphic|hearing|interview|map|motion_picture"
    r"|musical_score|pamphlet|performance|periodical|personal_communication|post|regulation|review(-book)?"
    r"|song|treaty"
)


def named(text: str) -> str:
    """The text if it is a CSL type; else ""."""
    return text if ZOTERO.kind(ZOTERO.name(text)) == text or _RARE_KINDS.fullmatch(text) else ""
