"""What databases, reference managers and screening tools call each field. To read another, add its names."""

import re
from functools import lru_cache

from spinshelf_engine.domain.text import title_key
from spinshelf_engine.importers.named import Names, tags


@lru_cache(maxsize=1 << 12)
def label_key(label: str) -> str:
    """A heading without case, spacing or punctuation. CNKI's "Title-题名" is "title".

    A bare "Summary" stays apart from CNKI's: in a researcher's own table it holds their notes.
    """
    return title_key(re.sub(r"(?<=[A-Za-z])(?<!Summary)-[\u4e00-\u9fff]+\s*$", "", label[:200]))


def _labels(**names: str) -> Names:
    return {field: [label_key(label) for label in labels.split(",")] for field, labels in names.items()}


LABELS = _labels(
    key="Citation Key, BibTeX Key, Key, Covidence #, RefWorks ID, UID",
    type="Item Type, Document Type, docTypes, Reference Type, Ref Type, Content Type, Document Identifier, "
    "Publication Type, Publication Types, pubTypes, Article Type, Entry Type, Type, Source Type, SrcDatabase",
    title="Article Title, Document Title, Item Title, Title Primary, Primary Title, Paper Title, Title, "
    "display_name, Titles, Paper, Work Title, Study Title, Title of Paper, Title of Article, 题名, 篇名, 标题, Titel, "
    "Titre, Título",
    authors="Author Full Names, Authors Full Name, Authors, Author, Author Names, Author Name, Author(s) Name, "
    "Authors Primary, Primary Authors, First Authors, authorships.author.display_name, authorships.raw_author_name, "
    "authors.name, Author List, Creators, Creator, Contributors, Book Authors, First Author, 作者, Autoren, Autor, "
    "Auteurs, Auteur, Autores",
    group_authors="Group Authors, Corporate Authors, Corporate Author",
    editors="Editors, Editor, Book Editors, parent.editor",
    second_authors="Authors Secondary, Secondary Authors",
    year="Publication Year, Year, PubYear, Published Year, Year Published, Year of Publication, Publication Date, "
    "Date Published, Date of Publication, PubDate, Date, Published, Cover Date, PubTime, Issue Date, parent.date, "
    "Early Access Date, Online Date, 年, 年份, 发表时间, Jahr, Année, Año",
    venue="Source Title, Source title/Anthology title, Publication Title, Journal, Journal Title, Journal Name, "
    "Journal/Book, Periodical Full, Periodical, pubtitle, primary_location.source.display_name, "
    "host_venue.display_name, Venue, Publication, Publication Name, Published In, Container Title, "
    "Secondary Title, Proceedings Title, parent.title, Journal/Conference, 文献来源, 刊名, 期刊, Zeitschrift, "
    "Revue, Revista",
    short_venue="Journal Abbreviation, Abbreviated Source Title, Periodical Abbrev, Journal ISO Abbreviation",
    book="Book Title, Anthology Title, Title Secondary, Encyclopedia Title",
    conference="Conference Name, Conference Title, Conference",
    citation="Source, Citation",
    of_a_database="Cites, Cited by, Times Cited, Citation Count, GSRank, UID",
    abstract="Abstract, Abstract Note, Notes Abstract, Summary-摘要, 摘要, Resumen, Résumé",
    volume="Volume, Journal Volume, Vol, biblio.volume, journal.volume, parent.volume, 卷",
    issue="Issue, Issue Number, Issue No, Journal Issue, biblio.issue, parent.issue, Number, Period, 期",
    pages="Pages, Pagination, Page Range, Page, Start Page, Page Start, First Page, biblio.first_page, "
    "journal.pages, Page Info, 页码",
    last_page="End Page, Page End, Last Page, Other Pages, biblio.last_page",
    article_number="Article Number, Art. No.",
    publisher="Publisher, Book Publisher, publisher.name, parent.publisher, "
    "primary_location.source.host_organization_name, Repository, University",
    numbers="ISSN, ISSNs, eISSN, ISBN, ISBNs, ISSN/ISBN, primary_location.source.issn_l, serial-number.isbn",
    links="URL, URLs, Link, Links, Article URL, Document URL, External URL, Source URLs, Source Linkout, DOI Link, "
    "primary_location.landing_page_url, Full Text Link, PDF Link, PLink",
    doi="DOI, Item DOI, DOIs, Digital Object Identifier, DOI-DOI, DOI URL, DOI Link, DOI Number, ids.doi, "
    "externalIds.DOI, serial-number.doi",
    pmid="PMID, PubMed ID, Medline PMID, ids.pmid, externalIds.PubMed, serial-number.pmid",
    arxiv="arXiv ID, arXiv, externalIds.ArXiv, serial-number.arxiv",
    ids="EID, UT (Unique WOS ID), UT (Unique ID), ID, Work ID, OpenAlex ID, Lens ID, Publication ID, Archive ID, "
    "Number",
    accession="Accession Number, Unique Identifier",
    database="Database, Database Name, longDBName",
    keywords="Author Keywords, Keywords, Keyword, Index Keywords, Keywords Plus, IEEE Terms, "
    "INSPEC Controlled Terms, Index Terms, Subjects, Subject, Subject Terms, Descriptors, identifierKeywords, "
    "Keyword Heading, Emtree Medical Index Terms (Major Focus), Emtree Drug Index Terms (Major Focus), "
    "Emtree Medical Index Terms, Emtree Drug Index Terms, Tags, 关键词",
    tags="Manual Tags, Automatic Tags, tags.tag, keywords.display_name, topics.display_name, Fields of Study",
    of_embase="Emtree Medical Index Terms (Major Focus), Emtree Drug Index Terms (Major Focus), "
    "Emtree Medical Index Terms, Emtree Drug Index Terms",
    headings="MeSH Terms, MeSH, MeSH Headings, MeSH Subject Headings, Subject Headings, mesh.descriptor_name",
    references="References, Cited References, referenced_works",
    notes="Notes, Note, Status, Publication Status, Pubstate, Manuscript Type, Genre, How Published, "
    "Submission Status, Review Status, State, Stage, Remarks, Remark, Comments, Comment",
    extra="Extra",
    added="Date Added",
    collections="Collections",
    retracted="is_retracted",
)
"""Headings of columns, labels of lines, and keys in JSON and YAML. Commas in `keywords` may separate."""

