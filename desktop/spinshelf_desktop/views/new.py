"""What has arrived since the last visit."""

from functools import partial

from PySide6.QtWidgets import QMenu

from spinshelf_desktop.commands import online, sharing, sources
from spinshelf_desktop.look import wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.triage import TriagePage
from spinshelf_desktop.widgets.basics import Button, menu_button, offer
from spinshelf_desktop.widgets.cards import Card
from spinshelf_engine import ops
from spinshelf_engine.domain.online import Ending, Outcome

_DIGESTS = {"html": "Web page…", "md": "Markdown…", "atom": "Atom feed…"}


class NewPage(TriagePage):
    view = View.NEW

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._arrivals = ops.arrivals.Arrivals({}, 0, "")
        """It outlasts the visit, so that following a link and coming back loses nothing."""
        self._unseen_up_to = 0
        self._fetch = partial(online.fetch, session)
        self._digest = menu_button("Save digest", self._fill_digest_menu, "export", "quiet")
        self.arrange((self.resort, Button("Look online", self._fetch, "online", "quiet"), self._digest))

    def leave(self) -> None:
        super().leave()
        if self._unseen_up_to:
            self.session.change(Change(0), ops.arrivals.mark_visited, self._unseen_up_to)
            self._unseen_up_to = 0

    def reload(self) -> None:
        self.load(
            self._show, lambda profile: (ops.arrivals.new_papers(profile), ops.online.last_fetch(profile))
        )

    def _show(self, found: tuple[ops.arrivals.Arrivals, Outcome | None]) -> None:
        fresh, last_fetch = found
        if fresh.by_topic:
            self._arrivals, self._unseen_up_to = fresh, fresh.up_to
        rest = "For the rest of your library" if len(self._arrivals.by_topic) > 1 else ""
        cards = [
            Card.of(each, topic or rest)
            for topic, recommended in self._arrivals.by_topic.items()
            for each in recommended
            if not self.session.rating_of(each.paper.id)
        ]
        if last_fetch and last_fetch.ending is not Ending.FINISHED:
            since = f"{online.STOPPED[last_fetch.ending]}, so there may be more than these"
        elif not fresh.by_topic:
            since = "Nothing newer has arrived since you looked at these"
        elif fresh.first_visit:
            since = "The best of the latest year. Next time, you see only what has arrived since"
        else:
            since = "The best of what has arrived since your last visit"
        self.subtitle.setText(since if cards else "")
        self._digest.setEnabled(bool(cards))
        self.show_ranked(cards)
        if not cards:
            self._explain_empty(fresh.note, last_fetch)

    def _explain_empty(self, note: str, last_fetch: Outcome | None) -> None:
        if not self.session.snapshot.overview.library:
            self.show_no_library("new", "New papers are chosen to suit the ones that you have.")
        elif last_fetch and last_fetch.ending is not Ending.FINISHED:
            text = f"{wording.sentence_case(wording.day(last_fetch.at))}: {last_fetch.message}"
            self.show_empty("warning", online.STOPPED[last_fetch.ending], text, ("Try again", self._fetch))
        else:
            offers = (
                ("Look online…", self._fetch),
                ("Add local metadata…", partial(sources.add_metadata, self.session)),
            )
            self.show_empty("check", "Nothing new", note, *offers)

    def _fill_digest_menu(self, menu: QMenu) -> None:
        for format, caption in _DIGESTS.items():
            offer(menu, caption, partial(sharing.save_digest, self.session, self._arrivals, format))
