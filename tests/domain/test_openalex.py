import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Author, Record
from spinshelf_engine.parsing.openalex import work_to_record

WORK = {
    "id": "https://openalex.org/W7",
    "doi": "https://doi.org/10.5555/moth",
    "title": "<i>Galleria</i> in hives",
    "type": "preprint",
    "ids": {"pmid": "https://pubmed.ncbi.nlm.nih.gov/55"},
    "publication_year": 2017,
    "authorships": [
        {"author": {"id": "https://openalex.org/A1", "display_name": "Ann Ash"}},
        {"author": {"id": "https://openalex.org/A9999999999"}, "raw_author_name": "Birch, Bo"},
        {"author": None},
    ],
    "primary_location": {"source": {"id": "https://openalex.org/S3", "display_name": "arXiv"}},
    "locations": [{"landing_page_url": "https://arxiv.org/abs/1701.00001v2"}, None],
    "best_oa_location": {"pdf_url": "https://example.org/moth.pdf"},
    "biblio": {"volume": "4", "issue": None, "first_page": "1", "last_page": "9"},
    "abstract_inverted_index": {"moths": [1, 3], "Wax": [0], "eat": [2]},
    "topics": [{"id": "https://openalex.org/T5", "display_name": "Bees"}],
    "keywords": [{"display_name": "Wax"}],
    "mesh": [{"descriptor_name": "Moths"}, {"descriptor_name": "Moths"}],
    "referenced_works": ["https://openalex.org/W8"],
    "cited_by_count": 0,
    "is_retracted": True,
}


def test_a_work_gives_all_that_it_knows():
    assert work_to_record(WORK) == Record(
        key="W7",
        title="Galleria in hives",
        kind="article",
        authors=(Author("Ash", "Ann", "openalex:A1"), Author("Birch", "Bo")),
        year=2017,
        venue="arXiv",
        abstract="Wax moths eat moths",
        volume="4",
        pages="1–9",
        doi="10.5555/moth",
        ids=("openalex:W7", "pmid:55", "arxiv:1701.00001"),
        tags=("Bees", "Wax", "Moths"),
        references=("openalex:W8",),
        cited_by_count=0,
        retracted=True,
        open_access_url="https://example.org/moth.pdf",
        venue_id="S3",
        topic_ids=("T5",),
    )


def test_every_field_but_the_id_may_be_null():
    assert work_to_record(dict.fromkeys(WORK) | {"id": "W7"}) == Record(key="W7", ids=("openalex:W7",))


@pytest.mark.parametrize("other", [None, [], {}, {"id": "https://openalex.org/A1"}, WORK | {"biblio": 3}])
def test_what_is_no_work_is_refused(other):
    with pytest.raises(InputError, match="not an OpenAlex work"):
        work_to_record(other)
