"""TeX, with simple mathematics, as plain Unicode.

pylatexenc names the symbols. Its parser is not used: it is slow, and loses text after a bare %, & or $.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.text import subscript, superscript, tidy
from spinshelf_engine.parsing.markup import JOINER

Change = Callable[[str], str]

_DEEPEST = 100
_NEEDS_READING = re.compile(r"[\\$~`]")
_TOKEN = re.compile(
    r"""\\(?:url|path|doi)\{(?P<verbatim>[^{}]*)\}
    | \\(?P<command>[a-zA-Z]+|.)(?:(?<=[a-zA-Z])(?P<space>\s+))?
    | ---? | `` | '' | [^\\{}$_^~`'-]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_FORMULA = re.compile(r"\$((?:[^$\\]|\\.){1,1000}+)\$(\d?)", re.DOTALL)
_DELIMITER = re.compile(r'\\.|["{}]', re.DOTALL)
_LIGATURES = {"--": "–", "---": "—", "``": "“", "''": "”"}

ACCENTS = {
    "`": "\u0300",
    "'": "\u0301",
    "^": "\u0302",
    "~": "\u0303",
    "=": "\u0304",
    "u": "\u0306",
    ".": "\u0307",
    '"': "\u0308",
    "r": "\u030a",
    "H": "\u030b",
    "v": "\u030c",
    "d": "\u0323",
    "c": "\u0327",
    "k": "\u0328",
    "b": "\u0331",
    "t": "\u0361",
    "hat": "\u0302",
    "tilde": "\u0303",
    "bar": "\u0304",
    "overline": "\u0305",
    "dot": "\u0307",
    "ddot": "\u0308",
    "vec": "\u20d7",
    "acute": "\u0301",
    "grave": "\u0300",
    "check": "\u030c",
    "breve": "\u0306",
    "not": "\u0338",
    "polhk": "\u0328",
    "widehat": "\u0302",
    "widetilde": "\u0303",
}
_SILENT = re.compile(
    r"it|em|bf|rm|sc|sf|sl|tt|cal|relax|protect|cyrchar|left|right|[bB]igg?[lr]?|xspace|unskip|noindent"
    r"|ragged\w+|\w+(?:shape|series|family|size|style)|small|[lL]arge|tiny|normalfont|boldmath|[-/!@]"
    r"|math(?:bb|bbm|bf|cal|ds|frak|it|normal|rm|scr|sf|tt|op|rel|bin)|Bbb|scr|frak|germ|goth|bold(?:symbol)?|bm"
    r"|pmb|ssf|roman|text(?:bf|it|rm|sc|sf|sl|tt|up|normal)?|emph|[mh]box|operatorname|ensuremath|underline"
)
_HIDING = re.compile(
    r"[hv]?phantom|[hv]space|noop(?:sort)?|sortnoop|SortNoop|cite[pt]?|label|raisebox|href|ding"
)
_SYMBOLS = {
    **dict.fromkeys(("\\", ",", ";", ":", "\n", "\t", "par", "newline", "quad", "qquad"), " "),
    "TeX": "TeX",
    "LaTeX": "LaTeX",
    "BibTeX": "BibTeX",
    "cprime": "′",
    "cdprime": "″",
    "Dbar": "Đ",
    "dbar": "đ",
    "less": "<",
    "greater": ">",
    "hyphen": "-",
    "slash": "/",
    "ldots": "…",
    "textbraceleft": "{",
    "textbraceright": "}",
    "lbrace": "{",
    "rbrace": "}",
    "textbackslash": "\\",
    "textasciitilde": "~",
    "texttildelow": "~",
    "textasciicircum": "^",
    "textasciigrave": "`",
    "textunderscore": "_",
    "textquotesingle": "'",
    "textquotedbl": '"',
    "textbar": "|",
    "textmu": "µ",
    "textless": "<",
    "textgreater": ">",
    "nolinebreak": JOINER,
    "epsilon": "ε",
    "phi": "φ",
    "cdot": "·",
    "sqrt": "√",
    "deg": "°",
    "degr": "°",
    "arcsec": "″",
    "arcmin": "′",
    "sun": "☉",
}


def to_text(tex: str) -> str:
    """Never loses a word: an unknown command gives its argument, or else its own name."""
    if not _NEEDS_READING.search(tex):
        return tidy(tex.replace("---", "—").replace("--", "–").replace("{", "").replace("}", ""))
    return tidy(_Reader(tex).read())


def closing_brace(text: str, position: int, closer: str = "}") -> int:
    """Where the group or quotation that is open at `position` closes; 0 if it never does."""
    depth = 0
    for mark in _DELIMITER.finditer(text, position):
        if mark[0] == closer and depth <= 0:
            return mark.start()
        depth += (mark[0] == "{") - (mark[0] == "}")
    return 0


