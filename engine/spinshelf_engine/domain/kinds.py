"""What each format calls the CSL item types of `Record.kind`. The first name of a kind is the one written."""

import re
import unicodedata

PREPRINT = "article"
UNKNOWN = "document"
"""A work whose type is named, but not as any that is known here. It is never taken to be published."""
PRIVATE = ("personal_communication", "interview", "manuscript")


class Vocabulary:
    def __init__(self, other: str, names: dict[str, str], read_only: dict[str, str] | None = None) -> None:
        self._other = other
        self._names = {kind: spellings.split()[0] for kind, spellings in names.items()}
        names = names | (read_only or {})
        self._kinds = {name.lower(): kind for kind, spellings in names.items() for name in spellings.split()}

    def kind(self, name: str) -> str:
        """The CSL type, or "" for a name that is not listed."""
        return self._kinds.get(re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).lower()), "")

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
        "manuscript": "unpublished manuscript draft",
        "paper-conference": "inproceedings conference",
        "patent": "patent",
        "report": "techreport report manual",
        "software": "software",
        "thesis": "phdthesis mastersthesis thesis",
        "webpage": "online electronic www webpage",
    },
    read_only={"personal_communication": "letter email personalcommunication", "interview": "interview"},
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
        "manuscript": "MANSCPT UNPB UNPD GRANT",
        "paper-conference": "CONF CPAPER",
        "patent": "PAT",
        "personal_communication": "PCOMM ICOMM",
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
        "bill": "bill",
        "book": "book",
        "broadcast": "tvBroadcast radioBroadcast podcast",
        "chapter": "bookSection",
        "dataset": "dataset",
        "entry-dictionary": "dictionaryEntry",
        "entry-encyclopedia": "encyclopediaArticle",
        "graphic": "artwork",
        "hearing": "hearing",
        "interview": "interview",
        "legal_case": "case",
        "legislation": "statute",
        "manuscript": "manuscript",
        "map": "map",
        "motion_picture": "videoRecording film",
        "paper-conference": "conferencePaper",
        "patent": "patent",
        "personal_communication": "letter email instantMessage",
        "post": "forumPost",
        "post-weblog": "blogPost",
        "report": "report",
        "software": "computerProgram",
        "song": "audioRecording",
        "speech": "presentation",
        "standard": "standard",
        "thesis": "thesis",
        "webpage": "webpage",
    },
)

_DATABASES = Vocabulary(
    "",
    {
        PREPRINT: "Preprint PostedContent",
        "article-journal": "Article Journal Journals JournalArticle ElectronicArticle "
        "JournalElectronic AcademicJournal "
        "ScholarlyJournal PeerReviewedJournal JournalPeerReviewedJournal JournalArticles "
        "Periodical ResearchArticle OriginalArticle OriginalPaper Review ReviewArticle ReviewPaper "
        "SystematicReview ShortSurvey DataPaper Editorial EditorialMaterial BookReview "
        "ArticleInPress EarlyAccess MeetingAbstract Erratum Correction Retracted Retraction "
        "EarlyAccessArticles 期刊 J 17",
        "article-magazine": "Magazine Magazines",
        "article-newspaper": "Newspaper Newspapers 报纸",
        "book": "BookWhole BookEdited EditedBook ElectronicBook eBook AuthoredBook Books Monograph 图书 B",
        "chapter": "Chapter Chapters BookChapter ElectronicBookSection Anthos S",
        "entry-encyclopedia": "Encyclopedia ReferenceWorkEntry ReferenceEntry",
        "manuscript": "UnpublishedWork UnpublishedMaterial Grant",
        "paper-conference": "Conference Conferences ConferenceProceedings ConferenceProceeding Proceeding "
        "Proceedings ProceedingsPaper ProceedingsArticle ConferenceProceedingsArticle ConferenceAbstract "
        "ConferenceArticle ConferenceReview ConferencePapersProceedings "
        "会议 中国会议 国际会议 C",
        "patent": "专利 中国专利 P",
        "personal_communication": "Correspondence Memo",
        "report": "GovernmentDocument TechnicalReport WorkingPaper ReportsResearch",
        "standard": "Standards",
        "thesis": "Dissertation DissertationThesis DissertationsTheses ThesisDissertation DissertationAbstract "
        "DissertationsThesesDoctoralDissertations 硕士 博士 学位论文",
        "webpage": "Website",
    },
)
_RARE_KINDS = re.compile(
    r"classic|collection|document|entry|event|figure|musical_score|pamphlet|performance|periodical|regulation"
    r"|review(-book)?|treaty"
)
_PLURAL = re.compile(r"(?:Conferences|Journals|Magazines|Chapters|Standards|Early Access Articles)$")
_VAGUE = frozenset({"", "misc", "gen", "generic", "document", "other", "unknown"})


def named(text: str) -> str:
    """The text if it is a CSL type; else ""."""
    return text if ZOTERO.kind(ZOTERO.name(text)) == text or _RARE_KINDS.fullmatch(text) else ""


def described(name: str) -> str:
    """The CSL type for what any database or reference manager calls it; "" for a name that says nothing."""
    if name.strip().lower() in _VAGUE:
        return ""
    # Databases put the publisher or a quality first: "IEEE Conferences", "Scholarly Journals".
    if plural := _PLURAL.search(name):
        name = plural[0]
    known = (vocabulary.kind(name) for vocabulary in (_DATABASES, ZOTERO, RIS, BIBTEX))
    return next(filter(None, known), "") or named(name) or UNKNOWN
