import json

from click.testing import CliRunner

from spinshelf_engine.cli import spinshelf
from spinshelf_engine.evaluation.tasks import read_tasks
from tests.ranking.worlds import paper, write_pool

OLD = [paper(f"old{n}", year=2000, cites=["old0"]) for n in range(30)]
LAST = [paper(f"last{n}", year=2010) for n in range(4)]
BY_ADA = [
    paper("first", authors=["Ada Fenn"], year=2005, cites=[f"old{n}" for n in range(15)]),
    paper("second", authors=["Ada Fenn"], year=2010, cites=["last0"]),
    paper(
        "later",
        authors=["Ada Fenn"],
        year=2012,
        cites=[*(f"old{n}" for n in range(10, 17)), "last0", "last1", "last2"],
    ),
]


def cut(tmp_path, year):
    file = write_pool(tmp_path / "all.jsonl", [*OLD, *LAST, *BY_ADA])
    return CliRunner().invoke(
        spinshelf, ["bench", "cut", str(file), str(tmp_path / "tasks"), "--year", str(year)]
    )


def names(ids):
    return {name.removeprefix("test:") for name in ids}


def test_tasks_are_cut_from_what_an_author_cited_before_and_after_a_year(tmp_path):
    assert json.loads(cut(tmp_path, 2010).stdout) == {
        "manuscript": 1,
        "about": 1,
        "next-reads": 1,
        "new-papers": 1,
    }
    tasks = {task.name.split()[1]: task for task in read_tasks(tmp_path / "tasks")}
    found = {name: (task.questions[0], *task.answers.values()) for name, task in tasks.items()}
    pool = tasks["about"].pool
    assert "test:later" not in pool.positions
    assert pool.corpus.spin.citations.forward.nnz == 29 + 15 + 1

    question, answer = found["next-reads"]
    assert names(question.library) == {"first", "second", "last0", *(f"old{n}" for n in range(15))}
    assert (names(question.wrote), question.added["test:old3"]) == ({"first", "second"}, 2005)
    assert names(answer.wanted) == {"old15", "old16", "last1", "last2"}

    question, answer = found["new-papers"]
    assert (len(question.library), question.since) == (16, 2010)
    assert (names(answer.wanted), names(answer.ignore)) == ({"last1", "last2"}, {"second", "last0"})

    question, answer = found["manuscript"]
    assert (len(question.library), len(answer.wanted)) == (7, 3)
    assert {*question.library, *answer.wanted} == set(found["about"][1].wanted)


def test_cutting_says_when_there_is_no_reader_and_overwrites_nothing(tmp_path):
    assert "No reader can be simulated" in cut(tmp_path, 2015).stderr
    cut(tmp_path, 2010)
    assert "already exists" in cut(tmp_path, 2010).stderr


def test_a_folder_named_for_a_year_has_the_outer_pool_up_to_that_year(tmp_path):
    write_pool(tmp_path / "pool.jsonl.gz", [*OLD, *LAST])
    (tmp_path / "2005").mkdir()
    (tmp_path / "2005" / "a.readers.jsonl").write_text('{"reader": 1, "task": "next-reads", "library": []}')
    (tmp_path / "2005" / "a.answers.json").write_text("{}")
    assert [len(task.pool.records) for task in read_tasks(tmp_path)] == [len(OLD)]
