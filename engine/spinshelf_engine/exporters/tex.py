"""Text as TeX that pdfLaTeX sets with no package loaded, and that reads back as the same text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from anyascii import anyascii

from spinshelf_engine.parsing.markup import JOINER
from spinshelf_engine.parsing.tex import ACCENTS, to_text

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "$%&#_"},
        # BibTeX counts the brace in "\{" too, so an unpaired one would break the entry.
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "`": r"\textasciigrave{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        JOINER: r"\nolinebreak{}",
    }
)
_ACCENT_COMMANDS = {ACCENTS[command]: command for command in "`'^~=u.\"rHvdc"}
_LETTERS = "ss ae AE oe OE o O l L i"
_MATHEMATICS = """alpha beta gamma delta epsilon zeta eta theta vartheta iota kappa lambda mu nu xi pi rho sigma
varsigma tau upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega times pm mp div
cdot leq geq neq approx sim simeq equiv propto ll gg infty partial nabla in subset cup cap sum prod int ell hbar
rightarrow leftarrow leftrightarrow Rightarrow uparrow downarrow langle rangle perp parallel oplus otimes odot"""
_SCRIPTS = re.compile("(?P<_>[₀-₎]+)|[⁰¹²³⁴-⁾]+")
_KNOWN_TO_LATEX = "–—‘’“”…©®™§¶€£†‡•"
_LOOK_ALIKES = {"µ": r"$\mu$", "−": "$-$", "′": "$'$", "″": "$''$", "√": r"$\surd$", "∆": r"$\Delta$"}
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
_STAND_IN = (
    r"\providecommand{\StandIn}[2]{\ifnum0\ifcsname u8:\detokenize{#1}\endcsname"
    r"\ifcsname\encodingdefault\string\k\endcsname1\fi\fi=0 "
    r"\expandafter\def\csname u8:\detokenize{#1}\endcsname{#2}\fi}"
)
"""It leaves alone a character that the document has loaded a font encoding for. Only OT1 lacks the ogonek."""


def escaped(text: str) -> str:
    """Enough for a field that is never typeset."""
    return re.sub(r"-(?=-)", "-{}", text.translate(_ESCAPES))


def typeset(text: str) -> str:
    """With commands for the accents, symbols and scripts that have one. `stand_ins` covers the rest."""
    tex = escaped(text)
    return tex if tex.isascii() else "".join(map(_command, _SCRIPTS.sub(_script, tex)))


def in_a_name(text: str) -> str:
    """BibTeX shortens names by the byte, but never cuts into a group that starts with a command."""
    return _BEYOND_ASCII.sub(r"{\\relax \g<0>}", typeset(text).replace("’", r"{\textquoteright}"))


def stand_ins(fields: Iterable[str]) -> str:
    """A @preamble by which pdfLaTeX spells in Latin letters what it has no font for. Other engines ignore it."""
    lacking = {character for field in fields for run in _BEYOND_ASCII.findall(field) for character in run}
    lines = [
        f"  \\StandIn{{{character}}}{{{_LOOK_ALIKES.get(character) or escaped(anyascii(character))}}}\n"
        for character in sorted(lacking.difference(_KNOWN_TO_LATEX))
    ]
    return f"@preamble{{{{{_STAND_IN}\n{''.join(lines)}}}}}\n\n" if lines else ""


def _script(run: re.Match[str]) -> str:
    plain = unicodedata.normalize("NFKC", run[0]).replace("−", "-")
    return f"{{${'_' if run['_'] else '^'}{{{plain}}}$}}"


@cache
def _command(character: str) -> str:
    if character.isascii():
        return character
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if (
        letter.isascii()
        and letter.isalpha()
        and len(marks) == 1
        and (accent := _ACCENT_COMMANDS.get(marks[0]))
    ):
        return f"{{\\{accent}{{{letter}}}}}" if accent.isalpha() else f"{{\\{accent}{letter}}}"
    return _symbols().get(character, character)


@cache
def _symbols() -> dict[str, str]:
    commands = [
        *(f"{{\\{name}}}" for name in _LETTERS.split()),
        *(f"{{$\\{name}$}}" for name in _MATHEMATICS.split()),
    ]
    return {to_text(command): command for command in (*commands, r"{$^\circ$}")}
