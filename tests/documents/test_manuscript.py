import pytest

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.importers import read_manuscript
from spinshelf_engine.importers.documents.drafts import EVERY_KEY
from spinshelf_engine.importers.manuscript import read_draft
from tests.documents.makers import APA
from tests.store.libraries import json_of, run


@pytest.fixture
def keys_of(tmp_path):
    def keys_of(text):
        (tmp_path / "paper.tex").write_text(text, encoding="utf-8")
        keys = read_draft(tmp_path / "paper.tex").keys
        return None if EVERY_KEY in keys else set(keys)

    return keys_of


@pytest.mark.parametrize(
    "text",
    [
        "\\cite{a,\n b}",
        r"\citep*[see][p.~{[3]}]{a} and \Textcite {b}{\em no key}",
        r"\parencites(all)()[1]{a}[2]{b}",
        r"\volcite{3}[12]{a} \nocite{b} \setcitestyle{round}",
        "5\\% \\cite{a} % \\cite{x} \\nocite{*}\n\\cite{b}\\\\% \\cite{y}",
        r"\cite{a}\iffalse\cite{x}\fi\begin{comment}\cite{y}\end{comment}\verb|\cite{z}|\cite{b}",
        r"\newcommand{\see}[1]{\cite{#1}}\cite{a,b}\end{document}\cite{x}",
        "\\relax\n\\citation{a}\n\\abx@aux@cite{0}{b}\n\\bibcite{stale}{1}",
        '<bcf:controlfile><bcf:citekey order="1">a</bcf:citekey><bcf:citekey>b</bcf:citekey>',
    ],
)
def test_only_keys_that_are_really_cited_count(keys_of, text):
    assert keys_of(text) == {"a", "b"}


def test_included_files_are_followed_once(keys_of, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "one.tex").write_text(r"\cite{a}\input{paper}\include{parts/two.tex}")
    (tmp_path / "parts" / "two.tex").write_text(r"\cite{b}")
    (tmp_path / "old.tex").write_text(r"\cite{x}")
    assert keys_of("\\input{parts/one}\\input{glyphtounicode}\n%\\input{old}") == {"a", "b"}


def test_a_star_means_every_key(keys_of):
    assert keys_of(r"\cite{a}\nocite{*}") is None


@pytest.mark.parametrize("text", ["%PDF-1.7 \\", "Just words."])
def test_what_is_no_manuscript_is_refused(keys_of, text):
    with pytest.raises(InputError, match=r"\.tex, \.aux or \.bcf"):
        keys_of(text)


DRAFTS = {
    "paper.tex": r"""\title[Owls]{Owls at \emph{noon}\thanks{Funded}}\begin{abstract}They sleep.\end{abstract}
        \cite{a,formerB,lost}\addbibresource{refs/all.bib}%\bibliography{old}""",
    "paper.qmd": """---\ntitle: Owls at noon\nabstract: |\n  They sleep.\nbibliography: [refs/all.bib]\n---
As @a says [-@formerB, p. 3; @{lost}]. See @fig-owl, ann@x.org, `@x` <!-- @x -->\n```r\nowl@x; @x\n```""",
    "paper.typ": """#import "@preview/owl:1.0": paper\n#show: paper.with(title: [Owls at noon], abstract: "They sleep.")
As @a. says, #cite(<formerB>, form: "prose") @lost[p. 3] in @owl. // @x\n#figure[] <owl> ann\\@x.org
#bibliography("refs/all.bib", title: "Works")""",
}


@pytest.mark.parametrize("name", DRAFTS)
def test_a_manuscript_finds_the_bibliography_that_it_names_and_an_alias_is_its_entry(tmp_path, name):
    (tmp_path / name).write_text(DRAFTS[name])
    with pytest.raises(InputError, match=r"names refs/all\.bib, which is not there"):
        read_manuscript(tmp_path / name)
    (tmp_path / "refs").mkdir()
    (tmp_path / "refs" / "all.bib").write_text(
        "@book{a, title={A}}\n@book{b, title={B}, ids={other, formerB}}\n@book{x, title={X}}"
    )
    found = read_manuscript(tmp_path / name)
    assert ([entry.key for entry in found.entries], found.missing_keys) == (["a", "b"], ("lost",))
    assert (found.own.title, found.own.abstract) == ("Owls at noon", "They sleep.")


