"""Ranking by meaning. The real encoder is downloaded once, and its tests skip where it cannot be had."""

import json
import threading
from dataclasses import replace
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from click.testing import CliRunner

from spinshelf_engine import ops
from spinshelf_engine.cli import spinshelf
from spinshelf_engine.domain.errors import Cancelled, ConsentError
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.ranking import Strength
from spinshelf_engine.domain.records import Role
from spinshelf_engine.evaluation.tasks import Pool
from spinshelf_engine.profile import meaning
from spinshelf_engine.rank import encoder
from spinshelf_engine.rank.likeness import guessed
from spinshelf_engine.rank.model import Request
from spinshelf_engine.rank.models import model_named, rank
from spinshelf_engine.rank.vectors import Vectors
from tests.ranking.worlds import SUBJECTS, literature, ranked, reader_of, write_pool
from tests.store.libraries import json_of, run

TAMING = "When were wolves first tamed by people?"


def invoke(*arguments):
    return CliRunner().invoke(spinshelf, [str(each) for each in arguments])


@pytest.fixture
def pool(real_encoder, tmp_path_factory):
    return encoded(tmp_path_factory.getbasetemp())


@cache
def encoded(folder):
    return Pool.of(SUBJECTS).encoded(Vectors.of(folder))


@pytest.fixture
def profile(tmp_path):
    with ops.Profile() as profile:
        ops.linking.import_source(profile, write_pool(tmp_path / "pool.jsonl", SUBJECTS), role=Role.POOL)
        yield profile


def strengths(pool, text):
    scores = rank(model_named("paths"), pool.corpus, reader_of(pool, [], about=text), Request(), None)
    return dict(zip(pool.keys(scores.papers), scores.strength(np.arange(len(scores.papers))), strict=True))


def test_a_question_finds_a_paper_that_shares_no_word_and_quotes_its_closest_sentence(pool):
    key, (score, reasons) = next(iter(ranked(pool, reader_of(pool, [], about=TAMING)).items()))
    assert key == "dogs"
    assert reasons[0].path == "matches-meaning"
    assert reasons[0].text.endswith("“Canids were domesticated by Palaeolithic hunters.”")
    assert sum(reason.contribution for reason in reasons) == pytest.approx(score)
    assert not ranked(Pool.of(SUBJECTS), reader_of(pool, [], about=TAMING))


def test_a_paper_leads_to_one_that_says_the_same_in_other_words(pool):
    key, (score, reasons) = next(iter(ranked(pool, reader_of(pool, ["dogs"])).items()))
    (reason,) = (each for each in reasons if each.path == "similar-meaning")
    assert key == "pets"
    assert [each.title for each in reason.evidence] == ["The origin of dogs"]
    assert "Its abstract says" in reason.text
    assert sum(reason.contribution for reason in reasons) == pytest.approx(score)


def test_a_question_without_an_answer_gets_only_weak_papers_though_one_shares_a_word(pool):
    assert set(strengths(pool, "How can you tell whether a bank is about to fail?").values()) == {
        Strength.WEAK
    }
    assert strengths(pool, TAMING)["dogs"] is not Strength.WEAK


@pytest.mark.parametrize("text", ["Keramik der Bronzezeit", "керамика бронзового века", "青铜时代的陶器"])
def test_a_text_in_an_unknown_language_ranks_by_words(pool, text):
    by_words = ranked(Pool.of(SUBJECTS), reader_of(pool, [], about=text))
    assert by_words
    assert ranked(pool, reader_of(pool, [], about=text)) == by_words


def test_a_paper_that_waits_to_be_encoded_keeps_its_place_and_claims_no_meaning(real_encoder, tmp_path):
    plain, vectors = Pool.of(SUBJECTS), Vectors.of(tmp_path)
    vectors.add(plain.corpus, np.setdiff1d(np.arange(len(SUBJECTS)), plain.find(["glass"])), quiet)
    found = vectors.meaning(plain.corpus.spin)
    pool = replace(plain, corpus=replace(plain.corpus, meaning=lambda: found))
    key, (score, reasons) = next(iter(ranked(pool, reader_of(pool, [], about="Roman glass trade")).items()))
    assert key == "glass"
    assert not [reason for reason in reasons if "meaning" in reason.path]
    assert sum(reason.contribution for reason in reasons) == pytest.approx(score)


def test_a_guess_follows_the_encoded_papers_with_the_same_words():
    words, known = np.linspace(0, 1, 101), np.arange(101) % 2 == 0
    assert guessed(0.4 * words * known, words, known) == pytest.approx(0.4 * words, abs=1e-6)


