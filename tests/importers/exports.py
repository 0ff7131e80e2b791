"""Twenty invented papers, written as each database, reference manager and screening tool writes them."""

import csv
import io
import json
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape

import yaml

PEOPLE = [
    *(("Orlow", "Petra"), ("Höglund", "Åsa"), ("van der Berg", "Piet"), ("Tessaly", "Milo K.")),
    *(("McFenn", "Rue"), ("Marl-Umbel", "Ida"), ("Wicken", "Sam")),
]
SUBJECTS = [
    "Night flights of marsh moths",
    "Salt crusts, and how they form",
    "Reed roofs: a survey",
    "Tide mills",
]
PLACES = ["cold cellars", "wet winters", "the Crème valley", "old harbours", "dry summers"]
JOURNAL = "Journal of Fen Studies"
TAGS = ("wetlands", "field work")


class Paper(NamedTuple):
    number: int
    title: str
    people: list[tuple[str, str]]
    year: int

    def fields(self):
        """What a template may name."""
        cited = PAPERS[max(self.number - 2, 0) : self.number]
        inverted = [f"{family}, {given}" for family, given in self.people]
        natural = [f"{given} {family}" for family, given in self.people]
        letters = [(family, [name[0] for name in given.split()]) for family, given in self.people]
        return {
            "n": self.number + 1,
            "title": self.title,
            "year": self.year,
            "journal": JOURNAL,
            "volume": self.number + 1,
            "doi": self.doi,
            "abstract": "We counted, twice.",
            "inverted": inverted,
            "natural": natural,
            "bare": [f"{family} {''.join(initials)}" for family, initials in letters],
            "dotted": [f"{family} {'.'.join(initials)}." for family, initials in letters],
            "comma": [f"{family}, {''.join(initials)}" for family, initials in letters],
            "initials": [f"{'. '.join(initials)}. {family}" for family, initials in letters],
            "tags": TAGS,
            "wos": [
                f"{each.people[0][0]} X, {each.year}, J FEN STUD, V{each.number + 1}, P11" for each in cited
            ],
            "scopus": [f"Ash A., {each.title}, {JOURNAL}, 1, pp. 11-19, ({each.year})" for each in cited],
            "lens": [f"000-000-000-000-{each.number + 1:03}" for each in cited],
            "openalex": [f"https://openalex.org/W99000000{each.number + 1:02}" for each in cited],
            "dimensions": [f"[Ash, A.]|[]|Fen|2001|1|2|3|{each.doi}|pub.1000000001|5" for each in cited],
        }

    @property
    def doi(self):
        return f"10.5555/fen.{self.number}"


PAPERS = [
    Paper(
        n, f"{SUBJECTS[n % 4]} in {PLACES[n % 5]}", [PEOPLE[(n + k) % 7] for k in range(1 + n % 3)], 2001 + n
    )
    for n in range(20)
]


class Joined(list):
    """In a template, "{tags:; }" joins with "; "."""

    def __format__(self, separator):
        return separator.join(self)


def filled(template, paper):
    fields = paper.fields()
    return template.format(
        **{
            name: Joined(value) if isinstance(value, list | tuple) else value
            for name, value in fields.items()
        }
    )


