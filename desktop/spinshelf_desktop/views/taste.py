"""What Spinshelf has learned about the user, and the controls to overrule it."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLayout, QWidget

from spinshelf_desktop.commands import triage
from spinshelf_desktop.look import theme, wording
from spinshelf_desktop.session import Change, Session, View
from spinshelf_desktop.views.page import SIDE, Page
from spinshelf_desktop.widgets.basics import Button, Glyph, Label, Line, aside, heading, menu_button
from spinshelf_desktop.widgets.layout import STRETCH, Part, Scroller, boxed, column, row
from spinshelf_desktop.widgets.stand_in import StandInNotice
from spinshelf_desktop.widgets.topic_chooser import TopicChooser
from spinshelf_desktop.widgets.weight_slider import WeightSlider
from spinshelf_engine import ops
from spinshelf_engine.domain.preferences import Facet
from spinshelf_engine.domain.ranking import Kind

_HEADROOM = 1.5
"""A slider reaches this far beyond the largest weight."""
_PULLS = 5


class TastePage(Page):
    view = View.TASTE
    has_detail = False

    def __init__(self, session: Session) -> None:
        self._scroller = Scroller("Your taste")
        super().__init__(session, self._scroller)
        self._topics = TopicChooser(session, self.view)
        self._reset = Button(
            "Reset the weights",
            lambda: session.change(Change.ORDER, ops.settings.reset_weights, topic=self.topic),
            "undo",
            "quiet",
        )
        self._stand_in = StandInNotice(session)
        self.arrange((self._reset, 4, self._topics), self._stand_in)

    def reload(self) -> None:
        topic = self.topic
        self.load(
            self._show,
            lambda profile: (ops.taste.taste(profile, topic=topic), ops.taste.paths_stands_in(profile)),
        )

    def _show(self, found: tuple[ops.taste.Taste, bool]) -> None:
        taste, stands_in = found
        self._stand_in.setVisible(stands_in)
        self.controls.setVisible(stands_in)
        self._topics.show_topic(self.topic)
        self._reset.setEnabled(any(weight.override is not None for weight in taste.weights))
        if not self.session.snapshot.overview.library:
            self.show_no_library(
                "taste", "Spinshelf learns from your papers which kinds of link matter to you."
            )
        elif not taste.weights:
            self.show_empty(
                "taste",
                "Nothing learned yet",
                taste.note,
                ("Learn now", partial(self.session.announce, Change.ORDER)),
            )
        elif not any(slider.in_use for slider in self.findChildren(WeightSlider)):
            self.subtitle.setText("" if stands_in else taste.note)
            side = boxed(
                column(self._self_test(taste), self._preferences(), *self._pulls(taste), STRETCH, gap=12)
            )
            both = row(
                boxed(column(*self._charts(taste.weights), STRETCH)),
                side,
                gap=32,
                margins=(SIDE, 8, SIDE, 24),
            )
            both.setStretch(0, 3)
            both.setStretch(1, 2)
            self._scroller.fill(both)
            self.show_content()

    def _charts(self, weights: list[ops.taste.PathWeight]) -> list[Part]:
        paths = [weight for weight in weights if weight.kind is not Kind.ADJUSTMENT]
        others = [weight for weight in weights if weight.kind is Kind.ADJUSTMENT]
        legend = "Bars are your weights, and grey lines the shipped ones. Drag a bar to overrule it."
        parts: list[Part] = [
            heading("How much each kind of link counts"),
            aside(legend),
            self._chart(paths, signed=False),
        ]
        if others:
            parts += [
                12,
                heading("Adjustments"),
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
        override = partial(
            self.session.change,
            Change.ORDER,
            partial(ops.settings.override_weight, topic=self.topic),
            weight.path,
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
        slider.settled.connect(lambda value: override(value))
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
        if self.session.snapshot.settings.model != "paths":
            text = "Spinshelf tests itself only with the Paths model."
        return _panel("Does it work for you?", Label(text, wrap=True))

    def _preferences(self) -> QWidget | None:
        lines = []
        for preference in self.session.snapshot.preferences:
            phrase = triage.leaning_phrase(preference)
            back = Button("Take back", partial(triage.take_back, self.session, preference), look="link")
            back.setAccessibleName(f"Take back: {phrase}")
            lines.append(row(Line(phrase), STRETCH, back))
        return _panel("What you asked for", *lines) if lines else None

    def _pulls(self, taste: ops.taste.Taste) -> list[QWidget]:
        return [
            _panel(
                f"{facet.capitalize()}s that pull hardest",
                *(self._pull(facet, pull) for pull in pulls[:_PULLS]),
            )
            for facet, pulls in taste.pulls.items()
            if pulls
        ]

    def _pull(self, facet: Facet, pull: ops.taste.Pull) -> QLayout:
        adjust = menu_button(
            "Adjust",
            partial(triage.fill_leaning_menu, self.session, pull.paper_id, facet, [pull.name]),
            "",
            "link",
        )
        adjust.setAccessibleName(f"Adjust {pull.name}")
        return row(Glyph(facet, Kind(facet), 14), Line(pull.name), STRETCH, adjust)


def _panel(title: str, *parts: Part) -> QWidget:
    return boxed(column(heading(title), 3, *parts, gap=2, margins=(16, 12, 14, 12)), "panel")
