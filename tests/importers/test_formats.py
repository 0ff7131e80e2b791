"""What holds for every format: the content decides, spelling does not matter, and faults are named."""

import gzip
import io
import subprocess
import sys
import unicodedata
import zipfile

import pytest

from spinshelf_engine.domain.errors import Cancelled, InputError
from spinshelf_engine.importers import limits, read_file
from tests.importers.samples import SAMPLES, TITLES, entries, titles

every_format = pytest.mark.parametrize("name", SAMPLES)

SAVINGS = {
    "byte order mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
    "old mac": lambda text: text.replace("\n", "\r").encode(),
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
    "blank lines": lambda text: f"\n\n{text}\n\n".encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.fixture
def read(tmp_path):
    def read(data, **options):
        path = tmp_path / "library.txt"
        path.write_bytes(data)
        return read_file(path, **options)

    return read


def archive():
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as packed:
        packed.writestr("library.bib", "")
    return data.getvalue()


@every_format
def test_the_content_decides_the_format(read, name):
    reading = read(SAMPLES[name].encode())
    first, second = reading.entries
    assert reading.format == name
    assert [first.title, second.title] == TITLES
    assert [author.name for author in first.authors] == ["Åsa Höglund", "Piet van der Berg"]
    assert (first.year, first.venue, first.doi) == (2005, "Journal of Dairies", "10.5555/cream.1")
    assert first.tags == ("cream", "cellars")
    assert (second.authors[0].family, second.year) == ("Drossel", 2009)


@every_format
@pytest.mark.parametrize("saving", SAVINGS)
def test_however_a_file_is_saved_it_gives_the_same_records(read, name, saving):
    assert list(read(SAVINGS[saving](SAMPLES[name])).entries) == entries(SAMPLES[name])


def test_a_long_decomposed_abstract_is_composed():
    (record,) = entries("TY  - JOUR\nTI  - T\nAB  - " + "cre\u0300me " * 500 + "\nER  -")
    assert record.abstract.split() == ["cr\u00e8me"] * 500


@every_format
def test_a_half_written_file_keeps_its_whole_records_and_says_that_it_is_cut(name):
    found = entries(SAMPLES[name].partition("made of rope")[0])
    assert titles(found) == TITLES[:1]
    assert found[-1].cut_short


@pytest.mark.parametrize("name", ["BibTeX", "RIS", "PubMed", "Zotero CSV", "pool JSON Lines"])
def test_a_title_above_the_records_is_no_obstacle(name):
    assert titles(entries(f"My library, May 2026\n\n{SAMPLES[name]}")) == TITLES


@pytest.mark.parametrize("name", [name for name in SAMPLES if "JSON" not in name])
def test_reading_can_be_cancelled(read, name):
    def cancel(stage, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        list(read(SAMPLES[name].encode(), progress=cancel).entries)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"\xef\xbb\xbf \r\n", "is empty"),
        (archive(), "a ZIP archive"),
        (b"<html><table><tr><td>Title", "a table saved as a web page"),
        (b"<!DOCTYPE html>\n<pre>\n@book{a, title = {T}}</pre>", "an HTML page"),
        (b"SQLite format 3\0", "an SQLite database"),
        (b"\\documentclass{article}", "a LaTeX document"),
        (b"<rss></rss>", "XML, but not"),
        (b"[]", "JSON without papers"),
        (b"a,b,c\n1,2,3\n", "a table"),
        (b"Dear Ann,\nsee\n10.5555/a\nand\nreply.\n", "plain text"),
        (b"\x1f\x8b\x08\0", "gzip"),
        (b'@string{a = "b"}', "BibTeX, but holds no readable record"),
        (b"@book{a, title = {T", "At line 1: The file ends"),
        (b'[{"title": ' + b"[" * 100_000, "nested too deeply"),
        (b"<xml><records>" + b"<a>" * 200, "nested more than"),
        (b'<!DOCTYPE x [<!ENTITY a "b">]><xml><records>&a;</records></xml>', "never expanded"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_without_records_is_refused_with_what_it_seems_to_be(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read_file(tmp_path / "gone.bib")
    with pytest.raises(InputError, match="a folder"):
        read_file(tmp_path)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_beyond_the_size_limit_is_refused_even_when_packed(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "FILE_BYTES", 2000)
    with pytest.raises(InputError, match="larger than the limit"):
        read(pack(SAMPLES["BibTeX"].encode() * 10))


def test_a_reader_and_its_libraries_load_only_when_they_are_used():
    script = (
        "import sys; from spinshelf_engine import importers; assert 'chardet' not in sys.modules;"
        "importers.read_text('TY  - JOUR\\nTI  - T\\nER  - '); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {"bibtexparser", "pylatexenc", "yaml", "python_calamine", "numpy"}.isdisjoint(loaded.split())
