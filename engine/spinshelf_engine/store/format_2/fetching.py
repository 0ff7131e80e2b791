"""The queue holds intentions, where format 1 had OpenAlex's filters, and a lookup names the ways it has tried."""

import json
from typing import Any

from sqlite_utils import Database

Json = dict[str, Any]

_WAYS = {
    "batch": "by identifier at OpenAlex",
    "single": "one by one at OpenAlex",
    "registry": "by identifier at Crossref",
    "title": "by title at Crossref",
    "found-doi": "by the identifiers found at OpenAlex",
    "preprint": "by identifier at arXiv",
    "search": "by title at OpenAlex",
}
_HOSTS = {
    "OpenAlex": ["https://api.openalex.org"],
    "Crossref": ["https://api.crossref.org"],
    "arXiv": ["https://export.arxiv.org", "https://rss.arxiv.org"],
}
_FIELDS = {
    "authorships.author.id": "authors",
    "primary_location.source.id": "venues",
    "topics.id": "subjects",
}


def migrate(db: Database) -> None:
    for task_id, task in db.execute("SELECT id, task FROM queue").fetchall():
        db.execute("UPDATE queue SET task = ? WHERE id = ?", [_dumps(_intention(json.loads(task))), task_id])
    for (names,) in db.execute("SELECT value FROM settings WHERE name = 'consent'").fetchall():
        hosts = [host for name in json.loads(names) for host in _HOSTS.get(name, ())]
        db.execute("UPDATE settings SET value = ? WHERE name = 'consent'", [_dumps(hosts)])
    lookups = db.execute(
        "SELECT paper_id, data, (SELECT key FROM records JOIN sources ON sources.id = source_id WHERE"
        " paper_id = lookups.paper_id AND kind = 'online' AND location = 'OpenAlex') FROM lookups"
    ).fetchall()
    db.executescript("""
        UPDATE explored SET key = 'openalex:' || key WHERE key GLOB '[WA]*';

        -- The phases are others now. Each leaves out what is explored, so the first goes straight on to the queue.
        UPDATE settings SET value = json_set(value, '$.phase', 0) WHERE name = 'fetch';

        -- Format 1 kept no note of whether the user has a key, so the keyring is opened once more.
        INSERT INTO settings SELECT 'look for a key', 'true' FROM settings WHERE name = 'fetch';

        -- The source from which a backup left the paper out. The next fetch asks for it again.
        ALTER TABLE pruned ADD COLUMN left_out_of INTEGER;

        -- With no foreign key, a correction waits for a paper that leaves its file and comes back.
        DROP TABLE lookups;
        CREATE TABLE lookups (paper_id INTEGER PRIMARY KEY, data TEXT NOT NULL);
    """)
    for paper_id, data, key in lookups:
        db.execute("INSERT INTO lookups VALUES (?, ?)", [paper_id, _dumps(_lookup(json.loads(data), key))])


def _intention(task: Json) -> Json:
    if task["type"] == "Works":
        names = [f"openalex:{key}" for key in task["keys"]]
        return {"type": "Works", "route": task["route"], "names": names, "singly": task["singly"]}
    query: Json = {}
    for condition in task["condition"].split(","):
        name, _, values = condition.partition(":")
        if name == "from_publication_date":
            query["since"] = values
        else:
            field = _FIELDS.get(name) or ("also_citing" if "citing" in query else "citing")
            query[field] = [f"openalex:{key}" if key[:1] in "WA" else key for key in values.split("|")]
    order = "most cited" if task["sort"] == "cited_by_count:desc" else "newest"
    pages = {"pages": task["pages"], "page": task["page"]}
    return {"type": "Listing", "route": task["route"], "query": query, "order": order, **pages}


def _lookup(old: Json, matched_key: str | None) -> Json:
    if old.get("by_user"):
        found = f"openalex:{matched_key.partition('@')[0]}" if matched_key else old.get("found_doi", "")
        return {"basis": 0, "found": found, "by_user": True}
    step, doubt = old.get("step", "batch"), old.get("doubt")
    new = {
        "basis": 0,
        "tried": list(_WAYS.values())[: [*_WAYS, "done"].index(step)],
        "waiting": step not in ("search", "done"),
        "retry_on": old.get("retry_on"),
        "found": old.get("found_doi", ""),
    }
    if doubt:
        is_openalex = any(name.startswith("openalex:") for name in doubt.get("ids", ()))
        service = "OpenAlex" if is_openalex else "Crossref" if doubt.get("doi") else "arXiv"
        new |= {"doubt": doubt, "doubt_by": service}
    return new


def _dumps(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False)
