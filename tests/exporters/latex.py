"""Runs an export through pdfLaTeX and BibTeX."""

import re
import shutil
import subprocess

import pytest

from spinshelf_engine.exporters import export

needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("bibtex")), reason="pdfLaTeX and BibTeX are not installed"
)


def typeset(records, folder, style="plain", preamble=""):
    """The errors of both programs, and the bibliography that BibTeX made."""
    (folder / "papers.bib").write_text(export(records, "bibtex"), encoding="utf-8")
    (folder / "main.aux").write_text(
        rf"\citation{{*}}{chr(10)}\bibstyle{{{style}}}{chr(10)}\bibdata{{papers}}{chr(10)}"
    )
    (folder / "main.tex").write_text(
        rf"\documentclass{{article}}{preamble}\begin{{document}}\bibliography{{papers}}\end{{document}}"
    )
    output = b""
    for command in (["bibtex", "main"], ["pdflatex", "-interaction=nonstopmode", "-draftmode", "main"]):
        output += subprocess.run(command, cwd=folder, capture_output=True, timeout=600).stdout
    errors = re.findall(
        r"^! .*|.*---line \d+ of file.*|.*error messages?\)", output.decode(errors="replace"), re.M
    )
    return errors, (folder / "main.bbl").read_text(encoding="utf-8", errors="replace")
