"""What Spinshelf has learned about the user, and the controls to overrule it."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtWidgets import QLayout, QWidget

from spinshelf_desktop.commands import triage
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.page import SIDE, Page
from spinshelf_desktop.widgets.basics import Button, Chooser, Glyph, Label, Line, aside, heading
from spinshelf_desktop.widgets.layout import STRETCH, Part, Scroller, boxed, column, row
from spinshelf_desktop.widgets.stand_in import StandInNotice
from spinshelf_desktop.widgets.topic_chooser import TopicChooser
from spinshelf_engine import ops
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Kind
from spinshelf_engine.domain.wording import listed

_PULLS = 3
_KINDS = {
    Kind.WORDS: ("similar subjects", "Its title and abstract are like those in your library"),
    Kind.CITATION: ("direct citations", "It cites papers in your library, or they cite it"),
    Kind.NEIGHBOUR: ("indirect citations", "It is cited along with them, or cites what they cite"),
    Kind.AUTHOR: ("authors", "It is by people whose papers you collect"),
    Kind.TAG: ("tags", "It has the same keywords or subject terms"),
    Kind.VENUE: ("venues", "It appeared in the same journal or conference"),
    Kind.PEOPLE: ("other readers", "A colleague has it, or it is cited by authors in your field"),
}
_TIMES = {0.0: "Not at all", 0.4: "Less", 1.0: "As learned", 2.0: "More", 4.0: "Much more"}
_NOTABLY = 1.25


class TastePage(Page):
    view = View.TASTE
    has_detail = False

    def __init__(self, session: Session) -> None:
        self._scroller = Scroller("Your taste")
        super().__init__(session, self._scroller)
        self._unfolded = False
        self._topics = TopicChooser(session, self.view)
        self._reset = Button(
            "Back to what was learned",
            lambda: session.change(Change.ORDER, ops.settings.reset_weights, topic=self.topic),
            "undo",
            "quiet",
        )
        self._stand_in = StandInNotice(session)
        self.arrange((self._reset, 4, self._topics), self._stand_in)

    def reload(self) -> None:
        self.load(self._show, ops.taste.taste, topic=self.topic)

    def _show(self, taste: ops.taste.Taste) -> None:
        self._stand_in.setVisible(taste.stand_in)
        self.controls.setVisible(taste.stand_in)
        self._topics.show_topic(self.topic)
        self._reset.setEnabled(any(weight.override is not None for weight in taste.weights))
        if not (self.session.snapshot.overview.library or self.topic):
            self.show_no_library(
                "taste", "Spinshelf learns from your papers which kinds of link matter to you."
            )
        elif not taste.weights:
            self.show_empty("taste", "Nothing learned yet", taste.note, ("Learn now", self.session.learn_now))
        else:
            more = Button(
                f"{'Hide' if self._unfolded else 'Show'} every single link", self._fold, look="link"
            )
            more.setAccessibleName("Every single link")
            main = column(
                Label(_summary(taste), font=theme.font(1.05), wrap=True),
                14,
                row(heading("How much each kind of link counts"), STRETCH, more),
                *self._kinds(taste),
                STRETCH,
            )
            side = column(self._self_test(taste), self._preferences(), self._pulls(taste), STRETCH, gap=12)
            both = row(boxed(main), boxed(side), gap=32, margins=(SIDE, 8, 7, 24))
            both.setStretch(0, 3)
            both.setStretch(1, 2)
            self._scroller.fill(both)
            self.show_content()

    def _fold(self) -> None:
        self._unfolded = not self._unfolded
        self.reload()

    def _kinds(self, taste: ops.taste.Taste) -> Iterator[Part]:
        for each in sorted(taste.influences, key=lambda each: list(_KINDS).index(each.kind)):
            name, meaning = _KINDS[each.kind]
            words = column(Line(name.capitalize()), aside(meaning), gap=0)
            choice = _chooser(f"How much {name} count", each.chosen, partial(self._weigh, each.kind))
            line = row(
                Glyph(each.kind, each.kind), words, Label(wording.percent(each.share), "muted"), choice
            )
            line.setStretch(1, 1)
            yield line
            yield from self._paths(taste, each.kind)
        if others := self._paths(taste, Kind.ADJUSTMENT):
            yield column(12, heading("Other things that count"), *others)

    def _paths(self, taste: ops.taste.Taste, kind: Kind) -> list[QLayout]:
        lines: list[QLayout] = []
        for each in taste.weights:
            if self._unfolded and each.kind is kind and each.unit:
                times = 1 if each.override is None else each.override / each.unit
                choice = _chooser(f"Weight of {each.label}", times, partial(self._override, each))
                name = wording.sentence_case(each.label) + (
                    " (counts against a paper)" if each.unit < 0 else ""
                )
                lines.append(row(Line(name, "muted"), STRETCH, choice, margins=(40, 0, 0, 0)))
        return lines

    def _weigh(self, kind: Kind, times: float) -> None:
        self.session.change(Change.ORDER, ops.taste.weigh_kind, kind, times, topic=self.topic)

    def _override(self, weight: ops.taste.PathWeight, times: float) -> None:
        value = None if times == 1 else times * weight.unit
        self.session.change(Change.ORDER, ops.settings.override_weight, weight.path, value, topic=self.topic)

    def _self_test(self, taste: ops.taste.Taste) -> QWidget:
        text = taste.self_test_text or "There are too few papers here for Spinshelf to test itself."
        if self.session.snapshot.settings.model != ops.settings.Settings().model:
            text = "Spinshelf tests itself only with its standard way of ranking."
        return _panel("Does it work for you?", Label(text, wrap=True))

    def _preferences(self) -> QWidget | None:
        lines = []
        for preference in self.session.snapshot.preferences:
            phrase = triage.leaning_phrase(preference)
            back = Button("Take back", partial(triage.take_back, self.session, preference), look="link")
            back.setAccessibleName(f"Take back: {phrase}")
            lines.append(row(Line(phrase), STRETCH, back))
        return _panel("What you asked for", *lines) if lines else None

    def _pulls(self, taste: ops.taste.Taste) -> QWidget | None:
        lines = [self._pull(facet, pull) for facet, pulls in taste.pulls.items() for pull in pulls[:_PULLS]]
        return _panel("Behind many of your recommendations", *lines) if lines else None

    def _pull(self, facet: Facet, pull: ops.taste.Pull) -> QLayout:
        adjust = triage.adjust_button(self.session, pull.name, pull.paper_id, facet, [pull.name])
        return row(Glyph(facet, Kind(facet), 14), Line(pull.name), STRETCH, adjust)


def _chooser(name: str, times: float, choose: Callable[[float], None]) -> Chooser:
    made = Chooser(name, {str(each): caption for each, caption in _TIMES.items()})
    made.setMinimumContentsLength(10)
    made.show_value(str(min(_TIMES, key=lambda each: abs(each - times))))
    made.activated.connect(lambda place: choose(list(_TIMES)[place]))
    return made


def _summary(taste: ops.taste.Taste) -> str:
    influences = taste.influences
    leading = [f"{_KINDS[each.kind][0]} ({each.share:.0%})" for each in influences[:3] if each.share >= 0.01]
    if not leading:
        return "There are no recommendations yet to tell this from."
    sentences = [f"Your recommendations come above all from {listed(leading)}."]
    more = [_KINDS[each.kind][0] for each in influences if each.learned > _NOTABLY and each.share > 0.1]
    less = [_KINDS[each.kind][0] for each in influences if each.learned < 1 / _NOTABLY]
    if unusual := [
        f"{listed(kinds)} count {how}" for kinds, how in ((more, "more"), (less, "less")) if kinds
    ]:
        sentences.append(f"For you, {', and '.join(unusual)} than they did at the start.")
    else:
        sentences.append("So far, they count much as they did at the start. Each rating teaches it more.")
    direct = sum(each.share for each in influences if each.kind is Kind.CITATION)
    if taste.with_citation > _NOTABLY * direct * taste.listed:
        sentences.append(
            "\n\nA headline gives the link that is easiest to check, which is not always the one that counts most."
            f" So {taste.with_citation} of your first {taste.listed} headlines give a direct citation, although"
            f" those make {wording.percent(direct)} of the ranking."
        )
    return " ".join(sentences)


def _panel(title: str, *parts: Part) -> QWidget:
    return boxed(column(heading(title), 3, *parts, gap=2, margins=(16, 12, 14, 12)), "panel")
