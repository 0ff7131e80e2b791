"""The citation keys that a manuscript really uses, from its .tex, .aux or .bcf file."""

import html
import os
import re
from pathlib import Path

from spinshelf_engine.domain.errors import InputError
from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.text import distinct
from spinshelf_engine.importers import foreign
from spinshelf_engine.importers.source import open_source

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


def cited_keys(path: Path) -> set[str] | None:
    r"""None means every key, as after \nocite{*}. Raises `InputError` for a file that is no manuscript."""
    source = open_source(path, quiet)
    if kind := foreign.binary_kind(source.head):
        raise InputError(
            f"{path.name} seems to be {kind.partition('.')[0]}. Choose a .tex, .aux or .bcf file."
        )
    text = source.text()
    if "<bcf:controlfile" in text:
        listed = [html.unescape(key) for key in _BCF_CITE.findall(text)]
    elif "\\" in text:
        listed = [keys for tex in _with_included(path, text) for keys in _key_lists(tex)]
    else:
        raise InputError(f"{path.name} holds no LaTeX. Choose the manuscript's .tex, .aux or .bcf file.")
    # "#1" stands in the definition of a command, not for a paper.
    keys = {key for key in distinct(",".join(listed).split(",")) if "#" not in key and "\\" not in key}
    return None if "*" in keys else keys


def _with_included(main: Path, text: str) -> list[str]:
    """The text of each file that the main one reads, once, without comments."""
    seen, queue, texts = {main.resolve()}, [(main, text)], []
    while queue:
        path, text = queue.pop()
        texts.append(_IGNORED.sub(lambda found: found["kept"] or "", text))
        for parts in _INCLUDE.findall(texts[-1]):
            included = _find(Path(*filter(None, map(str.strip, parts))), (main.parent, path.parent))
            if included and included not in seen:
                seen.add(included)
                queue.append((included, open_source(included, quiet).text()))
    return texts


def _find(name: Path, folders: tuple[Path, ...]) -> Path | None:
    """None for a file that is not there, such as one that TeX itself provides."""
    for folder in folders:
        for candidate in (folder / f"{name}.tex", folder / name):
            if os.path.isfile(candidate):  # noqa: PTH113 (Path.is_file raises on an overlong name)
                return candidate.resolve()
    return None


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
