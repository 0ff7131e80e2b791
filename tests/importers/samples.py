"""The same two invented papers in every format, and short ways to read text."""

from spinshelf_engine.domain.records import Problem, Record
from spinshelf_engine.importers import read_text

TITLES = ["Crème fraîche in cold cellars", "Bridges made of rope"]

SAMPLES = {
    "BibTeX": r"""@string{jd = "Journal of " # "Dairies"}
@article{hoglund2005,
  author = {Höglund, Åsa and Piet van der Berg},
  title = {Cr{\`e}me fra\^{\i}che in {cold} cellars},
  journal = jd, year = 2005, volume = {12}, pages = {10--19},
  doi = {10.5555/cream.1},
  keywords = {cream, cellars}
}

@book{drossel2009,
  author = {Drossel, Anselm},
  title = "Bridges made of rope",
  year = {2009}
}
""",
    "RIS": """TY  - JOUR
AU  - Höglund, Åsa
AU  - van der Berg, Piet
TI  - Crème fraîche in cold cellars
T2  - Journal of Dairies
PY  - 2005
VL  - 12
SP  - 10
EP  - 19
DO  - 10.5555/cream.1
KW  - cream
KW  - cellars
ER  -

TY  - BOOK
A1  - Drossel, Anselm
T1  - Bridges made of rope
Y1  - 2009//
ER  -
""",
    "PubMed": """PMID- 101
OWN - NLM
VI  - 12
DP  - 2005 Mar
TI  - Crème fraîche in
      cold cellars
PG  - 10-19
LID - S0001 [pii]
LID - 10.5555/cream.1 [doi]
FAU - Höglund, Åsa
AU  - Höglund Å
FAU - van der Berg, Piet
AU  - van der Berg P
JT  - Journal of Dairies
MH  - *cream/chemistry
OT  - cellars
SO  - J Dair. 2005.

PMID- 102
OWN - NLM
DP  - 2009
TI  - Bridges made of rope
AU  - Drossel A
SO  - Ropes. 2009.
""",
    "EndNote XML": """<?xml version="1.0" encoding="UTF-8"?><xml><records>
<record><rec-number>1</rec-number><ref-type name="Journal Article">17</ref-type>
<contributors><authors><author><style>Höglund, Åsa</style></author>
<author>van der Berg, Piet</author></authors></contributors>
<titles><title><style>Crème </style><style face="italic">fraîche</style><style> in cold cellars</style>
</title><secondary-title>Journal of Dairies</secondary-title></titles>
<pages>10-19</pages><volume>12</volume><dates><year>2005</year></dates>
<keywords><keyword>cream</keyword><keyword>cellars</keyword></keywords>
<electronic-resource-num>DOI 10.5555/cream.1</electronic-resource-num></record>
<record><contributors><authors><author>Drossel, Anselm</author></authors></contributors>
<titles><title>Bridges made of rope</title></titles><dates><year>2009</year></dates></record>
</records></xml>
""",
    "Zotero CSV": """\
"Key","Item Type","Author","Title","Publication Title","DOI","Manual Tags","Pages","Volume","Date"
"ABCD2345","journalArticle","Höglund, Åsa; van der Berg, Piet","Crème fraîche in cold cellars",\
"Journal of Dairies","10.5555/cream.1","cream; cellars","10-19","12","2005-03"
"EFGH6789","book","Drossel, Anselm","Bridges made of rope","","","","","","2009"
""",
    "CSL-JSON": """[
{"id": "a", "type": "article-journal", "title": "Crème <i>fraîche</i> in cold cellars",
 "author": [{"family": "Höglund", "given": "Åsa"},
            {"family": "Berg", "non-dropping-particle": "van der", "given": "Piet"}],
 "container-title": "Journal of Dairies", "issued": {"date-parts": [["2005", 3]]},
 "volume": 12, "page": "10-19", "DOI": "10.5555/cream.1", "keyword": "cream, cellars"},
{"id": 2, "author": [{"family": "Drossel"}], "title": "Bridges made of rope", "issued": {"raw": "2009"}}
]
""",
    "pool JSON Lines": """\
{"id": "p1", "title": "Crème fraîche in cold cellars", "authors": ["Åsa Höglund", "Piet van der Berg"], \
"venue": "Journal of Dairies", "year": 2005, "doi": "10.5555/cream.1", "keywords": ["cream"], \
"index_terms": ["cellars"], "references": ["p2"]}
{"id": "p2", "authors": ["Anselm Drossel"], "title": "Bridges made of rope", "year": "2009"}
""",
    "OpenAlex JSON": """\
{"id": "https://openalex.org/W1", "title": "Crème fraîche in cold cellars", "publication_year": 2005, \
"doi": "https://doi.org/10.5555/cream.1", "authorships": [{"author": {"display_name": "Åsa Höglund"}}, \
{"raw_author_name": "van der Berg, Piet"}], "abstract_inverted_index": {"Cold": [0], "cream": [1]}, \
"primary_location": {"source": {"display_name": "Journal of Dairies"}}, \
"topics": [{"display_name": "cream"}], "keywords": [{"display_name": "cellars"}]}
{"id": "W2", "authorships": [{"raw_author_name": "A. Drossel"}], "title": "Bridges made of rope", \
"publication_year": 2009}
""",
}


def entries(text):
    return list(read_text(text).entries)


def only(text):
    (record,) = entries(text)
    assert isinstance(record, Record)
    return record


def titles(found):
    return [entry.title for entry in found if isinstance(entry, Record)]


def problems(found):
    return [entry for entry in found if isinstance(entry, Problem)]
