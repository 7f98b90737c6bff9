"""One table of actions, from which the menus, the toolbar and the keys are made."""

from functools import partial

from PySide6.QtGui import QKeySequence

from engine.core.keys import IS_MAC
from engine.settings.registry import FAMILIES
from engine.settings.settings import SETTINGS, Settings
from gui.canvas.tools import TOOLS
from gui.core import theme
from gui.shell.actions import REDO_KEYS, Entry, Items
from gui.shell.editing import Editing
from gui.shell.help import show_about, show_manual, show_shortcuts
from gui.shell.placement import PLACES
from gui.shell.workbench import Workbench
from gui.state.document import NO_ROWS

_Key = QKeySequence.StandardKey
_LAYERS = {
    "regions": "&Regions",
    "boundaries": "&Boundary Lines",
    "shading": "Confidence &Shading",
    "hatching": "&Hatched Ambiguous Areas",
    "rings": "Rings on &Errors",
    "marks": "The Model's Own &Marks",
    "legend": "&Legend",
}
_SIDES = (
    ("data", "&Data Panel", "F6", "page-layout-sidebar-left"),
    ("model", "M&odel Panel", "F7", "page-layout-sidebar-right"),
)


def _file_menu(window: Workbench) -> Items:
    files = window.files
    opener, saver, exporter = files.opener, files.saver, files.exporter
    cases = window.workspace.cases

    def has_cases() -> bool:
        return cases.source is not None

    return (
        Entry("new", "&New", opener.new, [_Key.New]),
        Entry("open", "&Open…", opener.choose, [_Key.Open]),
        files.recent_menu,
        Entry("import", "&Import Table with Options…", opener.choose_with_options, ["Ctrl+I"]),
        Entry("open_lesson", "Open &Lesson File…", window.lessons_menu.choose),
        None,
        Entry("save", "&Save", lambda: saver.in_use.save(), [_Key.Save]),
        Entry("save_as", "Save &As…", lambda: saver.in_use.save_as(), ["Ctrl+Shift+S"]),
        Entry("save_points", "Save &Points as CSV…", exporter.points),
        Entry(
            "keep_lesson",
            "&Keep Lesson's Canvas",
            opener.keep_scratch,
            enabled=lambda: window.workspace.document.is_scratch,
        ),
        Entry("add_step", "Add T&his Canvas as a Step…", window.add_step),
        Entry("note", "Project No&te…", files.note.edit, enabled=files.note.can_be_edited),
        None,
        Entry("export_figure", "Export &Figure…", window.export_figure, ["Ctrl+E"]),
        Entry(
            "export_model",
            "Export &Model…",
            exporter.model,
            ["Ctrl+Shift+E"],
            obstacle=exporter.why_no_model_file,
        ),
        Entry("export_predictions", "Export Pre&dictions…", exporter.predictions),
        Entry(
            "export_report",
            "Export Report…",
            lambda: window.lessons_menu.homework.export_report(),
            enabled=lambda: window.workspace.document.is_scratch,
        ),
        None,
        Entry("open_cases", "&Classify New Cases…", files.cases.choose),
        Entry("save_cases", "Save Ne&w Cases…", files.cases.save, enabled=has_cases),
        Entry("clear_cases", "Cl&ear New Cases", cases.clear, enabled=has_cases),
        None,
        Entry("quit", "&Quit", window.close, ["Ctrl+Q"]),
    )


def _edit_menu(window: Workbench, edit: Editing) -> Items:
    document = window.workspace.document
    history, equation = document.histories, window.files.exporter.copy_equation
    why_not = window.files.exporter.why_no_equation
    return (
        Entry("undo", "&Undo", history.undo, [_Key.Undo], "undo", enabled=history.canUndo),
        Entry("redo", "&Redo", history.redo, REDO_KEYS, "redo", enabled=history.canRedo),
        None,
        # macOS passes these keys on to its file dialogs only from items with exactly these titles.
        Entry("copy", "&Copy", window.copy, [_Key.Copy]),
        Entry("paste", "&Paste", window.paste, [_Key.Paste]),
        Entry("paste_cases", "Paste as Ne&w Cases", window.files.cases.paste, ["Ctrl+Shift+V"]),
        Entry("copy_figure", "Copy &Figure", window.copy_figure, ["Ctrl+Shift+C"]),
        Entry("copy_latex", "Copy Equation as &LaTeX", partial(equation, True), obstacle=why_not),
        Entry(
            "copy_equation", "Copy Equation as &Text", partial(equation, False), obstacle=why_not
        ),
        None,
        Entry("select_all", "Select &All", edit.select_all, [_Key.SelectAll]),
        Entry("select_none", "Select &None", partial(document.select, NO_ROWS), ["Ctrl+Shift+A"]),
        Entry(
            "relabel",
            "Relabel &Selection",
            edit.relabel,
            ["Ctrl+R"],
            "tag-outline",
            "Give the selected points the chosen class.",
            enabled=lambda: len(document.selection) > 0,
        ),
        Entry(
            "delete",
            "&Delete Points",
            window.canvas.delete_points,
            ["Backspace", _Key.Delete] if IS_MAC else [_Key.Delete, "Backspace"],
            "delete-outline",
            "Delete the selected points, or the one under the cursor.",
        ),
        Entry("clear", "Cl&ear All Points", edit.clear, ["Ctrl+Backspace"]),
    )


