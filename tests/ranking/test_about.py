"""Ranking from a text, and screening a fixed set of candidates."""

from dataclasses import replace

import numpy as np
import pytest

from spinshelf_engine.evaluation.tasks import Pool
from tests.ranking.worlds import literature, paper, ranked, reader_of

EELS = [
    paper(f"eel{n}", f"Eel migration in {place}", cites=["classic"], year=2015)
    for n, place in enumerate(["rivers", "lakes", "autumn"])
]
POOL = Pool.of([*literature(100), *EELS, paper("classic", "The Sargasso Sea", year=2000)])


@pytest.mark.parametrize("model", ["paths", "isprec"])
def test_a_text_alone_finds_papers_and_what_they_build_on(model):
    found = ranked(POOL, reader_of(POOL, [], about="What drives eel migration?"), model)
    assert found.keys() == {"eel0", "eel1", "eel2", "classic"}
    for score, reasons in found.values():
        assert sum(reason.contribution for reason in reasons) == pytest.approx(score)
    said = {key: [reason.text for reason in reasons] for key, (_, reasons) in found.items()}
    assert "It shares “eel migration” with your text." in said["eel0"]
    assert any("cited by 3 of the papers closest to your text" in text for text in said["classic"])


@pytest.mark.parametrize("library", [[], ["eel0"]])
def test_every_candidate_of_a_screening_gets_a_place(library):
    reader = replace(reader_of(POOL, library), among=np.sort(POOL.find(["p3", "p9", "eel1"])))
    found = list(ranked(POOL, reader))
    assert sorted(found) == ["eel1", "p3", "p9"]
    assert not library or found[0] == "eel1"
