import json

import pytest
from click.testing import CliRunner

from spinshelf_engine import cli, ops
from spinshelf_engine.domain.records import Role
from tests.documents.makers import citation, field, paragraphs, write_word
from tests.online.libraries import as_csl
from tests.real_data import DATA, needs_real_data
from tests.store.libraries import agreeing


def run(*words):
    result = CliRunner().invoke(cli.spinshelf, ["check", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout) if "--json" in words else result.stdout


def write(path, items):
    path.write_text(json.dumps(items))
    return path


def check(profile, services, path):
    return ops.manuscript.check_manuscript(agreeing(profile), path, online=True, clock=services.clock)


def test_nineteen_dois_and_no_library_give_nineteen_known_and_suggestions_from_their_field(
    profile, services, corpus, tmp_path
):
    cited = corpus[60:98:2]
    path = tmp_path / "dois.txt"
    path.write_text("\n".join(paper["doi"] for paper in cited))
    assert (run(path, "--json")["matched"], services.requests) == (0, [])

    found = check(profile, services, path)
    assert (found.records, found.matched, found.unchecked) == (19, 19, 0)
    assert found.verdict == "No reference is retracted."
    suggested = [paper.record for paper in found.suggestions.papers if not paper.in_library][:10]
    assert [record.venue for record in suggested] == [cited[0]["venue"]] * 10
    assert not {record.doi for record in suggested} & {paper["doi"] for paper in cited}
    assert (ops.papers.library(profile), ops.online.has_consent(profile)) == ([], False)


def test_references_that_no_service_described_could_not_be_checked(profile, services, corpus, tmp_path):
    unknown = [
        as_csl(paper, title=f"Lost {paper['title'][:20]}", DOI=f"10.5555/no{paper['id']}")
        for paper in corpus[:11]
    ]
    path = write(tmp_path / "refs.json", [*unknown, *map(as_csl, corpus[40:43])])
    ops.linking.import_source(profile, path)
    assert "knows 14 of 14 references.\n14 could not be checked for retraction.\n" in run(path)

    check(profile, services, path)
    assert "11 could not be checked for retraction. The other 3 are not retracted." in run(path)
    found = run(path, "--json")
    assert (found["unchecked"], [each["checked"] for each in found["references"]]) == (
        11,
        [False] * 11 + [True] * 3,
    )


def test_a_retraction_is_found_and_nothing_private_is_sent(profile, serve, corpus, tmp_path):
    corpus[40]["retracted"] = True
    services = serve(corpus)
    draft = as_csl(corpus[1], doi=False, title="Hushhush results", type="manuscript")
    body = paragraphs("Hushhush owls") + field(f"ADDIN CSL_CITATION {citation(as_csl(corpus[40]), draft)}")
    found = check(profile, services, write_word(tmp_path / "hushhush.docx", body))
    assert found.verdict == "1 reference is retracted, and 1 could not be checked for retraction."
    assert "hushhush" not in repr(services.requests).lower()


def test_only_yes_sends_a_check_online_and_a_failing_service_leaves_the_rest(profile, corpus, tmp_path):
    path = write(tmp_path / "refs.json", [as_csl(corpus[0])])
    ops.online.set_consent(profile, True)
    assert run(path, "--json")["trouble"] is None
    found = run(path, "--json", "--yes")
    assert (bool(found["trouble"]), found["unchecked"]) == (True, 1)


def test_a_preprint_that_has_since_been_published_is_named(profile, corpus, tmp_path):
    ops.linking.import_source(profile, write(tmp_path / "pool.json", [as_csl(corpus[0])]), role=Role.POOL)
    preprint = as_csl(corpus[0], DOI="10.48550/arXiv.0001.01234", **{"container-title": "arXiv"})
    (found,) = run(write(tmp_path / "refs.json", [preprint]), "--json")["published"]
    assert (found["keys"], found["doi"], found["venue"]) == (["p0"], corpus[0]["doi"], corpus[0]["venue"])
    assert run(tmp_path / "pool.json", "--json")["published"] == []


def test_the_title_and_abstract_steer_the_suggestions_and_the_paper_itself_is_none(profile, corpus, tmp_path):
    items = [as_csl(paper, abstract=paper["abstract"]) for paper in corpus[:40]]
    ops.linking.import_source(profile, write(tmp_path / "pool.json", items), role=Role.POOL)
    (tmp_path / "a.bib").write_text("@book{a, title={Owl life}, author={Ash, Ann}, year=2001}")
    for itself, alike in (corpus[0:3:2], corpus[1:4:2]):
        (tmp_path / "a.md").write_text(
            f"---\ntitle: {itself['title']}\nabstract: {alike['title']} {alike['abstract']}\n"
            "bibliography: a.bib\n---\n@a"
        )
        titles = [each["title"] for each in run(tmp_path / "a.md", "--json")["suggestions"]]
        assert (titles[0], itself["title"] in titles) == (alike["title"], False)


@needs_real_data
@pytest.mark.parametrize("case", ["check-key-alias", "check-markdown", "check-typst"])
def test_the_shared_cases(case):
    folder = DATA / "cases" / "files" / case
    expected = json.loads((folder / "expected.json").read_text())["input.bib"]["check"]
    found = run(folder / "input.bib", "--cited", folder / expected["cited"], "--json")
    assert (found["records"], found["missing_keys"]) == (expected["records"], expected["missing_keys"])


def test_suggestions_without_a_known_reference_say_what_they_rest_on(profile, corpus, tmp_path):
    ops.linking.import_source(profile, write(tmp_path / "mine.json", [*map(as_csl, corpus[:20])]))
    assert "rest on words and names alone" in run(write(tmp_path / "a.json", [*map(as_csl, corpus[20:30])]))
    assert "names alone" not in run(write(tmp_path / "b.json", [*map(as_csl, corpus[19:30])]))


@pytest.mark.parametrize("checked", ["refs.bib", "draft.tex", "typed.md"])
def test_a_check_names_the_encoding_that_it_assumed(tmp_path, checked):
    title = "Über die Größe der Eulen in Süddeutschland"
    files = {
        "refs.bib": f"@article{{m, title={{{title}}}, author={{Müller, Jörg}}, year=2019}}",
        "draft.tex": r"\cite{m}\bibliography{refs}",
        "typed.md": f"# References\n\nMüller, J. (2019). {title}. Estuary Letters, 2, 5-9.",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="cp1252")
    (warning,) = run(tmp_path / checked, "--json")["warnings"]
    assert "encoding was assumed" in warning
    assert warning in run(tmp_path / checked)
