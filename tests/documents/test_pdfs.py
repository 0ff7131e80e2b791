import sys

import pytest

from spinshelf_engine import exporters, ops
from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.identity.published import is_published
from spinshelf_engine.importers import limits, read_file, workers
from spinshelf_engine.importers.documents import pdf
from tests.documents.makers import APA, PROSE, TITLE, front, troubled, write_pdf
from tests.online.libraries import fetch
from tests.real_data import DATA, needs_real_data

CITED = "A. Ash, Owl life, Night Birds 3 (2001) 4-9."


@pytest.fixture
def read(tmp_path):
    return lambda *pages, **more: pdf.paper(write_pdf(tmp_path / "a.pdf", *pages, **more))


@pytest.mark.parametrize(
    "pages",
    [
        [front((760, 8, "Fen Studies 8 (2021), doi:10.5555/own"), (90, 8, f"1 {CITED} doi:10.5555/cited"))],
        [front((400, 10, "as we found before (doi:10.5555/cited) and"), (300, 8, "DOI 10.5555/own"))],
        [
            front(),
            [
                (600, 8, f"{CITED} doi:10.5555/cited"),
                (560, 8, "doi:10.5555/own"),
                (550, 8, "Cite this article as:"),
            ],
        ],
    ],
)
def test_a_pdf_takes_its_own_doi(read, pages):
    record = read(*pages, stated_title="Microsoft Word - final2.doc")
    assert (record.title, record.doi) == (TITLE, "10.5555/own")
    assert [author.family for author in record.authors] == ["Orlow", "Tessaly"]


@pytest.mark.parametrize(
    "lines",
    [
        [(400, 12, "References"), (380, 9, CITED), (369, 9, "https://doi.org/10.5555/cited")],
        [(70, 8, f"1 {CITED}"), (60, 8, "https://doi.org/10.5555/cited")],
        [(400, 10, f"{PROSE} see"), (388, 10, "doi:10.5555/cited")],
        [(620, 9, "Correction to: Night Birds 3, https://doi.org/10.5555/cited")],
        [(60, 8, "https://doi.org/10.1145/nnnnnnn.nnnnnnn")],
        [(60, 8, "https://doi.org/10.5281/zenodo.123")],
        [(300, 8, "The data are available at"), (290, 8, "DOI: 10.5555/cited")],
        [(400, 10, "Our counts were downloaded from https://fen.org/doi/10.5555/cited in May")],
        [(400, 9, "arXiv:1810.04805")],
        [(760, 8, "Journal of Fen Studies 23 (2022) 1-4")],
    ],
)
def test_a_draft_takes_no_cited_or_template_identifier_and_is_private(read, lines):
    record = read(front(*lines), [(600, 9, CITED), (589, 9, "doi:10.5555/cited")])
    assert (record.title, record.doi, record.ids, is_published(record)) == (TITLE, "", (), False)


