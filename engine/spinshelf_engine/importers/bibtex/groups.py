"""The groups that JabRef and BibDesk keep in @comment blocks."""

import html
import re
from collections import defaultdict

from spinshelf_engine.domain.text import distinct, tidy
from spinshelf_engine.importers import limits

_JABREF_GROUP = re.compile(r"(\d{1,4}) (\w+)Group:(.*)")
_BIBDESK_GROUP = re.compile(
    r"<key>group name</key>\s*<string>([^<]*)</string>\s*<key>keys</key>\s*<string>([^<]*)</string>"
)


class Groups:
    def __init__(self) -> None:
        self._above: dict[str, list[str]] = {}
        self._by_key: defaultdict[str, list[str]] = defaultdict(list)
        self._by_keyword: defaultdict[str, list[str]] = defaultdict(list)

    def read_comment(self, comment: str) -> None:
        heading, _, body = comment.strip().partition("\n")
        if re.match(r"jabref-meta: group(?:ing|stree):", heading, re.IGNORECASE):
            self._read_jabref(body)
        elif heading.lower().startswith("bibdesk static groups"):
            for name, keys in _BIBDESK_GROUP.findall(body):
                self._add(html.unescape(name), html.unescape(keys).split(","))

    def holding(self, key: str, named: list[str], keywords: tuple[str, ...]) -> tuple[str, ...]:
        """The groups that an entry names or that claim it, then the groups around those."""
        if not (named or self._by_key or self._by_keyword):
            return ()
        direct = [*named, *self._by_key.get(key.lower(), ())]
        direct += [group for keyword in keywords for group in self._by_keyword.get(keyword.lower(), ())]
        return distinct([*direct, *(outer for group in direct for outer in self._above.get(group, ()))])

    def _add(self, name: str, keys: list[str]) -> None:
        for key in distinct(keys):
            self._by_key[key.lower()].append(tidy(name))

    def _read_jabref(self, body: str) -> None:
        path: list[str] = []
        # Old versions wrap a long line anywhere; only an unescaped semicolon ends a group.
        for line in re.split(r"(?<!\\);", body.replace("\n", "")):
            if not (group := _JABREF_GROUP.match(line.strip())) or group[2] == "AllEntries":
                continue
            name, *details = re.split(r"(?<!\\)\\;", group[3])
            name = tidy(re.sub(r"\\+(.)", r"\1", name))
            del path[min(max(int(group[1]) - 1, 0), limits.NESTING) :]
            self._above.setdefault(name, path[::-1])
            path.append(name)
            if group[2] == "Explicit":
                self._add(name, details[1:])
            elif group[2] == "Keyword" and len(details) > 2 and details[1].lower() == "keywords":
                self._by_keyword[details[2].lower()].append(name)
