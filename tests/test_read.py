import io
import os
import zipfile
from datetime import date
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from teachreg import read_table
from teachreg.data.read import layout, sources

from . import reading
from .reading import remedies

read = reading.read

CLEAN = "town,price,rooms,garden\nAyr,1250.5,3,None\nBath,320,4,Large\nEly,,2,Small\nYork,-0.25,1,None\n"
EXPECTED = pd.DataFrame(
    {
        "town": ["Ayr", "Bath", "Ely", "York"],
        "price": [1250.5, 320, np.nan, -0.25],
        "rooms": [3, 4, 2, 1],
        "garden": ["None", "Large", "Small", "None"],
    }
)
GERMAN = CLEAN.replace(",", ";").replace(".", ",")
ROWS = [list(EXPECTED), *EXPECTED.astype(object).where(EXPECTED.notna(), None).to_numpy().tolist()]


@pytest.fixture
def read_book(tmp_path):
    def read_book(sheets, edit=lambda book: None, **options):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        edit(book)
        book.save(tmp_path / "data.xlsx")
        return read_table(tmp_path / "data.xlsx", **options)

    return read_book


SAME_TABLE = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": GERMAN,
    "decimal commas and thousands": GERMAN.replace("1250", "1.250"),
    "no-break spaces": GERMAN.replace("1250", "1\u202f250"),
    "thousands": CLEAN.replace("1250.5", '"1,250.50"'),
    "accounting": CLEAN.replace("1250.5", '"$1,250.50"').replace("320", "$320").replace("-0.25", "($0.25)"),
    "typographic minus": CLEAN.replace("-", "−"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "byte-order mark": "\ufeff" + CLEAN,
    "Excel's sep line": "sep=;\n" + GERMAN,
    "title": "Houses, spring\nExported,2024-05-01\n\n" + CLEAN,
    "padded title": "Houses;;;\n;;;\n" + GERMAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "page breaks": CLEAN.replace("Ely", "\f\n\u00a0\nEly"),
    "padding": CLEAN.replace(",", " , "),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "trailing separator": CLEAN.replace("\n", ",\n").replace("garden,", "garden"),
    "pandas' row numbers": EXPECTED.to_csv(),
    "pandas' row numbers twice": EXPECTED.reset_index(names="Unnamed: 0").to_csv(),
    "write.csv": EXPECTED.set_axis(list("1234")).to_csv(quoting=2).replace(',"",', ",NA,"),
    "write.table": EXPECTED.set_axis(list("1234")).to_csv(sep=" ", quoting=2, index_label=False),
    "notes": CLEAN + "\nSource: the land registry\n",
    "total and mean": CLEAN + "Total,1570.25,10,\nMean,523.4,2.5,\n",
    "notes, padded": CLEAN + ",,,\nTaken from the registry,,,\nSpring,,,\n",
    "comments": "# Houses, by town, in spring, sold\n" + CLEAN.replace("Ely", '# the "second batch\nEly'),
    "preamble": "Source,Town survey\nRows,4\n" + CLEAN,
    "padded preamble": "Source,Town survey,,\nRows,4,,\n" + CLEAN,
    "blanks and tabs": CLEAN.replace(",,", ",NA,").replace(",", "   ").replace("   N", "\tN"),
    "aligned with tabs": CLEAN.replace(",,", ",NA,").replace(",", "\t").replace("y\t", "y\t\t"),
    "header again": CLEAN.replace("Ely", "town,price,rooms,garden\nEly"),
    **{
        mark: CLEAN.replace(",,", f",{mark},")
        for mark in ["NA", "n/a", "NaN", "NULL", "?", ".", "-", "#DIV/0!"]
    },
}
UNNUMBERED = {kind: text for kind, text in SAME_TABLE.items() if not kind.startswith(("pandas", "write"))}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_file_as_people_save_it_gives_the_clean_table(read, text):
    assert_frame_equal(read(text), EXPECTED)