def _view_menu(window: Workbench, edit: Editing) -> Items:
    canvas, area, document = window.canvas, window.inspectors, window.workspace.document
    layers = [
        Entry(
            name,
            text,
            partial(edit.toggle_layer, name),
            checked=partial(edit.shows_layer, name),
            enabled=partial(lambda name: name not in document.scope.withheld, name),
        )
        for name, text in _LAYERS.items()
    ]
    themes = [
        Entry(
            f"theme_{name}",
            text,
            partial(theme.choose_theme, name),
            checked=partial(theme.is_chosen, name),
            group="theme",
        )
        for name, text in theme.THEMES.items()
    ]
    places = [
        Entry(
            f"inspector_{place}",
            text,
            partial(window.placement.choose, place),
            checked=partial(lambda place: window.placement.place == place, place),
            group="place",
        )
        for place, text in PLACES.items()
    ]
    sides = [
        Entry(
            f"{name}_side",
            text,
            partial(window.sides.toggle, name),
            [key],
            icon,
            "Show this panel, or fold it away.",
            checked=partial(window.sides.shows, name),
            enabled=partial(lambda name: name == "model" or not document.is_scratch, name),
        )
        for name, text, key, icon in _SIDES
    ]
    return (
        Entry("fit_view", "&Fit to Data", canvas.fit_to_data, ["Ctrl+0", "F"], "fit-to-screen"),
        Entry("zoom_in", "Zoom &In", partial(canvas.zoom, 1.4), [_Key.ZoomIn, "Ctrl+="]),
        Entry("zoom_out", "Zoom &Out", partial(canvas.zoom, 1 / 1.4), [_Key.ZoomOut]),
        Entry(
            "equal_axes",
            "Equal &Axis Scales",
            canvas.toggle_equal_axes,
            checked=lambda: document.view.equal_axes,
        ),
        None,
        *layers,
        None,
        Entry(
            "inspector", "I&nspector", area.toggle_folded, ["I"], checked=lambda: not area.is_folded
        ),
        ("Inspector Pla&ce", places),
        *sides,
        Entry(
            "present",
            "&Presentation Mode",
            lambda: window.present(not window.magnifier.is_on),
            ["F5"],
            checked=lambda: window.magnifier.is_on,
        ),
        Entry("full_screen", "F&ull Screen", window.toggle_full_screen, [_Key.FullScreen, "F11"]),
        ("&Theme", themes),
    )


def _data_menu(window: Workbench, edit: Editing) -> Items:
    canvas, data = window.canvas, window.data_side.data
    tools = [
        Entry(
            f"tool_{name}",
            tool.title,
            partial(canvas.set_tool, name),
            [tool.key],
            tool.icon,
            tool.help,
            checked=partial(lambda tool: canvas.tool is tool, tool),
            group="tool",
        )
        for name, tool in TOOLS.items()
    ]
    classes = [
        Entry(f"class_{key}", f"Class {key}", partial(edit.choose_class, key - 1), [str(key)])
        for key in range(1, 10)
    ]
    return (data.generators, data.samples, None, *tools, None, ("Choose &Class", classes))


def _model_menu(window: Workbench, edit: Editing) -> Items:
    """So that a lecturer can change the model with the panels hidden."""
    items = list[Entry | None]()
    shortcuts = {name: family.shortcut for name, family in FAMILIES.items()}
    asking = [name for name, family in FAMILIES.items() if family.code_setting()]
    for setting, keys in (
        (Settings.algorithm, shortcuts),
        (Settings.strategy, Settings.strategy.keys),
    ):
        name = setting.name
        for value, title in setting.choices.items():
            items.append(
                Entry(
                    f"{name}_{value}",
                    f"{title.title()}…" if value in asking else title,
                    partial(edit.choose, name, value),
                    [keys[value]] if keys[value] else [],
                    checked=partial(edit.has_chosen, name, value),
                    enabled=partial(edit.can_change, name, value),
                    group=name,
                )
            )
        items.append(None)
    for name, each in SETTINGS.items():
        for verb, by in (("raise", 1), ("lower", -1)):
            if key := each.keys.get(verb):
                step, enabled = partial(edit.step, name, by), partial(edit.can_change, name)
                text = f"{verb.title()} {each.label}"
                items.append(Entry(f"{verb}_{name}", text, step, [key], enabled=enabled))
    return items


def menus_of(window: Workbench) -> Items:
    edit = Editing(window.workspace.document, window.canvas)
    return (
        ("&File", _file_menu(window)),
        ("&Edit", _edit_menu(window, edit)),
        ("&View", _view_menu(window, edit)),
        ("&Data", _data_menu(window, edit)),
        ("&Model", _model_menu(window, edit)),
        window.lessons_menu,
        (
            "&Help",
            (
                Entry("manual", "&Manual", partial(show_manual, window), ["Shift+F1"]),
                Entry("glossary", "&Glossary", partial(show_manual, window, "glossary.md")),
                Entry("shortcuts", "&Keys and Mouse", partial(show_shortcuts, window), ["F1"]),
                Entry("about", "&About Separatrix", partial(show_about, window)),
            ),
        ),
    )