TABLES = {
    "PubMed": "PMID=9900{n}~Title={title}~Authors={bare:, }."
    "~Citation=J Fen Stud. {year} Mar;{volume}(2):11-19. doi: {doi}."
    "~First Author=Orlow P~Journal/Book={journal}~Publication Year={year}~Create Date=2024/01/02~DOI={doi}",
    "Scopus": "Authors={dotted:; }~Author full names={inverted: (57190000001); } (57190000002)"
    "~Title={title}~Year={year}"
    "~Source title={journal}~Volume={volume}~Page start=11~Page end=19~DOI={doi}~Abstract=[No abstract available]"
    "~Author Keywords={tags:; }~References={scopus:; }~Document Type=Letter~Source=Scopus~EID=2-s2.0-9900{n}",
    "Web of Science": "Publication Type=J~Authors={comma:; }~Author Full Names={inverted:; }~Article Title={title}"
    "~Source Title={journal}~Document Type=Article; Early Access~Author Keywords={tags:; }~Cited References={wos:; }"
    "~Publication Date=MAR 15~Publication Year={year}~Volume={volume}~Start Page=11~End Page=19~DOI={doi}"
    "~UT (Unique WOS ID)=WOS:{n:015}",
    "Web of Science tags": "PT=J~AU={comma:; }~TI={title}~SO={journal}~DE={tags:; }~CR={wos:; }~PY={year}~VL={volume}"
    "~BP=11~EP=19~DI={doi}~UT=WOS:{n:015}",
    "IEEE": "Document Title={title}~Authors={initials:; }~Publication Title={journal}~Date Added To Xplore=1 Jan 2024"
    "~Publication Year={year}~DOI={doi}~Author Keywords={tags:;}~Document Identifier=IEEE Journals",
    "Springer": "Item Title={title}~Publication Title={journal}~Book Series Title=~Journal Volume={volume}"
    "~Item DOI={doi}~Authors={natural:}~Publication Year={year}~Content Type=Article",
    "EBSCO": "longDBName=Academic Search~an={n}~title={title}~publicationDate={year}0301~contributors={inverted: ; }"
    "~docTypes=Case Study~pubTypes=Academic Journal~source={journal}~subjects={tags: ; }~pageEnd=19~pageStart=11"
    "~volume={volume}~doi={doi}",
    "Embase": "Title={title}~Author Names={dotted:, }~Source={journal} ({year}) {volume}:2 (11-19). Date of "
    "Publication: 1 Mar {year}~Author Keywords={tags:, }~DOI={doi}",
    "Google Scholar": "Authors={inverted:; }; ~Title={title}~Publication={journal}~Volume={volume}~Number=2"
    "~Pages=11-19~Year={year}",
    "Publish or Perish": "Cites=3~Authors={initials:, }~Title={title}~Year={year}~Source={journal}~Type=~DOI={doi}",
    "OpenAlex": "id=https://openalex.org/W99000000{n:02}~doi=https://doi.org/{doi}~display_name={title}"
    "~publication_year={year}~type=article~primary_location.source.display_name={journal}"
    "~authorships.author.display_name={natural:|}~keywords.display_name={tags:|}~referenced_works={openalex:|}",
    "Lens": "Lens ID=000-000-000-000-{n:03}~Title={title}~Publication Year={year}~Publication Type=journal article"
    "~Source Title={journal}~Author/s={natural:; }~Keywords={tags:; }~DOI={doi}~References={lens:; }",
    "Dimensions": "Rank=1~Publication ID=pub.10000001{n:02}~DOI={doi}~Title={title}"
    "~Source title/Anthology title={journal}~PubYear={year}~Pagination=11-19~Publication Type=Article"
    "~Authors={inverted:; }~Cited references={dimensions:;}",
    "RefWorks": "Reference Type=Journal Article~Authors, Primary={inverted:;}~Title Primary={title}"
    "~Periodical Full={journal}~Pub Year={year}~Start Page=11~Other Pages=19~Keywords={tags:;}~DOI={doi}",
    "Rayyan": "key=rayyan-{n}~title={title}~year={year}~month=3~journal={journal}~authors={inverted: and }"
    "~notes=RAYYAN-INCLUSION: SECRET~doi={doi}~keywords={tags:;}",
    "Covidence": "Title={title}~Authors={inverted:; }~Published Year={year}~Published Month=Mar~Journal={journal}"
    "~DOI={doi}~Covidence #=#{n}~Study=Orlow 2001~Notes=SECRET",
    "Ovid": "ORN={n}~VN=Ovid Technologies~DB=Embase~AU={dotted:\n\n}~TI={title}"
    "~SO={journal}. {volume}(2) (pp 11-19), {year}. Date of Publication: 01 Mar {year}.~DO=https://dx.doi.org/{doi}",
    "CNKI": "SrcDatabase-来源库=期刊~Title-题名={title}~Author-作者={natural:;};~Source-文献来源={journal}"
    "~Keyword-关键词={tags:;;}~PubTime-发表时间={year}-03-01~DOI-DOI={doi}",
}
TEXTS = {
    "BibTeX": "@article{{k{n},\n title = {{{title}}},\n author = {{{inverted: and }}},\n journal = {{{journal}}},\n"
    " year = {year},\n doi = {{{doi}}},\n note = {{SECRET}}\n}}\n",
    "RIS": "TY  - JOUR\nAU  - {inverted:\nAU  - }\nTI  - {title}\nT2  - {journal}\nPY  - {year}\nDO  - {doi}\n"
    "N1  - SECRET\nER  - \n",
    "PubMed text": "PMID- 9900{n}\nOWN - NLM\nDP  - {year} Mar\nTI  - {title}\nLID - {doi} [doi]\n"
    "FAU - {inverted:\nFAU - }\nPT  - Case Reports\nPT  - Letter\nJT  - {journal}\nSO  - J Fen Stud. {year}.\n",
    "ERIC": "OWN - ERIC\nTI  - {title}\nAU  - {inverted:\nAU  - }\nOT  - {tags:\nOT  - }\nJT  - {journal}\n"
    "SO  - v{volume} n2 p11-19 Mar {year}\nAID - http://dx.doi.org/{doi}\nOID - EJ9900{n}\nDP  - {year}\n"
    "PT  - Journal Articles\nPT  - Reports - Research\n",
    "Web of Science text": "PT J\nAU {comma:\n   }\nAF {inverted:\n   }\nTI {title}\nSO {journal}\nDE wetlands; field\n"
    "   work\nCR {wos:\n   }\nPY {year}\nVL {volume}\nBP 11\nEP 19\nDI {doi}\nUT WOS:{n:015}\nER\n",
    "EndNote tagged": "%0 Journal Article\n%A {inverted:\n%A }\n%T {title}\n%J {journal}\n%D {year}\n%R {doi}\n"
    "%K {tags:\n}\n%Z SECRET\n",
    "refer": "%A {natural:\n%A }\n%T {title}\n%0 Journal Article\n%B {journal}\n%D {year}\n%K {tags:;}\n",
    "RefWorks tagged": "RT Journal Article\nSR 1\nA1 {natural:;};\nT1 {title}\nJF {journal}\nYR {year}\nvo {volume}\n"
    "OP 11-19\nK1 {tags:;}\nNO SECRET\nDO {doi}\nDS CNKI\n",
    "Ovid tagged": "<{n}. >\nVN  - Ovid Technologies\nDB  - APA PsycInfo\n"
    "AU  - {inverted: [Author; E-mail: a@b.c]\nAU  - }\n"
    "TI  - {title}. [References].\nSO  - {journal}. Vol.{volume}(2), {year}, pp. 11-19.\n"
    "MH  - *wetlands/ph [Physiology]\nMH  - field work/\nDO  - https://dx.doi.org/{doi}\n",
    "Ovid with labels": "<{n}>\nUnique Identifier\n  9900{n}\nTitle\n  {title}\n"
    "Source\n  {journal}. {volume}(2):11-19, "
    "{year} Mar.\nAuthors Full Name\n  {inverted:; }\nDigital Object Identifier\n  https://dx.doi.org/{doi}\n",
    "Cochrane": "Record #{n} of 20\nID: CN-9900{n}\nAU: {bare:\nAU: }\nTI: {title}\nSO: {journal}\nYR: {year}\n"
    "KY: {tags:; }\nDOI: {doi}\n",
    "CNKI text": "SrcDatabase-来源库: 期刊\nTitle-题名: {title}\nAuthor-作者: {natural:;};\n"
    "Source-文献来源: {journal}\n"
    "Keyword-关键词: {tags:;;}\nYear-年: {year}\n",
    "NoteExpress": "{{Reference Type}}: Journal Article\n{{Title}}: {title}\n{{Author}}: {natural:;}\n"
    "{{Journal}}: {journal}\n{{Year}}: {year}\n{{Notes}}: SECRET\n",
    "Embase by row": '"TITLE","{title}"\n"AUTHOR NAMES","{dotted:","}"\n"SOURCE TITLE","{journal}"\n'
    '"PUBLICATION YEAR","{year}"\n"AUTHOR KEYWORDS","{tags:","}"\n"DOI","{doi}"\n',
}


