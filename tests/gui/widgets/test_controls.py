"""Lists and rows of controls."""

from gui.widgets.controls import ChoiceBox, holder
from gui.widgets.layouts import flow
from gui.widgets.text import label


def test_a_list_follows_a_new_order(qtbot):
    qtbot.addWidget(choice := ChoiceBox("Label", ""))
    choice.offer({"a": "a", "b": "b"}, "a")
    choice.offer({"b": "b", "a": "a"}, "a")
    assert (choice.itemText(0), choice.currentIndex()) == ("b", 1)


def test_a_flow_within_a_flow_grows_with_its_text(qtbot):
    words = label("Short", wrap=True)
    qtbot.addWidget(sheet := holder(flow((holder(flow((words, 1))), 1))))
    sheet.show()
    before = sheet.heightForWidth(200)
    words.setText("A much longer text. " * 10)
    qtbot.waitUntil(lambda: sheet.heightForWidth(200) > 3 * before)
