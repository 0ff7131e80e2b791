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
from spinshelf_engine.domain.errors import Cancelled
from spinshelf_engine.domain.records import Role
from spinshelf_engine.domain.user_data import Rating
from tests import lists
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
def profile(encoder, tmp_path):
    with ops.Profile() as profile:
        ops.linking.import_source(profile, birds.write_library(tmp_path))
        ops.linking.import_source(profile, birds.write_pool(tmp_path), role=Role.POOL)
        ops.linking.import_source(
            profile, write_pool(tmp_path / "more.jsonl", literature(200)), role=Role.POOL
        )
        ops.settings.change_settings(profile, model="cah")
        yield profile


def prepared(profile):
    watcher = Watcher()
    ops.learning.prepare(profile, progress=watcher)
    return watcher


def titles(profile):
    return [item.paper.record.title for item in lists.cards(profile, top=400)]


def cached(profile, kind=""):
    return sorted(profile.home.glob(f"cache/cah-*/{kind}*"))


def add_owl(profile, folder):
    owl = {"id": "new", "title": "Owl hearing and owl flight", "authors": ["Ann Ash"]}
    ops.linking.import_source(profile, birds.write_pool(folder, [owl], "new.jsonl"), role=Role.POOL)
    return owl["title"]


def test_a_new_paper_is_encoded_alone_and_neither_it_nor_a_rating_retrains(profile, tmp_path):
    first = prepared(profile)
    assert (first.encoded, first.trained) == (12 + 126 + 200, True)
    title = add_owl(profile, tmp_path)
    second = prepared(profile)
    assert (second.encoded, second.trained) == (1, False)
    assert title in titles(profile)[:90]
    ops.triage.rate(profile, [lists.cards(profile)[0].paper.id], Rating.KEEP)
    assert "Weighing words" not in prepared(profile).stages


def test_a_pool_that_has_more_than_doubled_is_trained_on_again(profile, tmp_path):
    prepared(profile)
    ops.linking.import_source(
        profile, write_pool(tmp_path / "more.jsonl", literature(600, seed=1)), role=Role.POOL
    )
    assert prepared(profile).trained


def test_a_cancelled_job_goes_on_where_it_stopped(profile):
    with pytest.raises(Cancelled):
        ops.learning.prepare(profile, progress=Watcher("Encoding papers", 300))
    second = Watcher("Walking the graph")
    with pytest.raises(Cancelled):
        ops.learning.prepare(profile, progress=second)
    assert second.encoded == 338 - 256
    assert ops.learning.needs_preparing(profile)
    third = prepared(profile)
    assert (third.encoded, third.trained, ops.learning.needs_preparing(profile)) == (0, False, False)


def test_a_damaged_cache_is_rebuilt_and_holds_no_pickle(profile):
    from spinshelf_engine.rank.cah.model import _loaded

    before = titles(profile)
    for number, file in enumerate(cached(profile)):
        with np.load(file, allow_pickle=False) as arrays:
            assert dict(arrays)
        data = file.read_bytes()
        half = len(data) // 2
        file.write_bytes(data[:half] if number % 2 else data[:half] + b"damage!" * 40 + data[half + 280 :])
    _loaded.cache_clear()  # As in a new process.
    assert ops.learning.needs_preparing(profile)
    assert titles(profile) == before
    shutil.rmtree(cached(profile)[0].parent)
    assert prepared(profile).encoded == 338


def test_another_encoder_is_never_mixed_with_the_last(profile, encoder, tmp_path, monkeypatch):
    prepared(profile)
    monkeypatch.setenv("SPINSHELF_CAH_ENCODER", str(shutil.copytree(encoder, tmp_path / "other")))
    assert ops.learning.needs_preparing(profile)
    assert prepared(profile).encoded == 338


def test_the_window_ranks_before_anything_is_learned_and_after_the_graph_has_grown(profile, tmp_path):
    def reasons():
        with ops.Profile(auto_refresh=False) as window:
            found = lists.cards(window, top=400)
        return {item.paper.record.title: {reason.path for reason in item.reasons} for item in found}

    ops.learning.train(profile, model="paths")
    assert any("same-author" in paths for paths in reasons().values())
    prepared(profile)
    before = reasons()
    assert any("similar-meaning" in paths for paths in before.values())
    add_owl(profile, tmp_path)
    ops.learning.train(profile, model="paths")
    assert reasons() == before


def test_ranking_with_what_was_learned_loads_no_pytorch(profile):
    expected = titles(profile)[:3]
    script = (
        "import sys; from spinshelf_engine import ops\n"
        "from tests import lists\n"
        "for item in lists.cards(ops.Profile(), top=3): print(item.paper.record.title)\n"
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
    ((_, found),) = ops.benchmark.bench_rank(pool, readers, model="cah", progress=watcher)
    assert (watcher.encoded, found[0], len(found)) == (4, "owl", 3)
    assert not home.exists()


def test_an_empty_profile_says_so(encoder):
    done = CliRunner().invoke(spinshelf, ["recommend", "--model", "cah", "--json"])
    assert (done.exit_code, json.loads(done.stdout)) == (0, [])
    assert "library is empty" in done.stderr
