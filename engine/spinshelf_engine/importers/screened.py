"""What ASReview, Rayyan or Spinshelf's own export says was decided about a record."""

import html
import json
import re
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from spinshelf_engine.domain.records import Record, Screened
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.domain.user_data import Rating

_WORDS = {
    word: rating
    for rating, words in (
        (Rating.KEEP, "1 1.0 yes y true include included keep relevant"),
        (Rating.LATER, "maybe later"),
        (Rating.DISMISS, "0 0.0 no n false exclude excluded dismiss irrelevant"),
    )
    for word in words.split()
}
_DECISION_COLUMNS = (
    *("asreview_label", "screening", "decision", "included", "label_included", "final_included"),
    *("included_label", "included_final", "included_flag", "include", "label"),
)
"""The first that is filled counts: ASReview adds its own column to those of the file that it was given."""
_NOTE_COLUMNS = ("note", "asreview_note", "exported_notes_1")
_TAG = "asreview_tag_"
_TOOL = re.compile("asreview_|RAYYAN-|USER-NOTES:|Spinshelf ", re.IGNORECASE)
_ASREVIEW = re.compile(r"(?:^|[>;|'] ?)ASReview_(relevant|irrelevant)", re.MULTILINE)
_LINE = re.compile(r"^(asreview_.+?|Spinshelf \w+): ?(.*)", re.MULTILINE)
_RAYYAN_LABEL = r"RAYYAN-[A-Z-]+|USER-NOTES"
_RAYYAN = re.compile(rf"({_RAYYAN_LABEL}): ?(.*?)[\s|]*(?={_RAYYAN_LABEL}|$)", re.MULTILINE)
_VOTE = re.compile(r'(?:=>|:) ?"(\w+)"')
_QUOTED_VALUE = re.compile(r'"((?:[^"\\]|\\.)*+)"( ?=>|:)?')
_GUARDED_FORMULA = re.compile(r"^'(?=\s*[=+\-@＝＋－＠])")


def with_notes(record: Record, notes: str) -> Record:
    """Both tools write into a record's notes, in whatever format they export."""
    if not _TOOL.search(notes):
        return record
    lines: dict[str, str] = {}
    # In a table, ASReview joins a record's notes with semicolons.
    for name, text in _LINE.findall(notes.replace(";Spinshelf ", "\nSpinshelf ")):
        name = name.removeprefix("Spinshelf ")
        lines[name] = f"{lines[name]}\n{_unquoted(text)}" if name in lines else _unquoted(text)
    if label := _ASREVIEW.search(notes):
        lines["asreview_label"] = label[1]
    return _with(_with(record, _from_rayyan(notes)), _from_fields(lines))


def columns(headings: Sequence[str]) -> dict[int, str]:
    """The places and names of those that a screening has filled."""
    names = (heading.strip().lower() for heading in headings)
    known = {*_DECISION_COLUMNS, *_NOTE_COLUMNS, "record_id", "id", "reason"}
    return {place: name for place, name in enumerate(names) if name in known or name.startswith(_TAG)}


def with_columns(record: Record, named: dict[int, str], row: Sequence[str]) -> Record:
    cells = ((name, row[place].strip()) for place, name in named.items() if place < len(row))
    filled = {name: _GUARDED_FORMULA.sub("", text) for name, text in cells if text}
    return _with(record, _from_fields(filled)) if filled else record


def _with(record: Record, new: Screened) -> Record:
    if new == Screened():
        return record
    old = record.screened or Screened()
    notes = dict.fromkeys(filter(None, (old.note, new.note)))
    both = Screened(
        new.id or old.id,
        new.rating or old.rating,
        new.reason or old.reason,
        distinct([*old.tags, *new.tags]),
        "\n".join(notes),
        new.unclear or old.unclear,
    )
    return replace(record, screened=both)


def _from_fields(fields: dict[str, str]) -> Screened:
    ratings = (_WORDS.get(fields.get(name, "").lower()) for name in _DECISION_COLUMNS)
    ticked = [name for name, text in fields.items() if _WORDS.get(text) is Rating.KEEP]
    notes = (fields.get(name) for name in _NOTE_COLUMNS)
    # EndNote has a label for any use, and -1 is ASReview's "not seen".
    said = (tidy(fields.get(name, "")) for name in _DECISION_COLUMNS if name != "label")
    return Screened(
        tidy(fields.get("record_id") or fields.get("id", "")),
        next(filter(None, ratings), None),
        tidy(fields.get("reason", "")),
        tuple(name.removeprefix(_TAG) for name in ticked if name.startswith(_TAG)),
        "\n".join(dict.fromkeys(filter(None, notes))),
        next((text for text in said if text.lower() not in (*_WORDS, "", "-1", "-1.0")), ""),
    )


def _from_rayyan(notes: str) -> Screened:
    """Where its reviewers disagree, the record is a maybe."""
    parts = {name: html.unescape(text) for name, text in _RAYYAN.findall(notes)}
    # Early exports say true and false where later ones say "Included" and "Excluded".
    inclusion = re.sub(r"=>(true|false)", r'=>"\1"', parts.get("RAYYAN-INCLUSION", "").replace('\\"', '"'))
    votes = {_WORDS[vote] for vote in _VOTE.findall(inclusion.lower()) if vote in _WORDS}
    said = _QUOTED_VALUE.findall(parts.get("USER-NOTES", ""))
    return Screened(
        rating=Rating.LATER if len(votes) > 1 else next(iter(votes), None),
        reason="; ".join(sorted(distinct(parts.get("RAYYAN-EXCLUSION-REASONS", "").split(",")))),
        tags=distinct(parts.get("RAYYAN-LABELS", "").split(",")),
        note="\n".join(_unquoted(f'"{text}"') for text, is_name in said if not is_name),
    )


def _unquoted(text: str) -> str:
    with suppress(ValueError):
        if text.startswith('"'):
            return str(json.loads(text)).encode(errors="replace").decode()
    return text
