import datetime as dt
import gzip
import io
import warnings

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from tabnet_course import read_table
from tabnet_course.tables.reading import sources

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore:The file is not UTF-8")
CLEAN = """\
id,city,joined,spend,active
1,Köln,2023-01-15,1234.5,true
2,São Paulo,2023-02-03,-0.25,false
3,,,,true
4,Zürich,2024-11-30,2500000.75,true
"""
EXPECTED = pd.DataFrame(
    {
        "id": [1, 2, 3, 4],
        "city": ["Köln", "São Paulo", np.nan, "Zürich"],
        "joined": pd.to_datetime(["2023-01-15", "2023-02-03", None, "2024-11-30"]).as_unit("us"),
        "spend": [1234.5, -0.25, np.nan, 2500000.75],
        "active": [True, False, True, True],
    }
)


def read(text, /, **options):
    return read_table(text.encode(), **options)


def column(*cells, sep=",", **options):
    """Read these cells as a column beside a plain one."""
    lines = [f"name{sep}x", *(f'a{sep}"{cell}"' for cell in cells)]
    return read("\n".join(lines), **options)["x"]


def edited(*pairs, text=CLEAN):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


GERMAN = edited((",", ";"), ("1234.5", "1.234,5"), ("0.25", "0,25"), ("2500000.75", "2.500.000,75"))
SAME_TABLE = {
    "clean": CLEAN,
    "tabs": edited((",", "\t")),
    "pipes": edited((",", "|")),
    "decimal commas": GERMAN,
    "sep line": "sep=;\r\n" + GERMAN,
    "windows lines": edited(("\n", "\r\n")),
    "old mac lines": edited(("\n", "\r")),
    "markdown fence": f"```csv\n{CLEAN}```\n",
    "empty rows": edited(("\n2", "\n\n,,,,\n  \n2")) + "\n\n",
    "stray spaces": edited((",", " , "), ("\n", " \n"), ("o P", "o\xa0P")),
    "trailing separators": edited(("\n", ",\n")),
    "empty first column": "".join(f",{line}\n" for line in CLEAN.splitlines()),
    "thousands": edited(("1234.5", '"1,234.5"'), ("2500000.75", '"2,500,000.75"')),
    "currency": edited(("1234.5", "$1234.50"), ("-0.25", "($0.25)"), ("2500000.75", "$2500000.75")),
    "full-width digits": edited(("1234.5", "\uff11\uff12\uff13\uff14\uff0e\uff15")),
    "missing words": edited(("3,,,,", "3,N/A,-,#DIV/0!,")),
    "more missing words": edited(("3,,,,", "3,NULL,unknown,None,")),
    "shouted booleans": edited(("true", "TRUE"), ("false", "False")),
}


@pytest.mark.parametrize("text", SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_messy_file_equals_the_clean_one(text):
    assert_frame_equal(read(text), EXPECTED)


@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings(encoding):
    assert_frame_equal(read_table(CLEAN.encode(encoding)), EXPECTED)


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("gbk", ["城市", "北京", "上海"]),
        ("gb18030", ["性别", "男", "女"]),
        ("big5", ["城市名稱", "臺北市中正區", "高雄市前鎮區", "這是一個測試資料"]),
        ("cp1251", ["Город проживания", "Москва и область", "Нижний Новгород"]),
        ("cp932", ["都市の名前", "東京都の新宿です", "ありがとうございます"]),
        ("cp949", ["도시 이름", "서울특별시", "부산광역시"]),
        ("utf-8", ["word", "caf\ufffd", "na\ufffdve"]),
        ("cp1252", ["SITUAÇÃO", "AÇÃO", "NÃO"]),
        ("cp1252", ["Größe (m²)", "süß", "5 €"]),
    ],
)
def test_legacy_encodings(encoding, words):
    text = "".join(f"{word},a\n" for word in words)
    table = read_table(text.encode(encoding))
    assert [table.columns[0], *table.iloc[:, 0]] == words


def test_an_accent_far_into_a_file_is_found():
    text = "city,n\n" + "Leeds,1\n" * 50_000 + "Köln,2\n"
    assert read_table(text.encode("cp1252"))["city"].iloc[-1] == "Köln"


def test_every_kind_of_source(tmp_path):
    path = tmp_path / "misnamed.xlsx"
    path.write_text(CLEAN, encoding="utf-8")
    files = [io.BytesIO(CLEAN.encode()), io.StringIO(CLEAN), gzip.compress(CLEAN.encode())]
    for source in [path, str(path), EXPECTED.to_parquet(), *files]:
        assert_frame_equal(read_table(source), EXPECTED)


def test_a_workbook_with_a_cover_sheet_a_title_and_numbers_typed_as_text():
    rows = [
        ["Customers"],
        [],
        ["id", " city ", "joined", "spend", "active"],
        [1, "Köln", dt.date(2023, 1, 15), 1234.5, True],
        ["2", "São Paulo", "2023-02-03", " -0.25", False],
        [3, None, None, "#N/A", True],
        [4, "Zürich", dt.datetime(2024, 11, 30), 2500000.75, True],
    ]
    with pytest.warns(UserWarning, match="Line 1 .*was left out"):
        assert_frame_equal(read_table(workbook(cover=[["Read me"]], data=rows)), EXPECTED)