def table(name, papers=PAPERS):
    columns = [column.split("=", 1) for column in TABLES[name].split("~")]
    return [
        [heading for heading, _ in columns],
        *([filled(cell, paper) for _, cell in columns] for paper in papers),
    ]


def delimited(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    """An .xlsx file. A sheet is its rows, or its XML."""

    def cell(value):
        return (
            f"<c><v>{value}</v></c>"
            if value.isdigit()
            else f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        )

    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{kinds}/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            "_rels/.rels",
            f'<Relationships><Relationship Id="a" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
            "</Relationships>",
        )
        archive.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>'
        )
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")
        for name, rows in sheets.items():
            xml = (
                rows
                if isinstance(rows, str)
                else "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
            )
            archive.writestr(
                f"xl/worksheets/{name}.xml", f"<worksheet><sheetData>{xml}</sheetData></worksheet>"
            )
    return data.getvalue()


def xml(frame, record, person, papers):
    def one(paper):
        people = "".join(person.format(*name) for name in paper.people)
        return filled(record.replace("PEOPLE", people), paper)

    return frame.format("\n".join(map(one, papers)))


def structured(papers):
    csl = [
        {
            "id": f"k{paper.number}",
            "type": "article-journal",
            "title": paper.title,
            "author": [{"family": family, "given": given} for family, given in paper.people],
            "container-title": JOURNAL,
            "issued": {"date-parts": [[paper.year]]},
            "DOI": paper.doi,
            "note": "SECRET",
        }
        for paper in papers
    ]
    zotero = [
        {
            "itemType": "journalArticle",
            "itemID": paper.number,
            "title": paper.title,
            "creators": [
                *(
                    {"creatorType": "author", "lastName": family, "firstName": given}
                    for family, given in paper.people
                ),
                {"creatorType": "translator", "lastName": "Nobody", "firstName": "N."},
            ],
            "publicationTitle": JOURNAL,
            "date": f"{paper.year}-03",
            "DOI": paper.doi,
            "tags": [{"tag": tag} for tag in TAGS],
            "notes": [{"note": "SECRET"}],
            "attachments": [{"title": "SECRET", "path": "/SECRET.pdf", "url": "https://SECRET.example"}],
        }
        for paper in papers
    ]
    collections = {"A": {"name": "Fens", "items": []}, "B": {"name": "Moths", "parent": "A", "items": [0]}}
    hayagriva = {
        f"k{paper.number}": {
            "type": "article",
            "title": paper.title,
            "author": paper.fields()["inverted"],
            "date": paper.year,
            "serial-number": {"doi": paper.doi},
            "parent": {"type": "periodical", "title": JOURNAL},
        }
        for paper in papers
    }
    plain = [
        {"cites": 3, "title": p.title, "authors": p.fields()["natural"], "source": JOURNAL, "year": p.year}
        for p in papers
    ]
    note = {"itemType": "note", "note": "SECRET"}
    return {
        "CSL-JSON": json.dumps(csl, indent=1),
        "CSL YAML": yaml.safe_dump({"references": csl}, allow_unicode=True, explicit_start=True),
        "Hayagriva": yaml.safe_dump(hayagriva, allow_unicode=True, sort_keys=False),
        "plain JSON": json.dumps(plain, indent=1),
        "Zotero's API": json.dumps([{"data": item} for item in [*zotero, note]], indent=1),
        "Better BibTeX JSON": json.dumps(
            {"config": {"label": "BetterBibTeX JSON"}, "collections": collections, "items": [*zotero, note]},
            indent=1,
        ),
        "EndNote XML": xml(
            "<xml><records>{}</records></xml>",
            '<record><ref-type name="Journal Article">17</ref-type><contributors><authors>PEOPLE</authors>'
            "</contributors><titles><title>{title}</title><secondary-title>{journal}</secondary-title></titles>"
            "<dates><year>{year}</year></dates><notes>SECRET</notes></record>",
            "<author>{}, {}</author>",
            papers,
        ),
        "PubMed XML": xml(
            '<?xml version="1.0" ?>\n<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD" "pubmed.dtd">\n'
            "<PubmedArticleSet>{}</PubmedArticleSet>",
            "<PubmedArticle><MedlineCitation><PMID>9900{n}</PMID><Article><Journal><JournalIssue><PubDate>"
            "<MedlineDate>{year} Mar-Apr</MedlineDate></PubDate></JournalIssue><Title>{journal}</Title></Journal>"
            "<ArticleTitle>{title}</ArticleTitle><AuthorList>PEOPLE</AuthorList></Article><CommentsCorrections>"
            "<PMID>1</PMID></CommentsCorrections></MedlineCitation><PubmedData><ArticleIdList>"
            '<ArticleId IdType="doi">{doi}</ArticleId></ArticleIdList><ReferenceList><Reference><ArticleIdList>'
            '<ArticleId IdType="doi">10.5555/cited</ArticleId></ArticleIdList></Reference></ReferenceList>'
            "</PubmedData></PubmedArticle>",
            "<Author><LastName>{}</LastName><ForeName>{}</ForeName></Author>",
            papers,
        ),
        "Zotero RDF": xml(
            '<rdf:RDF xmlns:rdf="r" xmlns:z="z" xmlns:dc="d" xmlns="b">{}<z:Collection rdf:about="#fens">'
            '<dc:title>Fens</dc:title><hasPart rdf:resource="#moths"/></z:Collection>'
            '<z:Collection rdf:about="#moths"><dc:title>Moths</dc:title><hasPart rdf:resource="#1"/></z:Collection>'
            "</rdf:RDF>",
            '<Article rdf:about="#{n}"><z:itemType>journalArticle</z:itemType><isPartOf rdf:resource="urn:{n}"/>'
            "<authors><rdf:Seq>PEOPLE</rdf:Seq></authors><dc:subject>wetlands</dc:subject><dc:subject>"
            "<z:AutomaticTag><rdf:value>field work</rdf:value></z:AutomaticTag></dc:subject>"
            '<dc:title>{title}</dc:title><dc:date>{year}</dc:date></Article><Journal rdf:about="urn:{n}">'
            "<dc:title>{journal}</dc:title><dc:identifier>DOI {doi}</dc:identifier></Journal>"
            "<z:Attachment><z:itemType>attachment</z:itemType><dc:title>SECRET</dc:title></z:Attachment>"
            "<Memo><rdf:value>SECRET</rdf:value></Memo>",
            "<rdf:li><Person><surname>{}</surname><givenName>{}</givenName></Person></rdf:li>",
            papers,
        ),
    }


def every_export(papers=PAPERS):
    """The text of each, by name."""
    return {
        **{name: delimited(table(name, papers), "\t" if "tags" in name else ",") for name in TABLES},
        **{name: "\n".join(filled(template, paper) for paper in papers) for name, template in TEXTS.items()},
        **structured(papers),
    }
