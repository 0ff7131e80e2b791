"""The clients on replies that the real services once gave."""

import json

import pytest

from spinshelf_engine.domain.intentions import Listing, Order, Query
from spinshelf_engine.domain.online import Ending
from spinshelf_engine.services import arxiv, crossref, openalex
from spinshelf_engine.services.replies import Refused, Unavailable
from tests.online.stand_in import Answer
from tests.real_data import DATA, needs_real_data

REPLIES = DATA / "replies"
CITERS = Listing("", Query(citing=("openalex:W1",)), Order.NEWEST, 1)


def recorded(name):
    meta = json.loads((REPLIES / f"{name}.meta.json").read_text(encoding="utf-8"))
    headers = {
        key: value for key, value in (meta["headers"] or {}).items() if key.startswith(("x-", "retry"))
    }
    return Answer(meta["status"] or 200, (REPLIES / name).with_name(meta["body_file"]).read_bytes(), headers)


@pytest.fixture
def replaying(serve):
    services, clients = serve([]), []

    def client(kind, name):
        services.fault = lambda request: recorded(name)
        clients.append(kind(services.clock))
        return clients[-1]

    yield client
    for opened in clients:
        opened.close()


@needs_real_data
@pytest.mark.parametrize(
    "name", ["list_cursor_first_page", "list_doi_batch", "list_keyless_sample", "list_empty_last_page"]
)
def test_every_work_of_a_recorded_page_is_read(replaying, name):
    results = json.loads(recorded(f"openalex/{name}").body)["results"]
    works = replaying(openalex.OpenAlex, f"openalex/{name}").page(CITERS).works
    assert [f"https://openalex.org/{work.key}" for work in works] == [result["id"] for result in results]


@needs_real_data
def test_recorded_single_works_are_read_and_a_missing_one_is_none(replaying):
    names = [path.name.removesuffix(".meta.json") for path in (REPLIES / "openalex").glob("work_*.meta.json")]
    assert len(names) == 9
    for name in names:
        work = replaying(openalex.OpenAlex, f"openalex/{name}").work("doi:10.5555/any")
        assert f"https://doi.org/{work.doi}" == json.loads(recorded(f"openalex/{name}").body)["doi"]
    assert replaying(openalex.OpenAlex, "openalex/error_404").work("doi:10.5555/any") is None


@needs_real_data
def test_every_filter_and_field_that_we_use_is_in_the_services_own_lists():
    def listed(name):
        return set(json.loads(recorded(name).body)["message"].replace(",", " ").rstrip(".").split())

    assert set(openalex.FIELDS.split(",")) <= listed("openalex/error_400_select")
    used = "doi ids.pmid ids.openalex cites authorships.author.id primary_location.source.id topics.id type"
    assert {*used.split(), "from_publication_date", "title.search"} <= listed("openalex/error_400_filter")


@needs_real_data
@pytest.mark.parametrize(
    ("name", "ending"), [("429_daily_budget", Ending.BUDGET), ("401_bad_key", Ending.KEY)]
)
def test_recorded_errors_stop_the_fetch_for_the_right_reason(replaying, name, ending):
    client = replaying(openalex.OpenAlex, f"openalex/error_{name}")
    with pytest.raises(Unavailable) as caught:
        client.page(CITERS)
    assert (caught.value.ending, client.requests) == (ending, 1)


@needs_real_data
def test_recorded_refusals_are_not_tried_again(replaying):
    for kind, name in (
        (openalex.OpenAlex, "openalex/error_400_filter"),
        (crossref.Crossref, "crossref/error_400"),
        (arxiv.Arxiv, "arxiv/error_400"),
    ):
        client = replaying(kind, name)
        with pytest.raises(Refused):
            client.works(["doi:10.5555/any"])
        assert client.requests == 1


@needs_real_data
@pytest.mark.parametrize("name", ["list_cursor_page1", "list_filter_polite", "list_select", "list_empty"])
def test_every_item_of_a_recorded_crossref_list_is_read(name):
    body = recorded(f"crossref/{name}").body
    items = json.loads(body)["message"]["items"]
    assert [record.doi for record in crossref.parse_list(body)] == [item["DOI"] for item in items]


@needs_real_data
def test_a_recorded_crossref_work_keeps_its_references_and_a_correction_is_no_retraction():
    record = crossref.item_to_record(json.loads(recorded("crossref/work_with_references").body)["message"])
    assert (record.authors[0].family, record.year, record.venue) == ("Sadasivan", 2012, "PLoS ONE")
    assert record.references[0] == "doi:10.1038/sj.npp.1301164" and not record.retracted


@needs_real_data
def test_recorded_arxiv_replies_are_read():
    first = arxiv.parse_feed(recorded("arxiv/daily_feed_atom").body)[0]
    assert (first.ids, first.year, first.arxiv_categories) == (
        ("arxiv:2508.13426",),
        2025,
        ("cs.CL", "cs.AI"),
    )
    assert first.abstract.startswith("As large language models") and len(first.authors) == 3
    assert arxiv.parse_feed(recorded("arxiv/single_old_id").body)[0].ids == ("arxiv:astro-ph/0601001",)
    assert len(arxiv.parse_feed(recorded("arxiv/list_page1").body)) == 10
    assert arxiv.parse_feed(recorded("arxiv/empty").body) == []


def test_crossref_items_with_subtitles_markup_nulls_and_retractions():
    items = [
        {
            "DOI": "10.5555/A",
            "title": ["The <i>Patella</i> papers"],
            "subtitle": ["A reply"],
            "author": [{"name": "Shore Society"}, None],
            "issued": {"date-parts": [[None]]},
            "abstract": "<jats:title>Abstract</jats:title><jats:p>They cling.</jats:p>",
            "updated-by": [{"type": "retraction"}],
        },
        {"DOI": "10.5555/b", "title": None, "author": None, "issued": None, "reference": None},
        {"title": ["No DOI"]},
    ]
    full, hollow = crossref.parse_list(json.dumps({"message": {"items": items}}).encode())
    assert (full.title, full.abstract, full.year) == ("The Patella papers: A reply", "They cling.", None)
    assert full.retracted and full.authors[0].family == "Shore Society"
    assert hollow.doi == "10.5555/b"


@pytest.mark.parametrize("body", [b"<html></html>", b"<feed", b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'])
def test_what_is_no_feed_is_not_taken_for_an_empty_one(body):
    with pytest.raises(ValueError):
        arxiv.parse_feed(body)
