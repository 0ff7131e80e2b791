from PySide6.QtWidgets import QCheckBox

from spinshelf_desktop.dialogs.page import PageView
from tests.documents.test_library_texts import OWLS, write_paper


def test_a_folder_of_pdfs_leads_from_a_reason_and_from_a_search_to_the_page(launch, tmp_path, opened_links):
    file = write_paper(tmp_path / "pdfs" / "moths.pdf")
    user = launch()
    user.drop(file.parent)
    user.go("For you")
    user.wait_until(lambda: OWLS in user.titles)
    user.seek(OWLS)
    user.wait_until(lambda: "Owls hunt at dusk [1]." in user.text())
    assert "Cited as [1]" in user.text()
    user.click("Show on page 2")
    assert len(user.find("The page", PageView).page.marks) == 1
    user.click("Open PDF")
    assert opened_links == [file.as_uri()]

    user.click("Filters")
    user.find("Has a PDF", QCheckBox).click()
    user.settle()
    assert user.titles == []

    user.go("Search")
    user.type("Words, a question", "bitterns")
    (card,) = user.page.list.cards
    assert card.sentence.startswith("Page 2: “")
    file.write_bytes(b"%PDF-1.4 and no more")
    user.click("Show on page 2")
    assert "damaged" in user.text()
