"""Exported figures, read back as another program would read them."""

import io
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence

from engine.charts import look
from engine.charts.chart import Area, Chart, Display, Dots, Guide, Key, Line, Text
from engine.charts.export import (
    MAX_FRAMES,
    PRESETS,
    FigureOptions,
    check_figure_path,
    export_animation,
    export_figure,
    render_png,
)
from engine.charts.figure.text import fonts_for
from engine.charts.options import MAX_VECTOR_POINTS
from engine.charts.scene import View
from engine.core.errors import InputError
from engine.core.jobs import Cancelled, Job
from engine.core.polygons import box
from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.features.plane import Bounds
from engine.pipeline.outcome import chart_of_fit
from engine.pipeline.training import train
from engine.settings.settings import Settings

SMALL = FigureOptions(4, 3, 80)
NAMES = ["x<y & z", "$a_$", '_a "山"']
STEPS = np.arange(1.0, 9.0)
FILLED = Chart((Area(*box(-9, 9, -9, 9), "#00ff00", 1.0),), bounds=Bounds(0, 1, 0, 1))


@pytest.fixture(autouse=True)
def coarse_vectors(monkeypatch):
    monkeypatch.setattr("engine.charts.figure.page._VECTOR_PIXELS", 100_000)


def picture(names=NAMES, count=60, features=("time <s>", "$m$"), view=None, **settings):
    rng, labels = np.random.default_rng(4), np.arange(count) % len(names)
    centres = 2 * rng.normal(size=(len(names), len(features)))
    points = rng.normal(size=(count, len(features))) + centres[labels]
    data = make_dataset(points, labels, styled(names), features)
    return chart_of_fit(train(data, Settings(**settings)), view)


def svg_of(charts, folder, options=FigureOptions()):
    export_figure(charts, folder / "figure.svg", options)
    return ElementTree.parse(folder / "figure.svg").getroot()


def texts(root):
    return [element.text for element in root.findall(".//{*}text")]


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA")) / 255


def test_importing_the_export_loads_no_drawing_library():
    code = "import sys, engine.charts.export; sys.exit('matplotlib' in sys.modules)"
    assert (
        subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3]).returncode == 0
    )


BESIDE_A_LOADER = """
import ctypes, sys, threading, numpy
def load_libraries(load=ctypes.PyDLL("kernel32").LoadLibraryW):
    while "matplotlib.ft2font" not in sys.modules:
        load("kernel32")
threading.Thread(target=load_libraries, daemon=True).start()
import engine.charts.figure, matplotlib
"""


@pytest.mark.skipif(sys.platform != "win32", reason="It is about Windows' loader")
def test_matplotlib_loads_while_another_thread_loads_libraries():
    command = [sys.executable, "-c", BESIDE_A_LOADER]
    assert subprocess.run(command, cwd=Path(__file__).parents[3], timeout=180).returncode == 0


def test_svg_is_vector_with_names_as_typed(tmp_path):
    root = svg_of([picture(strategy="ovr", test_share=0.3)], tmp_path)
    assert root.findall(".//{*}image") == []
    assert {*NAMES, "time <s>", "$m$", "test point", "unclaimed: no model says yes"} <= set(
        texts(root)
    )


def test_pdf_is_vector_with_truetype_fonts_and_the_same_each_time(tmp_path):
    paths = tmp_path / "one.pdf", tmp_path / "two.PDF"
    for path in paths:
        export_figure([picture(NAMES[:2], algorithm="knn")], path)
    content = paths[0].read_bytes()
    assert b"/Subtype /Image" not in content
    assert b"/Type3" not in content
    assert b"/FontFile2" in content
    assert content == paths[1].read_bytes()


def test_control_characters_and_endless_names_stay_within_a_valid_file(tmp_path):
    chart = picture(
        ["a\x00b\x1b\ud800c\nd", "long " * 500, "w" * 5000], features=("\x07x", "y" * 900)
    )
    assert "a b  c d" in texts(svg_of([chart], tmp_path))
    image = pixels(render_png([chart], SMALL))
    assert image[[0, -1]].min() == image[:, [0, -1]].min() == 1


def test_a_font_is_found_for_characters_that_the_main_one_lacks():
    assert fonts_for(["café"]).families == ("DejaVu Sans",)
    # Of the fonts that come with matplotlib, only STIX has this script capital.
    assert len(fonts_for(["\U0001d49c"]).families) == 2


def test_the_users_own_matplotlib_settings_neither_apply_nor_change():
    plain = render_png([picture()], SMALL)
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight"}):
        assert render_png([picture()], SMALL) == plain
        assert matplotlib.rcParams["text.usetex"]


