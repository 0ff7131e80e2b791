"""What a LaTeX manuscript cites, from its .tex, .aux or .bcf file."""

import html
import re
from contextlib import suppress
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.importers.documents.drafts import Draft, with_included
from spinshelf_engine.parsing.tex import to_text

_IGNORED = re.compile(
    r"""%.*+
    | \\begin\{(comment|verbatim|lstlisting|minted)\}(?s:.*?)(?:\\end\{\1\}|\Z)
    | \\iffalse\b(?s:.*?)(?:\\fi\b|\\else\b|\Z)
    | \\verb\*?([^\w\s]).{0,200}?\2
    | \\end\{document\}(?s:.*+)
    | (?P<kept>\\(?:let\\\w+=?\\iffalse|[^a-zA-Z]))""",
    re.VERBOSE,
)
_NOTES = r"(?:\s*+(?:\[(?:[^\[\]{}]|\{[^{}]{0,200}\}){0,400}+\]|\([^()]{0,200}\)|<[^<>]{0,200}>)){0,4}+"
_GROUP = r"\s*+\{([^{}]*+)\}"
_CITE = re.compile(r"\\([a-zA-Z]{0,20}?(?:[cC]ite|cquote|citation)[a-zA-Z]{0,20}+)\*?")
_ARGUMENT = re.compile(_NOTES + _GROUP)
_NO_CITATION = re.compile(
    r"style|text|format|font|command|^(?:Declare|At|mk|set|new)|^cite(?:form|left|right)"
)
_AUX_CITE = re.compile(r"\\abx@aux@cite(?:\{\d+\})?\{([^{}]*+)\}")
_BCF_CITE = re.compile(r"<bcf:citekey\b[^<>]*+>([^<]*+)<")
_INCLUDE = re.compile(
    r"\\(?:(?:@?input|include|subfile)\s*+\{([^{}]++)\}|input\s++([^\s{}\\]++)"
    r"|(?:sub)?import\*?\{([^{}]*+)\}\{([^{}]++)\})"
)
_BIBLIOGRAPHY = re.compile(
    r"\\(?:(?:no)?bibliography|addbibresource|addglobalbib|addsectionbib"
    r"|bibdata)\s*+(?:\[[^\[\]]{0,200}\])?\{([^{}]++)\}"
)
_BCF_BIBLIOGRAPHY = re.compile(r"<bcf:datasource\b[^<>]*+>([^<]++)<")
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]{0,999}\}){0,999}+\}){0,5000}+)\}"
_ABOUT = (
    re.compile(rf"\\(?:icml)?title\s*+(?:\[[^\[\]]{{0,300}}\])?\s*+{_BRACED}"),
    re.compile(rf"\\begin\{{abstract\}}((?s:.){{0,5000}}?)\\end\{{abstract\}}|\\abstract\s*+{_BRACED}"),
)


def read_latex(path: Path, text: str) -> Draft:
    if "<bcf:controlfile" in text:
        keys, names = (
            distinct(map(html.unescape, each.findall(text))) for each in (_BCF_CITE, _BCF_BIBLIOGRAPHY)
        )
        return Draft(frozenset(keys), names)
    tex, absent = with_included(path, text, _uncommented, _included, ".tex")
    preamble, has_body, _ = _uncommented(text).partition("\\begin{document}")
    if absent and has_body:
        # A preamble cites nothing, and reads files that TeX itself provides.
        _, of_the_preamble = with_included(path, preamble, _uncommented, _included, ".tex")
        absent = tuple(name for name in absent if name not in of_the_preamble)
    names = distinct(",".join(_BIBLIOGRAPHY.findall(tex)).replace("\\jobname", path.stem).split(","))
    files = (name if name.lower().endswith(".bib") else f"{name}.bib" for name in names)
    title, abstract = (_plain(pattern.search(tex)) for pattern in _ABOUT)
    return Draft(
        keys_in(tex), tuple(name for name in files if not name.endswith("-blx.bib")), title, abstract, absent
    )


def keys_in(tex: str) -> frozenset[str]:
    # "#1" stands in the definition of a command, not for a paper.
    keys = distinct(",".join(_key_lists(tex)).split(","))
    return frozenset(key for key in keys if "#" not in key and "\\" not in key)


def _uncommented(text: str) -> str:
    return _IGNORED.sub(lambda found: found["kept"] or "", text)


def _included(tex: str) -> list[str]:
    names = (Path(*filter(None, map(str.strip, parts))) for parts in _INCLUDE.findall(tex))
    return [name.as_posix() for name in names if "#" not in str(name)]


def _plain(found: re.Match[str] | None) -> str:
    with suppress(InputError):
        return to_text(re.sub(rf"\\thanks{_BRACED}", "", "".join(found.groups("")))) if found else ""
    return ""


def _key_lists(tex: str) -> list[str]:
    lists = _AUX_CITE.findall(tex)
    for command in _CITE.finditer(tex):
        name, position = command[1], command.end()
        # \bibcite lists the last run's bibliography, which may be stale.
        if name == "bibcite" or _NO_CITATION.search(name):
            continue
        arguments = []
        while argument := _ARGUMENT.match(tex, position):
            arguments.append(argument[1])
            position = argument.end()
        if "volcite" in name.lower():
            arguments = arguments[1::2]
        lists += arguments if name.endswith("cites") else arguments[:1]
    return lists
