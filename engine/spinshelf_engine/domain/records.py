"""What a source says about a paper."""

from enum import StrEnum

from msgspec import Struct

from spinshelf_engine.domain.user_data import Rating


class Author(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    family: str
    """With its particles ("van der Aalst"); an organisation whole."""
    given: str = ""
    key: str = ""
    """The source's identity for this person, such as "openalex:A123" or "key:heer j"."""
    orcid: str = ""
    """Bare, as in "0000-0002-1825-0097"."""

    @property
    def name(self) -> str:
        return f"{self.given} {self.family}".strip()


class Caution(StrEnum):
    """Why a record's own text stays on the machine."""

    # Importers note these, because the record does not keep the words that show them.
    UNPUBLISHED = "unpublished"
    """A draft, letter or interview, or an entry that is marked as not yet published."""
    REMARK = "remark"
    """It has a status, or a note that is not plainly bibliographic."""
    PDF = "pdf"

    KIND = "kind"
    """It is no article, paper or book."""
    NO_PROOF = "no proof"
    OLD_IMPORT = "old import"
    """An earlier version read it, and dropped any remark."""
    HELD = "held"
    """The user holds the paper back."""


class Screened(Struct, frozen=True, gc=False):
    """What a file from a screening tool says about an entry."""

    id: str = ""
    rating: Rating | None = None
    reason: str = ""
    tags: tuple[str, ...] = ()
    note: str = ""
    unclear: str = ""
    """What stands in the place of a decision, and is no known word for one."""


class Record(Struct, frozen=True, omit_defaults=True, kw_only=True, gc=False):
    """One source's statement about one paper. All text is plain Unicode, NFC, and "" when unknown.

    Records are stored as JSON under these field names, so renaming a field takes a migration.
    """

    key: str = ""
    """The source's own name for the entry: a citation key, Zotero key or pool id. A hint, never identity."""
    title: str = ""
    kind: str = ""
    """A CSL item type, such as "article-journal", "paper-conference" or "book". A preprint is "article"."""
    authors: tuple[Author, ...] = ()
    editors: tuple[Author, ...] = ()
    year: int | None = None
    venue: str = ""
    abstract: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    publisher: str = ""
    isbn: str = ""
    issn: str = ""
    url: str = ""
    doi: str = ""
    """Bare, in the source's letter case."""
    ids: tuple[str, ...] = ()
    """Its other identifiers, each made by `domain.identifiers`."""
    tags: tuple[str, ...] = ()
    references: tuple[str, ...] = ()
    """One identifier for each work that it cites."""
    caution: Caution | None = None

    # Known to metadata services.
    cited_by_count: int | None = None
    retracted: bool = False
    open_access_url: str = ""
    venue_id: str = ""
    topic_ids: tuple[str, ...] = ()
    arxiv_categories: tuple[str, ...] = ()
    ancillary: bool = False
    """An erratum, a retraction notice, a peer review, a supplement or front matter: never worth recommending."""
    related: tuple[str, ...] = ()
    """Identifiers of the works that a service holds to be most like it."""

    # Known only to the library that holds it.
    citation_key: str = ""
    """The key that its owner cites it by, where `key` is another name, as in Zotero."""
    collections: tuple[str, ...] = ()
    """Every collection or group that holds it, directly or through a nested one."""
    added: str = ""
    """The day that it entered the library, as YYYY-MM-DD."""
    mine: bool = False
    """The library's owner wrote it."""
    annotations: int = 0
    last_read: str = ""
    zotero_link: str = ""
    zotero_pdf_link: str = ""
    retraction_hidden: bool = False
    """The user told Zotero not to show that it is retracted."""
    file: str = ""
    """The path of its PDF on this machine."""

    @property
    def is_from_a_pdf(self) -> bool:
        """Whether its fields were guessed from a PDF. In format 2, only the file shows that."""
        return self.caution is Caution.PDF or bool(self.file and not self.zotero_link)

    screened: Screened | None = None
    """Only while a review reads its file. It is never stored."""


class Problem(Struct, frozen=True):
    """An entry that could not be read."""

    where: str
    why: str
    key: str = ""
    """The entry's key if it has a readable one, so that a sync keeps the entry's earlier version."""
    cut_short: bool = False
    """The file ends inside this entry, so later entries may be missing too."""


class Role(StrEnum):
    """What a source's papers are to the user."""

    LIBRARY = "library"
    POOL = "pool"
    COLLEAGUE = "colleague"
    IGNORED = "ignored"


class Paper(Struct, frozen=True, gc=False):
    """One node of the SPIN: all that its sources say, as one record."""

    id: int
    record: Record
    in_library: bool = False
