"""What a manuscript cites in Pandoc's Markdown, which Quarto and R Markdown use too."""

import re
from collections.abc import Iterable
from pathlib import Path

import yaml

from spinshelf_engine.domain.progress import quiet
from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers.documents import latex
from spinshelf_engine.importers.documents.drafts import EVERY_KEY, Draft, find, with_included
from spinshelf_engine.importers.source import open_source

_FRONT_MATTER = re.compile(r"\s*+---[ \t]*\n((?s:.*?))\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_IGNORED = re.compile(
    r"(?ms)^[ \t]*+(`{3,}+|~{3,}+).*?(?:^[ \t]*+\1|\Z)|<!--.*?(?:-->|\Z)|`[^`\n]*+`|\]\([^()\s]*+\)|https?://[^\s\]]++"
)
_CITATION = re.compile(r"(?<![\w\\@.])@(?:\{([^{}\s]++)\}|(\w(?:\w|[:.#$%&+?<>~/-](?=\w))*+))")
_CROSS_REFERENCE = re.compile(
    r"(?i)(?:fig|tbl|sec|eq|lst|thm|lem|cor|prp|cnj|def|exm|exr|sol|rem|alg|tip|nte|wrn|imp|cau)[-:]"
)
_INCLUDE = re.compile(r"\{\{< include +\"?([^\"<>\n]{1,300}?)\"? *>\}\}")
_CHILDREN = re.compile(r"(?m)(?:\A\s*`+\{r\b.{0,300}?\bchild *=|^#\| *child:)(.*)")
_CHAPTER = re.compile(r"(?i)[^\"'\s](?:[^\"'\n]{0,300}?)\.(?:[qr]?md|ipynb)\b")
_LONGEST_SETTINGS = 100_000


def read_markdown(path: Path, text: str) -> Draft:
    front = _FRONT_MATTER.match(text)
    settings = _settings(front[1]) if front else {}
    project = find("_quarto.yml", *path.resolve().parents) if path.suffix.lower() == ".qmd" else None
    shared = _settings(open_source(project, quiet).text()) if project else {}
    root = project.parent if project else path.parent
    chapters = _chapters(path, root, settings, shared) if path.stem == "index" else []
    notebooks = [name for name in chapters if name.endswith(".ipynb")]
    parts = _as_includes(name for name in chapters if name not in notebooks)

    def included(prose: str) -> list[str]:
        # A name that starts with a slash starts at the project's folder.
        return [f"{root}{name}" if name[0] == "/" else name for name in _INCLUDE.findall(prose)]

    body, absent = with_included(path, parts + (text[front.end() :] if front else text), _prose, included)
    unseen = " ".join(_texts(settings, "nocite"))
    title, abstract = (tidy(" ".join(_texts(settings, name))) for name in ("title", "abstract"))
    prose = "\n".join([body, unseen, abstract])
    # Pandoc numbers its examples with "(@label)" at the start of a line.
    examples = set(re.findall(r"(?m)^\(@([\w-]+)\) ", prose))
    cited = {braced or bare for braced, bare in _CITATION.findall(prose)} - examples
    keys = {key for key in cited if not _CROSS_REFERENCE.match(key)} | latex.keys_in(prose)
    files = [
        *_texts(settings, "bibliography"),
        *(str(root / name) for name in _texts(shared, "bibliography")),
    ]
    keys |= {EVERY_KEY} if "@*" in unseen else set()
    unread = (*absent, *notebooks, *([project.name] if project and not shared else []))
    return Draft(frozenset(keys), distinct(files), title, abstract, unread)


def _prose(text: str) -> str:
    """Without code, though a chunk of R may include other files."""

    def children(ignored: re.Match[str]) -> str:
        named = " ".join(_CHILDREN.findall(ignored[0])) if ignored[1] else ""
        return " " + _as_includes(_CHAPTER.findall(named.replace("c(", "")))

    return _IGNORED.sub(children, text)


def _as_includes(names: Iterable[str]) -> str:
    return "".join(f"{{{{< include {name} >}}}}\n" for name in names)


def _chapters(index: Path, root: Path, own: dict[str, object], quarto: dict[str, object]) -> list[str]:
    """The files of the book that begins with `index`, in Quarto or bookdown."""
    if isinstance(book := quarto.get("book"), dict) and index.resolve().parent == root:
        return _files_in([book.get("chapters"), book.get("appendices")])
    listing = find("_bookdown.yml", index.parent)
    if not (listing or "bookdown" in str(own.get("site"))):
        return []
    listed = _files_in(_settings(open_source(listing, quiet).text()).get("rmd_files")) if listing else []
    return listed or sorted(file.name for file in index.parent.glob("[!_]*.[Rr]md"))


def _files_in(listing: object) -> list[str]:
    """At any depth, since a book's parts have chapters of their own."""
    files, seen, waiting = [], set(), [listing]
    for item in waiting:
        if isinstance(item, str) and _CHAPTER.fullmatch(item):
            files.append(item)
        elif isinstance(item, list | dict) and id(item) not in seen:  # YAML's aliases can repeat a list.
            seen.add(id(item))
            waiting += item.values() if isinstance(item, dict) else item
    return files


def _settings(text: str) -> dict[str, object]:
    try:
        # The base loader makes only strings, so R Markdown's "!r" and an impossible date are no obstacle.
        settings = yaml.load(text[:_LONGEST_SETTINGS], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        return {}
    return settings if isinstance(settings, dict) else {}


def _texts(settings: dict[str, object], name: str) -> list[str]:
    value = settings.get(name)
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
