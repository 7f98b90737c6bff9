"""Charts as PNG, SVG, PDF and animated GIF. Cheap to import, and safe on any thread."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from operator import length_hint
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from engine.charts.chart import Chart
from engine.charts.options import DPI_RANGE, PRESETS, FigureOptions
from engine.core.atomic import atomic_write, check_writable
from engine.core.errors import InputError
from engine.core.jobs import progress

if TYPE_CHECKING:
    from PIL.Image import Image

__all__ = [
    "FORMATS",
    "PRESETS",
    "ChartsOf",
    "FigureOptions",
    "check_animation_path",
    "check_figure_path",
    "export_animation",
    "export_figure",
    "render_png",
]

ChartsOf = Callable[[], Sequence[Chart]]

FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
MAX_FRAMES = 300
MAX_ANIMATION_SIDE = 1280
_EXACT_COLOURS = 128
_FRAME_MILLISECONDS = 120
_LAST_FRAME_MILLISECONDS = 1500


def check_figure_path(path: Path) -> None:
    """Refuse a path that cannot take a figure, before any long work."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"Cannot write {path}: a figure's name must end in .png, .svg or .pdf.")
    check_writable(path)


def check_animation_path(path: Path) -> None:
    if path.suffix.lower() != ".gif":
        raise InputError(f"Cannot write {path}: an animation's name must end in .gif.")
    check_writable(path)


def export_figure(
    charts: Sequence[Chart], path: Path, options: FigureOptions = FigureOptions()
) -> None:
    """Write the charts, as a grid of panels, in the format that the extension names."""
    check_figure_path(path)
    content = _render(charts, path.suffix.lower()[1:], options, "Drawing the figure")
    with atomic_write(path) as file:
        file.write(content)


def render_png(charts: Sequence[Chart], options: FigureOptions = FigureOptions()) -> bytes:
    return _render(charts, "png", options, "Drawing the figure")


def export_animation(
    frames: Iterable[Sequence[Chart]], path: Path, options: FigureOptions = FigureOptions()
) -> None:
    """Write a looping GIF that rests on its last frame. Frames are taken one at a time."""
    check_animation_path(path)
    dpi = min(options.dpi, MAX_ANIMATION_SIDE / max(options.width, options.height))
    # GIF has no partial transparency, and the regions are all tints. Frames keep one size.
    options = replace(options, dpi=max(dpi, DPI_RANGE[0]), transparent=False, trim=False)
    images = _images(frames, options)
    first = next(images, None)
    if first is None:
        raise InputError("There are no frames to animate.")
    with atomic_write(path) as file:
        first.save(file, "GIF", save_all=True, append_images=images, loop=0)


def with_palette(picture: "Image") -> "Image":
    """In 256 colours. The commonest, which are the tints of the regions, stay exact.

    Alone, each of Pillow's methods either merges those tints or loses the colours of small marks.
    """
    from PIL import Image

    picture = picture.convert("RGB")
    packed = np.asarray(picture.convert("RGBX")).view(np.uint32)[..., 0]
    colours, counts = np.unique(packed, return_counts=True)
    exact = np.sort(colours[np.argsort(counts)[-_EXACT_COLOURS:]])
    rough = picture.quantize(256 - len(exact), Image.Quantize.MAXCOVERAGE)
    places = exact.searchsorted(packed).clip(max=len(exact) - 1)
    indices = np.where(exact[places] == packed, places, np.asarray(rough) + len(exact))
    result = Image.fromarray(indices.astype(np.uint8))
    triples = exact.view(np.uint8).reshape(-1, 4)[:, :3]
    result.putpalette([*triples.flat, *(rough.getpalette() or ())][: 3 * 256])
    return result


def _images(frames: Iterable[Sequence[Chart]], options: FigureOptions) -> Iterator["Image"]:
    from PIL import Image

    count, image = length_hint(frames), None
    for index, charts in enumerate(frames):
        if max(count, index + 1) > MAX_FRAMES:
            raise InputError(f"An animation can have at most {MAX_FRAMES} frames.")
        share = (index / count, (index + 1) / count) if index < count else None
        png = _render(charts, "png", options, f"Drawing frame {index + 1}", share)
        image = with_palette(Image.open(io.BytesIO(png)))
        image.info["duration"] = _FRAME_MILLISECONDS
        yield image
    if image is not None:
        # Pillow merges equal frames, and adds up their times.
        last = image.copy()
        last.info["duration"] = _LAST_FRAME_MILLISECONDS
        yield last


def _render(
    charts: Sequence[Chart],
    kind: str,
    options: FigureOptions,
    stage: str,
    share: tuple[float, float] | None = (0.0, 1.0),
) -> bytes:
    """`share` is the stretch of the whole job's progress that this picture makes up."""

    def report(done: float) -> None:
        progress(stage, None if share is None else share[0] + done * (share[1] - share[0]))

    if not charts:
        raise InputError("There is nothing to draw yet.")
    if kind == "png":
        options.check_pixels()
    report(0)
    from engine.charts.figure.page import render

    return render(charts, kind, options, report)