@pytest.mark.parametrize(
    ("height", "printed"),
    [
        (
            80,
            "* Corresponding author.|E-mail: p@fen.org (P. Orlow).|http://dx.doi.org/{}|0305-4403/© 2021 Fen Ltd",
        ),
        (770, "Fen Studies (2021) 122:1-20|https://doi.org/{}"),
        (770, "J. Fen Stud. (2021), vol. 8, pp. 1-20.|doi:{} Printed in the United Kingdom"),
        (770, "Received: 3 May 2020 Accepted: 4 June 2021|DOI: {}"),
        (40, "FEN COMMUNICATIONS (2021) 11:1234 https://doi.org/{} www.fen.org 1"),
        (40, "www.fen.org/cgi/doi/{} PFAS May 4, 2021 vol. 8 no. 2 101-119"),
        (40, "Fens 2021, 20, 1234; doi:{} www.fen.org/journal/fens"),
        (40, "Orlow et al. eFen 2021;9:e1. DOI: https://doi.org/{} 1 of 20"),
        (40, "Orlow, P. et al., Fen Studies 369, 101-119 (2021). DOI: {}"),
        (40, "Downloaded from https://library.fen.org/doi/{} by the University of Fenwick"),
        (
            300,
            "Citation: Orlow P, Tessaly MK (2021) Night flights of the|marsh moth. Fen ONE 15(3): e1. https://doi.org/|{}",
        ),
        (
            200,
            "© 2021 Association for Fen Machinery.|ACM ISBN 978-1-4503-8096-6/21/05...$15.00|https://doi.org/{}",
        ),
        (60, "0022-0000/$ - see front matter © 2008 Fen Inc.|doi:{}"),
        (630, "Fen Biology 2021, 14:277 doi:{}"),
        (300, "Fen Journal (2008) 2, 265-275; doi:{}; published online 31 January 2008"),
        (400, "Keywords: moths, previous work, data|DOI: {}"),
        (400, "Fen Studies 2021;8:101-19.|DOI: {}|Copyright © 2021 Fen Society"),
    ],
)
def test_the_places_where_publishers_print_a_doi(read, height, printed):
    lines = printed.format("10.5555/own.1").split("|")
    assert (
        read(front(*((height - 10 * place, 8, text) for place, text in enumerate(lines)))).doi
        == "10.5555/own.1"
    )


@pytest.mark.parametrize(
    "printed",
    [
        "https://doi.org/10.5555/own|.21-3.",
        "https://doi.org/10|.5555/own.21-3.",
        "doi:10.5555/own.|21-3",
        "doi:10.5555/own.21–3",
        "doi:10.5555/own.21-3.|2 Fen Road",
    ],
)
def test_a_doi_is_whole_however_it_was_typeset(read, printed):
    lines = ((60 - 10 * place, 8, text) for place, text in enumerate(printed.split("|")))
    assert read(front(*lines)).doi == "10.5555/own.21-3"


def test_of_two_dois_on_one_line_neither_is_taken(read):
    assert read(front((760, 8, "German: DOI 10.5555/de.1 English: DOI 10.5555/en.1"))).doi == ""


def test_a_doi_in_the_running_footer_is_the_papers_own(read):
    footer, text = (40, 8, "This article is online at doi:10.5555/own and is free"), (600, 10, PROSE)
    assert read(front(footer), [text, footer]).doi == "10.5555/own"
    assert read(front(), [text, footer], [text, footer]).doi == "10.5555/own"
    assert read(front(), [text, footer], [text]).doi == ""


def under_title(*lines):
    """Each line follows the last closely, unless an empty one parts them."""
    body = [(500 - 12 * line, 10, PROSE) for line in range(8)]
    byline = [(650 - 13 * place, 11, text) for place, text in enumerate(lines) if text]
    return [(680, 18, TITLE), *byline, *body]


@pytest.mark.parametrize(
    "byline",
    [
        ["Petra Orlow^1,2^~9~Dana Kovarik^a^"],
        ["Petra Orlow^ID^, Dana", "Kovarik^b^"],
        ["Petra~1~Orlow and Dana~1~Kovarik"],
        ["Petra Orlow, MB, RDH, Dana Kovarik III, PharmD"],
        ["Petra Orlow . Dana Kovarik"],
        ["Petra Orlow and Dana Kovarik", "Fenworks"],
        ["PETRA ORLOW AND DANA KOVARIK"],
        ["Petra Orlow <po@example.org>", "Dana Kovarik <dk@example.org>", "The Fenland Project"],
        ["Petra Orlow", "UC San Fermo", "", "Dana Kovarik", "Fenwick Tech", "dk@example.org"],
        ["Petra Orlow", "University of Fenwick", "San Fermo", "and", "Dana Kovarik"],
        ["Petra Orlow, Dana Kovarik for the Fenland Group", "", "Received May 2021"],
    ],
)
def test_authors_are_told_from_marks_degrees_and_affiliations(read, byline):
    authors = read(under_title(*byline)).authors
    assert [(each.given, each.family) for each in authors] == [("Petra", "Orlow"), ("Dana", "Kovarik")]


