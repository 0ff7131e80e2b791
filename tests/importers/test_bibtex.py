import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.records import Author
from spinshelf_engine.identity.same_paper import is_preprint
from tests.importers.samples import entries, only, problems, titles

GOOD = "@book{good,\n  title = {Good}\n}\n"


def article(fields):
    return only(f"@article{{key, title = {{T}}, {fields}}}")


@pytest.mark.parametrize(
    "entry",
    [
        "@article{,\n title = {T},\n year = 2001\n}",
        "@article{\n title = {T},\n year = 2001\n}",
        '@article{a"b,\n title = {T},\n year = 2001\n}',
        "@article{a\n title = {T},\n year = 2001\n}",
        "@article{a,\n title = {T}\n year = 2001\n}",
        "@article{a,\n volume = 3\n title = {T},,\n year = 2001,\n}",
        "@article\n{a,\n title = {T},\n year = 2001\n}",
        "@ARTICLE(a,\n TITLE = {T},\n Year = 2001\n)",
        "@article{a,\n % title = {Old}, or {not\n title = {T}, % sure\n year = 2001\n % end\n}",
        "@article{a,\n title = {T},\n title = {Again},\n year = 2001\n}",
        "@article{a,\n title = {T}},\n year = 2001\n}",
        "@article{a,\n file = {C:\\papers\\},\n title = {T},\n year = 2001\n}",
        '@article{a,\n note = "M\\"uller {"}",\n title = "T",\n year = 2001\n}',
        "@article{a,\n note = {Cite as\n@misc{b, title = {U}}\n},\n title = {T},\n year = 2001\n}",
        "@article{a,\n abstract = {Up by 5\n% at most},\n title = {T},\n date = {2001-03/2002}\n}",
    ],
)
def test_an_untidy_entry_is_read_whole(entry):
    found = entries(f"{GOOD}{entry}\n{GOOD}")
    assert [(record.title, record.year) for record in found] == [("Good", None), ("T", 2001), ("Good", None)]


@pytest.mark.parametrize(
    "other",
    [
        "%@article{a,\n%  title = {T}\n%}",
        "% see @article{a, title = {T}}",
        "@comment{\n@article{a, title = {T}}\n@article{b, title = {U}}\n}",
        "@bibdesk_info{document_info, topic = {T}}",
        "% title, author, year",
        "Write to ann@example.org (or call).",
    ],
)
def test_what_is_no_entry_is_passed_over(other):
    assert len(entries(f"{GOOD}{other}\n{GOOD}")) == 2


def test_a_block_that_fails_at_the_next_one_does_not_hide_it():
    assert titles(entries("@string{a @book{b, title = {B}}")) == ["B"]


@pytest.mark.parametrize("extra", ["", 'note = "n = {1}",', "% title = {Old},\n", "note = {a@b = {c}},"])
def test_entries_of_one_layout_each_keep_their_own_values(extra):
    found = entries("".join(f"@book{{k{n},\n{extra} title = {{T{n}}}, volume = {{{n}}}}}\n" for n in (1, 2)))
    assert [(each.key, each.title, each.volume) for each in found] == [("k1", "T1", "1"), ("k2", "T2", "2")]


def test_entries_may_share_a_line():
    assert titles(entries("@book{a, title = {A}} @book{b, title = {B} year = 1999} @book{c, title={C}}")) == [
        "A",
        "B",
        "C",
    ]


def test_an_unclosed_brace_is_reported_with_its_line_and_key():
    found = entries(f"{GOOD}@book{{bad,\n title = {{{{Rust,\n year = {{2008}}\n}}\n{GOOD}")
    assert titles(found) == ["Good", "Good"]
    (problem,) = problems(found)
    assert (problem.where, problem.key, problem.cut_short) == ("line 4", "bad", False)
    assert "brace" in problem.why


def test_a_file_cut_anywhere_inside_an_entry_says_so():
    last = '@book{last,\n  title = {A {B}},\n  year = 2001,\n  note = "x"\n}'
    for length in range(1, len(last)):
        assert entries(GOOD + last[:length])[-1].cut_short, last[:length]


def test_strings_are_joined_and_commands_spelled_out():
    record = only(
        r"""@string{A = "Ash, Ann"} @string{both = a # " and Birch, Bo"}
        @preamble{"\newcommand{\ants}{Ant System}"}
        @article{x, author = both, title = {On the \ants} # " II", journal = {\apj}, publisher = unknown}"""
    )
    assert [author.family for author in record.authors] == ["Ash", "Birch"]
    assert (record.title, record.venue) == ("On the Ant System II", "The Astrophysical Journal")
    assert record.publisher == "unknown"


