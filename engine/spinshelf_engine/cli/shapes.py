"""The JSON shapes of the public interface, and their plain-text twins."""

from collections.abc import Sequence

from spinshelf_engine.cli.common import print_json, say
from spinshelf_engine.domain.ranking import Kind, Reason, Recommendation
from spinshelf_engine.domain.records import Paper
from spinshelf_engine.domain.sources import Report
from spinshelf_engine.domain.wording import byline

Json = dict[str, object]
_REASONS_PRINTED = 2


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


def report_json(report: Report) -> Json:
    counts: Json = {name: getattr(report, name) for name in ("records", "added", "merged", "removed", "held")}
    return counts | {
        "problems": [{"where": problem.where, "why": problem.why} for problem in report.problems]
    }


def paper_line(paper: Paper) -> str:
    flag = "RETRACTED: " if paper.record.retracted else ""
    return f"[{paper.id}] {flag}{paper.record.title or paper.record.doi or '(no title)'} ({byline(paper.record)})"


def print_recommendations(items: Sequence[Recommendation]) -> None:
    for rank, item in enumerate(items, 1):
        say(f"{rank:3}. {paper_line(item.paper)}")
        say(f"     {item.strength.capitalize()}: {item.headline}")
        links = [reason for reason in item.reasons if reason.kind is not Kind.ADJUSTMENT]
        for reason in links[:_REASONS_PRINTED]:
            say(f"       {reason.label}: {reason.text}")


def print_report(report: Report) -> None:
    say(
        f"{report.source} ({report.format}): {report.records} found, {report.added} added, {report.merged} merged, "
        f"{len(report.problems)} unreadable" + (f", {report.removed} removed." if report.removed else ".")
    )
    for problem in report.problems:
        say(f"  {problem.where}: {problem.why}")


def print_papers(papers: list[Paper], as_json: bool) -> None:
    if as_json:
        print_json([paper_json(paper) for paper in papers])
        return
    for paper in papers:
        say(paper_line(paper))
    if not papers:
        say("No papers.", err=True)
