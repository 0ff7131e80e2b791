"""Lines that a page's margin broke, made one text again."""

import re
from collections.abc import Sequence

SOFT_HYPHEN = "\u00ad"

_LINK_AT_END = re.compile(r"(?:https?:|www\.|doi\.org|\b10\.\d{4,9}(?:/|$)|\b10\.$)\S*$")
_COMPOUND = re.compile(
    r"(?:\b(?:self|non|cross|large|small|long|short|high|low|well|real|time|data|model|fine|open|full|two|three|one)"
    r"|\w-\w+)-$",
    re.IGNORECASE,
)
_SECOND_PART = re.compile(
    r"(?:based|driven|scale|level|aware|specific|related|dependent|dimensional|oriented|free|like|term|induced"
    r"|limited|wide|order|making|centered|centred|varying|resolution)\b"
)


def joined(lines: Sequence[str]) -> str:
    parts: list[str] = []
    for line in filter(None, map(str.strip, lines)):
        last = parts[-1].rpartition(" ")[2] if parts else ""
        if _LINK_AT_END.search(last) and _continues_a_link(last, line.partition(" ")[0]):
            parts[-1] += line
        elif re.search(r"\w[-‐–]$", last):
            is_soft = last[-2].isalpha() and line[0].islower() and last[-1] != "–"
            is_kept = not is_soft or _COMPOUND.search(last) or _SECOND_PART.match(line)
            parts[-1] = (parts[-1] if is_kept else parts[-1][:-1]) + line
        else:
            parts.append(line)
    return " ".join(parts).replace(SOFT_HYPHEN, "")


def _continues_a_link(link: str, word: str) -> bool:
    if re.match(r"https?:|doi:|arXiv:|PM|[(\[][A-Za-z]", word, re.IGNORECASE):
        return False
    return link[-1] in "/-_:" or bool(re.search(r"[\d/]", word)) or (link[-1] == "." and word.islower())