def test_strings_that_multiply_are_refused():
    doubling = "".join(f"@string{{s{n + 1} = s{n} # s{n}}}\n" for n in range(60))
    with pytest.raises(InputError, match="times its size"):
        entries('@string{s0 = "ha"}\n' + doubling + GOOD)


def test_groups_that_multiply_are_refused():
    groups = "".join(f"1 ExplicitGroup:{'long' * 100}{n}\\;0\\;good\\;;\n" for n in range(100))
    with pytest.raises(InputError, match="times its size"):
        entries(f"@comment{{jabref-meta: grouping:\n{groups}}}\n" + GOOD * 100)


def test_tex_nested_too_deeply_spoils_only_its_entry():
    found = entries("@book{deep, title = {" + "{\\em " * 200 + "}" * 200 + "}}\n" + GOOD)
    assert titles(found) == ["Good"]
    assert "nested" in problems(found)[0].why


def test_a_chapter_inherits_people_date_and_venue_but_no_doi():
    chapter, _ = entries(
        """@incollection{part, title = {Sluices}, crossref = {Whole}}
        @book{whole, title = {Canals}, author = {Ash, Ann}, date = {2011}, doi = {10.5555/canals}}"""
    )
    assert (chapter.authors[0].family, chapter.year, chapter.venue) == ("Ash", 2011, "Canals")
    assert chapter.doi == ""


@pytest.mark.parametrize(
    ("tex", "names"),
    [
        ("{Food and Farm Board} AND Ash, A. and others", [("Food and Farm Board", ""), ("Ash", "A.")]),
        (r"Fran\c cois~Ma{\"\i}tre et al.", [("Maïtre", "François")]),
        ("Mat {Auf der Maur} and {van Dam}, Jr., Al", [("Auf der Maur", "Mat"), ("van Dam", "Al")]),
        ("A. Ash, B. Birch and C. Cole", [("Ash", "A."), ("Birch", "B."), ("Cole", "C.")]),
        ("Ash A., Di Maio F.", [("Ash", "A."), ("Di Maio", "F.")]),
        ("Ash, A., Birch, B.C.", [("Ash", "A."), ("Birch", "B.C.")]),
        ("family=Dam, given=Al, prefix=van, useprefix=true", [("van Dam", "Al")]),
        (r"{Mu{\textasciitilde n}oz}, A.", [("Muñoz", "A.")]),
        ("Ida Marl, Osk Penhale and Sam Wicken", [("Marl", "Ida"), ("Penhale", "Osk"), ("Wicken", "Sam")]),
        (
            "Auf Maur, Mat Jo and Ash, A.  and Li, Jr., Bo",
            [("Auf Maur", "Mat Jo"), ("Ash", "A."), ("Li", "Bo")],
        ),
        ("Souza, Luciana de", [("Souza", "Luciana de")]),
    ],
)
def test_names_are_split_before_their_tex_is_read(tex, names):
    assert article(f"author = {{{tex}}}").authors == tuple(Author(*name) for name in names)


@pytest.mark.parametrize(
    ("year", "expected"), [("submitted", None), ("1875 [2004]", 1875), ("{2001b}", 2001)]
)
def test_odd_years(year, expected):
    assert article(f"year = {{{year}}}").year == expected


def test_repeated_keywords_add_up():
    record = article(
        "keywords = {bees, heat}, keywords = {Aged, 80 and over; bees}, Keywords-Plus = {{A; B}}"
    )
    assert record.tags == ("bees", "heat", "Aged, 80 and over", "A", "B")


@pytest.mark.parametrize(
    "fields",
    [
        "eprint = {1810.04805v2}, archivePrefix = {arXiv}",
        "url = {https://arxiv.org/abs/1810.04805}",
        "journal = {arXiv preprint arXiv:1810.04805}",
        "journal = {CoRR}, volume = {abs/1810.04805}",
    ],
)
def test_a_preprint_is_known_by_its_number(fields):
    record = only(f"@misc{{key, title = {{T}}, {fields}}}")
    assert (record.kind, record.ids) == ("article", ("arxiv:1810.04805",))


