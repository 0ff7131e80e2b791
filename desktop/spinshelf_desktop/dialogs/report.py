"""What an import did."""

from PySide6.QtWidgets import QWidget

from spinshelf_desktop.dialogs.frame import Dialog, add_line, table
from spinshelf_desktop.look import wording
from spinshelf_desktop.widgets.basics import figures, notice, text_box
from spinshelf_engine.domain.sources import Report
from spinshelf_engine.domain.wording import counted


def summary(report: Report) -> str:
    return _line(report, _counts(report))


def changes(reports: list[Report]) -> str:
    """What a sync changed, in each source that it changed or could not read whole."""
    told = []
    for report in reports:
        counts = {
            "new": report.added,
            "removed": report.removed,
            "missing but kept": report.held,
            "unreadable": len(report.problems),
        }
        counts["warning" if len(report.warnings) == 1 else "warnings"] = len(report.warnings)
        if any(counts.values()):
            told.append(_line(report, counts))
    return "; ".join(told)


def show(parent: QWidget, report: Report) -> None:
    dialog = Dialog(parent, "Import report", wording.joined([report.source, report.format]), "Close", 88)
    dialog.add(figures(_counts(report)))
    dialog.add(*map(notice, report.warnings))
    if report.held:
        held = counted(report.held, "paper")
        why = f"The source looks incomplete, so Spinshelf kept the {held} missing from it. See Sources."
        dialog.add(notice(why))
    if report.problems:
        problems = table("Unreadable entries", "Where", "Why", lines=min(max(len(report.problems), 3), 8))
        for problem in report.problems:
            add_line(problems, problem.where, problem.why)
        problems.resizeColumnToContents(0)
        dialog.add(problems)
    dialog.open()


def show_unread(parent: QWidget, report: Report) -> None:
    dialog = Dialog(parent, "PDFs that were not read", "Their papers stay in your library.", "Close", 88)
    lines = text_box("Files and causes", "\n".join(report.warnings), lines=12)
    lines.setReadOnly(True)
    dialog.add(lines)
    dialog.open()


def _line(report: Report, counts: dict[str, int]) -> str:
    said = (f"{number:,} {what}" for what, number in counts.items() if number or what == "found")
    return f"{wording.isolated(report.source)}: {', '.join(said)}"


def _counts(report: Report) -> dict[str, int]:
    counts = {"found": report.records, "new": report.added, "already known": report.merged}
    counts["unreadable"] = len(report.problems)
    return counts | ({"removed": report.removed} if report.removed else {})