def test_the_command_encodes_each_paper_once_and_a_search_then_uses_it(real_encoder, profile):
    assert json_of("encoder")["meaning"]["waiting"] == len(SUBJECTS)
    assert not json_of("search", TAMING)
    ops.encoder.encode(profile)
    (file,) = profile.home.glob("cache/vectors-*.bin")
    content = file.read_bytes()
    ops.encoder.encode(profile)
    assert file.read_bytes() == content
    assert not ops.encoder.is_due(profile)
    assert json_of("search", TAMING)[0]["title"] == "The origin of dogs"

    file.write_bytes(content[:20] + bytes([content[20] ^ 1]) + content[21:-5])
    assert ops.encoder.meaning_status(profile).waiting == 2
    ops.encoder.encode(profile)
    assert ops.encoder.meaning_status(profile).waiting == 0


def test_a_list_and_an_opened_card_quote_the_abstract_once(real_encoder, profile):
    ops.encoder.encode(profile)
    ops.topics.create_topic(profile, "Taming", about=TAMING)
    first = json_of("recommend", "--topic", "Taming")[0]
    for printed in (
        json.dumps(first),
        run("recommend", "--topic", "Taming", "--top", 1).stdout,
        run("why", first["id"], "--topic", "Taming").stdout,
    ):
        assert printed.count("Its abstract says") == printed.count("Canids were domesticated") == 1


def test_encoding_begins_with_the_likeliest_resumes_and_has_a_bound(
    real_encoder, profile, tmp_path, monkeypatch
):
    ops.linking.import_source(profile, write_pool(tmp_path / "more.jsonl", literature(90)), role=Role.POOL)
    ops.topics.create_topic(profile, "Pots", about="cooking pots")
    monkeypatch.setattr(meaning, "MOST_PAPERS", 80)

    def stop(stage, done, total):
        if stage == "Encoding papers" and done:
            raise Cancelled

    with pytest.raises(Cancelled):
        ops.encoder.encode(profile, progress=stop)
    status = ops.encoder.meaning_status(profile)
    assert 0 < status.encoded < 80 == status.encoded + status.waiting
    assert "matches-meaning" in {
        each["path"] for each in json_of("recommend", "--topic", "Pots")[0]["reasons"]
    }
    ops.encoder.encode(profile)
    assert ops.encoder.meaning_status(profile).encoded == 80


def test_the_benchmark_ranks_exactly_the_candidates_by_meaning(real_encoder, tmp_path, home):
    reader = {"reader": 1, "task": "next-reads", "about": TAMING, "candidates": ["test:glass", "test:dogs"]}
    (tmp_path / "readers.jsonl").write_text(json.dumps(reader))
    files = "--pool", write_pool(tmp_path / "pool.jsonl", SUBJECTS), "--readers", tmp_path / "readers.jsonl"
    assert json.loads(invoke("bench", "rank", *files, "--meaning").stdout)["ranked"] == [
        "test:dogs",
        "test:glass",
    ]
    assert not home.exists()


@pytest.fixture
def hub(monkeypatch):
    """It answers every request with its `status` and a few bytes."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(b"no model")

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked, server.status = [], 200
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.delenv(encoder.VARIABLE)
        monkeypatch.setattr("spinshelf_engine.rank.cah.source.is_installed", lambda: False)
        yield server
        server.shutdown()


@pytest.mark.parametrize(("status", "said"), [(200, "damaged"), (404, "status 404")])
def test_a_failed_or_damaged_download_is_named_and_nothing_is_kept(hub, profile, status, said):
    hub.status = status
    done = invoke("encoder", "--yes")
    assert (done.exit_code, len(done.stderr.splitlines())) == (1, 1)
    assert said in done.stderr
    assert not (profile.home / encoder.FOLDER).exists()
    assert json_of("search", "Roman glass")


def test_the_download_is_a_line_of_the_consent_and_waits_for_it(hub, profile):
    assert ops.online.to_agree(profile)[-1].service == "Hugging Face"
    assert not ops.encoder.is_due(profile)
    with pytest.raises(ConsentError):
        ops.encoder.encode(profile)
    assert hub.asked == []
    ops.online.set_consent(profile, True)
    assert ops.encoder.is_due(profile)
    ops.online.set_consent(profile, False)
    assert not ops.encoder.is_due(profile)


def test_a_named_folder_without_a_working_encoder_is_named(hub, profile, tmp_path, monkeypatch):
    monkeypatch.setenv(encoder.VARIABLE, str(tmp_path))
    assert "not a folder with model.onnx" in invoke("encoder", "--yes").stderr
    for name in encoder.FILES:
        (tmp_path / name).write_text("no model")
    assert f"in {tmp_path} cannot be loaded" in invoke("encoder", "--yes").stderr
    assert hub.asked == []