def test_threads_do_not_disturb_each_other():
    charts = [picture(), picture(NAMES[:2])]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda chart: render_png([chart], SMALL), charts * 2))
    assert results[0] == results[2] != results[1] == results[3]


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_each_spot_has_the_colour_that_the_screen_gives_it(kind, tmp_path):
    viewer = {"png": "", "svg": "rsvg-convert", "pdf": "pdftoppm"}[kind]
    if viewer and not shutil.which(viewer):
        pytest.skip(f"{viewer} is not installed")
    bounds = Bounds(-6, 6, -5, 5)
    chart = picture(view=View(bounds, False, Display(boundaries=False, legend=False)), degree=2)
    scene = chart.layers[0]
    bare = replace(scene, data=scene.data.subset(np.arange(0)), is_test=None, wrong=None)
    path = tmp_path / f"figure.{kind}"
    export_figure(
        [replace(chart, layers=(bare,), show_axes=False)],
        path,
        FigureOptions(4, 3, 96, shading_key=False),
    )
    command = [viewer, *["-png", "-r", "96"] * (kind == "pdf"), path]
    image = pixels(subprocess.check_output(command) if viewer else path.read_bytes())[..., :3]
    rows, columns = np.nonzero(image.min(2) < 0.97)
    image = image[rows.min() + 1 : rows.max(), columns.min() + 1 : columns.max()]
    down, across = ((np.arange(size) + 0.5) / size for size in image.shape[:2])
    u, v = np.meshgrid(bounds.left + across * bounds.width, bounds.top - down * bounds.height)
    truth = scene.model.predict(np.column_stack([u.ravel(), v.ravel()]))
    colours = np.array([to_rgb(style.colour) for style in scene.model.classes])[truth.labels]
    opacity = look.REGION_OPACITY * (1 - look.veil(truth.per_class.max(1), 3))
    errors = np.abs(image.reshape(-1, 3) - (1 + (colours - 1) * opacity[:, None])).max(1)
    assert np.mean(errors < 0.035) > 0.96


@pytest.mark.parametrize("size", [(1.13, 1, 100), (40 / 3, 7.5, 48), (1, 30, 10)])
def test_png_has_the_size_asked_for(size):
    options = FigureOptions(*size)
    assert Image.open(io.BytesIO(render_png([picture()], options))).size == options.pixels


def test_transparent_regions_are_tints_with_no_white_in_them():
    image = pixels(render_png([picture()], replace(SMALL, transparent=True, shading_key=False)))
    assert image[0, 0, 3] == 0
    tinted = image[(image[..., 3] > 0.15) & (image[..., 3] < 0.42)]
    assert len(tinted) > image[..., 3].size / 4
    assert np.median(tinted[:, :3].min(1)) < 0.1


def test_trimming_removes_only_empty_room():
    wide = [picture(view=View(Bounds(-8, 8, -2, 2)))]
    whole, trimmed = (pixels(render_png(wide, replace(SMALL, trim=trim))) for trim in (False, True))
    assert len(trimmed) < len(whole)
    assert (trimmed < 0.9).sum() == pytest.approx((whole < 0.9).sum(), rel=0.05)


def test_one_feature_and_the_slice_caption(tmp_path):
    assert {"probability", "length"} <= set(texts(svg_of([picture(features=["length"])], tmp_path)))
    chart = picture(features=list("abcd"))
    assert chart.caption in " ".join(texts(svg_of([chart], tmp_path)))


@pytest.mark.parametrize(("count", "bitmaps"), [(4000, 0), (MAX_VECTOR_POINTS + 1, 1)])
def test_only_a_great_many_points_become_a_bitmap(count, bitmaps, tmp_path):
    root = svg_of([picture(count=count)], tmp_path, SMALL)
    assert len(root.findall(".//{*}image")) == bitmaps
    assert "misclassified" not in texts(root)


@pytest.mark.parametrize(
    "layer",
    [
        Line(STEPS, np.where(STEPS == 4, np.nan, STEPS), "accent", 3, dashed=True),
        Dots(STEPS, STEPS, "accent", "star"),
        Area(np.array([1, 8, 8]), np.array([1, 1, 8]), "accent", 1.0),
        Guide("y", 2, "accent"),
        Text(9, 9, "WW\n$_$", "accent"),
    ],
)
def test_every_mark_is_drawn(layer):
    chart = Chart((layer,), bounds=Bounds(0, 9, 0.5, 9), log_y=True)
    image = pixels(render_png([chart], FigureOptions(2, 2, 150)))
    assert (image[..., 0] - image[..., 1] > 0.3).sum() > 20


