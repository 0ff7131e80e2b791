from spinshelf_engine import ops
from tests.desktop.birds import entry


def test_utf8_is_not_mistaken_for_windows_1252_when_both_fit(tmp_path):
    authors = {
        f"{subject} Place{group}x{number}": f"{group}x{number}"
        for group, subject in enumerate(("鳗鱼洄游:", "Kite design in"))
        for number in range(20)
    }
    entries = (entry(f"k{name}", title, f"A Writer{name}") for title, name in authors.items())
    path = tmp_path / "mine.bib"
    path.write_text("".join(entries), encoding="utf-8")
    with ops.Shelf() as shelf:
        ops.import_source(shelf, path)
        assert {paper.record.title for paper in ops.library(shelf)} == set(authors)
