"""The online services on loopback, with their budgets and limits, and faults on demand.

with StandIn(corpus) as services:
    os.environ.update(services.environment)
    ops.online.fetch(agreeing(profile), clock=services.clock)
"""

import json
import re
import threading
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from spinshelf_engine.services.web import Clock
from tests.online.catalogue import Catalogue, words_of

KEY = "the-key-that-is-accepted"
VARIABLES = {name: f"SPINSHELF_{name.upper()}_URL" for name in ("openalex", "crossref", "arxiv", "europepmc")}
EMPTY_FEED = b'<feed xmlns="http://www.w3.org/2005/Atom"></feed>'
_LEAST_GAP = {"openalex": 0.1, "crossref": 1.0, "arxiv": 3.0, "europepmc": 0.1}
_ARXIV_ID = re.compile(r"\d{4}\.\d{4,5}|(?:astro-ph|cond-mat|cs|hep-ph|hep-th|math|q-bio|quant-ph)/\d{7}")
_FILTERS = ("doi", "ids.openalex", "ids.pmid", "cites", "authorships.author.id", "primary_location.source.id")


class FakeClock(Clock):
    """Time that passes only when somebody sleeps."""

    def __init__(self):
        self.elapsed = 0.0

    def now(self):
        return datetime(2026, 6, 1, 12, tzinfo=UTC) + timedelta(seconds=self.elapsed)

    def seconds(self):
        return self.elapsed

    def sleep(self, seconds):
        self.elapsed += seconds


class Request(NamedTuple):
    service: str
    path: str
    params: dict
    headers: dict
    raw: str


class Answer(NamedTuple):
    status: int
    body: object = b""
    """Bytes, or what to send as JSON."""
    headers: dict | None = None
    cut: bool = False
    """The connection closes halfway through the body."""


HANG_UP = Answer(0)
NOT_FOUND = Answer(404, b"<!doctype html><title>404 Not Found</title>")


class _Invalid(Exception):
    pass


