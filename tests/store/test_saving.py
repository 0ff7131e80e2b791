import pytest

from spinshelf_engine import ops
from spinshelf_engine.domain.errors import InputError
from tests.store.libraries import OWLS, entry, write


def test_an_export_never_replaces_the_bibliography_that_a_manuscript_names(profile, tmp_path):
    references = write(tmp_path / "references.bib", entry("owls", OWLS))
    ops.manuscript.remember_manuscript(profile, tmp_path / "deleted.tex")
    draft = write(tmp_path / "draft.tex", r"\cite{owls} \bibliography{references}")
    ops.manuscript.remember_manuscript(profile, draft)
    with pytest.raises(InputError, match="will not write over it"):
        ops.saving.save_text(profile, references, "")
    assert references.read_text(encoding="utf-8") == entry("owls", OWLS)
    ops.saving.save_text(profile, write(tmp_path / "other.bib", "old"), "new")
    assert (tmp_path / "other.bib").read_text(encoding="utf-8") == "new"
