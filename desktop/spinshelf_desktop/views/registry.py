"""Every page, by the view that it shows. Each is imported on its first visit, which keeps the launch short."""

from pkgutil import resolve_name

from spinshelf_desktop.session import Session, View
from spinshelf_desktop.views.page import Page

_PAGES = {
    View.SEARCH: "found:SearchPage",
    View.FOR_YOU: "recommended:ForYouPage",
    View.NEW: "new:NewPage",
    View.READING: "reading:ReadingPage",
    View.MAP: "citation_map:MapPage",
    View.LIBRARY: "library:LibraryPage",
    View.COLLEAGUES: "colleagues:ColleaguesPage",
    View.MANUSCRIPTS: "manuscripts:ManuscriptsPage",
    View.SOURCES: "sources:SourcesPage",
    View.TASTE: "taste:TastePage",
    View.HISTORY: "reading:HistoryPage",
    View.TOPIC: "recommended:TopicPage",
    View.SCREENING: "screening:ScreeningPage",
    View.SIMILAR: "recommended:SimilarPage",
    View.LINKED: "found:LinkedPage",
    View.MERGES: "corrections:MergesPage",
    View.MATCHES: "corrections:MatchesPage",
}


def new_page(view: View, session: Session) -> Page:
    page: Page = resolve_name(f"spinshelf_desktop.views.{_PAGES[view]}")(session)
    return page