@pytest.mark.parametrize(
    ("name", "label", "encoding"),
    [
        *[("性别", "男", encoding) for encoding in ["gbk", "utf-8", "utf-16"]],
        ("durée", "été", "utf-16-le"),
        ("城市", "北京", "gbk"),
        ("température °C", "Zürich", "cp1252"),
        ("Größe", "a", "cp1252"),
        ("price (£)", "a", "cp1252"),
        ("año", "niño", "cp1252"),
        ("город", "север", "cp1251"),
        ("город", "север", "koi8-r"),
        ("価格", "東京", "shift_jis"),
        *[("x", label, encoding) for label in "é²a" for encoding in ["utf-8", "utf-8-sig", "utf-16"]],
        ("price (€)", "O’Brien", "cp1252"),
    ],
)
def test_encodings_of_short_files(read, name, label, encoding):
    assert read(f"{name},y\n{label},1\n", encoding).to_dict("list") == {name: [label], "y": [1]}


def test_an_accent_far_down_the_file(read):
    assert read("name,y\n" + "abcdefgh,1\n" * 30_000 + "café,2\n", "cp1252")["name"].iloc[-1] == "café"


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["5%", "12.5 %"], [0.05, 0.125]),
        (['"1,234,567"', "12"], [1234567, 12]),
        (["1.234", "5.678"], [1.234, 5.678]),
        (["１２", "3"], [12, 3]),
        (["01", "12"], [1, 12]),
        (["TRUE", "false"], [True, False]),
        (["2024-01-02", "2024/3/4"], [date(2024, 1, 2), date(2024, 3, 4)]),
        (["01/02/2024", "13/02/2024"], [date(2024, 2, 1), date(2024, 2, 13)]),
        (["01/02/2024", "2/13/2024"], [date(2024, 1, 2), date(2024, 2, 13)]),
        (["01.02.2024", "03.02.2024"], [date(2024, 2, 1), date(2024, 2, 3)]),
        (["5 Jan 2024", "06-Feb-2024"], [date(2024, 1, 5), date(2024, 2, 6)]),
    ],
)
def test_values(read, cells, expected):
    column = read("y,x\n" + "".join(f"1,{cell}\n" for cell in cells))["x"]
    assert list(column.dt.date if column.dtype.kind == "M" else column) == expected


@pytest.mark.parametrize(
    "cells",
    [
        ["007", "123"],
        ["12345678901234567891", "12345678901234567892"],
        ["1", "None"],
        ["$5", "€6"],
        ["5%", "0.3"],
        ["1", "10⁴"],
        ["1", "1_000"],
        ["(1)", "(2)"],
        ["+", "-"],
        ["Na", "K"],
        ["1/2/24", "3/4/65"],
        ["13/01/2024", "01/13/2024"],
    ],
)
def test_what_is_not_surely_a_number_or_a_date_stays_as_typed(read, cells):
    assert list(read("y,x\n" + "".join(f"1,{cell}\n" for cell in cells))["x"]) == cells


# For each remedy in the message, in order, the first column that it gives
AMBIGUOUS = {
    'x,y\n"1,234",1\n': [[1234], [1.234]],
    "x;y\n1.234;1\n": [[1.234], [1234]],
    "x;y\n1.725;1,2\n1.812;2,3\n": [[1.725, 1.812], [1725, 1812]],
    "x\ty\n250.000\t85,5\n": [[250], [250000]],
    "x,y\n01/02/2024,1\n": [[pd.Timestamp("2024-02-01")], [pd.Timestamp("2024-01-02")]],
    "x,y\nZA,1\nNA,2\n": [["ZA", "NA"], ["ZA", None]],
    "x,y\nkg,cm\n1,2\n3,4\n": [[1, 3], [1, 3], [None, 1, 3]],
    "Source,survey\nx,y\n1,2\n3,4\n": [[1, 3], [1, 3], [None, 1, 3]],
    "x,2020\na,1\nb,2\n": [["a", "b"], ["x", "a", "b"]],
    "2020,2021\n5,1\n7,2\n": [[5, 7], [2020, 5, 7]],
    "dose,0.5,1.5\na,1,4\nb,2,9\n": [["a", "b"], ["dose", "a", "b"]],
    "Source,Survey\nTown,Code,2020,2021\nA,a,1,2\nB,b,4,3\n": [["A", "B"], ["Town", "A", "B"]],
    "low,red\nlow,blue\nhigh,red\n": [["low", "high"], ["low", "low", "high"]],
    "x\n5,66\n7,25\n": [[7], [5, 7], [5.66, 7.25]],
    "x,y\n1,2\n3,4,5\n6,7\n8\n9,1\n2,2\n": [[1, 6, 9, 2]],
    "x,y\na,1\nb,5\nSource: us\nSpring\n": [["a", "b"]],
    "x,y,z\na,1,u\nb,5,v\nc,7,w\nTotal,13\n": [["a", "b", "c"]],
    "# of rooms,price\n3,1.5\n4,2.5\n": [[3, 4], [3, 4]],
    "x;y;z\n85,5;2.5;1.234\n": [["85,5"], [85.5]],
    "Colours,by shop\nshop,main,second\nA,red,blue\n": [["A"], ["shop", "A"]],
    "x,y,z\n1,2,3\n4,5\n6,7,8\n": [[1, 6]],
    "x,y\nteam one,2\nteam two,3\nteam three\n": [["team one", "team two"]],
    'x,y\n1,a\n2,"b\n3,c\n': [[1, 3]],
}