@pytest.mark.parametrize(
    ("journal", "expected"),
    {
        "bioRxiv": True,
        "EcoEvoRxiv": True,
        "OSF Preprints": True,
        "IACR Cryptol. ePrint Arch.": True,
        "Corr. Sci.": False,
        "Polymer Preprints": False,
    }.items(),
)
def test_a_preprint_server_is_told_from_a_journal_of_a_like_name(journal, expected):
    assert is_preprint(article(f"journal = {{{journal}}}")) is expected


def test_a_published_paper_with_an_eprint_is_no_preprint():
    record = article("journal = {Nature}, eprint = {1810.04805}, pmid = {12}, isbn = {0028-0836}")
    assert (record.kind, record.ids) == ("article-journal", ("arxiv:1810.04805", "pmid:12"))
    assert (record.isbn, record.issn) == ("", "0028-0836")


def test_links_and_dois_are_not_read_as_tex():
    record = article(r"url = {http://x.org/~a--b\_c%20d}, doi = {https://doi.org/10.5555/a\_b--c}")
    assert (record.url, record.doi) == ("http://x.org/~a--b_c%20d", "10.5555/a_b--c")


def test_private_fields_stay_out():
    record = article("note = {secret}, annote = {secret}, file = {secret.pdf}, url = {file:///secret.pdf}")
    assert "secret" not in repr(record)


@pytest.mark.parametrize(
    ("field", "day"),
    [
        ("date-added = {2024-03-09 07:49:28 -0400}", "2024-03-09"),
        ("timestamp = {2015.02.24}", "2015-02-24"),
        ("timestamp = {Sun, 09 Jun 2019 19:00:05 +0200}", ""),
    ],
)
def test_the_day_added(field, day):
    assert article(field).added == day


def test_groups_hold_the_papers_of_their_subgroups():
    named, listed, tagged, static = entries(
        r"""@book{a, title = {A}, groups = {Owls}}
@book{b, title = {B}}
@book{c, title = {C}, keywords = {snow}}
@book{d, title = {D}}
@Comment{jabref-meta: groupstree:
0 AllEntriesGroup:;
1 ExplicitGroup:Birds\;0\;;
2 ExplicitGroup:Owls\;0\;;
1 ExplicitGroup:Vol
es\;0\;b\;;
1 KeywordGroup:Winter\;0\;keywords\;snow\;0\;0\;;
}
@comment{BibDesk Static Groups{
<plist><array><dict><key>group name</key><string>R&amp;D</string>
<key>keys</key><string>x,d</string></dict></array></plist>
}}"""
    )
    assert named.collections == ("Owls", "Birds")
    assert (listed.collections, tagged.collections, static.collections) == (("Voles",), ("Winter",), ("R&D",))


@pytest.mark.parametrize(
    "references",
    [
        "Ash, A., de Birch, B.-C., Owls, voles and snow (2009) Field Notes, 173 (3-4), pp. 413-436; "
        "Cole, C., (1980) The Book of Ladles, , Rope Press; Dale, D., (1999) Nature, 12, pp. 5-9; "
        "Eck, E., Fog signals (2001) Tides, , https://doi.org/10.5555/Fog; Personal communication",
        "Ash A., de Birch B.-C., Owls, voles and snow, Field Notes, 173, 3-4, pp. 413-436, (2009); "
        "Cole C., The Book of Ladles, (1980); Dale D., Nature, 12, pp. 5-9, (1999); "
        "Eck E., Fog signals, Tides, (2001), doi: 10.5555/Fog",
    ],
)
def test_a_scopus_reference_list_becomes_citations(references):
    assert article(f"references = {{{references}}}").references == (
        "title:owlsvolesandsnow|2009",
        "title:thebookofladles|1980",
        "place:dale|1999|12|5",
        "doi:10.5555/fog",
    )


def test_a_web_of_science_reference_list_becomes_citations():
    record = article(
        r"""Unique-ID = {WOS:000278542800018},
        Cited-References = {ASH A, 1983, J OWLS, V27, P93, DOI {[}10.5555/a\_1, 10.5555/b].
        LI X, 1987, J VOLES, V9, P353.
        Cole C. D., 1980, BOOK LADLES.}"""
    )
    assert record.ids == ("wos:000278542800018",)
    assert record.references == ("doi:10.5555/a_1", "place:li|1987|9|353", "place:cole|1980|book ladles|")


def test_an_entry_needs_a_title_an_author_or_an_identifier():
    found = entries("@misc{a, author = {Ash}}\n@misc{b, doi = {10.5555/b}}\n@misc{c, year = 2001}")
    assert [(problem.key, problem.where) for problem in problems(found)] == [("c", "line 3")]
