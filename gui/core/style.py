"""The widget style: Fusion, with outlines that can be seen."""

from functools import cache
from typing import TypeVar

from PySide6.QtCore import QCoreApplication, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QProxyStyle, QStyle, QStyleOption, QStyleOptionComplex, QWidget

from gui.core.theme import look, magnification

_Part = QStyle.PrimitiveElement
_Control = QStyle.ComplexControl
_State = QStyle.StateFlag
_FRAMES = (_Part.PE_FrameLineEdit, _Part.PE_Frame, _Part.PE_PanelButtonCommand)
_FIELDS = (_Control.CC_SpinBox, _Control.CC_ComboBox, _Control.CC_Slider)
_MARK_SIZES = (
    QStyle.PixelMetric.PM_IndicatorWidth,
    QStyle.PixelMetric.PM_IndicatorHeight,
    QStyle.PixelMetric.PM_ExclusiveIndicatorWidth,
    QStyle.PixelMetric.PM_ExclusiveIndicatorHeight,
)
Widget = TypeVar("Widget", bound=QWidget)


class ClearStyle(QProxyStyle):
    """Fusion's own outlines are darker than what is around them, so a dark theme hides them."""

    def __init__(self) -> None:
        super().__init__("Fusion")

    def drawPrimitive(
        self, part: _Part, option: QStyleOption, painter: QPainter, widget: QWidget | None = None
    ) -> None:
        if part == _Part.PE_FrameFocusRect:
            if option.state & _State.State_KeyboardFocusChange:
                is_on_highlight = option.state & _State.State_Item and (
                    option.state & _State.State_Selected
                )
                _outline(painter, option.rect, "#ffffff" if is_on_highlight else look().focus)
            return
        super().drawPrimitive(part, option, painter, widget)
        if part in (_Part.PE_IndicatorCheckBox, _Part.PE_IndicatorRadioButton):
            if option.state & _State.State_Enabled:
                corner = option.rect.height() / 2 if part == _Part.PE_IndicatorRadioButton else 1
                _outline(painter, option.rect, look().faint, 1.2, corner)
        elif part in _FRAMES and option.state & _State.State_HasFocus:
            _outline(painter, option.rect, look().focus)

    def drawControl(
        self,
        element: QStyle.ControlElement,
        option: QStyleOption,
        painter: QPainter,
        widget: QWidget | None = None,
    ) -> None:
        super().drawControl(element, option, painter, widget)
        if element == QStyle.ControlElement.CE_TabBarTab and option.state & _State.State_HasFocus:
            _outline(painter, option.rect.adjusted(2, 2, -2, -2), look().focus)

    def drawComplexControl(
        self,
        control: _Control,
        option: QStyleOptionComplex,
        painter: QPainter,
        widget: QWidget | None = None,
    ) -> None:
        super().drawComplexControl(control, option, painter, widget)
        if control in _FIELDS and option.state & _State.State_HasFocus:
            _outline(painter, option.rect, look().focus)


class _GrowingMarks(ClearStyle):
    """Not for all widgets: Qt asks for a thousand metrics to paint the window once."""

    def pixelMetric(
        self,
        metric: QStyle.PixelMetric,
        option: QStyleOption | None = None,
        widget: QWidget | None = None,
    ) -> int:
        size = super().pixelMetric(metric, option, widget)
        return round(size * magnification()) if metric in _MARK_SIZES else size


@cache
def _growing_marks() -> QStyle:
    style = _GrowingMarks()
    style.setParent(QCoreApplication.instance())
    return style


def with_growing_marks(widget: Widget) -> Widget:
    """Its check boxes or radio buttons then grow with the text."""
    widget.setStyle(_growing_marks())
    return widget


def _outline(
    painter: QPainter, box: QRect, colour: str, width: float = 1.5, corner: float = 2
) -> None:
    inset = width / 2
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(QColor(colour), width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRoundedRect(QRectF(box).adjusted(inset, inset, -inset, -inset), corner, corner)
    painter.restore()