@pytest.mark.parametrize(("text", "expected"), AMBIGUOUS.items(), ids=list(AMBIGUOUS))
def test_every_remedy_works_as_it_is_written(read, text, expected):
    columns = [read(text, **remedy).iloc[:, 0] for remedy in remedies(read, text)]
    assert [column.astype(object).where(column.notna(), None).tolist() for column in columns] == expected


def test_a_remedy_keeps_the_lines_already_skipped(read):
    assert remedies(read, "x,y\nkg,cm\n1,2\n3,4,5\n6,7\n", skip=[2]) == [{"skip": [2, 4]}]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "data.csv: it has no data"),
        ("x,y\n", {}, "no data"),
        ("x,y, x\n1,2,3\n", {}, "two columns 'x'"),
        ('x,y\n1,a\n2,"b\n3,c\n', {}, "line 3 has a quote"),
        ("x,y\n1,2,5\n2,3,5\n", {}, "fields on lines 2 and 3, as the table has 2"),
        ("1.5 1:0.25 3:2\n-2 2:1e-3\n", {}, "LIBSVM"),
        ("1.5,2\n2.5,3\n", {"names": ["x"]}, "2 columns, but names= lists 1"),
        ("1.5,2\n2.5,3\n", {"names": ["x", "x"]}, "two columns 'x'"),
        ("# only a comment\n", {}, "no data"),
        ("x,y\n1,2\n3", {}, "fields on line 3,"),
        ("x,y\n1,a\0\n", {}, "text"),
        ("x,y\n1,é\n", {"encoding": "ascii"}, "cannot be read as ascii"),
        (CLEAN, {"sep": "ab"}, "one character"),
        (CLEAN, {"decimal": ";"}, "decimal must be"),
    ],
)
def test_refusals(read, text, options, message):
    with pytest.raises(ValueError, match=message):
        read(text, **options)


def test_a_missing_file_names_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(FileNotFoundError, match=tmp_path.name):
        read_table("absent.csv")


def test_other_columns_settle_a_doubtful_one(read):
    assert list(read("x;y\n1.234;0,5\n")["x"]) == [1234]
    assert list(read("x;y\n1.234;0.5\n")["x"]) == [1.234]


def test_numbers_that_a_spreadsheet_broke_are_not_read_as_millions(read):
    assert read("x;y\n13.661.024;0.5\n13.661.208;1.234\n").to_dict("list") == {
        "x": ["13.661.024", "13.661.208"],
        "y": [0.5, 1.234],
    }


def test_missing_marks(read):
    frame = read("x,y,z\n-999.0,NA,true\n1,a,\nNA,unknown,false\n", missing=[-999, "unknown"])
    assert frame.isna().to_dict("list") == {"x": [1, 0, 1], "y": [0, 0, 1], "z": [0, 1, 0]}


