"""The `fit` command: read, train, export and report."""

import json
from dataclasses import replace
from typing import TextIO

from engine.cli.arguments import Request, as_options, option_for
from engine.cli.console import complain
from engine.cli.inputs import Input, read_input, read_test
from engine.cli.readable import readable
from engine.cli.report import build_report
from engine.core.atomic import check_writable
from engine.core.errors import InputError
from engine.features.column_choice import with_options
from engine.files.models import check_model_path, export_model
from engine.model.model import Model
from engine.pipeline.training import Fit, train
from engine.settings.code import allowing
from engine.settings.settings import SETTINGS, Settings


def run_fit(request: Request, out: TextIO) -> None:
    with allowing(Settings().changed(request.overrides).code):
        _run(request, out)


def _run(request: Request, out: TextIO) -> None:
    _check_outputs(request)
    given = Settings().changed(request.overrides)
    source = read_input(request.files[0], request.table_options, given)
    settings = with_options(source.settings, request.overrides, source.data)
    _check_code(request, settings)
    test = None
    if request.test:
        options = replace(request.table_options, sheet=request.test_sheet)
        test = read_test(request.test, source.data, options)
    for path in request.models:
        check_model_path(path, settings.family)
    fit = train(source.data, settings)
    report, found, notices = build_report(fit, source, test, request.cv)
    _export(request, fit, source)
    _mention_idle_options(request, fit.model)
    print(
        json.dumps(report, allow_nan=False) if request.json else readable(report, found, notices),
        file=out,
    )


def _check_code(request: Request, settings: Settings) -> None:
    setting = settings.family.code_setting()
    if setting and settings.code and setting.name not in request.overrides:
        raise InputError(
            f"{request.files[0]} names the code {settings.code}, and a file never runs code. "
            f"If you trust it, give it yourself with {option_for(setting.name)}."
        )


def _check_outputs(request: Request) -> None:
    inputs = [path for path in (*request.files, request.test) if path]
    for path in request.models:
        check_model_path(path)
    if request.plots:
        from engine.charts.export import check_figure_path

        for path in request.plots:
            check_figure_path(path)
    for path in (*request.models, *request.plots):
        check_writable(path, inputs)


def _export(request: Request, fit: Fit, source: Input) -> None:
    for path in request.models:
        export_model(fit.model_with_errors, path)
    if request.plots:
        from engine.charts.export import FigureOptions, export_figure
        from engine.pipeline.outcome import chart_of_fit

        # A saved view is a place on the saved plane, and means nothing on another.
        same_plane = len(fit.data.encoding.names) <= 2 or all(
            fit.model.settings.value(name) == source.settings.value(name)
            for name in ("plane", "x_feature", "y_feature", "scale")
        )
        chart = chart_of_fit(fit, source.view if same_plane else None)
        options = FigureOptions(title=request.title, shading_key=request.shading_key)
        for path in request.plots:
            export_figure([chart], path, options)
    elif request.title or not request.shading_key:
        complain("Without --plot there is no figure, so its title and key have no effect.")


def _mention_idle_options(request: Request, model: Model) -> None:
    settings, width = model.settings, len(model.encoding.names)
    idle = {
        name: value
        for name, value in request.overrides.items()
        if value != SETTINGS[name].default
        and (not settings.applies(name) or (SETTINGS[name].group == "plane" and width <= 2))
    }
    if settings != model.settings_in_use and "threshold" not in idle:
        complain("The threshold has no effect: it needs two classes, and probabilities.")
    if idle:
        complain(f"With the other settings, this has no effect: {as_options(idle)}.")
