"""The data and settings of a case, and its name."""

import tempfile
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from engine.data.dataset import make_dataset
from engine.data.generators import generate
from engine.data.recipe import Recipe
from engine.data.styles import styled
from engine.files.tables.options import TableOptions
from engine.settings.code import allow
from engine.settings.registry import FAMILIES
from engine.settings.settings import Settings
from tests.benchmarks.harness import OPTIONS

# It stands for the user's own classifier.
OWN_CODE = "sklearn.naive_bayes:GaussianNB"
allow(OWN_CODE)


@lru_cache(1)
def _clouds(size, classes, features, seed):
    """Overlapping classes in correlated features of unlike units, as in a real table."""
    random = np.random.default_rng(seed)
    labels = np.arange(size) % classes
    points = random.normal(size=(size, features))
    points += random.normal(size=(classes, features))[labels] * 2 / features**0.5
    points += points[:, :3] @ random.normal(size=(min(3, features), features)) / 3
    points *= 10 ** random.uniform(-1, 2, features)
    order = random.permutation(size)
    return points[order], labels[order]


def _drawn(shape, size, classes, seed):
    base = "blobs" if shape in ("duplicates", "far outlier") else shape
    data = generate(Recipe(base, min(size, 50_000), 0.5, classes, seed))
    points, labels = data.points.copy(), data.labels
    if size > len(labels):
        random = np.random.default_rng(seed)
        rows = random.integers(len(labels), size=size)
        points, labels = points[rows] + random.normal(0, 0.05, (size, 2)), labels[rows]
    if shape == "duplicates":
        points = points.round()
    if shape == "far outlier":
        points[0] = 1e6
    return points, labels


@dataclass(frozen=True)
class Workload:
    size: int
    classes: int
    features: int
    shape: str
    settings: Settings

    @property
    def rows(self):
        return min(self.size, max(500, self.size // 10)) if OPTIONS.small else self.size

    def _numbers(self, seed):
        if self.shape in ("clouds", "mixed"):
            return _clouds(self.rows, self.classes, self.features, seed)
        return _drawn(self.shape, self.rows, self.classes, seed)

    def data(self, seed):
        if self.shape == "mixed":
            from engine.files.tables.reading import read_table

            with tempfile.TemporaryDirectory() as folder:
                path = self.write(Path(folder, "table.csv"), seed)
                return read_table(path, TableOptions(missing="fill")).data
        names = [f"x{index + 1}" for index in range(self.features)]
        classes = styled([str(label) for label in range(self.classes)])
        return make_dataset(*self._numbers(seed), classes, names)

    def write(self, path, seed):
        """As CSV or LIBSVM. In a mixed table, half the columns are categories, and 3% is blank."""
        points, labels = self._numbers(seed)
        columns, places = points.T.tolist(), range(1, self.features + 1)
        if self.shape == "mixed":
            random, words = np.random.default_rng(seed), np.array(["low", "mid", "high", "top"])
            for index, column in enumerate(points.T):
                cells = column.astype(object)
                if index % 2:
                    cells[:] = words[np.quantile(column, [0.3, 0.6, 0.8]).searchsorted(column)]
                cells[random.random(len(cells)) < 0.03] = ""
                columns[index] = cells
        if path.suffix == ".libsvm":
            head, line = "", " ".join(["{0}", *(f"{place}:{{{place}}}" for place in places)])
        else:
            head = ",".join([*(f"x{place}" for place in places), "label\n"])
            line = ",".join([*(f"{{{place}}}" for place in places), "{0}"])
        path.write_text(head + "".join(map(f"{line}\n".format, labels.tolist(), *columns)))
        return path

    def times(self, factor):
        return replace(self, size=self.size * factor)

    def __str__(self):
        settings, usual = self.settings, Settings()
        words = [settings.title]
        words += [
            settings.value(name)
            for name in ("solver", "metric")
            if settings.value(name) != usual.value(name)
        ]
        words += ["weighted"] * settings.value("weighted")
        wide = f"{self.features} features"
        shape = {"clouds": wide, "mixed": f"{wide}, categories, blanks"}.get(self.shape, self.shape)
        return f"{', '.join(words)}: {self.size:,} points, {self.classes} classes, {shape}"


def drawn(size, classes=4, shape="blobs", **settings):
    return Workload(size, classes, 2, shape, Settings(**settings))


def table(size, classes, features, shape="clouds", **settings):
    return Workload(size, classes, features, shape, Settings(scale="standard", **settings))


def every_family(kind, *arguments, but=(), **changes):
    """A workload for each family. `changes` has other arguments of `kind`, by family."""
    for name, family in FAMILIES.items():
        code = {setting.name: OWN_CODE} if (setting := family.code_setting()) else {}
        own = {"algorithm": name, **code, **changes.get(name, {})}
        if name not in but:
            yield kind(own.pop("size", arguments[0]), *arguments[1:], **own)
