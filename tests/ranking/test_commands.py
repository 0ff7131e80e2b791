"""Ranking through the command line, on a real profile."""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from spinshelf_engine import exporters
from spinshelf_engine.cli import spinshelf
from tests.ranking.worlds import literature, paper, write_pool
from tests.real_data import DATA, needs_real_data

RECORDS = literature(150)
OWNED = RECORDS[2:150:6]
HOSTILE = "<script>alert(1)</script> & $\\alpha$ [link](x) *eels*"
ARRIVAL = replace(OWNED[0], key="new", ids=(), title=HOSTILE, year=2020)


def run(*arguments, status=0):
    result = CliRunner().invoke(spinshelf, [str(argument) for argument in arguments])
    assert result.exit_code == status, result.output
    return result


def data(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def titles(items):
    return [item["title"] for item in items]


def write_bib(path, records):
    path.write_text(
        exporters.export([replace(r, ids=(), references=()) for r in records], "bibtex"), encoding="utf-8"
    )
    return path


@pytest.fixture
def profile(tmp_path):
    owned = [replace(record, collections=("Early" if n < 4 else "Late",)) for n, record in enumerate(OWNED)]
    run("import", write_bib(tmp_path / "mine.bib", owned))
    assert data("pool", "add", write_pool(tmp_path / "pool.jsonl", RECORDS))["merged"] == len(OWNED)
    return tmp_path


@pytest.mark.parametrize("model", ["paths", "isprec++"])
def test_recommendations_have_the_public_shape_and_cite_library_papers(profile, model):
    library = {item["id"]: item for item in data("list")}
    found = data("recommend", "--top", 30, "--model", model)
    assert len(found) == 30
    assert not set(titles(found)) & set(titles(library.values()))
    assert [item["score"] for item in found] == sorted((item["score"] for item in found), reverse=True)
    for item in found:
        assert sum(reason["contribution"] for reason in item["reasons"]) == pytest.approx(item["score"])
        for reason in item["reasons"]:
            assert reason.keys() == {"path", "label", "contribution", "text", "evidence"}
            assert {evidence["paper"] for evidence in reason["evidence"]} <= library.keys()
    assert {"same-author", "shared-tag"} <= data("train", "--model", model)["weights"].keys()


def test_an_empty_list_says_why(tmp_path):
    assert "library is empty" in run("recommend").stderr
    run("import", write_bib(tmp_path / "mine.bib", OWNED))
    assert data("recommend") == []
    assert "no papers to choose from" in run("recommend").stderr
    run("pool", "add", write_pool(tmp_path / "pool.jsonl", RECORDS))
    assert "filters" in run("recommend", "--since", 2030).stderr


def test_a_library_paper_that_the_pool_lacks_still_counts(tmp_path):
    run(
        "import", write_bib(tmp_path / "mine.bib", [paper("m", "Notes", authors=["J. Fenn"], tags=("Eels",))])
    )
    pool = [
        paper("a", "First", authors=["Jo Fenn"]),
        paper("b", "Second", tags=("eels",)),
        paper("c", "Third"),
    ]
    run("pool", "add", write_pool(tmp_path / "pool.jsonl", pool))
    found = {item["title"]: item["reasons"][0] for item in data("recommend")}
    assert {title: (r["label"], r["evidence"][0]["via"]) for title, r in found.items()} == {
        "First": ("same author", "Jo Fenn"),
        "Second": ("shared tag", "eels"),
    }


def test_short_ids_of_two_pool_files_never_make_a_citation(tmp_path):
    run("import", write_bib(tmp_path / "mine.bib", [paper("m", "Eels", doi="10.5555/eels")]))
    files = {
        "one.jsonl": [
            {"id": "p1", "title": "Eels", "doi": "10.5555/eels"},
            {"id": "p2", "title": "Weirs", "references": ["p1"]},
        ],
        "two.jsonl": [{"id": "p1", "title": "Kites"}, {"id": "p2", "title": "Winds", "references": ["p1"]}],
    }
    for name, lines in files.items():
        (tmp_path / name).write_text("\n".join(map(json.dumps, lines)))
        run("pool", "add", tmp_path / name)
    assert titles(data("recommend")) == ["Weirs"]


def test_filters(profile):
    assert {item["year"] for item in data("recommend", "--since", 2010, "--until", 2011)} == {2010, 2011}
    wanted = RECORDS[100]
    assert {item["venue"] for item in data("recommend", "--venue", wanted.venue)} == {wanted.venue}
    by_author = data("recommend", "--author", wanted.authors[0].family)
    assert wanted.title in titles(by_author)
    assert all(wanted.authors[0].family in [a["family"] for a in item["authors"]] for item in by_author)


@pytest.mark.parametrize("rating", ["keep", "later", "dismiss"])
def test_a_rated_paper_leaves_the_list_and_clearing_the_rating_restores_it(profile, rating):
    before = data("recommend")
    run("rate", before[0]["id"], rating)
    assert before[0]["title"] not in titles(data("recommend"))
    run("rate", before[0]["id"], "clear")
    assert data("recommend") == before


def test_a_dismissal_lowers_a_similar_paper(profile):
    twins = [
        replace(RECORDS[2], key=key, title=f"{RECORDS[2].title} {key} look") for key in ("second", "third")
    ]
    run("pool", "add", write_pool(profile / "twins.jsonl", twins))
    second, third = (data("pool", "search", f"{key} look")[0]["id"] for key in ("second", "third"))
    before = data("why", third)
    run("rate", second, "dismiss")
    after = data("why", third)["recommendation"]
    assert after["score"] < before["recommendation"]["score"]
    assert after["reasons"][-1]["path"] == "dismissed-similar"


def test_why_gives_the_rank_that_the_list_gives_and_explains_an_absence(profile):
    found = data("recommend", "--top", 40)
    assert data("why", found[33]["id"])["rank"] == 34
    assert "already in your library" in data("why", data("list")[0]["id"])["note"]
    assert "no paper" in run("why", "99999", status=1).stderr


def test_a_topic_draws_only_on_its_papers_and_has_a_share_of_the_whole_list(profile):
    early = {item["id"] for item in data("list") if item["collections"] == ["Early"]}
    found = data("recommend", "--topic", "early")
    assert {e["paper"] for item in found for reason in item["reasons"] for e in reason["evidence"]} <= early
    run("topic", "add", "Beginnings", "--collection", "Early")
    mixed = data("recommend", "--top", 20)
    assert len(set(titles(mixed))) == 20
    assert [item["topic"] for item in mixed].count("Beginnings") == 6  # √4 against √21
    assert "No topic" in run("recommend", "--topic", "absent", status=1).stderr


def test_a_colleague_is_named_and_unlinking_removes_their_influence(profile):
    before = data("recommend")
    theirs = paper("theirs", "Only they have this", authors=["Bo Lund"], year=2020)
    run("import", write_bib(profile / "ines.bib", [*OWNED[:8], theirs]), "--colleague", "Ines")
    found = next(item for item in data("recommend", "--top", 200) if item["title"] == theirs.title)
    assert {e["via"] for r in found["reasons"] if r["path"] == "colleague" for e in r["evidence"]} == {"Ines"}
    run("unlink", data("sources")[-1]["id"])
    assert data("recommend") == before


def test_checking_a_manuscript_changes_nothing(profile):
    unknown = paper("unknown", "A reference that nobody has", authors=[OWNED[20].authors[0].name], year=2001)
    entries = [*OWNED[:5], RECORDS[50], replace(RECORDS[50], key="again"), unknown, RECORDS[70]]
    bib, tex = write_bib(profile / "paper.bib", entries), profile / "paper.tex"
    tex.write_text("\\cite{" + ",".join(record.key for record in entries[:-1]) + ",lost}")
    before = data("list"), data("recommend"), data("train")

    found = data("check", bib, "--cited", tex, "--top", 200)
    assert (found["records"], found["matched"]) == (8, 7)
    assert (found["duplicates"], found["missing_keys"]) == ([["p50", "again"]], ["lost"])
    assert not set(titles(found["suggestions"])) & {record.title for record in entries[:-1]}
    assert all(item["in_library"] == (item["title"] in titles(before[0])) for item in found["suggestions"])
    references = {item["id"]: item["title"] for item in found["references"]}
    evidence = {
        references[e["paper"]] for s in found["suggestions"] for r in s["reasons"] for e in r["evidence"]
    }
    assert unknown.title in evidence
    assert (data("list"), data("recommend"), data("train")) == before


def entries_of(feed):
    return [title.text for title in ElementTree.fromstring(feed).findall("{*}entry/{*}title")]


def test_the_digest_has_what_arrived_since_the_last_one_and_nothing_twice(profile):
    first = entries_of(run("digest", "--format", "atom").stdout)
    assert set(first) == {record.title for record in RECORDS if record.year == 2019 and record not in OWNED}
    assert entries_of(run("digest", "--format", "atom").stdout) == []
    run("pool", "add", write_pool(profile / "more.jsonl", [ARRIVAL]))
    assert entries_of(run("digest", "--format", "atom", "--peek").stdout) == [HOSTILE]
    assert entries_of(run("digest", "--format", "atom").stdout) == [HOSTILE]


def test_a_title_stays_text_in_every_digest(profile):
    run("pool", "add", write_pool(profile / "more.jsonl", [ARRIVAL]))
    assert "&lt;script&gt;alert(1)&lt;/script&gt; &amp; $\\alpha$" in run("digest", "--format", "html").stdout
    escaped = r"&lt;script&gt;alert(1)&lt;/script&gt; &amp; \$\\alpha\$ \[link\](x) \*eels\*"
    assert escaped in run("digest", "--format", "md").stdout


def test_bench_rank_gives_the_apps_list_and_touches_no_profile(profile, tmp_path, monkeypatch):
    in_the_app = titles(data("recommend", "--model", "isprec", "--top", 10))
    monkeypatch.setenv("SPINSHELF_HOME", str(tmp_path / "untouched"))
    library = [f"test:{record.key}" for record in OWNED]
    readers = [{"reader": "a", "task": "next-reads"}, {"reader": "b", "task": "new-papers", "since": 2018}]
    (tmp_path / "readers.jsonl").write_text(
        "\n".join(json.dumps(each | {"library": library}) for each in readers)
    )
    command = "bench", "rank", "--pool", profile / "pool.jsonl", "--readers", tmp_path / "readers.jsonl"
    first, second = map(json.loads, run(*command, "--model", "isprec").stdout.splitlines())
    by_id = {f"test:{record.key}": record for record in RECORDS}
    assert (first["reader"], len(first["ranked"])) == ("a", 100)
    assert [by_id[key].title for key in first["ranked"][:10]] == in_the_app
    assert {by_id[key].year for key in second["ranked"]} == {2018, 2019}
    assert not (tmp_path / "untouched").exists()

    (tmp_path / "readers.jsonl").write_text('{"reader": "a", "task": "guess", "library": []}')
    assert "line 1" in run(*command, status=1).stderr


def test_refitting_gives_a_set_of_weights_for_each_mode(tmp_path):
    pool = write_pool(tmp_path / "pool.jsonl", RECORDS)
    pool.rename(tmp_path / "pool.jsonl.gz")  # The content decides the format.
    tagged = {tag: [f"test:{r.key}" for r in RECORDS if tag in r.tags] for r in RECORDS[:3] for tag in r.tags}
    for task in ("manuscript", "next-reads", "new-papers"):
        readers = (
            json.dumps({"reader": tag, "task": task, "library": ids[::2]}) for tag, ids in tagged.items()
        )
        (tmp_path / f"{task}.readers.jsonl").write_text("\n".join(readers))
        (tmp_path / f"{task}.answers.json").write_text(
            json.dumps({t: {"wanted": ids[1::2]} for t, ids in tagged.items()})
        )
    sets = json.loads(run("bench", "refit", tmp_path).stdout)
    for task in ("manuscript", "next-reads", "new-papers"):
        totals = Counter()
        for feature, weight in sets[task].items():
            totals[re.split("[/~]", feature)[0]] += weight
        assert max(totals, key=totals.get) == "shared-tag"


def test_commands_load_neither_qt_nor_torch(profile):
    code = (
        "import sys; from spinshelf_desktop.entry import main; sys.argv[1:] = ['recommend']\n"
        "try: main()\n"
        "except SystemExit as exit: print(exit.code, {'PySide6', 'torch'} & sys.modules.keys())"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, encoding="utf-8", check=True)
    assert result.stdout.splitlines()[-1] == "0 set()"


def test_every_command_is_documented():
    manual = (Path(__file__).parents[2] / "docs" / "command-line.md").read_text(encoding="utf-8")
    for name, command in spinshelf.commands.items():
        for full in [f"{name} {part}" for part in getattr(command, "commands", ())] or [name]:
            assert f"`{full}" in manual


@needs_real_data
def test_a_real_library_on_networks_gets_papers_on_networks():
    run("import", DATA / "libraries" / "zotero-network-vis.bib")
    run("pool", "add", DATA / "corpora" / "ieee-vis.jsonl.gz")
    library, found = {item["id"]: item for item in data("list")}, data("recommend")
    assert not {title.casefold() for title in titles(found)} & {
        title.casefold() for title in titles(library.values())
    }
    assert (
        sum(bool(re.search(r"graph(?!ic)|network|node|edge|matri", title, re.I)) for title in titles(found))
        >= 12
    )
    assert {"same author", "shared tag"} < {reason["label"] for item in found for reason in item["reasons"]}
