"""Decisions that come from screening tools, and go to them."""

import pytest

from spinshelf_engine.domain.records import Author, Paper, Record, Screened
from spinshelf_engine.domain.user_data import Rating
from spinshelf_engine.exporters import decisions
from spinshelf_engine.importers.reading import read_file, read_search

KEEP, LATER, DISMISS = Rating.KEEP, Rating.LATER, Rating.DISMISS
RAYYAN = 'RAYYAN-INCLUSION: {"Ann"=>"Excluded", "Bo"=>"Excluded"}'


def screened(tmp_path, text):
    (path := tmp_path / "results.txt").write_text(text, encoding="utf-8")
    assert all(record.screened is None for record in read_file(path).entries)
    return [record.screened for record in read_search(path).entries]


@pytest.mark.parametrize(
    ("notes", "expected"),
    [
        (["Cited by 3"], None),
        (["ASReview_not_seen"], None),
        (["<p>ASReview_irrelevant</p>"], Screened(rating=DISMISS)),
        (
            [
                "ASReview_relevant",
                r'asreview_note: "Good\ntrial"',
                "asreview_tag_kind_rct: 1",
                "asreview_tag_kind_old: 0",
            ],
            Screened(rating=KEEP, tags=("kind_rct",), note="Good\ntrial"),
        ),
        (
            [
                f"Cited by 3 | {RAYYAN} | RAYYAN-LABELS: owls,night | RAYYAN-EXCLUSION-REASONS: wrong drug,animals"
                r' | USER-NOTES: {"Ann"=>["Only \"rats\"", "Ask | Bo"]}'
            ],
            Screened("", DISMISS, "animals; wrong drug", ("owls", "night"), 'Only "rats"\nAsk | Bo'),
        ),
        (['RAYYAN-INCLUSION: {"Ann"=>"Included", "Bo"=>"Excluded"}'], Screened(rating=LATER)),
        (['RAYYAN-INCLUSION: {"Ann"=>true}'], Screened(rating=KEEP)),
        (["Spinshelf screening: exclude;Spinshelf reason: Old"], Screened("", DISMISS, "Old")),
        (["ASReview_relevant", "Spinshelf screening: maybe"], Screened(rating=KEEP)),
    ],
)
def test_decisions_are_read_from_notes(tmp_path, notes, expected):
    lines = "".join(f"N1  - {note}\n" for note in notes)
    assert screened(tmp_path, f"TY  - JOUR\nTI  - Owls at noon\n{lines}ER  - \n") == [expected]


def test_decisions_are_read_from_columns_and_asreviews_own_is_the_latest(tmp_path):
    table = (
        "record_id,title,year,included,asreview_label,asreview_note,asreview_tag_kind_rct,notes\n"
        "7,Owls,2020,0,1,Good,1,\n8,Voles,2020,0,,,0,\n9,Moths,2020,,,,,\n"
        '10,Newts,2020,,,,,"RAYYAN-INCLUSION: {""Ann""=>""Maybe""}"\n'
    )
    assert screened(tmp_path, table) == [
        Screened("7", KEEP, "", ("kind_rct",), "Good"),
        Screened("8", DISMISS),
        Screened("9"),
        Screened("10", LATER),
    ]


@pytest.mark.parametrize("write", [decisions.write_ris, lambda rows: decisions.write(rows, of_a_review=True)])
@pytest.mark.parametrize("rating", [KEEP, LATER, DISMISS, None])
def test_an_export_is_read_back_without_loss(tmp_path, write, rating):
    record = Record(title="Owls", authors=(Author("Ash", "Ann"),), year=2020, tags=("mine", "Strix"))
    note, reason = "=1+1\nNot ASReview_relevant, says “Bo”", "Wrong bird" if rating is DISMISS else ""
    row = decisions.Row(Paper(1, record), rating, "", "Review", note, reason, (("rec-7", "a.ris"),))
    (path := tmp_path / "export.txt").write_text(write([row]), encoding="utf-8")
    (back,) = read_search(path).entries
    assert (back.screened.rating, back.screened.reason, back.screened.note) == (rating, reason, note)
    assert (back.screened.id or back.key, back.tags, back.authors) == ("rec-7", record.tags, record.authors)