class StandIn:
    """`fault` sees each request, and may give an `Answer` to send in place of the right one."""

    def __init__(self, corpus, *, budget=1000, clock=None, tls=None):
        self.catalogue = corpus if isinstance(corpus, Catalogue) else Catalogue(corpus)
        self.clock = clock or FakeClock()
        self.budget = budget
        self.fault = lambda request: None
        self.feeds = {}
        self.preprints = []
        """Papers that only Europe PMC has yet, each with a `date` and its server as `venue`."""
        self.requests = []
        self.credits = 0
        self.too_fast = 0
        self._spent = {}
        self._last = {}
        self._servers = {
            name: ThreadingHTTPServer(("127.0.0.1", 0), self._handler(name)) for name in VARIABLES
        }
        for server in self._servers.values() if tls else ():
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        self.environment = {
            VARIABLES[name]: f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
            for name, server in self._servers.items()
        }

    def __enter__(self):
        for server in self._servers.values():
            threading.Thread(target=server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *exception):
        for server in self._servers.values():
            server.shutdown()
            server.server_close()

    def next_day(self):
        self.clock.sleep(86_400)

    def sent_to(self, service):
        return [request for request in self.requests if request.service == service]

    def right_answer(self, request):
        try:
            return getattr(self, f"_{request.service}")(request)
        except _Invalid as error:
            return Answer(400, {"error": "Invalid query parameters error.", "message": str(error)})

    def _answer(self, request):
        self.requests.append(request)
        now, last = self.clock.seconds(), self._last.get(request.service)
        self._last[request.service] = now
        if last is not None and now - last < _LEAST_GAP[request.service] - 1e-6:
            self.too_fast += 1
            return Answer(429, {"reason": "requests_per_second"}, {"Retry-After": 1})
        if "search.semantic" in request.params:
            last, self._last["meaning"] = self._last.get("meaning"), now
            if last is not None and now - last < 1 - 1e-6:
                self.too_fast += 1
                return Answer(429, {"reason": "semantic_search"}, {"Retry-After": 1})
        return self.fault(request) or self.right_answer(request)

    def _openalex(self, request):
        key = request.headers.get("Authorization")
        if key not in (None, f"Bearer {KEY}"):
            return Answer(401, {"error": "Invalid or missing API key", "message": f"Not found: {key}"})
        if not key and request.params.get("cursor", "*") != "*":
            return Answer(401, {"error": "API key required for cursor paging"})
        if len(request.raw) > 4000:
            raise _Invalid("The URL is too long.")
        if request.path == "/works":
            is_search = ".search:" in request.params.get("filter", "") or any(
                "search" in p for p in request.params
            )
            return self._charged(10 if is_search else 1, key, self._list(request.params))
        if "/authors" in request.path:
            return self._authors(request, key)
        name = request.path.removeprefix("/works/")
        if name in self.catalogue.merged:
            return Answer(301, b"", {"Location": f"/works/{self.catalogue.merged[name]}"})
        scheme, _, value = name.partition(":") if ":" in name else ("openalex", "", name)
        found = self.catalogue.having(scheme if scheme == "doi" else f"ids.{scheme}", [value])
        return self._charged(0, key, self._selected(min(found), request.params)) if found else NOT_FOUND

    def _authors(self, request, key):
        people = self.catalogue.people()
        if orcid := request.path.partition("/authors/orcid:")[2]:
            found = [person for person in people if (person["orcid"] or "").endswith(orcid)]
            return self._charged(0, key, found[0]) if found else NOT_FOUND
        words = words_of(request.params.get("q") or request.params["search"])
        found = [person for person in people if words <= words_of(person["display_name"])]
        found = sorted(found, key=lambda person: -person["works_count"])[:10]
        if request.path == "/authors":
            return self._charged(10, key, {"results": found})
        rows = [
            {name: person[name] for name in ("id", "display_name", "works_count")}
            | {"external_id": person["orcid"], "hint": person["last_known_institutions"][0]["display_name"]}
            for person in found
        ]
        return self._charged(0, key, {"results": rows})

    def _charged(self, cost, key, body):
        now = self.clock.now()
        account = now.date(), key
        left = self.budget * (10 if key else 1) - self._spent.get(account, 0)
        reset = 86_400 - now.hour * 3600 - now.minute * 60 - now.second
        if cost > left:
            return Answer(
                429, {"error": "Rate limit exceeded", "reason": "daily_budget"}, {"Retry-After": reset}
            )
        self._spent[account] = self._spent.get(account, 0) + cost
        self.credits += cost
        figures = {"Remaining": left - cost, "Credits-Used": cost, "Reset": reset}
        return Answer(200, body, {f"X-RateLimit-{name}": value for name, value in figures.items()})

    def _list(self, params):
        size, page = int(params.get("per_page", 25)), int(params.get("page", 1))
        if size > 100 or size * page > 10_000:
            raise _Invalid("At most 100 results a page, and 10,000 a query.")
        found = set(self.catalogue.papers)
        for condition in re.findall(r'(?:"[^"]*"|[^,])+', params.get("filter", "")):
            found = self._narrowed(found, *condition.partition(":")[::2])
        if not re.match(r"(doi|ids\.\w+):", params.get("filter", "")):
            found = {key for key in found if not self.catalogue.papers[key].get("pulled")}
        orders = {
            "publication_date:desc": self.catalogue.date,
            "cited_by_count:desc": self.catalogue.citations,
        }
        if params.get("sort") not in (None, *orders):
            raise _Invalid("No such sort.")
        ranked = sorted(sorted(found), key=orders.get(params.get("sort")), reverse=True)
        if text := params.get("search") or params.get("search.semantic"):
            found = self._searched(found, text, by_meaning="search" not in params)
            every = "search" in params and not re.search(" (OR|NOT|AND) ", text)
            relevant = self.catalogue.relevant(words_of(text.replace(" OR ", " ")), every=every)
            ranked = [key for key in relevant if key in found][: None if "search" in params else 50]
        results = [self._selected(key, params) for key in ranked[(page - 1) * size : page * size]]
        return {
            "meta": {"count": len(ranked), "page": page, "notice": "…"},
            "results": results,
            "group_by": [],
        }

    def _searched(self, found, text, by_meaning):
        if "|" in text or any(word.startswith("!") for word in text.split()):
            raise _Invalid("A search takes neither | nor !.")
        if by_meaning and len(text) > 1500:
            raise _Invalid("The text is too long.")
        if not by_meaning and re.search(r"\w[*?]", text):
            raise _Invalid("A wildcard needs an exact search.")
        try:
            is_expression = not by_meaning and re.search('["()]| (NOT|AND) ', text)
            return found & self.catalogue.meeting(text) if is_expression else found
        except ValueError:
            raise _Invalid("The query cannot be parsed.") from None

    def _narrowed(self, found, name, text):
        values = [value.strip('"') for value in text.split("|")]
        if name == "from_publication_date":
            return {key for key in found if self.catalogue.date(key) >= text}
        if name == "to_publication_date":
            return {key for key in found if self.catalogue.date(key) <= text}
        if name in ("title.search", "raw_author_name.search"):
            return found.intersection(*(self.catalogue.having(name, [word]) for word in words_of(text)))
        if name not in (*_FILTERS, "topics.id", "type", "authorships.author.orcid"):
            raise _Invalid(f"{name} is not a valid field.")
        if len(values) > (10 if name == "topics.id" else 100) or not all(values):
            raise _Invalid("Too many values, or an empty one.")
        return found & self.catalogue.having(name, values)

    def _selected(self, key, params):
        work = self.catalogue.work(key)
        fields = params["select"].split(",") if "select" in params else work
        if unknown := set(fields) - work.keys():
            raise _Invalid(f"{min(unknown)} is not a valid select field.")
        return {field: work[field] for field in fields}

    def _crossref(self, request):
        if "query.author" in request.params:
            years = re.fullmatch(r"from-pub-date:(\d{4}),until-pub-date:(\d{4})", request.params["filter"])
            if not years:
                raise _Invalid("No such filter.")
            found = self.catalogue.written_by(request.params["query.author"], *map(int, years.groups()))
            found = found[: int(request.params["rows"])]
        elif "filter" in request.params:
            conditions = request.params["filter"].lower().split(",")
            if not all(condition.startswith("doi:") for condition in conditions):
                raise _Invalid("No such filter.")
            found = sorted(self.catalogue.having("doi", [condition[4:] for condition in conditions]))
        else:
            found = self.catalogue.nearest(request.params["query.bibliographic"], int(request.params["rows"]))
        items = [self.catalogue.crossref_item(key) for key in found]
        pace = {"x-rate-limit-limit": 1, "x-rate-limit-interval": "1s"}
        return Answer(200, {"status": "ok", "message": {"items": items}}, pace)

    def _arxiv(self, request):
        """`feeds` has a body for each path, and under "catch-up" one for the API's searches."""
        if not all(map(_ARXIV_ID.match, filter(None, request.params.get("id_list", "").split(",")))):
            return Answer(400, EMPTY_FEED.replace(b"></", b"><entry><title>Error</title></entry></"))
        name = "catch-up" if "search_query" in request.params else request.path
        return Answer(200, self.feeds.get(name, EMPTY_FEED))

    def _europepmc(self, request):
        query, papers = request.params["query"], self.catalogue.papers
        if request.params.get("format") != "json" or int(request.params["pageSize"]) > 1000:
            return Answer(200, {"errCode": 404, "errMsg": "Invalid request"})
        if news := re.fullmatch(r'SRC:PPR AND PUBLISHER:"(\w+)" AND FIRST_IDATE:\[(\S+) TO (\S+)\]', query):
            found = [p for p in self.preprints if p["venue"] == news[1] and news[2] <= p["date"] <= news[3]]
            catalogue = Catalogue(found)
            results = [
                catalogue.europepmc_result(key) | {"id": f"PPR-{p['id']}"}
                for key, p in catalogue.papers.items()
            ]
        else:
            keys = self.catalogue.having("doi", re.findall(r'DOI:"([^"]+)"', query))
            keys |= self.catalogue.having("ids.pmid", re.findall(r"EXT_ID:(\d+) AND SRC:MED", query))
            results = [
                self.catalogue.europepmc_result(key) for key in sorted(keys) if papers[key].get("pmid")
            ]
        start = int(request.params.get("cursorMark", "*").replace("*", "0"))
        end = start + int(request.params["pageSize"])
        following = {"nextCursorMark": str(end)} if end < len(results) else {}
        return Answer(
            200, {"hitCount": len(results), "resultList": {"result": results[start:end]}} | following
        )

    def _handler(self, service):
        stand_in = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def do_GET(self):
                url = urlsplit(self.path)
                request = Request(
                    service, unquote(url.path), dict(parse_qsl(url.query)), dict(self.headers), self.path
                )
                answer = stand_in._answer(request)
                self.close_connection = answer.cut or answer is HANG_UP
                if answer is HANG_UP:
                    return
                body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
                self.send_response(answer.status)
                for name, value in {"Content-Length": len(body), **(answer.headers or {})}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body[: len(body) // 2] if answer.cut else body)

            do_CONNECT = do_GET

            def log_message(self, *arguments):
                pass

        return Handler
