"""A seeded table with categories, blanks, a code for "missing", an id and free text."""

import csv
import io

import numpy as np

from engine.files.tables.options import TableOptions
from engine.files.tables.reading import read_text

HEADER = ["id", "name", "age", "town", "rank", "smoker", "outcome"]
TOWNS = ["=Ayr", 'Bath, "Spa"', "猫"]


def survey_rows(count=150, classes=2, seed=0):
    random = np.random.default_rng(seed)
    age = random.uniform(20, 70, count).round(1)
    town, rank, smoker = (random.integers(0, size, count) for size in (3, 4, 2))
    score = (age - 45) / 12 + town - 0.5 * rank + smoker + random.logistic(size=count)
    outcome = np.searchsorted(np.quantile(score, np.arange(1, classes) / classes), score)
    rows = [
        [
            i + 1,
            f"Person {i}",
            age[i].item(),
            TOWNS[town[i]],
            int(rank[i]) + 1,
            ["no", "yes"][smoker[i]],
            ["low", "medium", "high"][outcome[i]],
        ]
        for i in range(count)
    ]
    for row in rows[3::10]:
        row[2] = ""
    for row in rows[5::25]:
        row[3] = ""
    return rows


def as_text(rows, header=HEADER):
    csv.writer(text := io.StringIO()).writerows([header, *rows])
    return text.getvalue()


def survey(count=150, classes=2, **options):
    text = as_text(survey_rows(count, classes))
    return read_text(text, TableOptions(label="outcome", **options)).data
