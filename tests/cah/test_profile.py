"""The model in a profile: its cache, and the window's way of ranking while it learns."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

from spinshelf_engine import ops
from spinshelf_engine.cli import spinshelf
from spinshelf_engine.model.desk import Rating
from spinshelf_engine.model.errors import Cancelled
from spinshelf_engine.model.records import Role
from tests.desktop import birds
from tests.ranking.worlds import literature, write_pool


class Watcher:
    """Keeps what each stage reported, and cancels once a given stage has come so far."""

    def __init__(self, stop_in=None, after=0):
        self.stages, self.stop_in, self.after = {}, stop_in, after

    def __call__(self, stage, done, total):
        self.stages.setdefault(stage, []).append((done, total))
        if stage == self.stop_in and done >= self.after:
            raise Cancelled

    @property
    def encoded(self):
        done, total = self.stages.get("Encoding papers", [(0, 0)])[0]
        return total - done

    @property
    def trained(self):
        return any(stage.startswith("Learning which") for stage in self.stages)


@pytest.fixture
def shelf(encoder, tmp_path):
    with ops.Shelf() as shelf:
        ops.import_source(shelf, birds.write_library(tmp_path))
        ops.import_source(shelf, birds.write_pool(tmp_path), role=Role.POOL)
        ops.import_source(shelf, write_pool(tmp_path / "more.jsonl", literature(200)), role=Role.POOL)
        ops.change_settings(shelf, model="cah")
        yield shelf


def prepared(shelf):
    watcher = Watcher()
    ops.prepare(shelf, progress=watcher)
    return watcher


def titles(shelf):
    return [item.paper.record.title for item in ops.recommend(shelf, top=400).recommendations]


def cached(shelf, kind=""):
    return sorted(shelf.home.glob(f"cache/cah-*/{kind}*"))


def add_owl(shelf, folder):
    owl = {"id": "new", "title": "Owl hearing and owl flight", "authors": ["Ann Ash"]}
    ops.import_source(shelf, birds.write_pool(folder, [owl], "new.jsonl"), role=Role.POOL)
    return owl["title"]


def test_a_new_paper_is_encoded_alone_and_neither_it_nor_a_rating_retrains(shelf, tmp_path):
    first = prepared(shelf)
    assert (first.encoded, first.trained) == (12 + 126 + 200, True)
    title = add_owl(shelf, tmp_path)
    second = prepared(shelf)
    assert (second.encoded, second.trained) == (1, False)
    assert title in titles(shelf)[:90]
    ops.rate(shelf, [ops.recommend(shelf).recommendations[0].paper.id], Rating.KEEP)
    assert "Weighing words" not in prepared(shelf).stages


def test_a_pool_that_has_more_than_doubled_is_trained_on_again(shelf, tmp_path):
    prepared(shelf)
    ops.import_source(shelf, write_pool(tmp_path / "more.jsonl", literature(600, seed=1)), role=Role.POOL)
    assert prepared(shelf).trained


def test_a_cancelled_job_goes_on_where_it_stopped(shelf):
    with pytest.raises(Cancelled):
        ops.prepare(shelf, progress=Watcher("Encoding papers", 300))
    second = Watcher("Walking the graph")
    with pytest.raises(Cancelled):
        ops.prepare(shelf, progress=second)
    assert second.encoded == 338 - 256
    assert ops.needs_preparing(shelf)
    third = prepared(shelf)
    assert (third.encoded, third.trained, ops.needs_preparing(shelf)) == (0, False, False)


def test_a_damaged_cache_is_rebuilt_and_holds_no_pickle(shelf):
    from spinshelf_engine.rank.cah.model import _loaded

    before = titles(shelf)
    for number, file in enumerate(cached(shelf)):
        with np.load(file, allow_pickle=False) as arrays:
            assert dict(arrays)
        data = file.read_bytes()
        half = len(data) // 2
        file.write_bytes(data[:half] if number % 2 else data[:half] + b"damage!" * 40 + data[half + 280 :])
    _loaded.cache_clear()  # As in a new process.
    assert ops.needs_preparing(shelf)
    assert titles(shelf) == before
    shutil.rmtree(cached(shelf)[0].parent)
    assert prepared(shelf).encoded == 338


def test_another_encoder_is_never_mixed_with_the_last(shelf, encoder, tmp_path, monkeypatch):
    prepared(shelf)
    monkeypatch.setenv("SPINSHELF_CAH_ENCODER", str(shutil.copytree(encoder, tmp_path / "other")))
    assert ops.needs_preparing(shelf)
    assert prepared(shelf).encoded == 338


def test_the_window_ranks_before_anything_is_learned_and_after_the_graph_has_grown(shelf, tmp_path):
    def reasons():
        with ops.Shelf(patient=False) as window:
            found = ops.recommend(window, top=400).recommendations
        return {item.paper.record.title: {reason.path for reason in item.reasons} for item in found}

    ops.train(shelf, model="paths")
    assert any("same-author" in paths for paths in reasons().values())
    prepared(shelf)
    before = reasons()
    assert any("similar-meaning" in paths for paths in before.values())
    add_owl(shelf, tmp_path)
    ops.train(shelf, model="paths")
    assert reasons() == before


def test_ranking_with_what_was_learned_loads_no_pytorch(shelf):
    expected = titles(shelf)[:3]
    script = (
        "import sys; from spinshelf_engine import ops\n"
        "for item in ops.recommend(ops.Shelf(), top=3).recommendations: print(item.paper.record.title)\n"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == expected


def test_the_benchmark_ranks_manuscripts_by_meaning_and_touches_no_profile(encoder, tmp_path, home):
    named = {"mine": "Owl", "rock": "Basalt lava", "bird": "Heron wading", "owl": "Owl flight"}
    pool = birds.write_pool(tmp_path, [{"id": key, "title": title} for key, title in named.items()])
    readers = tmp_path / "readers.jsonl"
    readers.write_text('{"reader": 1, "task": "manuscript", "library": ["mine"]}', encoding="utf-8")
    watcher = Watcher()
    ((_, found),) = ops.bench_rank(pool, readers, model="cah", progress=watcher)
    assert (watcher.encoded, found[0], len(found)) == (4, "owl", 3)
    assert not home.exists()


def test_an_empty_profile_says_so(encoder):
    done = CliRunner().invoke(spinshelf, ["recommend", "--model", "cah", "--json"])
    assert (done.exit_code, json.loads(done.stdout)) == (0, [])
    assert "library is empty" in done.stderr