@pytest.mark.parametrize(
    "values", [[], [np.nan], [0, 0], [-1, np.inf], [1e-300, 1e300], [5, 5 + 1e-15]]
)
def test_awkward_values_still_give_a_figure(values, tmp_path):
    y = np.array(values, float)
    charts = [Chart((Line(y, y),), "Loss", log_y=log, equal_axes=not log) for log in (False, True)]
    words = texts(svg_of(charts, tmp_path))
    assert words.count("Loss") == 2
    assert not any("nan" in word or "inf" in word for word in words)


def test_panels_say_what_they_share_once(tmp_path):
    words = texts(svg_of([replace(picture(), title=title) for title in "PQR"], tmp_path))
    assert [words.count(word) for word in (*"PQR", "$a_$", "time <s>")] == [1] * 5


def test_a_gif_has_every_frame_and_rests_on_the_last(tmp_path):
    frames = ([Chart((Guide("x", x),), bounds=Bounds(0, 4, 0, 1))] for x in (1, 2, 3))
    export_animation(frames, tmp_path / "steps.gif", SMALL)
    with Image.open(tmp_path / "steps.gif") as gif:
        times = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
        assert gif.size == SMALL.pixels
    assert times == [120, 120, 1620]


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda folder: check_figure_path(folder / "a.jpg"), ".png, .svg or .pdf"),
        (lambda folder: check_figure_path(folder / "no" / "a.png"), "does not exist"),
        (lambda folder: export_figure([], folder / "a.png"), "nothing to draw"),
        (lambda folder: render_png([Chart(())], FigureOptions(90, 90)), "18,000 × 18,000 pixels"),
        (lambda folder: FigureOptions(width=float("nan")), "width must be from 1 to 100"),
        (lambda folder: export_animation([], folder / "a.gif"), "no frames"),
        (lambda folder: export_animation([], folder / "a.png"), "end in .gif"),
        (lambda folder: export_animation([[]] * (MAX_FRAMES + 1), folder / "a.gif"), "at most"),
    ],
)
def test_refusals_name_the_cause_and_write_nothing(attempt, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        attempt(tmp_path)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
@pytest.mark.parametrize("late_by", [0, 12])
def test_a_cancel_while_saving_keeps_the_old_file(kind, late_by, tmp_path):
    class Impatient(Job):
        looks = 0

        @property
        def cancelled(self):
            self.looks += self.fraction == 0.8
            return self.looks > late_by

        @cancelled.setter
        def cancelled(self, _):
            pass

    path, chart = tmp_path / f"figure.{kind}", picture()
    path.write_text("old")
    with pytest.raises(Cancelled), Impatient().running():
        export_figure([chart], path, SMALL)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def frame_of(png):
    """The first and last row and column of the plot, which `FILLED` paints."""
    image = pixels(png)
    rows, columns = np.nonzero(np.abs(image[..., :3] - (0, 1, 0)).max(2) < 0.01)
    return rows.min(), rows.max(), columns.min(), columns.max()


@pytest.mark.parametrize("height", [0.3, 1, 5])
def test_equal_axes_keep_their_shape(height):
    chart = replace(FILLED, bounds=Bounds(0, 1, 0, height), equal_axes=True, caption="A caption")
    top, bottom, left, right = frame_of(render_png([chart], FigureOptions(4, 3, 200)))
    under_frame = 3
    shape = (bottom - top + under_frame) / (right - left + under_frame)
    assert shape == pytest.approx(height, rel=0.03)


def test_the_plot_stays_put_as_the_title_of_a_frame_changes():
    titles = ["step 1", "Step 20: loss 0.4 (jumpy)", "a"]
    pngs = [render_png([replace(FILLED, title=title)], SMALL) for title in titles]
    assert len({frame_of(png) for png in pngs}) == 1


@pytest.mark.filterwarnings("error:constrained_layout")
@pytest.mark.parametrize("seed", [*range(5), 33, 52, 53])
def test_nothing_runs_off_the_page(seed):
    rng = np.random.default_rng(seed)

    def words():
        return "some words " * rng.choice([0, 1, 4, 30])

    def chart():
        keys = tuple(Key(f"{n} {name}", "ink", "circle") for n in range(classes))
        left, (width, height) = rng.choice([0, -1.7e9]), rng.choice([1, 4, 20], 2)
        bounds, (equal, shown) = (
            Bounds(left, left + width, left, left + height),
            rng.random(2) < 0.7,
        )
        return Chart((), words(), words(), words(), bounds, equal, False, shown, keys, words())

    classes, name, count = rng.choice([0, 3, 30]), words(), rng.choice([1, 1, 2, 4])
    charts = [chart()] * 12 if seed == 0 else [chart() for _ in range(count)]
    preset = [*PRESETS.values()][seed % len(PRESETS)]
    image = pixels(render_png(charts, replace(preset, dpi=600 / preset.width, trim=seed % 2)))
    assert image[[0, -1]].min() == image[:, [0, -1]].min() == 1
