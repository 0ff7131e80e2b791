"""What a manuscript cites in Pandoc's Markdown, which Quarto and R Markdown use too."""

import re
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
_LONGEST_SETTINGS = 100_000


def read_markdown(path: Path, text: str) -> Draft:
    front = _FRONT_MATTER.match(text)
    settings = _settings(front[1]) if front else {}
    texts = with_included(path, text[front.end() :] if front else text, _prose, _INCLUDE.findall)
    unseen = " ".join(_texts(settings, "nocite"))
    title, abstract = (tidy(" ".join(_texts(settings, name))) for name in ("title", "abstract"))
    prose = "\n".join([*texts, unseen, abstract])
    # Pandoc numbers its examples with "(@label)" at the start of a line.
    examples = set(re.findall(r"(?m)^\(@([\w-]+)\) ", prose))
    cited = {braced or bare for braced, bare in _CITATION.findall(prose)} - examples
    keys = {key for key in cited if not _CROSS_REFERENCE.match(key)} | latex.keys_in(prose)
    files = [*_texts(settings, "bibliography"), *_of_the_project(path)]
    return Draft(
        frozenset(keys | ({EVERY_KEY} if "@*" in unseen else set())), distinct(files), title, abstract
    )


def _prose(text: str) -> str:
    return _IGNORED.sub(" ", text)


def _of_the_project(path: Path) -> list[str]:
    project = find("_quarto.yml", *path.resolve().parents) if path.suffix.lower() == ".qmd" else None
    if not project:
        return []
    return [
        str(project.parent / name)
        for name in _texts(_settings(open_source(project, quiet).text()), "bibliography")
    ]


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
