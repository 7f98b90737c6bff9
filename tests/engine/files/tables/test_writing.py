"""What we write is safe in a spreadsheet, and reads back unchanged."""

import csv
import random

import numpy as np

from engine.data.dataset import make_dataset
from engine.data.styles import styled
from engine.files.tables.matching import pasted_rows
from engine.files.tables.reading import read_table
from engine.files.tables.writing import table_text, write_table

NAMES = [
    *("=1+1", "'=1+1", "+A1", "-x", "@sum", "'", "NA", "'NA", "?", "None", "007", "1.0", "1"),
    *("-1", "a,b", "a;b", 'say "hi"', "two\nlines", "a\tb", "# note", "id", "Total", "企鹅"),
    *("x<y & z", "class", "1,5", "sep=;"),
]


def random_data(seed, names=NAMES):
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    *features, label = rng.sample(names, rng.randint(2, 5))
    classes = rng.sample(names, rng.randint(1, 5))
    shape = rng.randint(1, 30), len(features)
    points = rng.choice(
        [
            numbers.normal(size=shape) * 10.0 ** numbers.integers(-90, 90, shape),
            numbers.normal(size=shape).round(3),
            np.arange(np.prod(shape)).reshape(shape),
        ]
    )
    labels = numbers.integers(len(classes), size=shape[0])
    return make_dataset(points, labels, styled(classes), features, label)


def names_of_rows(data):
    return [data.class_names[label] for label in data.labels]


def test_a_written_table_reads_back_unchanged(tmp_path):
    path = tmp_path / "points.csv"
    for seed in range(150):
        data = random_data(seed, [*NAMES, " padded "])
        write_table(path, data)
        back = read_table(path).data
        assert np.array_equal(back.points, data.points), seed
        assert names_of_rows(back) == names_of_rows(data), seed
        assert (back.features, back.label_name) == (data.features, data.label_name), seed


def test_copied_rows_paste_back_unchanged():
    for seed in range(150):
        data = random_data(seed)
        pasted = pasted_rows(table_text(data), data, 0).edit.apply(data.subset(np.arange(0)))[0]
        assert np.array_equal(pasted.points, data.points), seed
        assert names_of_rows(pasted) == names_of_rows(data), seed


def test_a_spreadsheet_finds_no_formula(tmp_path):
    classes = ["=1+1", "+A1", "-x", "@sum", "\t=1", "-1"]
    data = make_dataset(np.full(6, -0.5), range(6), styled(classes), ["=cmd"], "@label")
    write_table(tmp_path / "points.csv", data)
    with (tmp_path / "points.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    assert header == ["'=cmd", "'@label"]
    assert [row[1] for row in rows] == ["'=1+1", "'+A1", "'-x", "'@sum", "'\t=1", "-1"]
    assert {row[0] for row in rows} == {"-0.5"}
