"""A seeded table of numbers and categories, and an encoder that is independent of the product's."""

import numpy as np

from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_table

CATEGORIES = {"port": ["east", "north", "south", "west"], "sex": ["f", "m"]}
COLUMNS = ["port", "rank", "sex", "age", "fare"]


def write_mixed(folder, count=90, blanks=False):
    rng = np.random.default_rng(4)
    port, sex = rng.choice(4, count, p=[0.2, 0.2, 0.4, 0.2]), rng.choice(2, count, p=[0.3, 0.7])
    rank, age, fare = rng.integers(1, 4, count), rng.normal(40, 12, count), rng.gamma(3, 9, count)
    score = (
        age / 12 + np.array([0, 1.5, -1, 0.7])[port] + sex + fare / 20 + rng.normal(0, 0.5, count)
    )
    kinds = np.array(["a", "b", "c"])[np.searchsorted(np.quantile(score, [0.33, 0.66]), score)]
    ports, sexes = np.take(CATEGORIES["port"], port), np.take(CATEGORIES["sex"], sex)
    cells = zip(ports, rank, sexes, age.round(2), fare.round(2), kinds, strict=True)
    rows = [list(map(str, row)) for row in cells]
    if blanks:
        rows[0][0] = rows[1][3] = ""
    path = folder / "mixed.csv"
    path.write_text("\n".join(map(",".join, [[*COLUMNS, "kind"], *rows])))
    return path


def mixed(folder, *features, blanks=False):
    options = TableOptions(
        features=features or tuple(COLUMNS), label="kind", missing="fill" if blanks else None
    )
    return read_table(write_mixed(folder, blanks=blanks), options).data


def expected_labels(model, viewport, across, up, **held):
    """What `predict` says of the row that each pixel stands for."""
    u, v = np.meshgrid(
        viewport.x(np.arange(viewport.width)), viewport.y(np.arange(viewport.height))
    )
    cells, terms = {up: v.ravel(), across: u.ravel()}, []
    for name in model.encoding.names:
        column = cells[name] if name in cells else np.full(u.size, held[name])
        if name in CATEGORIES:
            last = len(CATEGORIES[name]) - 1
            terms += [np.floor(column + 0.5).clip(0, last) == each + 1 for each in range(last)]
        else:
            terms.append(column)
    found = model.predict(np.array(terms, float).T)
    return found.labels.reshape(u.shape), found.ambiguity.reshape(u.shape)