def test_references_that_are_typed_into_the_manuscript(tmp_path):
    (tmp_path / "a.tex").write_text(f"\\cite{{b}}\n\\bibitem{{a}} {APA[0]}\n\\bibitem{{b}} {APA[1]}")
    (tmp_path / "a.md").write_text(
        f"Owls fly.\n\n## References\n\n- {APA[1].replace('Estuary Letters', '*Estuary Letters*')}"
    )
    for name in ("a.tex", "a.md"):
        assert [entry.venue for entry in read_manuscript(tmp_path / name).entries] == ["Estuary Letters"]


def write_all(folder, files):
    for name, text in {
        "refs.bib": "".join(f"@book{{{key}, title={{T}}}}\n" for key in "abcx"),
        **files,
    }.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


BOOK = """book:\n  chapters:\n  - index.qmd\n  - part: Owls\n    chapters: [parts/one.qmd]
  appendices:\n  - href: two.qmd\nbibliography: refs.bib"""
FRONT = "---\nbibliography: refs.bib\n{}---\n@a\n"


@pytest.mark.parametrize(
    "files",
    [
        {"index.qmd": "@a", "_quarto.yml": BOOK, "parts/one.qmd": "@b", "two.qmd": "@c", "old.qmd": "@x"},
        {
            "index.Rmd": FRONT.format("site: bookdown::bookdown_site\n"),
            "1.Rmd": "@b",
            "2.Rmd": "@c",
            "_.Rmd": "@x",
        },
        {
            "index.Rmd": FRONT.format(""),
            "_bookdown.yml": "rmd_files: [1.Rmd]",
            "1.Rmd": "@b @c",
            "2.Rmd": "@x",
        },
        {"a.Rmd": FRONT.format("") + "```{r, child=c('1.Rmd', '2.Rmd')}\n```", "1.Rmd": "@b", "2.Rmd": "@c"},
        {
            "parts/a.qmd": "@a {{< include /_b.qmd >}}",
            "_quarto.yml": "bibliography: refs.bib",
            "_b.qmd": "@b @c",
        },
    ],
    ids=["Quarto", "bookdown", "bookdown's list", "children", "from the project's folder"],
)
def test_a_book_is_checked_with_all_its_chapters(tmp_path, files):
    write_all(tmp_path, files)
    assert [entry.key for entry in read_manuscript(tmp_path / next(iter(files))).entries] == ["a", "b", "c"]


def test_one_chapter_of_a_book_is_checked_alone(tmp_path):
    write_all(tmp_path, {"index.qmd": "@a", "_quarto.yml": BOOK, "parts/one.qmd": "@b", "two.qmd": "@c"})
    assert [entry.key for entry in read_manuscript(tmp_path / "two.qmd").entries] == ["c"]


@pytest.mark.parametrize(
    ("files", "part"),
    [
        (
            {"a.tex": r"\input{glyphtounicode}\begin{document}\cite{a}\include{lost}\bibliography{refs}"},
            "lost",
        ),
        ({"a.typ": '@a #include "lost.typ"\n#bibliography("refs.bib")'}, "lost.typ"),
        ({"a.qmd": FRONT.format("") + "{{< include lost.qmd >}}"}, "lost.qmd"),
        ({"index.qmd": "@a", "_quarto.yml": BOOK, "two.qmd": ""}, "parts/one.qmd"),
        (
            {"index.qmd": FRONT.format(""), "_quarto.yml": "book: {chapters: [b.ipynb]}", "b.ipynb": "{}"},
            "b.ipynb",
        ),
        ({"index.qmd": FRONT.format(""), "_quarto.yml": "book: [chapters"}, "_quarto.yml"),
    ],
)
def test_a_part_that_cannot_be_read_is_named_and_the_check_does_not_pass(tmp_path, files, part):
    write_all(tmp_path, files)
    found = json_of("check", tmp_path / next(iter(files)))
    assert [problem["where"] for problem in found["problems"]] == [part]
    assert found["unchecked"] == 2
    assert (
        f"{part}: This part"
        in run("check", tmp_path / "refs.bib", "--cited", tmp_path / next(iter(files))).stdout
    )