class _Reader:
    """One pass without recursion. A command that takes an argument leaves a change that waits for it."""

    def __init__(self, tex: str) -> None:
        self._tex = tex
        self._pieces: list[str] = []
        self._waiting: list[Change] = []
        self._groups: list[tuple[int, list[Change]]] = []
        self._formula_end = -1
        self._has_tex_quotes = "``" in tex

    def read(self) -> str:
        for token in _TOKEN.finditer(self._tex):
            if token["command"]:
                self._command(token)
            elif token["verbatim"] is not None:
                self._write(re.sub(r"\\(?=[_%&#])", "", token["verbatim"]))
            else:
                self._other(token[0], token.start())
            if max(len(self._groups), len(self._waiting)) > _DEEPEST:
                raise InputError(f"Its TeX is nested more than {_DEEPEST} deep.")
        return "".join(self._pieces)

    def _other(self, text: str, position: int) -> None:
        in_formula = position <= self._formula_end
        if text == "{":
            self._groups.append((len(self._pieces), self._waiting))
            self._waiting = []
        elif text == "}":
            self._close_group()
        elif text == "$":
            self._dollar(position)
        elif in_formula and text in "_^":
            self._waiting.append(subscript if text == "_" else _raised)
        elif text == "~":
            # After a space it is no tie, but "about", as in "~5 nm".
            self._write("~" if self._tex[position - 1 : position] in ("", " ", "(", "/") else " ")
        elif text != "''" or self._has_tex_quotes:
            self._write(_LIGATURES.get(text, text))
        else:
            self._write(text)

    def _close_group(self) -> None:
        start, changes = self._groups.pop() if self._groups else (0, [])
        self._waiting = []
        if changes:
            self._pieces[start:] = [_changed("".join(self._pieces[start:]), changes)]

    def _dollar(self, position: int) -> None:
        if position == self._formula_end:
            self._waiting = []
        elif (formula := _FORMULA.match(self._tex, position)) and _is_mathematics(*formula.groups()):
            self._formula_end = formula.end(1)
        else:
            self._write("$")

    def _command(self, token: re.Match[str]) -> None:
        name, space = token["command"], token["space"] or ""
        if change := _change(name):
            self._waiting.append(change)
        elif _SILENT.fullmatch(name):
            return
        elif name in "()" and (name == ")" or "\\)" in self._tex[token.end() : token.end() + 1000]):
            self._formula_end = self._tex.find("\\)", token.start())
        elif symbol := _SYMBOLS.get(name) or _library_symbols().get(name):
            is_operator = token.start() < self._formula_end and not symbol.isalpha()
            self._write(symbol + space if is_operator or len(symbol) > 1 else symbol)
        elif not name.isalpha() or not re.match(r"\{[^}]", self._tex[token.end() : token.end() + 2]):
            self._write(name + space)

    def _write(self, text: str) -> None:
        if self._waiting and (text := text.lstrip()):
            text = _changed(text[0], self._waiting) + text[1:]
            self._waiting = []
        self._pieces.append(text)


def _is_mathematics(between: str, digit_after: str) -> bool:
    """Whether two dollar signs hold a formula, unlike those of "$5 or $10"."""
    if re.search(r"\\[a-zA-Z]|[_^]", between):
        return True
    return between == between.strip() and not (between[0].isdigit() and digit_after)


def _change(name: str) -> Change | None:
    if name in ACCENTS:
        return partial(_accented, name)
    if _HIDING.fullmatch(name):
        return lambda argument: ""
    if name in ("enquote", "mkbibquote"):
        return "“{}”".format
    if name in ("frac", "nicefrac"):
        return "{}/".format
    return {"textsubscript": subscript, "textsuperscript": superscript}.get(name)


def _changed(text: str, changes: list[Change]) -> str:
    for change in reversed(changes):
        text = change(text)
    return text


def _accented(accent: str, letters: str) -> str:
    if not letters:
        return "" if accent.isalpha() else accent
    dotted = {"ı": "i", "ȷ": "j"}.get(letters[0], letters[0])
    return unicodedata.normalize("NFC", dotted + ACCENTS[accent] + letters[1:])


def _raised(text: str) -> str:
    return "°" if text == "∘" else superscript(text)


@cache
def _library_symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    symbols = {}
    for code, tex in get_builtin_uni2latex_dict().items():
        if command := re.fullmatch(r"(?:\\ensuremath\{)?\\([a-zA-Z]+)\}?", tex):
            symbols[command[1]] = chr(code)
    for macro in get_default_latex_context_db().iter_macro_specs():
        symbol = macro.simplify_repl
        if isinstance(symbol, str) and len(symbol) == 1:
            symbols[macro.macroname] = symbol
    return symbols
