from urllib.parse import quote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spinshelf_engine.domain.identifiers import assigned, of_pool_id, parse_arxiv, parse_doi, parse_labelled
from spinshelf_engine.domain.records import Record

DOIS = st.from_regex(
    r"10\.[0-9]{4,5}/[A-Za-z0-9][A-Za-z0-9_./;:<>-]{0,20}(\([0-9]\))?[a-z0-9]", fullmatch=True
)
ARXIV = st.from_regex(
    r"[0-2][0-9]0[1-9]\.[0-9]{4,5}|(hep-th|math|cs)/[09][0-9]0[1-9][0-9]{3}", fullmatch=True
)


@given(DOIS, st.sampled_from(["{}", "doi:{}", "DOI {}.", "https://doi.org/{}", "(see {})", "{} [doi]"]))
def test_a_doi_is_found_whatever_surrounds_it(doi, spelling):
    assert parse_doi(spelling.format(doi)) == doi


@given(DOIS)
def test_a_doi_survives_escaping_for_links_and_tex(doi):
    assert parse_doi(f"https://dx.doi.org/{quote(doi, safe='')}?via=x") == doi
    assert parse_doi(doi.replace("_", r"{\_}")) == doi


@pytest.mark.parametrize("text", ["", "n/a", "10.5555/", "10.5/x", "110.5555/x", "https://example.org/10"])
def test_what_is_no_doi_gives_nothing(text):
    assert parse_doi(text) == ""


@given(
    ARXIV,
    st.sampled_from(
        ["{}", "{}v3", "arXiv: {} [cs.CL]", "https://arxiv.org/pdf/{}v2.pdf", "10.48550/arXiv.{}"]
    ),
)
def test_every_spelling_of_a_preprint_gives_one_identifier(number, spelling):
    assert parse_arxiv(spelling.format(number)) == f"arxiv:{number}"


@pytest.mark.parametrize(
    ("raw", "identifier"),
    [
        ("10.1109/TVCG.2008.117", "doi:10.1109/tvcg.2008.117"),
        ("https://doi.org/10.48550/arXiv.1810.04805", "arxiv:1810.04805"),
        ("arXiv:math.GT/0309136", "arxiv:math/0309136"),
        ("https://openalex.org/W123", "openalex:W123"),
        ("W2741809807", "openalex:W2741809807"),
        ("WOS:000169205600003", "wos:000169205600003"),
        ("2-s2.0-85107941291", "scopus:85107941291"),
        ("PMID: 123", "pmid:123"),
        ("https://pubmed.ncbi.nlm.nih.gov/123/", "pmid:123"),
        ("conf/chi/Ash01", "id:conf/chi/Ash01"),
        ("53e9a0b7b7602d97", "id:53e9a0b7b7602d97"),
        ("p17", "local:p17"),
        (17, "local:17"),
        ("17", "local:17"),
    ],
)
def test_a_pool_id_is_global_only_where_it_can_be(raw, identifier):
    assert of_pool_id(raw) == identifier


@given(st.text(min_size=1))
def test_any_pool_id_gets_a_scheme(raw):
    assert ":" in of_pool_id(raw)


def test_a_bare_number_is_not_taken_for_a_pmid():
    assert parse_labelled("123") == ""


def test_a_doi_that_is_also_the_id_is_assigned_once():
    assert assigned(Record(doi="10.5555/A", ids=("doi:10.5555/a",))) == ("doi:10.5555/a",)


@pytest.mark.parametrize(
    ("doi", "tail"),
    [
        ("10.5555/a.1", "/ASSET/IMAGES/LARGE/A1.JPEG"),
        ("10.5555/a.1", "/SUPPL_FILE/A1_SI.PDF"),
        ("10.5555/a.1", "/FIGURES/3"),
        ("10.5555/a.1", "/BIBTEX"),
        ("10.5555/a.1", "/abstract;jsessionid=A1"),
        ("10.5555/a.1", "?via=ihub"),
        ("10.1101/2020.01.02.123456", "v2.full.pdf"),
        ("10.1093/nar/gkab100", "/6123456/gkab100.pdf"),
        ("10.1093/nar/25.17.3389", ""),
        ("10.1088/1742-6596/1234/1/012345", ""),
        ("10.5555/full", ""),
        ("10.5555/(SICI)1<2::AID>3.0.CO;2-#", ""),
    ],
)
def test_a_piece_of_a_web_address_is_no_part_of_a_doi(doi, tail):
    assert parse_doi(doi + tail) == doi
