"""Only arithmetic makes a row a total, and an accident of arithmetic never costs a row."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from . import reading
from .reading import remedies

read = reading.read

KINDS = [
    lambda rng, n: rng.normal(50, 10, n).round(rng.integers(4)),
    lambda rng, n: rng.normal(0, 1, n).round(rng.integers(4)),
    lambda rng, n: rng.lognormal(3, rng.uniform(0.3, 2), n).round(rng.integers(3)),
    lambda rng, n: rng.poisson(rng.choice([0.3, 2, 10]), n),
    lambda rng, n: rng.integers(1, 6, n),
    lambda rng, n: (rng.random(n) < rng.choice([0.1, 0.5])).astype(int),
    lambda rng, n: rng.integers(1, 9, n) * 1000,
    lambda rng, n: np.full(n, rng.choice([0, 1, 2022])),
    lambda rng, n: np.arange(1, n + 1) * rng.choice([1, 0.5, 100, np.pi]),
    lambda rng, n: np.resize([10, 20, 30], n),
    lambda rng, n: 0.125 * 2.0 ** (np.arange(n) % 12),
]


def ordinary_table(rng):
    """Small, coarse and regular columns, which match sums and means most often, under misleading labels."""
    n = rng.choice([3, 4, 5, 6, 8, 12, 20, 50, 200])
    frame = pd.DataFrame(
        {f"x{j}": KINDS[k](rng, n) for j, k in enumerate(rng.integers(11, size=rng.integers(1, 7)))}
    )
    if rng.random() < 0.2:
        frame["in_other_units"] = frame["x0"] * 2.54
    if rng.random() < 0.6:
        labels = [["a", "b", "c"], ["Poor", "Average", "Good"], ["Shell", "BP", "Total"], ["a", "b", "c", ""]]
        frame.insert(0, "label", rng.choice(labels[rng.integers(4)], n))
    return frame


def outcomes(read, tables, seed):
    rng, seen = np.random.default_rng(seed), Counter()
    for _ in range(tables):
        frame = ordinary_table(rng)
        try:
            seen["whole" if len(read(frame.to_csv(index=False))) == len(frame) else "lost a row"] += 1
        except ValueError:
            seen["refused"] += 1
    return seen


def test_ordinary_tables_never_lose_a_row_and_are_rarely_refused(read):
    seen = outcomes(read, 400, seed=0)
    assert seen["lost a row"] == 0
    assert seen["refused"] <= 8


def sales(n=12):
    rng = np.random.default_rng(n)
    return pd.DataFrame(
        {
            "shop": [f"shop {k}" for k in range(n)],
            "ads": rng.integers(100, 900, n),
            "sales": rng.normal(5000, 900, n).round(2),
            "staff": rng.integers(20, 90, n),
        }
    )


def summary(frame, label, statistic):
    return ",".join([label, *(f"{value:.2f}" for value in frame.iloc[:, 1:].agg(statistic))]) + "\n"


@pytest.mark.parametrize("label", ["Total", "Yhteensä", "合計", "shop 99", ""])
@pytest.mark.parametrize("statistics", [["sum"], ["mean"], ["sum", "mean"]], ids=str)
@pytest.mark.parametrize("n", [12, 3000])
def test_sums_and_means_are_left_out_whatever_their_label(read, capsys, label, statistics, n):
    frame = sales(n)
    text = frame.to_csv(index=False) + "".join(summary(frame, label, each) for each in statistics)
    pd.testing.assert_frame_equal(read(text), frame)
    assert f" {n + 2} " in capsys.readouterr().out
    assert len(read(text, keep_totals=True)) == n + len(statistics)


def grouped(label, statistic, above=False):
    frame, text = sales(20), "shop,ads,sales,staff\n"
    for group in (frame[:5], frame[5:9], frame[9:]):
        rows, own = group.to_csv(index=False, header=False), summary(group, label, statistic)
        text += own + rows if above else rows + own
    return text


@pytest.mark.parametrize("label", ["Subtotal", "Mellansumma"])
def test_subtotals_and_their_grand_total(read, label):
    pd.testing.assert_frame_equal(read(grouped(label, "sum") + summary(sales(20), label, "sum")), sales(20))


@pytest.mark.parametrize("label", ["Average", "Keskiarvo"])
def test_the_means_of_groups_are_left_out(read, label):
    pd.testing.assert_frame_equal(read(grouped(label, "mean")), sales(20))


def test_a_label_in_a_column_of_numbers_leaves_it_numbers(read):
    frame = sales().assign(shop=range(2001, 2013))
    pd.testing.assert_frame_equal(read(frame.to_csv(index=False) + summary(frame, "Total", "sum")), frame)


FEW = "x,y\na,1\nb,4\nc,8\n"
HEAD, BODY = sales().to_csv(index=False).split("\n", 1)
DOUBTFUL = {
    "mean and SD": (FEW + "Mean,4.3\nSD,3.51\n", [5, 6]),
    "class average": (FEW + "Class average,4.33\n", [5]),
    "total of three": (FEW + "Total (n=3),13\n", [5]),
    "blank label": (FEW + ",13\n", [5]),
    "label last": ("x,y\n1,a\n4,b\n8,c\n13,Total\n", [5]),
    "1 + 2": ("x,y\nShell,1\nBP,2\nTotal,3\n", [4]),
    "small subtotals": ("g,x,y\nE,1,10\nE,2,14\nE+,3,24\nW,3,11\nW,5,19\nW+,8,30\n++,11,54\n", [4, 7, 8]),
    "a subtotal of one row": ("x,y\na,1\nSubtotal,1\nb,2\n", [3]),
    "no labels": ("x,y\n3,2\n7,5\n8,14\n9,11\n12,19\n39,51\n", [7]),
    "total on top": (f"{HEAD}\n{summary(sales(), 'Total', 'sum')}{BODY}", [2]),
    "unknown label on top": (f"{HEAD}\n{summary(sales(), 'Finland', 'sum')}{BODY}", [2]),
    "means on top": (f"{HEAD}\n{summary(sales(), 'Finland', 'mean')}{BODY}", [2]),
    "a small mean on top": ("x,y\nAverage,4.3\na,1\nb,4\nc,8\n", [2]),
    "sums above their groups": (grouped("Region", "sum", above=True), [2, 8, 13]),
    "means above their groups": (grouped("Region", "mean", above=True), [2, 8, 13]),
    "means of groups, then more rows": (grouped("Keskiarvo", "mean") + "new,5,6,7\n", [7, 12, 24]),
    "small means of groups": (FEW + "Mean,4.3\nd,2\ne,9\nMean,5.5\n", [5, 8]),
    "rows added below": (f"{HEAD}\n{BODY}{summary(sales(), 'Yhteensä', 'sum')}new,5,6,7\n", [14]),
    "one cell is no sum": (
        f"{HEAD}\n{BODY}{summary(sales(), 'Yhteensä', 'sum').rsplit(',', 1)[0]},1\n",
        [14],
    ),
    "many statistics": (
        f"{HEAD}\n{BODY}" + "".join(summary(sales(), s, s) for s in ["min", "max", "mean", "median", "std"]),
        [14, 15, 16, 17, 18],
    ),
}


@pytest.mark.parametrize(("text", "lines"), DOUBTFUL.values(), ids=DOUBTFUL)
def test_in_doubt_one_message_names_every_line(read, text, lines):
    assert remedies(read, text) == [{"skip": lines}, {"keep_totals": True}]
    n = text.count("\n") - 1
    assert (len(read(text, skip=lines)), len(read(text, keep_totals=True))) == (n - len(lines), n)


ORDINARY = {
    "a shop called Total": "shop,sales,year\nNorth,38,2022\nSouth,24,2022\nEast,41,2022\nTotal,28,2022\n",
    "a rating called Average": "rating,y\nAverage,1\nGood,3\nAverage,2\n",
    "a blank label": "shop,y\na,80000\nb,110\na,310\nb,440\n,70\nb,600\n",
    "only a sum's number": FEW + "d,13\n",
    "only a mean's label": FEW + "Mean Street,6\n",
    "1 + 2 in every unit": "inch,cm,mm\n1,2.54,25.4\n2,5.08,50.8\n3,7.62,76.2\n",
    "a large value twice": "x,y\n0.5,0\n100000,0\n100001,0\n",
    "dilutions": "dose\n0.125\n0.25\n0.5\n1\n2\n4\n8\n16\n",
    "centre points": "a,b,y\n10,150,3.1\n20,150,4.9\n10,170,5.2\n20,170,8.4\n15,160,5.1\n",
    "the middle answer": "a,b,c,d,e,f\n" + "2,3,4,3,1,5\n3,3,3,3,3,3\n4,3,2,3,5,1\n" * 9 + "3,3,3,3,3,3\n",
}


@pytest.mark.parametrize("text", ORDINARY.values(), ids=ORDINARY)
def test_an_ordinary_row_stays(read, capsys, text):
    assert len(read(text)) == text.count("\n") - 1
    assert capsys.readouterr().out == ""


def test_a_large_file_is_not_refused_for_its_accidents(read):
    rng = np.random.default_rng(1)
    n = 30_000
    frame = pd.DataFrame({"rating": rng.choice(["Average", "Good", ""], n), "y": rng.normal(size=n).round(2)})
    assert len(read(frame.to_csv(index=False))) == n
