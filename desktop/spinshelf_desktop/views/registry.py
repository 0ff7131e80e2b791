"""Every page, by the view that it shows."""

from collections.abc import Callable

from spinshelf_desktop.session import Session, View
from spinshelf_desktop.views.citation_map import MapPage
from spinshelf_desktop.views.colleagues import ColleaguesPage
from spinshelf_desktop.views.corrections import MatchesPage, MergesPage
from spinshelf_desktop.views.found import LinkedPage, SearchPage
from spinshelf_desktop.views.library import LibraryPage
from spinshelf_desktop.views.manuscripts import ManuscriptsPage
from spinshelf_desktop.views.new import NewPage
from spinshelf_desktop.views.page import Page
from spinshelf_desktop.views.reading import HistoryPage, ReadingPage
from spinshelf_desktop.views.recommended import ForYouPage, SimilarPage, TopicPage
from spinshelf_desktop.views.screening import ScreeningPage
from spinshelf_desktop.views.sources import SourcesPage
from spinshelf_desktop.views.taste import TastePage

PAGES: dict[View, Callable[[Session], Page]] = {
    page.view: page
    for page in (
        ColleaguesPage,
        ForYouPage,
        HistoryPage,
        LibraryPage,
        LinkedPage,
        ManuscriptsPage,
        MapPage,
        MatchesPage,
        MergesPage,
        NewPage,
        ReadingPage,
        ScreeningPage,
        SearchPage,
        SimilarPage,
        SourcesPage,
        TastePage,
        TopicPage,
    )
}
