"""Files laid out as statistics offices, banks and data archives lay them out."""

import datetime as dt
import io
import sys
import warnings
import zipfile

import numpy as np
import pandas as pd
import pytest
import xlwt
from pandas.testing import assert_frame_equal

from tabnet_course import read_table

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
TOWNS = ["Ash", "Bray", "Cork", "Deal", "Ely", "Fife", "Goole", "Hove", "Ince", "Jura", "Kew"]
BODY = "".join(f"{town},{100 + n},{200 + n},{n}.5,{n}.25\n" for n, town in enumerate(TOWNS))
TABLE = "town,a,b,c,d\n" + BODY


def read(text, /, **options):
    return read_table(text.encode(), **options)


def told(text, /, **options):
    """The table, and all that the warnings said."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        table = read(text, **options)
    assert {each.filename for each in caught} <= {__file__}
    return table, "\n".join(str(each.message) for each in caught)


def beside_a_name(cells):
    return "name,x\n" + "".join(f'a,"{cell}"\n' for cell in cells)


HEADERS = {
    "merged groups": (",Men,,Women,\ntown,n,%,n,%", "town|Men n|Men %|Women n|Women %"),
    "unpadded groups": (",Men,,Women\ntown,n,%,n,%", "town|Men n|Men %|Women n|Women %"),
    "repeated groups": ("town,Men,Men,All,All\n,n,%,n,%", "town|Men n|Men %|All n|All %"),
    "years as groups": ("town,2020,,2021,\n,a,b,a,b", "town|2020 a|2020 b|2021 a|2021 b"),
    "years below": ("town,Base,At,,\n,,2020,2021,2022", "town|Base|At 2020|At 2021|At 2022"),
    "months below": ("town,A,B,C,\n,,,2021M1,2021M2", "town|A|B|C 2021M1|C 2021M2"),
    "one group": ("town,Count,,,\n,a,b,c,d", "town|Count a|Count b|Count c|Count d"),
    "three levels": ("town,A,,,B\n,Men,,All,\n,n,%,n,", "town|A Men n|A Men %|A All n|B"),
    "one unit": ("town,a,b,c,d\nUnit,kg,kg,kg,kg", "town|a|b|c|d"),
    "no unit": ("town,a,b,c,d\n,-,-,,", "town|a|b|c|d"),
    "short units": ("town,a,b,c,d\n,[m],[s],[m],[s]", "town|a|b|c|d"),
    "a line for the first name": ("TIME,a,b,c,d\nGEO (Labels),,,,", "TIME|a|b|c|d"),
    "codes above names": (",X1,X2,X3,Y\ntown,a,b,c,d", "town|a|b|c|d"),
    "units": ("town,a,b,c,d\n,kg,kg,kg,kg", "town|a|b|c|d"),
    "named units": ("town,a,b,c,d\nname,(kg),(m),%,%", "town|a|b|c|d"),
    "second language": ("町,男,女,率,比\nTown,Men,Women,Rate,Ratio", "町|男|女|率|比"),
    "labels with holes above": ("Frequency,,Annual\nUnit,,Persons\n\ntown,a,b,c,d", "town|a|b|c|d"),
}  # fmt: skip


@pytest.mark.parametrize(("header", "names"), HEADERS.values(), ids=HEADERS)
def test_a_header_of_several_lines(header, names):
    table, said = told(f"{header}\n{BODY}")
    assert_frame_equal(table, read(TABLE).set_axis(names.split("|"), axis=1))
    assert "header_row=" in said


def test_a_series_under_lines_that_describe_it():
    about = "Title,Bank rate,Bond yield\nUnit:,%,% a year\nMultiplier:,1,1\nCode,BR1,BY2\nNotes,,\n"
    table, said = told(
        about + "".join(f"2021-0{n},{n}.5,ND\n" for n in range(1, 9)) + "2021-09,1,2"
    )
    assert list(table) == ["Title", "Bank rate", "Bond yield"]
    assert [dtype.kind for dtype in table.dtypes] == ["M", "f", "f"]
    assert len(table) == 9
    assert "Lines 2 ('Unit:'), 3 ('Multiplier:'), 4 ('Code'), 5 ('Notes') were left out" in said


@pytest.mark.parametrize(
    "names",
    [
        "1990,2000,2010,2020",
        "Jan 2021,Feb 2021,2021Q1,2021-04",
        "1 [a],2 [b],3 [c],4 [d]",
        "1K,2K,5K,9K",
    ],
)
def test_names_that_look_like_other_values_than_the_rows_hold(names):
    assert list(read(f"town,{names}\n{BODY}")) == ["town", *names.split(",")]


def test_questions_above_answers_that_are_all_words():
    answers = "yes,tea,north\nno,tea,south\nyes,milk,south\n" * 5
    table, said = told("Q1,Q2,Q3\nDo you cook?,What do you drink?,Where?\n" + answers)
    assert table.shape == (15, 3)
    assert "Line 2 ('Do you cook?') was left out" in said


def test_header_row_settles_which_lines_are_the_header():
    text = "town,a,b,c,d\nname,kg,m,s,K\n" + BODY
    assert list(read(text, header_row=2)) == ["name", "kg", "m", "s", "K"]
    assert list(read(text, header_row=[1, 2]))[:2] == ["town name", "a kg"]
    assert len(told(text, header_row=[1])[0]) == len(TOWNS) + 1


@pytest.mark.parametrize(
    "first", ["Looe,TBD,1,2,3", "Looe,shut,shut,shut,shut", "Looe,x,:,..,[c]", "Looe,,,,"]
)
def test_an_odd_first_row_is_still_a_row(first):
    table, said = told(f"town,a,b,c,d\n{first}\n{BODY}")
    assert table["town"].tolist() == ["Looe", *TOWNS]
    assert ("header_row=" in said) == ("TBD" in first or "shut" in first)


@pytest.mark.parametrize(
    "text",
    [
        "red,round,sweet\n" + "red,long,sour\ngreen,round,sweet\n" * 6,
        "rare,round,sweet\n" + "red,long,sour\ngreen,round,sweet\n" * 6,
        "high,big,bad\n" + "high,big,good\nhigh,small,bad\n" * 60,
        "".join(
            f"{'spam' if n % 3 else 'ham'}\tsee you in {town}\n" for n, town in enumerate(TOWNS)
        ),
        "".join(f"{town},office@{town}.example\n" for town in TOWNS),
        "".join(f"P{n + 17:03},{town}\n" for n, town in enumerate(TOWNS)),
    ],
)
def test_a_table_of_words_with_no_header_asks(text):
    with pytest.raises(ValueError, match="Line 1 looks like data.*header_row=None"):
        read(text)
    assert len(read(text, header_row=None)) == text.count("\n")


def test_a_name_may_recur_in_its_own_column():
    assert list(read("who,Tea,Milk\n" + "Al,Tea,\nBo,,Milk\n" * 6)) == ["who", "Tea", "Milk"]
    assert list(read("word,kind\n" + "run,verb\ncat,noun\n" * 6 + "word,noun\n")) == [
        "word",
        "kind",
    ]


@pytest.mark.parametrize(
    "footer",
    [
        "Source: the town clerks,,,,",
        "Source: clerks, wardens, 2020, 2021, and, others, too",
        "Notes:\n1,Rounded\n2,Estimated",
        "* provisional\nAsk the clerk",
        "(1) Rounded,,,,",
        "1/ Rounded",
        "Figures are rounded to tens\nAsk the clerk",
        "注\u3000概数です。,,,,",
        "資料\uff1a町役場,,,,",
        "Figures may not add up to the totals.,,,,",
        ",,,,\nData from: Town Indicators,,,,\nLast Updated: 01/02/2024,,,,",
        "\nSpecial value\n:,not available\nFlags:\np,provisional",
        "\nCompiled by the Office of Town Statistics",
        "Total,1155,2255,60.5,57.75\n© The towns",
    ],
)
def test_footnotes_are_left_out_and_named(footer):
    table, said = told(TABLE + footer)
    assert_frame_equal(table, read(TABLE))
    assert f"{len(TOWNS) + 2 + (footer[0] in ',' + chr(10))} (" in said
    assert "last_row=" in said


@pytest.mark.parametrize(
    "name",
    [
        "Mary Jones",
        "Newcastle upon Tyne",
        "Alien: Covenant",
        "Source Code",
        "A and B Ltd.",
        "東京 太郎",
    ],
)
def test_a_last_row_with_only_its_name_is_a_row(name):
    text = f"{TABLE}{name},,,,\n"
    assert read(text)["town"].tolist() == [*TOWNS, name]
    assert told(text + "Note: rounded")[0]["town"].tolist() == [*TOWNS, name]


def test_an_empty_line_does_not_make_a_note_of_a_row():
    assert read(TABLE + "\nMary Jones,,,,\n")["town"].tolist() == [*TOWNS, "Mary Jones"]


def test_last_row_settles_where_the_table_ends():
    assert len(read(TABLE + "Total,1,2,3,4\n", last_row=13)) == 12
    assert len(read(TABLE + ",1155,2255,60.5,57.75\n", last_row=13)) == 12
    assert_frame_equal(read(TABLE + "another,table,of,1,2,3,4\n", last_row=12), read(TABLE))


@pytest.mark.parametrize(
    "form",
    [
        *["%Y-%m", "%Y/%m", "%m/%Y", "%m-%Y", "%m.%Y", "%YM%m", "%Y M%m", "%Y %b", "%Y%b", "%Y-%B"],
        *["%b %Y", "%B, %Y", "%B-%y", "%b-%y", "%b '%y"],
    ],
)
@pytest.mark.parametrize("start", ["1998-01", "2009-11"])
def test_a_year_and_a_month(form, start):
    months = pd.date_range(start, periods=30, freq="MS")
    written = months.strftime(form)
    assert read(beside_a_name(written))["x"].tolist() == months.tolist()


@pytest.mark.parametrize(
    ("cell", "meaning"),
    [
        ("2021/3", "2021-03-01"),
        ("2021 SEPT", "2021-09-01"),
        ("2021年3月", "2021-03-01"),
        ("2021-Q2", "2021-04-01"),
        ("Q4 2021", "2021-10-01"),
        ("Q21999", "1999-04-01"),
        ("2024-01-31_12-30-05", "2024-01-31 12:30:05"),
        ("2024-01-31-12.30.05.250", "2024-01-31 12:30:05.25"),
        ("2024:01:31 12:30:05", "2024-01-31 12:30:05"),
        ("20240131T123005", "2024-01-31 12:30:05"),
        ("31/01/2024 18.30.05", "2024-01-31 18:30:05"),
        ("31.01.2024 18.30", "2024-01-31 18:30"),
        ("31/01/2024 18h30", "2024-01-31 18:30"),
        ("31JAN2024:12:30:05", "2024-01-31 12:30:05"),
        ("31/Jan/2024:12:30:05 +0100", "2024-01-31 11:30:05Z"),
        ("2024年1月31日 18時30分", "2024-01-31 18:30"),
    ],
)
def test_other_ways_to_write_a_moment(cell, meaning):
    assert read(beside_a_name([cell]))["x"].tolist() == [pd.Timestamp(meaning)]


@pytest.mark.parametrize(
    "cells",
    [
        ["18.30.00", "09.00.00"],
        ["18-30-00", "09-00-00"],
        ["18h30", "9 h 00"],
        ["18時30分", "9時00分"],
    ],
)
def test_times_with_other_separators(cells):
    assert read(beside_a_name(cells))["x"].tolist() == [pd.Timedelta(hours=n) for n in (18.5, 9)]


@pytest.mark.parametrize(
    ("cells", "kept", "months"),
    [
        (["2021.03", "2021.10"], [2021.03, 2021.1], ["2021-03", "2021-10"]),
        (["2021.09", "2021.1"], [2021.09, 2021.1], ["2021-09", "2021-10"]),
        (["2010-11", "2011-12"], ["2010-11", "2011-12"], ["2010-11", "2011-12"]),
        (["2020-2", "2021-1"], ["2020-2", "2021-1"], ["2020-02", "2021-01"]),
        (["Mar-20", "Mar-21"], ["Mar-20", "Mar-21"], ["2020-03", "2021-03"]),
    ],
)
def test_what_may_not_be_a_month_asks(cells, kept, months):
    table, said = told(beside_a_name(cells))
    assert table["x"].tolist() == kept
    assert f"'{cells[0]}' on line 2" in said
    assert "dates=" in said
    assert read(beside_a_name(cells), dates="x")["x"].tolist() == list(map(pd.Timestamp, months))


@pytest.mark.parametrize("cell", ["2021", "202101", "20210101"])
def test_bare_digits_are_a_date_only_on_request(cell):
    assert read(beside_a_name([cell]))["x"].tolist() == [int(cell)]
    assert read(beside_a_name([cell]), dates=["x"])["x"].tolist() == [pd.Timestamp("2021")]


@pytest.mark.parametrize(
    "cells",
    [
        [f"{year}-{(year + 1) % 100:02}" for year in range(2000, 2015)],
        ["4711-01", "4712-02"],
        ["Marketing 2021", "Decor 2022"],
        ["720p", "1080p"],
        ["12A", "14C", "3K"],
        ["(a)", "(b)"],
        ["1", "C", "12", "D"],
        ["o", "x"],
    ],
)
def test_lookalikes_stay_text(cells):
    assert read(beside_a_name(cells))["x"].tolist() == cells


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.1K", "3M", "4B", "950"], [1100, 3e6, 4e9, 950]),
        (["50k", "60k"], [50_000, 60_000]),
        (["4bn", "250m", "2 million"], [4e9, 2.5e8, 2e6]),
        (["£5m", "(£1.5m)"], [5e6, -1.5e6]),
        (["1,5 K", "-2 M"], [1500, -2e6]),
        (["1.5万", "2億"], [15_000, 2e8]),
        (["△ 12", "▲3", "5"], [-12, -3, 5]),
    ],
)
def test_suffixes_and_signs(cells, values):
    assert read(beside_a_name(cells))["x"].tolist() == values


@pytest.mark.parametrize(
    ("cells", "first"),
    [(["100m", "200m"], 1e8), (["5M", "9.5M"], 5e6), (["800m", "5k"], 8e8), (["12B", "7"], 12e9)],
)
def test_a_letter_that_may_be_a_unit_asks(cells, first):
    table, said = told(beside_a_name(cells))
    assert table["x"].tolist() == cells
    assert "numbers=" in said
    assert read(beside_a_name(cells), numbers="x")["x"][0] == first


@pytest.mark.parametrize(
    "mark", [*["..", ":", "[c]", "[x]", "(D)", "(X)", "(NA)", "…", "*****", "n.d.", "ND"], ": c"]
)
def test_marks_for_a_missing_value(mark):
    values = read(beside_a_name([mark, mark, "12", mark]))["x"]
    np.testing.assert_array_equal(values, [np.nan, np.nan, 12, np.nan])


def test_a_column_of_nothing_but_a_mark_is_missing():
    assert read(beside_a_name(["..", ".."]))["x"].isna().all()


@pytest.mark.parametrize("mark", ["-", "–", "\uff0d", "*", "x", "[low]", "(Z)", "nil"])
def test_a_mark_that_may_be_zero_asks(mark):
    text = beside_a_name(["12", mark])
    table, said = told(text)
    np.testing.assert_array_equal(table["x"], [12, np.nan])
    assert f"{mark!r} on line 3" in said
    assert "zero=" in said
    assert read(text, zero=[mark])["x"].tolist() == [12, 0]
    assert_frame_equal(read(text, also_missing=[mark]), table)


@pytest.mark.parametrize(
    "flag", ["*", " p", " bep", "r", "E", "(P)", " [note 3]", " [e] [u]", "†", " (2)"]
)
def test_a_flag_after_a_number_is_dropped_and_named(flag):
    table, said = told(beside_a_name(["1,200.5", f"7.5{flag}"]))
    assert table["x"].tolist() == [1200.5, 7.5]
    assert f"'7.5{flag}' on line 3" in said


def old_workbook():
    book = xlwt.Workbook()
    book.add_sheet("cover").write(0, 0, "Read me")
    sheet = book.add_sheet("data")
    sheet.write_merge(1, 1, 3, 4, "Sold")
    day = xlwt.easyxf(num_format_str="yyyy-mm-dd")
    rows = [["town", "day", "n", "kg"]]
    rows += [[town, dt.date(2024, 1, n + 1), n, n + 0.125] for n, town in enumerate(TOWNS)]
    sheet.write_merge(1, 1, 1, 2, "Place")
    for line, row in enumerate(rows, start=2):
        for place, value in enumerate(row, start=1):
            sheet.write(line, place, value, *[day] * isinstance(value, dt.date))
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_an_old_workbook():
    with pytest.warns(UserWarning, match=r"Line 2 \('Place'\) was left out"):
        table = read_table(old_workbook())
    assert table.iloc[3].to_dict() == {
        "town": "Deal",
        "day": dt.datetime(2024, 1, 4),
        "n": 3,
        "kg": 3.125,
    }
    assert table["n"].dtype == np.int64
    assert_frame_equal(read_table(old_workbook(), sheet="data", header_row=3), table)


def test_an_open_document_workbook():
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'
    rows = [word.format("a") + word.format("b"), word.format("tea") + number.format(1.25)]
    body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="data">{body}</table:table>')
    assert read_table(file.getvalue()).to_dict("list") == {"a": ["tea"], "b": [1.25]}


def test_only_other_workbooks_need_calamine(monkeypatch):
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(ImportError, match="pip install python-calamine"):
        read_table(old_workbook())
    read(TABLE).to_excel(file := io.BytesIO(), index=False)
    assert_frame_equal(read_table(file.getvalue()), read(TABLE))


LONG = {"spaces": " ", "digits": "1", "quotes": '"', "commas": ",", "letters": "a", "lines": "\n"}
LONG |= {"groups": "1,", "words": "a ", "accents": "\u0301\u0316", "brackets": "[a]"}


@pytest.mark.parametrize("piece", LONG.values(), ids=LONG)
def test_very_long_cells_in_the_header_the_body_and_the_footer(piece):
    """A pattern that is quadratic would take many minutes over these."""
    short = ["1", "2024-01-31", "\uff11"]
    long = [start + piece * (20_000 if piece == "\n" else 150_000) + "1x" for start in short]
    rows = [["a" + cell for cell in long], short, long, *[short] * 12, long]
    rows.append(["Note:" + long[0], "", ""])
    table, said = told(pd.DataFrame(rows).to_csv(index=False, header=False))
    assert len(said) < 2_000
    assert table.iloc[-1, 0] == long[0]


def test_whole_numbers_of_any_length_stay_text():
    assert read(beside_a_name(["9" * 900, "1"]))["x"].tolist() == ["9" * 900, "1"]
    assert told(beside_a_name(["9" * 30 + ":00", "1:00"]))[0]["x"].tolist()[1] == "1:00"