@pytest.mark.parametrize(
    ("byline", "families"),
    [
        (
            ["Petra Orlow~12~Sam Umbel", "Ida Marl~12~Wenlu E"],
            ["Orlow", "Umbel", "Marl", "E"],
        ),
        (["Orlow P*, Tessaly MK**"], ["Orlow", "Tessaly"]),
        (["P.Orlow,M.K.Tessaly"], ["Orlow", "Tessaly"]),
        (["Anonymous Authors"], []),
    ],
)
def test_family_names_are_found_in_either_order(read, byline, families):
    assert [author.family for author in read(under_title(*byline)).authors] == families


@pytest.mark.parametrize(
    "name",
    [
        "Lo~-5~´~1.3~pez",
        "L~1~´~-4.7~opez",
        "Lopez~-22~´",
    ],
)
def test_an_accent_belongs_to_the_letter_under_it(read, name):
    assert read(under_title(f"Petra Orlow and Ana {name}")).authors[1].family == "López"


def test_a_citation_between_title_and_authors_gives_the_year(read):
    record = read(under_title("Fen Biology 2021, 14:277 doi:10.5555/own", "", "Petra Orlow (po@example.org)"))
    assert (record.authors[0].family, record.year, record.doi) == ("Orlow", 2021, "10.5555/own")


def test_authors_may_stand_above_the_title(read):
    title, _, *body = front()
    assert len(read([(705, 11, "Petra Orlow · Dana Kovarik"), title, *body]).authors) == 2


def test_the_numbers_of_a_manuscripts_lines_are_left_out(read):
    lines = [(680, 18, f"1~20~{TITLE}"), (650, 11, "2~20~Petra Orlow"), *front()[2:]]
    record = read(lines)
    assert (record.title, record.authors[0].name) == (TITLE, "Petra Orlow")


def test_an_issn_is_no_year(read):
    assert read(front((60, 8, "Published by the Fen Society 1955-0000/02/$17.00 @ 2002 FS"))).year == 2002


@pytest.mark.parametrize("title", [TITLE, "The publisher makes this paper free to read"])
def test_a_cover_sheet_gives_way_to_the_paper_behind_it(read, title):
    record = read([(680, 16, title), (600, 10, "As Published http://dx.doi.org/10.5555/own")], front())
    assert (record.title, len(record.authors), record.doi) == (TITLE, 2, "10.5555/own")


def test_a_title_field_that_lost_a_space_gives_way_to_the_page(read):
    assert read(front(), stated_title="Night flights of themarsh moth").title == TITLE


def test_a_font_that_maps_to_the_wrong_characters_is_reported_as_a_scan_is(read):
    with pytest.raises(InputError, match="no readable text"):
        read([(680, 18, "¿½¾Ê¼Â¿½¾ÊÉÅ¼Ê¾»Ã·ÈÉ¾ÃÅÊ¾"), (650, 11, "Æ»ÊÈ·ÅÈÂÅÍ·Äºº·Ä·ÁÅÌ·È¿Á")])


def test_signs_of_publication_other_than_a_doi(read):
    stamped = read(front((40, 20, "arXiv:2101.01234v2 [q-bio.PE] 5 Mar 2021")))
    assert (stamped.title, stamped.ids, stamped.year) == (TITLE, ("arxiv:2101.01234",), 2021)
    printed = read(front((760, 8, "Journal of Fen Studies 8 (2021) 101-119")))
    assert (printed.venue, printed.year, is_published(printed)) == ("Journal of Fen Studies", 2021, True)


def test_a_confidential_copy_with_a_reserved_doi_is_private(read):
    assert not is_published(
        read(front((760, 8, "CONFIDENTIAL, for peer review"), (60, 8, "DOI 10.5555/own")))
    )


