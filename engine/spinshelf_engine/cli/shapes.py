"""The JSON shapes of the public interface, and their plain-text twins."""

from collections.abc import Iterator, Sequence

from spinshelf_engine import ops
from spinshelf_engine.cli.common import answer, say
from spinshelf_engine.domain.ranking import Reason, Recommendation, chief_links
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.sources import Report
from spinshelf_engine.domain.wording import byline, counted

Json = dict[str, object]


def paper_json(paper: Paper) -> Json:
    record = paper.record
    return {
        "id": str(paper.id),
        "title": record.title or None,
        "authors": [{"family": author.family, "given": author.given or None} for author in record.authors],
        "year": record.year,
        "venue": record.venue or None,
        "doi": record.doi or None,
        "tags": record.tags,
        "collections": record.collections,
        "retracted": record.retracted,
    }


def listed_json(paper: Paper) -> Json:
    return paper_json(paper) | {"in_library": paper.in_library, "mine": paper.record.mine}


def reason_json(reason: Reason) -> Json:
    return {
        "path": reason.path,
        "label": reason.label,
        "contribution": reason.contribution,
        "text": reason.text,
        "evidence": [{"paper": str(walk.paper), "via": walk.via} for walk in reason.evidence],
    }


def recommendation_json(item: Recommendation) -> Json:
    reasons = [reason_json(reason) for reason in item.reasons]
    return paper_json(item.paper) | {
        "score": item.score,
        "strength": item.strength,
        "headline": item.headline,
        "reasons": reasons,
        "topic": item.topic or None,
    }


def reading_json(item: "ops.triage.ReadingItem") -> Json:
    return paper_json(item.paper) | {
        "rating": item.judgement.rating,
        "read": bool(item.judgement.read_at),
        "note": item.note or None,
        "reason": item.judgement.reason or None,
        "topic": item.topic or None,
    }


def report_json(report: Report) -> Json:
    counts: Json = {
        name: getattr(report, name)
        for name in ("records", "added", "merged", "removed", "held", "full_texts")
    }
    problems = [{"where": problem.where, "why": problem.why} for problem in report.problems]
    return counts | {"problems": problems, "warnings": report.warnings}


def paper_line(paper: Paper) -> str:
    record = paper.record
    flag, about = "RETRACTED: " * record.retracted, byline(record)
    return f"[{paper.id}] {flag}{record.title or record.doi or '(no title)'}" + f" ({about})" * bool(about)


def recommendation_lines(items: Sequence[Recommendation]) -> Iterator[str]:
    for rank, item in enumerate(items, 1):
        yield f"{rank:3}. {paper_line(item.paper)}"
        yield f"     {item.strength.capitalize()}: {item.headline}"
        for reason in chief_links(item.reasons):
            yield f"       {reason.label}: {reason.text}"


def report_lines(report: Report) -> Iterator[str]:
    yield (
        f"{report.source} ({report.format}): {report.records} found, {report.added} added, {report.merged} merged, "
        f"{len(report.problems)} unreadable" + (f", {report.removed} removed." if report.removed else ".")
    )
    if report.full_texts:
        yield f"  Read the full text of {counted(report.full_texts, 'PDF')}."
    for problem in report.problems:
        yield f"  {problem.where}: {problem.why}"


def print_report(report: Report) -> None:
    answer(report_json(report), report_lines(report))
    for warning in report.warnings:
        say(warning, err=True)
    if report.held:
        say(
            f"The source looks incomplete, so {counted(report.held, 'missing paper')} stayed. "
            "If you deleted them, import it again with --trust-removals.",
            err=True,
        )


def print_troubles(profile: ops.Profile) -> None:
    for source in (each.source for each in ops.linking.sources(profile)):
        if source.trouble:
            say(f"{source.name}: {source.trouble}", err=True)


def print_papers(papers: list[Paper]) -> None:
    answer(list(map(paper_json, papers)), map(paper_line, papers), "" if papers else "No papers.")