def test_row_names_become_the_index(read):
    frame = read('"","mpg"\n"Fiat 128",32.4\n"Valiant",18.1\n')
    assert frame.to_dict() == {"mpg": {"Fiat 128": 32.4, "Valiant": 18.1}}


def test_row_names_with_no_place_in_the_header(read):
    frame = read("dist climb\nCarnethy 6 2500\nLomonds 9.5 2200\n")
    assert frame["climb"].to_dict() == {"Carnethy": 2500, "Lomonds": 2200}
    assert read('"use" "soil"\n"1" "hay" "wet"\n"2" "cows" "dry"\n')["soil"].tolist() == ["wet", "dry"]


def test_row_names_above_a_gap(read):
    frame = read('"","maker","rate"\n"model a","north",NA\n"model b","south",33\n', line_numbers=True)
    assert (list(frame.index), list(frame)) == (["model a", "model b"], ["maker", "rate"])


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("1.5,3\n2.5,5\n", [1.5, 3]),
        ("M,0.455,0.3\nF,0.53,0.4\nM,0.44,0.2\n", ["M", 0.455, 0.3]),
        (
            '18.0   8   3504.\t"old car"\n15.0   6   ?\t"big van"\n16.0   4   2245\t"bus"\n',
            [18, 8, 3504, "old car"],
        ),
        (" 0.006  18.00  2.3\n 0.027   0.00  7.1\n", [0.006, 18, 2.3]),
    ],
)
def test_a_file_with_no_header(read, capsys, text, first):
    frame = read(text)
    assert list(frame) == [f"column_{j + 1}" for j in range(len(first))]
    assert (frame.iloc[0].tolist(), len(frame)) == (first, text.count("\n"))
    assert "names=" in capsys.readouterr().out
    names = list("abcd"[: len(first)])
    assert_frame_equal(read(text, names=names), frame.set_axis(names, axis=1))
    assert_frame_equal(read(text, header=False), frame)
    assert capsys.readouterr().out == ""


def test_names_for_a_file_that_has_its_own(read):
    text, names = "x,y\n1,2\n", ["a", "b"]
    assert remedies(read, text, names=names) == [{"header": 1}, {"header": False}]
    assert read(text, names=names, header=1).to_dict("list") == {"a": [1], "b": [2]}


def test_what_is_left_out_is_listed(read, capsys):
    read(CLEAN.replace("\n", "\n\n"))
    assert capsys.readouterr().out == ""
    middle = "# second batch\ntown,price,rooms,garden\nEly"
    read("Houses\n" + CLEAN.replace("Ely", middle) + "Total,1570.25,10,\n\nSource: us\nSpring\n")
    assert capsys.readouterr().out.splitlines() == [
        "data.csv: left out line 1 (above the table): 'Houses'",
        "data.csv: left out line 5 (a comment): '# second batch'",
        "data.csv: left out line 6 (the header again): 'town, price, rooms, garden'",
        "data.csv: left out line 9 (a sum or mean of other rows): 'Total, 1570.25, 10'",
        "data.csv: left out lines 11 and 12 (below the table): 'Source: us'",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "entry,score\nteam one,1\nteam two,2\nteam three,\nteam four,\n",
        "colour,y\n#ff0000,1\nred,5\n#00ff00,2\n",
        "#,y\n1,7\n2,5\n",
        "rank,y\n# 1,7\n# 2,5\n",
        "film,y\nUp,7\nJaws,5\nAlien: Covenant,\n",
        "x,y\n#N/A,7\n2,5\n",
        'x,y\n5" nail,7\n6" nail,5\n',
    ],
)
def test_rows_that_only_look_odd_are_data(read, text):
    assert len(read(text)) == text.count("\n") - 1


def test_one_columns_commas_leave_anothers_points_alone(read):
    frame = read('height,choices\n1.725,"1,2"\n1.812,"2,3"\n1.655,1\n')
    assert frame.to_dict("list") == {"height": [1.725, 1.812, 1.655], "choices": ["1,2", "2,3", "1"]}