def test_a_workbooks_own_numbers_ignore_the_decimal_mark_of_its_text():
    file = workbook(data=[["a", "b"], [1.234, "1,5"], [2.345, "2,5"]])
    for options in ({}, {"decimal": ","}):
        assert read_table(file, **options).to_dict("list") == {"a": [1.234, 2.345], "b": [1.5, 2.5]}


def test_a_workbook_with_two_tables_asks_which():
    file = workbook(old=[["a", "b"], [1, 2]], new=[["a", "b"], [3, 4]])
    with pytest.raises(ValueError, match="sheet= among 'old', 'new'"):
        read_table(file)
    assert read_table(file, sheet="new")["a"].tolist() == [3]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1.234", "2.345"], [1.234, 2.345]),
        (["1 234,5", "1\u202f000"], [1234.5, 1000]),
        (["1'234.5", "+2"], [1234.5, 2]),
        (["12,34,567", "1"], [1234567, 1]),
        (["0,125", "1,234"], [0.125, 1.234]),
        (["12.5%", "100 %"], [0.125, 1]),
        (["−1.5e3", "5-", ".5"], [-1500, -5, 0.5]),
        (["1,5 €", "-2 €"], [1.5, -2]),
        (["9007199254740993", ""], [9007199254740993]),
        (["007", "120"], ["007", "120"]),
        (["12345678901234567890123", "1"], ["12345678901234567890123", "1"]),
        (["1.2.10", "3.4.5"], ["1.2.10", "3.4.5"]),
        (["$5", "€5"], ["$5", "€5"]),
        (["NA", "US", "DE", "FR"], ["NA", "US", "DE", "FR"]),
        (["None", "Garage"], ["None", "Garage"]),
        (["+", "-"], ["+", "-"]),
        (["R$ 1.234,50", "R$ -"], [1234.5, 0]),
        (["+4915112345678"], ["+4915112345678"]),
        (["192.168.100.101"], ["192.168.100.101"]),
        (["09:30", "1 day, 6:00:00"], [dt.timedelta(hours=9.5), dt.timedelta(hours=30)]),
        (["15-Jan-69", "1/1/68"], [dt.datetime(1969, 1, 15), dt.datetime(2068, 1, 1)]),
    ],
)
def test_values(cells, values):
    assert column(*cells).dropna().tolist() == values


@pytest.mark.parametrize(
    "cells",
    [
        ["03/02/2024", "31/12/2024"],
        ["2/3/2024", "12/31/2024"],
        ["2/3/24", "12/31/24"],
        ["03.02.2024", "31.12.2024"],
        ["2024/2/3", "2024/12/31"],
        ["2024年2月3日", "2024年12月31日"],
        ["3 Feb 2024", "31-Dec-24"],
        ["February 3, 2024", "Tue, 31 Dec 2024"],
        ["2024-02-03T00:00:00", "12/31/2024 12:00 AM"],
    ],
)
def test_dates(cells):
    assert column(*cells).tolist() == [pd.Timestamp("2024-02-03"), pd.Timestamp("2024-12-31")]


def test_times_with_offsets_become_utc():
    times = column("2024-01-01 12:00+01:00", "2024-07-01 12:00+02:00")
    assert times.dt.hour.tolist() == [11, 10]


@pytest.mark.parametrize(
    ("cell", "sep", "argument", "meanings"),
    [
        ("1,234", ",", "decimal", {".": 1234, ",": 1.234}),
        ("1.234", ";", "decimal", {".": 1.234, ",": 1234}),
        ("01/02/2024", ",", "dayfirst", {True: dt.datetime(2024, 2, 1)}),
        ("01/02/2024", ",", "dayfirst", {False: dt.datetime(2024, 1, 2)}),
    ],
)
def test_ambiguity_names_the_cell_and_the_argument_that_settles_it(cell, sep, argument, meanings):
    with pytest.raises(ValueError, match=f"'x' has '{cell}' on line 2.*{argument}="):
        column(cell, sep=sep)
    for setting, meaning in meanings.items():
        assert column(cell, sep=sep, **{argument: setting}).tolist() == [meaning]


def test_one_column_settles_another():
    table = read("a;b;c;d\n1.234;0,5;01/02/2024;13/02/2024\n")
    assert table.iloc[0, [0, 2]].tolist() == [1234, pd.Timestamp("2024-02-01")]


@pytest.mark.parametrize(
    "cells", [["1", "2", "about 3"], ["1%", "2%", "3"], ["2024-01-01", "2024-01-02", "2024-02-30"]]
)
def test_a_stray_cell_is_named_and_nothing_is_lost(cells):
    with pytest.warns(UserWarning, match=f"'{cells[2]}' on line 4"):
        assert column(*cells).tolist() == cells


