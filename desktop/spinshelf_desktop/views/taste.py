"""What Spinshelf has learned about the user, and the controls to overrule it."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from spinshelf_desktop.commands import triage
from spinshelf_desktop.look import drawing, theme, wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.page import SIDE, Page
from spinshelf_desktop.widgets.basics import Button, Chooser, Glyph, Label, Line, aside, heading
from spinshelf_desktop.widgets.layout import STRETCH, Part, Scroller, boxed, column, row
from spinshelf_desktop.widgets.stand_in import StandInNotice
from spinshelf_desktop.widgets.topic_chooser import TopicChooser
from spinshelf_desktop.widgets.weight_slider import WeightSlider
from spinshelf_engine import ops
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Kind
from spinshelf_engine.domain.wording import listed

_HEADROOM = 1.5
"""A slider reaches this far beyond the largest weight."""
_PULLS = 3
_KINDS = {
    Kind.WORDS: ("shared words", "The same words and phrases in titles and abstracts"),
    Kind.CITATION: ("citations", "It cites papers in your library, or they cite it"),
    Kind.NEIGHBOUR: ("related papers", "It is cited along with them, or cites what they cite"),
    Kind.AUTHOR: ("authors", "It is by people whose papers you collect"),
    Kind.TAG: ("tags", "It has the same keywords or subject terms"),
    Kind.VENUE: ("venues", "It appeared in the same journal or conference"),
    Kind.PEOPLE: ("like-minded people", "Authors who cite what you read, or your colleagues, know it"),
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
        elif not any(slider.in_use for slider in self.findChildren(WeightSlider)):
            more = Button(
                f"{'Hide' if self._unfolded else 'Show'} every single link", self._fold, look="link"
            )
            more.setAccessibleName("Every single link")
            main = column(
                Label(_summary(taste.influences), font=theme.font(1.05), wrap=True),
                14,
                heading("How much each kind of link should count"),
                self._kinds(taste.influences),
                10,
                row(more, STRETCH),
                *(self._charts(taste.weights) if self._unfolded else ()),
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

    def _kinds(self, influences: list[ops.taste.Influence]) -> QLayout:
        grid = QGridLayout()
        grid.setColumnStretch(1, 1)
        grid.setVerticalSpacing(8)
        for place, each in enumerate(sorted(influences, key=lambda each: list(_KINDS).index(each.kind))):
            name, meaning = _KINDS[each.kind]
            choice = Chooser(
                f"How much {name} count", {str(times): caption for times, caption in _TIMES.items()}
            )
            choice.setMinimumContentsLength(10)
            choice.show_value(str(min(_TIMES, key=lambda times: abs(times - each.chosen))))
            choice.activated.connect(partial(self._weigh, each.kind))
            grid.addWidget(Glyph(each.kind, each.kind), place, 0)
            grid.addLayout(column(Line(name.capitalize()), aside(meaning), gap=0), place, 1)
            grid.addWidget(Label(f"{each.share:.0%}", "muted"), place, 2, drawing.RIGHT)
            grid.addWidget(choice, place, 3)
        return grid

    def _weigh(self, kind: Kind, place: int) -> None:
        self.session.change(Change.ORDER, ops.taste.weigh_kind, kind, list(_TIMES)[place], topic=self.topic)

    def _charts(self, weights: list[ops.taste.PathWeight]) -> list[Part]:
        paths = [weight for weight in weights if weight.kind is not Kind.ADJUSTMENT]
        others = [weight for weight in weights if weight.kind is Kind.ADJUSTMENT]
        legend = "A bar is how much a link counts for you, and its grey line where every reader starts."
        parts: list[Part] = [aside(legend), self._chart(paths, signed=False)]
        if others:
            parts += [
                12,
                heading("Other things that count"),
                aside("To the left of the middle, they count against a paper."),
                self._chart(others, signed=True),
            ]
        return parts

    def _chart(self, weights: list[ops.taste.PathWeight], signed: bool) -> QLayout:
        usual = max((abs(value) for each in weights for value in (each.shipped, each.learned)), default=0)
        most = max([_HEADROOM * usual or 1, *(abs(each.override or 0) for each in weights)])
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setColumnStretch(2, 1)
        for place, weight in enumerate(sorted(weights, key=lambda each: -abs(each.shipped))):
            for cell, widget in enumerate(self._chart_row(weight, most, signed)):
                grid.addWidget(widget, place, cell)
        return grid

    def _chart_row(self, weight: ops.taste.PathWeight, most: float, signed: bool) -> list[QWidget]:
        def override(value: float | None) -> None:
            self.session.change(
                Change.ORDER, ops.settings.override_weight, weight.path, value, topic=self.topic
            )

        letter = self.fontMetrics().horizontalAdvance("0")
        name = Line(wording.sentence_case(weight.label))
        name.setFixedWidth(26 * letter)
        slider = WeightSlider(weight, most, signed)
        amount = Label(
            f"{weight.learned if weight.override is None else weight.override:.2f}", "muted", theme.font(0.93)
        )
        amount.setFixedWidth(5 * letter)
        slider.valueChanged.connect(lambda: amount.setText(f"{slider.weight:.2f}"))
        slider.settled.connect(override)
        reset = Button(
            f"Back to the learned weight of {weight.label}", partial(override, None), "undo", "icon"
        )
        policy = reset.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        reset.setSizePolicy(policy)
        if weight.override is None:
            reset.hide()
        return [Glyph(weight.kind, weight.kind), name, slider, amount, reset]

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


def _summary(influences: list[ops.taste.Influence]) -> str:
    leading = [f"{_KINDS[each.kind][0]} ({each.share:.0%})" for each in influences[:3] if each.share >= 0.01]
    if not leading:
        return "There are no recommendations yet to tell this from."
    sentences = [f"Your recommendations come above all from {listed(leading)}."]
    more = [_KINDS[each.kind][0] for each in influences if each.learned > _NOTABLY and each.share > 0.1]
    less = [_KINDS[each.kind][0] for each in influences if each.learned < 1 / _NOTABLY]
    if unusual := [
        f"{listed(kinds)} count {how}" for kinds, how in ((more, "more"), (less, "less")) if kinds
    ]:
        sentences.append(f"For you, {', and '.join(unusual)} than for most readers.")
    else:
        sentences.append("So far, you weigh them much as other readers do. Each rating teaches it more.")
    return " ".join(sentences)


def _panel(title: str, *parts: Part) -> QWidget:
    return boxed(column(heading(title), 3, *parts, gap=2, margins=(16, 12, 14, 12)), "panel")