@pytest.mark.parametrize(("cell", "expected"), [("007", "007"), ("n/a?", "n/a?"), ('"1,234.5"', 1234.5)])
def test_an_odd_cell_in_a_long_column_of_plain_numbers(read, cell, expected):
    frame = read("x,y\n" + "12,0.5\n" * 1001 + f"{cell},0.5\n" + "12,0.5\n" * 1000)
    assert frame["x"][1001] == expected


@pytest.mark.parametrize("text", UNNUMBERED.values(), ids=UNNUMBERED)
def test_a_long_file_is_read_like_a_short_one(read, text):
    lines = text.splitlines(keepends=True)
    row = next(k for k, line in enumerate(lines) if "Ayr" in line)
    cut = next(k for k, line in enumerate(lines) if "York" in line) + 1
    long = "".join(lines[:row] + lines[row:cut] * 101)
    assert_frame_equal(read(long), pd.concat([EXPECTED] * 101, ignore_index=True))


@pytest.mark.parametrize("sep", ":；")
def test_an_unusual_separator(read, sep):
    assert_frame_equal(read(CLEAN.replace(",", sep), sep=sep), EXPECTED)


def test_last_rows_with_one_word_are_data(read):
    assert list(read("y,x\n1,a\n2,b\n,c\n")["x"]) == ["a", "b", "c"]


def test_open_document_workbook(tmp_path):
    EXPECTED.to_excel(tmp_path / "data.ods", index=False, engine="odf")
    assert_frame_equal(read_table(tmp_path / "data.ods"), EXPECTED)


@pytest.mark.parametrize("names", [["Ann", "Bo"], ["Ann Lee", "Bo Chan"]])
def test_one_column(read, names):
    assert read("\n".join(["name", *names])).to_dict("list") == {"name": names}


def test_limits(read, tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(101_000_000)
    with pytest.raises(ValueError, match="101 MB, and the limit is 100"):
        read_table(tmp_path / "big.csv")
    with pytest.raises(ValueError, match="1,000,001 rows"):
        read("x\n" + "1\n" * 1_000_001)
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(101_000_000))
    with pytest.raises(ValueError, match="101 MB unpacked"):
        read_table(tmp_path / "big.xlsx")


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    rows=st.lists(
        st.tuples(
            st.floats(-1e12, 1e12),
            st.sampled_from(["None", "a, b", "c;d", "it's", '5" nail', "北京"]),
            st.integers(-(10**6), 10**6),
        ),
        min_size=1,
        max_size=8,
    ),
    style=st.sampled_from([(",", "."), (";", ","), ("\t", "."), ("\t", ",")]),
    index=st.booleans(),
)
def test_what_pandas_writes_comes_back(tmp_path_factory, rows, style, index):
    frame = pd.DataFrame([(0.5, "first", 1), *rows], columns=["weight, kg", "label", "n"])
    path = tmp_path_factory.getbasetemp() / "round_trip.csv"
    frame.to_csv(path, sep=style[0], decimal=style[1], index=index)
    assert_frame_equal(read_table(path), frame, check_exact=True)


def test_workbook_with_a_cover_a_title_and_a_margin(read_book):
    rows = [[], [None, "Houses"], [], *([None, *row] for row in ROWS), [None, "Total", 1570.25]]
    assert_frame_equal(read_book({"About": [["Read me"], ["first"]], "Data": rows}), EXPECTED)


def test_workbook_with_two_tables(read_book):
    sheets = {"2023": [["x", "y"], [1, 2]], "2024": ROWS}
    with pytest.raises(ValueError, match="sheet='2023'"):
        read_book(sheets)
    with pytest.raises(ValueError, match=r"no sheet 'Data'.*'2024'"):
        read_book(sheets, sheet="Data")
    assert_frame_equal(read_book(sheets, sheet="2024"), EXPECTED)


def test_true_numbers_are_untouched_by_decimal_commas_in_text(read_book):
    frame = read_book({"S": [["x", "y", "day"], [1.234, "0,5", date(2024, 1, 2)], [5.678, "1.000,5", None]]})
    assert frame[["x", "y"]].to_dict("list") == {"x": [1.234, 5.678], "y": [0.5, 1000.5]}
    assert frame["day"][0] == pd.Timestamp("2024-01-02")


