"""The manual and the glossary, through the real window."""

import tomllib

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QTextCharFormat, QTextCursor, QTextDocument

from engine.lessons import catalogue
from gui.core import theme
from gui.manual import glossary
from gui.manual.pages import blocks_of, parse, read_pages
from gui.manual.window import ManualWindow
from resources import MANUAL


@pytest.fixture
def manual(window):
    window.commands["manual"].trigger()
    return window.findChild(ManualWindow)


def formats(document):
    return [
        QTextCharFormat(run.format) for block in blocks_of(document) for run in block.textFormats()
    ]


def top_line(manual):
    return manual.view.document().findBlock(manual.view.place).text()


def test_every_link_and_picture_leads_somewhere(qapp):
    pages, links = read_pages(), 0
    assert set(pages) == {path.name for path in MANUAL.glob("*.md")}
    assert list(pages).index("architecture.md") > list(pages).index("command-line.md")
    for name, page in pages.items():
        parse(page.markdown, document := QTextDocument())
        for style in formats(document):
            if style.isImageFormat():
                assert (MANUAL / style.toImageFormat().name()).is_file()
            elif style.isAnchor() and (link := QUrl(style.anchorHref())).isRelative():
                anchors = {section.anchor for section in pages[link.path() or name].sections}
                assert link.fragment() in {"", *anchors}, (name, link)
                links += 1
    assert links > 50


def test_links_go_to_headings_and_back(manual, qtbot):
    assert top_line(manual) == "Using the window"
    manual.follow(QUrl("#tools"))
    assert top_line(manual) == "Tools"
    manual.follow(QUrl("linear-models.md#standard-errors"))
    assert manual.list.currentItem().text() == "Linear models"
    assert top_line(manual) == "Standard errors"
    manual.back.click()
    assert (manual.page, top_line(manual)) == ("using.md", "Tools")
    manual.forward.click()
    assert top_line(manual) == "Standard errors"
    assert not manual.forward.isEnabled()
    qtbot.waitUntil(manual.isActiveWindow)
    qtbot.keyClick(manual.query, Qt.Key.Key_Escape)
    assert not manual.isVisible()


def test_search_puts_the_definition_first_and_marks_the_words(manual, qtbot):
    qtbot.keyClicks(manual.query, "ROC curve\r")
    assert (manual.page, top_line(manual)) == ("glossary.md", "ROC curve")
    marked = {mark.cursor.selectedText().lower() for mark in manual.view.extraSelections()}
    assert marked == {"roc", "curve"}
    assert any(manual.list.item(i).text().startswith("Inspectors") for i in range(1, 4))
    for query, is_found in (("--plot", True), ("λ", True), ("<b>([\\", False), ("é😀", False)):
        manual.query.setText(query)
        assert bool(manual.list.count()) == is_found
    manual.query.clear()
    assert manual.list.count() == len(manual.pages)


def test_an_outside_link_is_left_to_the_browser(manual, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    for link in ("https://example.invalid/", "missing.md"):
        manual.follow(QUrl(link))
    assert opened == [QUrl("https://example.invalid/")]
    assert manual.page == "using.md"
    assert manual.note.isVisible()


def test_pictures_fit_and_links_follow_the_theme(manual, qtbot):
    view = manual.view
    assert 300 < view.loadResource(2, "images/penguins.png").width() < view.viewport().width()
    assert view.horizontalScrollBar().maximum() == 0
    manual.follow(QUrl("#tools"))

    def link_colours():
        return {f.foreground().color().name() for f in formats(view.document()) if f.isAnchor()}

    for name in ("dark", "light"):
        theme.choose_theme(name)
        qtbot.waitUntil(lambda: link_colours() == {theme.look().focus})
    assert top_line(manual) == "Tools"


def test_a_page_with_a_picture_is_set_anew_only_for_a_new_width(manual, qtbot):
    manual.follow(QUrl("data.md"))
    with qtbot.assertNotEmitted(manual.view.textChanged, wait=250):
        pass
    with qtbot.waitSignal(manual.view.textChanged):
        manual.resize(manual.width() - 100, manual.height())


def test_every_lesson_teaches_only_terms_of_the_glossary(qapp):
    terms = [section.heading.lower() for section in read_pages()[glossary.GLOSSARY].sections[1:]]
    assert terms == sorted(set(terms))
    links = glossary.lesson_links()
    assert set(links) <= set(terms)
    taught = [
        (term, f"{number}/{place})")
        for number, path in enumerate(catalogue.built_in_lessons(), 1)
        for place, step in enumerate(tomllib.loads(path.read_text("utf-8"))["steps"], 1)
        for term in step.get("teaches", ())
    ]
    linked = [(term, link.rpartition(":")[2]) for term in links for link in links[term]]
    assert sorted(linked) == sorted(taught)


def test_a_term_leads_to_the_step_that_teaches_it(window, settle, tmp_path, monkeypatch):
    path = next(iter(catalogue.built_in_lessons()))
    lesson = tomllib.loads(path.read_text("utf-8"))
    lesson["steps"][2] |= {"teaches": ["epoch"], "title": "A [b] *c*"}
    with monkeypatch.context() as patch:
        patch.setattr(glossary, "built_in_lessons", lambda: [path])
        patch.setattr(glossary.tomllib, "loads", lambda _: lesson)
        window.commands["glossary"].trigger()
    manual = window.findChild(ManualWindow)
    document = manual.view.document()
    link = document.findBlock(manual.view.place_of("epoch")).next().next()
    assert link.text() == "Lesson 1, step 3: A [b] *c*"
    manual.follow(QUrl(QTextCursor(link).charFormat().anchorHref()))
    settle()
    assert window.lessons_menu.player.index == 2
