"""The widget style: Fusion, with outlines that can be seen."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen
from PySide6.QtWidgets import QProxyStyle, QStyle, QStyleOption, QStyleOptionComplex, QWidget

from gui.core.theme import look

_Part = QStyle.PrimitiveElement
_Control = QStyle.ComplexControl
_State = QStyle.StateFlag
_FRAMES = (_Part.PE_FrameLineEdit, _Part.PE_Frame, _Part.PE_PanelButtonCommand)
_FIELDS = (_Control.CC_SpinBox, _Control.CC_ComboBox, _Control.CC_Slider)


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