def test_a_folder_is_followed_and_only_changed_pdfs_are_parsed_again(profile, tmp_path, monkeypatch):
    folder, parsed, each = tmp_path / "papers", [], workers.each
    monkeypatch.setattr(
        workers, "each", lambda read, files, *more: parsed.append(files) or each(read, files, *more)
    )
    moth = write_pdf(folder / "deep" / "moth.PDF", front())
    write_pdf(folder / "scan.pdf", [])
    (folder / "broken.pdf").write_bytes(b"%PDF-1.4 and no more")
    report = ops.linking.import_source(profile, folder)
    assert (report.added, [problem.where for problem in report.problems]) == (1, ["broken.pdf", "scan.pdf"])
    assert "scan" in report.problems[1].why
    assert ops.linking.changed_sources(profile) == []

    (paper,) = ops.papers.library(profile)
    assert ops.pdf.pdf_of(profile, paper.id) == ops.pdf.Pdf(ops.pdf.Where.FILE, moth.as_uri())
    moved = moth.rename(folder / "moved.pdf")
    assert ops.pdf.pdf_of(profile, paper.id) is None
    ops.linking.sync_sources(profile)
    assert parsed[-1] == [moved]
    assert ops.pdf.pdf_of(profile, paper.id).url == moved.as_uri()


def test_neither_a_path_nor_a_private_title_leaves_the_machine(profile, services, corpus, tmp_path):
    folder, known = tmp_path / "hushhush", corpus[50]
    write_pdf(folder / "hushhush-1.pdf", front(title="The hushhush results on owls"))
    write_pdf(folder / "hushhush-2.pdf", front((60, 8, f"DOI {known['doi']}"), title=known["title"]))
    ops.linking.import_source(profile, folder)
    assert fetch(profile, services).matched == 1
    public = [paper.record for paper in ops.papers.library(profile) if paper.record.doi]
    assert public[0].venue == known["venue"]
    exported = [exporters.export(public, name) for name in exporters.FORMATS]
    assert "hushhush" not in repr([services.requests, exported])


def test_a_file_that_crashes_hangs_or_swells_its_parser_stops_no_other(tmp_path):
    names = ["crash", "hang", *(["swell"] if sys.platform == "linux" else []), "good"]
    replies = {
        file.name: reply for file, reply in workers.each(troubled, [tmp_path / n for n in names], quiet, 3)
    }
    assert replies.pop("good") == "good"
    assert "3 seconds" in replies.pop("hang").why
    assert len(replies) == len(names) - 2
    assert all("crashed" in failure.why for failure in replies.values())


def test_a_pdf_over_the_limit_is_refused_unread(read, monkeypatch):
    monkeypatch.setattr(limits, "PDF_BYTES", 100)
    with pytest.raises(InputError, match="larger than the limit"):
        read(front())


def test_the_reference_list_of_a_pdf(tmp_path):
    listed = [(700, 12, "References"), *((680 - 11 * place, 9, text) for place, text in enumerate(APA))]
    own, entries = pdf.manuscript(write_pdf(tmp_path / "a.pdf", front(title="Owls at noon"), listed))
    assert (own.title, [entry.year for entry in entries]) == ("Owls at noon", [2021, 2019])


@needs_real_data
def test_real_pdfs():
    folder = DATA / "documents"
    rows = [
        line.split(" | ") for line in (folder / "SOURCES.md").read_text().splitlines() if ".pdf | 10." in line
    ]
    entries = list(read_file(folder).entries)
    (locked,) = [entry for entry in entries if hasattr(entry, "why")]
    assert (locked.where, "password" in locked.why) == ("locked.pdf", True)
    assert {(each.doi, each.title) for each in entries if each is not locked} == {
        (row[1].partition(",")[0], row[2]) for row in rows
    }


def test_an_abstract_is_the_text_under_its_heading_whatever_its_first_word(read):
    title, byline, heading = *front()[:2], (620, 12, "ABSTRACT")
    text = "Introduction Moths fly by night, and nobody knows where."
    body = [(600, 10, text), (570, 10, "Introduction"), *front()[2:]]
    assert read([title, byline, heading, *body]).abstract == text
    box = (100, 8, "Access this article online, or scan the code")
    assert read([title, byline, *body, heading, box]).abstract == ""