def test_missing_and_text_override_the_guesses():
    assert column("1", "-999", missing=["-999"]).isna().tolist() == [False, True]
    assert column("1", "NA", "TBD", also_missing="TBD").isna().tolist() == [False, True, True]
    assert column("1", "NA", text="x").tolist() == ["1", "NA"]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("Customers, all regions\n\n" + CLEAN, 1),
        ("Exported:,today\n" + CLEAN, 1),
        ("Customers;;;;\n;;;;\n" + GERMAN, 1),
        ("# made by a script, 2024\n" + CLEAN, 1),
        (edited(("\n3", "\nid,city,joined,spend,active\n3")), 4),
        (CLEAN + "Total,,,2501235,\n", 6),
        (CLEAN + ",,,2501235,\n", 6),
        (CLEAN + "\nSource: our own books\n", 7),
        (edited(("active\n", "active\nno.,,,EUR,\n")), 2),
    ],
)
def test_lines_that_are_not_rows_are_left_out_with_a_warning(text, line):
    with pytest.warns(UserWarning, match=f"Line {line} .*was left out"):
        assert_frame_equal(read(text), EXPECTED)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("price\n1,5\n2,25\n", {"price": [1.5, 2.25]}),
        (",a,a\n0,x,y\n", {"column 1": [0], "a": ["x"], "a (2)": ["y"]}),
        (
            "land,2019,2020,2021\nUK,1,5,2\n",
            {"land": ["UK"], "2019": [1], "2020": [5], "2021": [2]},
        ),
        ('a,b\n"x\ny","say ""hi"";"\n', {"a": ["x\ny"], "b": ['say "hi";']}),
        ("a,,c,\nw,x,y,z\n", {"a": ["w"], "column 2": ["x"], "c": ["y"], "column 4": ["z"]}),
        ("</script>,$x_$\nx,y\n", {"</script>": ["x"], "$x_$": ["y"]}),
    ],
)
def test_odd_shapes(text, expected):
    assert read(text).to_dict("list") == expected


def test_a_label_above_a_table_as_narrow_as_itself():
    with pytest.warns(UserWarning, match="Line 1 .*was left out"):
        assert list(read("By:,Jo\n\nname,city\nAnn,Rome\n")) == ["name", "city"]


def test_a_file_with_no_header_asks():
    text = "39,Private,77516\n50,Private,83311\n"
    with pytest.raises(ValueError, match="Line 1 looks like data.*header_row=None"):
        read(text)
    assert read(text, header_row=None).shape == (2, 3)
    assert list(read(text, header_row=1)) == ["39", "Private", "77516"]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"", "empty"),
        (b"a,b\n", "no rows"),
        (b"a,b\n" + b"x,2\n" * 9 + b"x,y,3\n", "Line 11 has 3 cells"),
        (b"a,b\n" + b"x,2\n" * 9 + b"* x,y,3\nx,2\n", "Line 11 has 3 cells"),
        (b"a,b\nx,1,2\ny,3,4\n", "2 names, but the rows have 3"),
        (b'a,b\nx,2\ny,"4\nz,6\n', "Line 3 opens a quotation mark"),
        (b'n,d,y\n1,"big,a\n2,ok,b\n3,15" tv,a\n4,ok,b\n', "Lines 2 to 4 each look like a row"),
        (b"a,b\nx,1\ny\x00,2\n", "Line 3 holds a NUL byte"),
        ("a,b\nKöln Zürich São,1\n".encode() + b"\xff,2\n", "Line 3 is not valid utf-8"),
        (b'[{"a": 1}]', "JSON"),
        (b"\xd0\xcf\x11\xe0 and so on", "damaged, locked"),
        (workbook(data=[["a"], [1]])[:-50], "damaged or cut off"),
        (EXPECTED.to_parquet()[:-50], "damaged or cut off"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged or cut off"),
        (b",".join([b"a"] * 50_001) + b"\n1\n", "50,001 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_an_error_that_names_the_cause(contents, message):
    with pytest.raises(ValueError, match=message):
        read_table(contents)


def test_the_size_limit_holds_before_and_after_decompression(tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_BYTES", 20_000)
    rows = [["a", "b"]] * 5_000
    (tmp_path / "big.csv").write_text("a,b\n" * 6_000)
    packed = gzip.compress(b"a,b\n" * 6_000)
    for source in (tmp_path / "big.csv", packed, workbook(data=rows[:600])):
        with pytest.raises(ValueError, match="read_table's limit"):
            read_table(source)


@given(
    values=st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1, max_size=8),
    sep=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
)
def test_what_pandas_writes_comes_back_exactly(values, sep, decimal):
    table = pd.DataFrame({"name": "a b", "x": [0.5, *values]})
    assert_frame_equal(
        read(table.to_csv(sep=sep, decimal=decimal, index=False)), table, check_exact=True
    )


@given(st.text(alphabet='ab1290.,;-/"% \n\t', max_size=40))
def test_any_text_gives_a_table_or_one_of_our_own_errors(text):
    try:
        with warnings.catch_warnings(action="ignore"):
            assert len(read(text))
    except ValueError as error:
        assert type(error) is ValueError
        assert str(error).endswith(".")
