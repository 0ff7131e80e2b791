"""Proposed topics are named like subjects."""

import pytest

from spinshelf_engine import ops
from tests.desktop.birds import entry

KITES = ("Kite design in {}", {})


@pytest.mark.parametrize(
    ("pattern", "fields", "name"),
    [
        ("The State of the Art in Eel Migration: A Survey of {}", {}, "Eel migration"),
        ("Eels near {}", {"keywords": "to read, fish ecology"}, "Fish ecology"),
        ("Eels of the Sargasso Sea in {}", {"abstract": "We sail the Sargasso Sea."}, "Sargasso Sea"),
        ("DNA Barcoding of {}", {}, "DNA barcoding"),
        ("鳗鱼洄游: {}", {}, "鳗鱼洄游"),
    ],
)
def test_a_topic_is_named_by_its_tag_or_phrase(tmp_path, pattern, fields, name):
    entries = [
        entry(
            f"k{group}x{number}", title.format(f"Place{group}x{number}"), f"A Writer{group}x{number}", **more
        )
        for group, (title, more) in enumerate([(pattern, fields), KITES])
        for number in range(20)
    ]
    (tmp_path / "mine.bib").write_text("".join(entries), encoding="utf-8")
    with ops.Profile() as profile:
        ops.linking.import_source(profile, tmp_path / "mine.bib")
        assert {topic.name for topic in ops.topics.propose_topics(profile)} == {name, "Kite design"}