def test_merged_cells_and_row_numbers_away_from_the_corner(read_book):
    rows = [[], [None, "group", "y"], [None, "a", 1], [None, None, 2], [None, "b", 3]]
    frame = read_book({"S": rows}, lambda book: book["S"].merge_cells("B3:B4"), skip=[5])
    assert frame.to_dict("list") == {"group": ["a", "a"], "y": [1, 2]}


def test_numbers_and_text_in_one_column_of_a_workbook(read_book):
    frame = read_book({"S": [["x", "id", "z"], [1.234, 10**16, 1.234], ["(0,5)", 2 * 10**16, "many"]]})
    assert frame.to_dict("list") == {"x": [1.234, -0.5], "id": [1e16, 2e16], "z": ["1.234", "many"]}


def test_stray_cells(read_book, capsys):
    frame = read_book({"S": ROWS}, lambda book: book["S"].cell(900, 30, 12), line_numbers=True)
    assert_frame_equal(frame, EXPECTED.set_axis(pd.Index([2, 3, 4, 5], name="line")))
    assert "line 900" in capsys.readouterr().out
    with pytest.raises(ValueError, match="values as far out as CQ1048576"):
        read_book({"S": ROWS}, lambda book: book["S"].cell(1_048_576, 95, "note"))


def test_a_file_under_the_wrong_extension(tmp_path):
    (tmp_path / "text.xlsx").write_text(CLEAN)
    with pytest.raises(ValueError, match="cannot be opened as a workbook"):
        read_table(tmp_path / "text.xlsx")
    EXPECTED.to_excel(book := io.BytesIO())
    (tmp_path / "book.csv").write_bytes(book.getvalue())
    with pytest.raises(ValueError, match=r"end its name in \.xlsx"):
        read_table(tmp_path / "book.csv")


def as_found(name):
    path = Path(os.getenv("TEACHREG_DATA", "")) / "as-found" / name
    if not path.is_file():
        pytest.skip(f"as-found/{name} is not in TEACHREG_DATA")
    return read_table(path)


def test_climate_with_a_broken_column(climate):
    frame = as_found("climate_semicolons_broken_tsi.csv")
    assert frame["TSI"][0] == "13.661.024"
    assert_frame_equal(frame.drop(columns="TSI"), climate.drop(columns="TSI"))


def test_mg_saved_by_excel(mg):
    assert_frame_equal(as_found("mg_saved_by_excel.csv"), mg, rtol=0.005)


def test_line_numbers(read):
    index = read('Title\n\nx,y\n1,"a\nb"\n\n# so far\n3,c\n4,d\n5,e\n', line_numbers=True, skip=[9]).index
    assert (index.name, list(index)) == ("line", [4, 8, 10])


FAR_DOWN = {
    'a,"b, c",1': [["a", "b, c", 1]],
    'a,"say ""b""",1': [["a", 'say "b"', 1]],
    'a,5" nail,1\na,6" nail,2': [["a", '5" nail', 1], ["a", '6" nail', 2]],
    'a,"b\nc,d,2\ne,f,3\ng",1': [["a", "b c,d,2 e,f,3 g", 1]],
    'a, "b, c", 1': [["a", "b, c", 1]],
    "北京,上海,1,": [["北京", "上海", 1]],
    "a,b,001": [["a", "b", "001"]],
    "x,y,z": [],
    '"#note",,': [],
    "# a, b, c": [],
    ',\u3000,""': [],
}


@pytest.mark.parametrize(("text", "rows"), FAR_DOWN.items())
def test_a_line_that_needs_attention_among_many_that_do_not(read, monkeypatch, text, rows):
    monkeypatch.setattr(sources, "BLOCK", 50)
    monkeypatch.setattr(layout, "PART_CELLS", 1)
    monkeypatch.setattr(layout, "PART_ROWS", 100)
    plain = '"p",q,7\r\n' * 150
    frame = read(f"x,y,z\n{plain}{text}\n{plain}", line_numbers=True, skip=[140])
    assert frame[149:-150].to_numpy().tolist() == rows
    assert frame.index[[137, 138, -1]].tolist() == [139, 141, 302 + text.count("\n")]
