"""The widget of each inspector tab. Its module is imported when the tab is first opened."""

WIDGETS = {
    "training": "gui.inspectors.training:TrainingInspector",
    "surface": "gui.inspectors.surface:SurfaceInspector",
    "equation": "gui.inspectors.equation:EquationInspector",
    "projection": "gui.inspectors.projection:ProjectionInspector",
    "axis": "gui.inspectors.axis:AxisInspector",
    "k": "gui.inspectors.choose_k:ChooseK",
    "binaries": "gui.inspectors.binaries:Binaries",
    "strategies": "gui.inspectors.strategies:Strategies",
    "why": "gui.inspectors.why:Why",
    "scores": "gui.inspectors.scores:ScoresInspector",
    "compare": "gui.inspectors.compare:Compare",
    "points": "gui.panels.points_table:PointsTable",
}
