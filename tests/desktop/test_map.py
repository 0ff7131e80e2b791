"""The map, through its widgets."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest

from spinshelf_desktop.session import View


def open_map(user, subject=None):
    user.window.session.visit(View.MAP, subject)
    user.settle()
    return user.page.canvas


def click(canvas, point):
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=point.toPoint())


def test_the_map_and_its_list_share_one_selection(user):
    canvas = open_map(user)
    wanted = user.page.list.cards[7].paper
    click(canvas, canvas.place_of(canvas.plot.dots[wanted.id]))
    assert [card.paper for card in user.page.list.selected()] == [wanted]
    user.click("Zoom in")
    user.click("Zoom in")
    user.press("Down")
    following = user.page.list.cards[8].paper.id
    assert canvas.selected == {following}
    assert canvas.rect().contains(canvas.place_of(canvas.plot.dots[following]).toPoint())

    user.click_tab(user.page.layouts, 1)
    by_place = sorted(canvas.plot.dots.values(), key=lambda dot: dot.x)
    assert [dot.paper.record.year for dot in by_place] == sorted(dot.paper.record.year for dot in by_place)


def test_a_region_lists_what_is_missing_there_and_a_rating_moves_nothing(user):
    canvas = open_map(user)
    canvas.grab()
    region = next(each for each in canvas.plot.regions if any(dot.recommended for dot in each.dots))
    click(canvas, canvas.region_boxes[region.name].center())
    assert {card.paper.id for card in user.page.list.cards} == {
        dot.paper.id for dot in region.dots if dot.recommended
    }
    before, first = canvas.plot, user.page.list.cards[0].paper.id
    user.press("K")
    assert (canvas.plot, canvas.ratings) == (before, {first: "keep"})


def test_a_neighbourhood_holds_its_paper_and_saves_as_an_image(user, tmp_path):
    paper = user.page.list.cards[3].paper
    canvas = open_map(user, paper)
    assert canvas.selected == {paper.id}
    assert user.shown_title == paper.record.title
    user.click("Save as an image", file=tmp_path / "map.png")
    assert QImage(str(tmp_path / "map.png")).width() == 3 * canvas.width()