RIS = tags(
    type="TY M3",
    key="ID",
    title="TI T1 CT",
    authors="AU A1",
    editors="ED",
    second_authors="A2",
    year="PY Y1 DA",
    # EBSCO has another title of the article in T2.
    venue="JF T2",
    short_venue="JO JA J1 J2",
    book="BT",
    conference="C3",
    abstract="AB N2",
    volume="VL",
    issue="IS",
    pages="SP",
    last_page="EP",
    publisher="PB",
    numbers="SN",
    links="UR L2 LK",
    doi="DO DI M3 L3",
    accession="AN",
    pmid_in_scopus="C2",
    database="DB DP",
    keywords="KW",
    notes="N1",
    references="CR",
)
MEDLINE = tags(
    type="PT",
    key="PMID OID",
    title="TI TT",
    authors="FAU AU",
    group_authors="CN",
    editors="FED ED",
    year="DP",
    venue="JT",
    short_venue="TA",
    book="BTI",
    citation="SO",
    abstract="AB OAB",
    volume="VI",
    issue="IP",
    pages="PG",
    publisher="PB",
    numbers="ISBN IS ISSN",
    links="LID AID",
    doi="LID AID",
    pmid="PMID",
    headings="MH",
    keywords="OT",
)
WEB_OF_SCIENCE = tags(
    type="DT PT",
    title="TI",
    authors="AF AU BF BA",
    group_authors="CA",
    editors="BE",
    year="PY EA",
    venue="SO",
    short_venue="JI J9",
    conference="CT",
    abstract="AB",
    volume="VL",
    issue="IS",
    pages="BP",
    last_page="EP",
    article_number="AR",
    publisher="PU",
    numbers="SN EI BN",
    doi="DI",
    pmid="PM",
    ids="UT",
    tags="DE ID",
    references="CR",
)
ENDNOTE = tags(
    type="0 9",
    key="F",
    title="T",
    authors="A",
    group_authors="Q",
    editors="E",
    year="D 8",
    venue="J B",
    abstract="X",
    volume="V",
    issue="N",
    pages="P",
    publisher="I",
    numbers="@",
    links="U",
    doi="R",
    accession="M",
    database="~ W",
    keywords="K",
    notes="Z O",
)
REFWORKS = tags(
    type="RT",
    key="ID",
    title="T1",
    authors="A1",
    second_authors="A2",
    year="YR FD",
    venue="JF T2",
    short_venue="JO",
    abstract="AB",
    volume="VO",
    issue="IS",
    pages="SP OP",
    last_page="OP",
    publisher="PB",
    numbers="SN",
    links="UL LK",
    doi="DO",
    pmid="PMID",
    accession="AN",
    database="DB DS",
    keywords="K1",
    notes="NO",
)
OVID = tags(
    type="DT PT",
    title="TI",
    authors="FA AU",
    editors="FED",
    year="YR DP",
    venue="JN JT",
    book="BT",
    citation="SO",
    abstract="AB",
    volume="VO VI VL",
    issue="IP",
    pages="PG",
    publisher="PB PU",
    numbers="IS IB",
    doi="DO DI DOI",
    pmid="PM",
    accession="UI AN",
    database="DB VN",
    headings="MH SH",
    keywords="KW KF KY ID",
)
